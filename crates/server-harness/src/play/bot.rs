//! A move-client that plays by itself.

use std::time::Duration;

use move_client::{Client, ClientEvent, Session, SessionError, SessionEvent, Settings};
use move_core::{Attitude, Cause, Instant, Passage, Point, Role, State};
use move_nav::AnyMap;
use move_net::{ClientMessage, Join, ServerMessage};
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::chance::{millis_in, random};
use super::habits::{FrameRate, Habits, Input, Style};

/// What a bot has done and heard so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct BotCounts {
    /// Move requests sent.
    pub requests: u64,
    /// Routes walked to their end.
    pub arrivals: u64,
    /// Refusals heard, pull-backs among them.
    pub refusals: u64,
    /// Pull-backs heard.
    pub pull_backs: u64,
    /// Jumps made.
    pub jumps: u64,
}

/// A player with no I/O. Give it the server's messages and a frame now and then, and send what it has to say.
#[derive(Debug)]
pub struct Bot {
    session: Session<AnyMap>,
    /// Until it joins, it is wired straight to a scene, which wants only its requests.
    has_connection: bool,
    style: Style,
    habits: Habits,
    frames: FrameRate,
    /// For jumps and changes of gait: a generator, and when the next is due.
    antics: Option<(Pcg64Mcg, Instant)>,
    counts: BotCounts,
    arrival: Option<Point>,
}

impl Bot {
    /// Bot number `index` of a seed. Even ones click and odd ones steer. With `has_antics` it also jumps and changes gait.
    pub fn new(map: impl Into<AnyMap>, seed: u64, index: u64, has_antics: bool) -> Self {
        let style = Style::of(index);
        Self {
            session: Session::new(Client::new(map.into(), Settings::default())),
            has_connection: false,
            style,
            habits: Habits::new(style, random(seed, index << 8)),
            frames: FrameRate::new(random(seed, index << 8 | 1)),
            antics: has_antics.then(|| (random(seed, index << 8 | 2), Instant::ZERO)),
            counts: BotCounts::default(),
            arrival: None,
        }
    }

    /// How long until its next frame. Each bot has its own uneven rate.
    pub fn next_frame(&mut self) -> Duration {
        self.frames.next_frame()
    }

    /// Starts on a new connection, as [`Session::join`] does.
    pub fn join(&mut self, join: Join) -> Result<(), SessionError> {
        self.has_connection = true;
        self.session.join(join)
    }

    /// Says goodbye.
    pub fn leave(&mut self) {
        self.session.leave();
    }

    /// Takes the next message off the front of a connection's bytes, and does not act on it yet.
    pub fn read_message(&mut self, bytes: &mut &[u8]) -> Result<Option<ServerMessage>, SessionError> {
        self.session.read_message(bytes)
    }

    /// Takes a message that has come by `now` on its own clock.
    pub fn receive(&mut self, now: Instant, message: &ServerMessage) {
        self.session.advance_to(now);
        self.session.handle_message(message);
    }

    /// Plays one frame.
    pub fn frame(&mut self, now: Instant) {
        self.session.advance_to(now);
        if let Some(at) = self.client().predicted_position(Role::Hero, now) {
            self.play(now, at);
        }
        while let Some(event) = self.session.poll_event() {
            match event {
                SessionEvent::Client(ClientEvent::Arrived(_, _)) => {
                    self.counts.arrivals += 1;
                    self.arrival = self.client().predicted_position(Role::Hero, now);
                }
                SessionEvent::Client(ClientEvent::Refused(..)) => self.counts.refusals += 1,
                SessionEvent::Client(ClientEvent::Corrected(_, Cause::PullBack)) => self.counts.pull_backs += 1,
                _ => {}
            }
        }
    }

    fn play(&mut self, now: Instant, at: Point) {
        let client = self.session.client_mut();
        let may_swim = client
            .status(Role::Hero)
            .is_some_and(|status| status.gaits.iter().any(|pace| pace.gait.attitude == Attitude::Swim));
        let passage = if may_swim || move_core::Terrain::is_water(client.terrain(), at) {
            Passage::LandAndWater
        } else {
            Passage::Land
        };
        let is_busy = match self.style {
            Style::Click => client.goal(Role::Hero).is_some(),
            Style::Joystick => client.own_pose(Role::Hero).is_some_and(|pose| pose.look.near_block),
        };
        // What cannot be done now is left undone, as by a player whose click misses.
        let _ = match self.habits.input(now, client.terrain(), at, passage, is_busy) {
            Some(Input::Click(goal)) => client.travel(Role::Hero, goal),
            Some(Input::Stick(heading)) => client.steer(Role::Hero, heading),
            None => Ok(()),
        };
        if let Some((random, due)) = self.antics.as_mut().filter(|(_, due)| *due <= now) {
            *due = now + millis_in(random, 2000..10_000);
            match random.random_range(0..8) {
                0..3 => self.counts.jumps += u64::from(client.jump(Role::Hero).is_ok()),
                3 => drop(client.set_gait(Role::Hero, State::Walk)),
                4 => drop(client.set_gait(Role::Hero, State::Sprint)),
                _ => drop(client.set_gait(Role::Hero, State::Run)),
            }
        }
    }

    /// The next message to send.
    pub fn poll_message(&mut self) -> Option<ClientMessage> {
        let message = if self.has_connection {
            self.session.poll_message()?
        } else {
            self.session.client_mut().poll_request()?.into()
        };
        self.counts.requests += u64::from(matches!(&message, ClientMessage::Request(wire) if !wire.request.is_echo));
        Some(message)
    }

    /// Where its prediction was in the frame of its last arrival, if that has not been taken yet.
    pub fn take_arrival(&mut self) -> Option<Point> {
        self.arrival.take()
    }

    /// What it has done and heard.
    pub fn counts(&self) -> BotCounts {
        self.counts
    }

    /// How it moves.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Its client, to ask where things are.
    pub fn client(&self) -> &Client<AnyMap> {
        self.session.client()
    }
}
