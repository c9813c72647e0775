//! One bot on a real socket, behind a lagged link.

use std::io;
use std::time::Duration;

use anyhow::{Context, bail};
use move_core::{Point, Role};
use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage};
use rand_pcg::Pcg64Mcg;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::lag::Lag;
use super::{Note, NoteKind, Run};
use crate::peer::FRAME_BYTES_MAX;
use crate::play::{self, Bot};

/// For a connection, a write, or any word from the server.
const PATIENCE: Duration = Duration::from_secs(15);
const RECONNECTS_MAX: u32 = 3;
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
/// How often a moving bot notes where it is.
const NOTE_EVERY: Duration = Duration::from_millis(40);
/// Bots join at this rate, and not all at one instant.
const JOIN_EVERY: Duration = Duration::from_millis(1);
/// Sets the link's stream of random numbers apart from those of the bot.
const LINK_STREAM: u64 = 0xff;

pub(super) struct Session<'a> {
    run: &'a Run<'a>,
    number: u32,
    bot: Bot,
    random: Pcg64Mcg,
    join: Join,
    /// When it last noted its position, if it has moved ever since.
    noted_at: Option<Instant>,
}

/// What lasts as long as one connection.
struct Link {
    up: Lag<ClientMessage>,
    down: Lag<ServerMessage>,
}

impl<'a> Session<'a> {
    pub(super) fn new(run: &'a Run<'a>, number: u32) -> Self {
        let (swarm, mut join) = (run.swarm, Join::default());
        (join.token, join.scene) = (swarm.token.clone(), number / 2 % swarm.scenes.max(1));
        let bot = Bot::new(run.grid.clone(), swarm.seed, number.into(), swarm.has_antics);
        let random = play::random(swarm.seed, u64::from(number) << 8 | LINK_STREAM);
        Self { run, number, bot, random, join, noted_at: None }
    }

    /// Plays until the run ends. Once it has a session, it comes back after a lost connection.
    pub(super) async fn play(mut self) {
        sleep(JOIN_EVERY * self.number).await;
        for _ in 0..=RECONNECTS_MAX {
            let Err(error) = self.connect_and_play().await else { return };
            self.count_drop(&error);
            if self.join.session.is_none() || Instant::now() + RECONNECT_PAUSE >= self.run.end {
                return;
            }
            sleep(RECONNECT_PAUSE).await;
        }
    }

    fn count_drop(&self, error: &anyhow::Error) {
        let mut tally = self.run.tally.borrow_mut();
        tally.dropped += 1;
        tally.first_failure.get_or_insert_with(|| format!("bot {}: {error:#}", self.number));
    }

    async fn connect_and_play(&mut self) -> anyhow::Result<()> {
        let (swarm, end) = (self.run.swarm, self.run.end);
        let connect = async { timeout(PATIENCE, TcpStream::connect(swarm.server)).await? };
        let mut socket = connect.await.with_context(|| format!("cannot reach {}", swarm.server))?;
        socket.set_nodelay(true)?;

        let (mut frame_at, mut framer, mut bytes) = (Instant::now(), Framer::new(FRAME_BYTES_MAX), Vec::new());
        let (up, down) = (Lag::new(swarm.delay, swarm.jitter), Lag::new(swarm.delay, swarm.jitter));
        let (mut link, mut heard_at) = (Link { up, down }, frame_at);
        link.up.push(frame_at, ClientMessage::Join(self.join.clone()), &mut self.random);
        while frame_at < end {
            tokio::select! {
                biased;
                ready = socket.readable() => ready?,
                () = sleep_until(link.up.next_due().map_or(frame_at, |due| due.min(frame_at))) => {}
            }
            let now = Instant::now();
            if self.read(&socket, &mut framer, &mut link, now)? {
                heard_at = now;
            } else if now - heard_at > PATIENCE {
                bail!("the server has been silent for {PATIENCE:?}");
            }
            if now >= frame_at {
                self.run.note_stall(now - frame_at);
                self.frame(&mut link, now);
                frame_at = now + self.bot.next_frame();
            }
            bytes.clear();
            while let Some(message) = link.up.pop(now) {
                message.write_frame(&mut bytes);
            }
            if frame_at >= end {
                ClientMessage::Goodbye(Goodbye::new(Reason::Left, "")).write_frame(&mut bytes);
            }
            if !bytes.is_empty() {
                timeout(PATIENCE, socket.write_all(&bytes)).await.context("the server does not read")??;
            }
        }
        Ok(())
    }

    /// Takes what has come, if anything has.
    fn read(&mut self, socket: &TcpStream, framer: &mut Framer, link: &mut Link, now: Instant) -> anyhow::Result<bool> {
        let mut buffer = self.run.buffer.borrow_mut();
        let count = match socket.try_read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
            Ok(0) => bail!("the server closed the connection"),
            result => result?,
        };
        self.run.tally.borrow_mut().received_bytes += count as u64;
        let mut input = &buffer[..count];
        while let Some(frame) = framer.next_frame(&mut input)? {
            match ServerMessage::decode(frame)? {
                Some(ServerMessage::Goodbye(goodbye)) => bail!("the server said goodbye for {goodbye}"),
                Some(ServerMessage::Update(mut update)) if !self.run.swarm.tracks_others => {
                    (update.entered, update.changed, update.left) = Default::default();
                    link.down.push(now, ServerMessage::Update(update), &mut self.random);
                }
                Some(message) => link.down.push(now, message, &mut self.random),
                None => {}
            }
        }
        Ok(true)
    }

    fn frame(&mut self, link: &mut Link, now: Instant) {
        let (own_now, before) = (move_core::Instant::ZERO + (now - self.run.start), self.bot.counts());
        let mut tally = self.run.tally.borrow_mut();
        while let Some(message) = link.down.pop(now) {
            match &message {
                ServerMessage::Welcome(welcome) => {
                    tally.bots += u64::from(self.join.session.replace(welcome.session).is_none())
                }
                ServerMessage::Complaint(_) => tally.refusals += 1,
                _ => {}
            }
            self.bot.receive(own_now, &message);
        }
        self.bot.frame(own_now);
        while let Some(message) = self.bot.poll_message() {
            link.up.push(now, message, &mut self.random);
        }

        let after = self.bot.counts();
        tally.requests += after.requests - before.requests;
        tally.arrivals += after.arrivals - before.arrivals;
        tally.refusals += after.refusals - before.refusals;
        tally.pull_backs += after.pull_backs - before.pull_backs;
        self.take_notes(now);
    }

    fn take_notes(&mut self, now: Instant) {
        let (arrival, client) = (self.bot.take_arrival(), self.bot.client());
        let Some(pose) = client.own_pose(Role::Hero) else { return };
        let note = |kind, position: Point| {
            (self.run.on_note)(Note { at: now.into_std(), unit: pose.unit, style: self.bot.style(), kind, position });
        };
        if let Some(point) = arrival {
            note(NoteKind::Arrived, point);
            self.noted_at = None;
        }
        let is_moving = pose.speed > 0 || client.goal(Role::Hero).is_some();
        match client.predicted_position(Role::Hero, client.now()).filter(|_| is_moving) {
            None => self.noted_at = None,
            Some(_) if self.noted_at.is_some_and(|noted_at| now - noted_at < NOTE_EVERY) => {}
            Some(position) => {
                self.noted_at = Some(now);
                note(NoteKind::Moving, position);
            }
        }
    }
}
