//! One bot: a real client on a real socket, behind a lagged link, at its own uneven frame rate.

use std::io;
use std::time::Duration;

use anyhow::{Context, bail};
use move_client::{Client, ClientEvent};
use move_core::{Cause, Role, UnitId};
use move_nav::Grid;
use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage};
use rand_core::SeedableRng;
use rand_pcg::Pcg64Mcg;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::lag::Lag;
use super::whim::{Input, Whim, within};
use super::{Note, NoteKind, Run};
use crate::peer::FRAME_BYTES_MAX;

const PING_EVERY: Duration = Duration::from_secs(2);
/// For a connection, a write, or any word from the server.
const PATIENCE: Duration = Duration::from_secs(15);
const RECONNECTS_MAX: u32 = 3;
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);
/// How often a moving bot notes where it is.
const NOTE_EVERY: Duration = Duration::from_millis(40);
/// Bots join at this rate, and not all at one instant.
const JOIN_EVERY: Duration = Duration::from_millis(1);
/// From 144 down to 20 frames a second.
const FRAME_MICROS: std::ops::Range<u32> = 6_944..50_000;
/// One frame in this many takes five times as long.
const HITCH_ONE_IN: u32 = 200;

pub(super) struct Bot<'a> {
    run: &'a Run<'a>,
    number: u32,
    client: Client<Grid>,
    whim: Whim,
    random: Pcg64Mcg,
    join: Join,
    unit: Option<UnitId>,
    frame_micros: u32,
    /// When it last noted its position, if it has moved ever since.
    noted_at: Option<Instant>,
}

/// What lasts as long as one connection.
struct Link {
    up: Lag<ClientMessage>,
    down: Lag<ServerMessage>,
    ping_at: Instant,
}

impl<'a> Bot<'a> {
    pub(super) fn new(run: &'a Run<'a>, number: u32) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(run.swarm.seed.rotate_left(32) ^ u64::from(number));
        let mut join = Join::default();
        (join.token, join.scene) = (run.swarm.token.clone(), number / 2 % run.swarm.scenes.max(1));
        Self {
            run,
            number,
            client: Client::new(run.grid.clone(), move_client::Settings::default()),
            whim: Whim::new(if number.is_multiple_of(2) { Input::Click } else { Input::Joystick }, &mut random),
            frame_micros: within(&mut random, FRAME_MICROS),
            random,
            join,
            unit: None,
            noted_at: None,
        }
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
        let (mut link, mut heard_at) = (Link { up, down, ping_at: frame_at }, frame_at);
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
                self.frame(&mut link, now);
                let hitch = if within(&mut self.random, 0..HITCH_ONE_IN) == 0 { 5 } else { 1 };
                let micros = within(&mut self.random, self.frame_micros * 2 / 3..self.frame_micros * 4 / 3);
                frame_at = now + Duration::from_micros((hitch * micros).into());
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
                Some(message) => link.down.push(now, message, &mut self.random),
                None => {}
            }
        }
        Ok(true)
    }

    fn frame(&mut self, link: &mut Link, now: Instant) {
        let mut tally = self.run.tally.borrow_mut();
        self.client.advance_to(move_core::Instant::ZERO + (now - self.run.start));
        while let Some(message) = link.down.pop(now) {
            match message {
                ServerMessage::Welcome(welcome) => {
                    tally.bots += u64::from(self.join.session.replace(welcome.session).is_none());
                    self.client.reconnect();
                }
                ServerMessage::Update(update) => self.client.handle_update(&update),
                ServerMessage::Pong(pong) => self.client.handle_round_trip(self.client.now().since(pong.sent)),
                ServerMessage::Complaint(_) => tally.refusals += 1,
                _ => {}
            }
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                ClientEvent::Spawned(Role::Hero, unit) => self.unit = Some(unit),
                ClientEvent::Refused(..) => tally.refusals += 1,
                ClientEvent::Corrected(_, Cause::PullBack) => tally.pull_backs += 1,
                ClientEvent::Arrived(_, point) => {
                    tally.arrivals += 1;
                    self.note(now, NoteKind::Arrived, point);
                }
                _ => {}
            }
        }

        self.whim.play(&mut self.client, &mut self.random);
        while let Some(request) = self.client.poll_request() {
            tally.requests += 1;
            link.up.push(now, request.into(), &mut self.random);
        }
        if now >= link.ping_at {
            link.ping_at = now + PING_EVERY;
            link.up.push(now, ClientMessage::Ping(self.client.now()), &mut self.random);
        }
        self.note_motion(now);
    }

    fn note_motion(&mut self, now: Instant) {
        let is_moving = self.client.goal(Role::Hero).is_some()
            || self.client.own_pose(Role::Hero).is_some_and(|pose| pose.speed > 0);
        match self.client.predicted_position(Role::Hero, self.client.now()).filter(|_| is_moving) {
            None => self.noted_at = None,
            Some(_) if self.noted_at.is_some_and(|noted_at| now - noted_at < NOTE_EVERY) => {}
            Some(position) => {
                self.noted_at = Some(now);
                self.note(now, NoteKind::Moving, position);
            }
        }
    }

    fn note(&self, at: Instant, kind: NoteKind, position: move_core::Point) {
        if let Some(unit) = self.unit {
            (self.run.on_note)(Note { at: at.into_std(), unit, input: self.whim.input, kind, position });
        }
    }
}
