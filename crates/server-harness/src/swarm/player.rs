//! One bot on a real socket, behind a lagged link.

use std::io;
use std::time::Duration;

use anyhow::{Context, bail};
use move_core::{Point, Role};
use move_net::{ClientMessage, Join, ServerMessage};
use rand_pcg::Pcg64Mcg;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::lag::Lag;
use super::note::{Note, NoteKind};
use super::run::Run;
use crate::play::{self, Bot};

const RECONNECTS_MAX: u32 = 3;
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
/// How often a moving bot notes where it is.
const NOTE_EVERY: Duration = Duration::from_millis(40);
/// Bots join at this rate, and not all at one instant.
const JOIN_EVERY: Duration = Duration::from_millis(1);
/// Sets the link's stream of random numbers apart from those of the bot.
const LINK_STREAM: u64 = 0xff;

pub(super) struct Player<'a> {
    run: &'a Run<'a>,
    number: u32,
    bot: Bot,
    join: Join,
    random: Pcg64Mcg,
    was_welcomed: bool,
    /// When it last noted its position, if it has moved ever since.
    noted_at: Option<Instant>,
}

/// What lasts as long as one connection.
struct Link {
    up: Lag<ClientMessage>,
    down: Lag<ServerMessage>,
}

impl<'a> Player<'a> {
    pub(super) fn new(run: &'a Run<'a>, number: u32, bot: Bot, join: Join, seed: u64) -> Self {
        let random = play::random(seed, u64::from(number) << 8 | LINK_STREAM);
        Self { run, number, bot, join, random, was_welcomed: false, noted_at: None }
    }

    /// Plays until the run ends. Once it has a session, it comes back after a lost connection.
    pub(super) async fn play(mut self) {
        sleep(JOIN_EVERY * self.number).await;
        for _ in 0..=RECONNECTS_MAX {
            let Err(error) = self.connect_and_play().await else { return };
            self.count_drop(&error);
            if !self.was_welcomed || Instant::now() + RECONNECT_PAUSE >= self.run.end {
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
        let Run { server, delay, jitter, end, patience, .. } = *self.run;
        let connect = async { timeout(patience, TcpStream::connect(server)).await? };
        let mut socket = connect.await.with_context(|| format!("cannot reach {server}"))?;
        socket.set_nodelay(true)?;

        let mut link = Link { up: Lag::new(delay, jitter), down: Lag::new(delay, jitter) };
        let mut frame_at = Instant::now();
        let mut heard_at = frame_at;
        let mut bytes = Vec::new();

        self.bot.join(self.join.clone())?;
        self.send(&mut link, frame_at);
        while frame_at < end {
            tokio::select! {
                biased;
                ready = socket.readable() => ready?,
                () = sleep_until(link.up.next_due().map_or(frame_at, |due| due.min(frame_at))) => {}
            }
            let now = Instant::now();
            if self.read(&socket, &mut link, now)? {
                heard_at = now;
            } else if now - heard_at > patience {
                bail!("the server has been silent for {patience:?}");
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
                // The goodbye does not wait for the link's delay.
                self.bot.leave();
                while let Some(message) = self.bot.poll_message() {
                    message.write_frame(&mut bytes);
                }
            }
            if !bytes.is_empty() {
                timeout(patience, socket.write_all(&bytes)).await.context("the server does not read")??;
            }
        }
        Ok(())
    }

    /// Takes what has come, if anything has.
    fn read(&mut self, socket: &TcpStream, link: &mut Link, now: Instant) -> anyhow::Result<bool> {
        let mut buffer = self.run.buffer.borrow_mut();
        let count = match socket.try_read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(false),
            Ok(0) => bail!("the server closed the connection"),
            result => result?,
        };
        self.run.tally.borrow_mut().received_bytes += count as u64;
        let mut input = &buffer[..count];
        while let Some(mut message) = self.bot.read_message(&mut input)? {
            match &mut message {
                ServerMessage::Goodbye(goodbye) => bail!("the server said goodbye for {goodbye}"),
                ServerMessage::Update(update) if !self.run.tracks_others => {
                    update.entered = Vec::new();
                    update.changed = Vec::new();
                    update.left = Vec::new();
                }
                _ => {}
            }
            link.down.push(now, message, &mut self.random);
        }
        Ok(true)
    }

    fn frame(&mut self, link: &mut Link, now: Instant) {
        let own_now = move_core::Instant::ZERO + (now - self.run.start);
        let before = self.bot.counts();
        let mut tally = self.run.tally.borrow_mut();
        while let Some(message) = link.down.pop(now) {
            match &message {
                ServerMessage::Welcome(_) if !self.was_welcomed => {
                    self.was_welcomed = true;
                    tally.bots += 1;
                }
                ServerMessage::Complaint(_) => tally.refusals += 1,
                _ => {}
            }
            self.bot.receive(own_now, &message);
        }
        self.bot.frame(own_now);
        self.send(link, now);

        let after = self.bot.counts();
        tally.requests += after.requests - before.requests;
        tally.arrivals += after.arrivals - before.arrivals;
        tally.refusals += after.refusals - before.refusals;
        tally.pull_backs += after.pull_backs - before.pull_backs;
        self.take_notes(now);
    }

    fn send(&mut self, link: &mut Link, now: Instant) {
        while let Some(message) = self.bot.poll_message() {
            link.up.push(now, message, &mut self.random);
        }
    }

    fn take_notes(&mut self, now: Instant) {
        let arrival = self.bot.take_arrival();
        let client = self.bot.client();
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
