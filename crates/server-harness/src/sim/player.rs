//! One simulated player: a client of some kind, its device's clock, and its link.

use std::time::Duration;

use anyhow::Context;
use move_core::{Instant, Role, UnitId};
use move_net::{ClientMessage, Framer, ServerMessage};
use move_scene::ClientId;

use super::cheat::Racer;
use super::legacy::Legacy;
use super::link::{Direction, Link};
use super::stepper::{Spot, Stepper, spot_of};
use crate::play::{Bot, FrameRate};

pub(super) const FRAME_BYTES_MAX: usize = 1 << 24;

#[derive(Debug)]
pub(super) enum Pilot {
    Bot(Box<Bot>),
    Legacy(Box<Legacy>),
    Racer(Box<Racer>),
}

#[derive(Debug)]
pub(super) struct Player {
    pub(super) pilot: Pilot,
    pub(super) client: ClientId,
    pub(super) hero: UnitId,
    pub(super) link: Link,
    pub(super) frames: FrameRate,
    /// Its clock starts here, and runs this many millionths fast.
    pub(super) clock: (Duration, i64),
    /// On the true clock.
    pub(super) last_frame: Instant,
    pub(super) next_frame: Instant,
    pub(super) sent_bytes: u64,
    /// As its last update said.
    pub(super) is_blind: bool,
}

impl Player {
    fn local(&self, at: Instant) -> Instant {
        Instant::from_micros(at.as_micros() + at.as_micros() * self.clock.1 / 1_000_000) + self.clock.0
    }

    fn stepper(&mut self) -> Option<&mut Stepper> {
        match &mut self.pilot {
            Pilot::Bot(_) => None,
            Pilot::Legacy(legacy) => Some(&mut legacy.stepper),
            Pilot::Racer(racer) => Some(&mut racer.stepper),
        }
    }

    /// Plays every frame up to `until`. Like a game, it reads and writes its socket once a frame.
    pub(super) fn play_until(&mut self, until: Instant) -> anyhow::Result<()> {
        while self.next_frame <= until {
            let (at, now) = (self.next_frame, self.local(self.next_frame));
            while let Some(bytes) = self.link.down.receive(at) {
                self.receive(now, &bytes)?;
            }
            let mut bytes = Vec::new();
            let mut is_silent = false;
            match &mut self.pilot {
                Pilot::Bot(bot) => {
                    bot.frame(now);
                    std::iter::from_fn(|| bot.poll_message()).for_each(|message| message.write_frame(&mut bytes));
                }
                Pilot::Legacy(legacy) => legacy.frame(now),
                Pilot::Racer(racer) => {
                    racer.frame(now);
                    is_silent = racer.is_silent(now);
                }
            }
            for request in
                self.stepper().filter(|_| !is_silent).into_iter().flat_map(|stepper| stepper.outbox.drain(..))
            {
                ClientMessage::Request(request.into()).write_frame(&mut bytes);
            }
            self.sent_bytes += bytes.len() as u64;
            if !bytes.is_empty() {
                self.link.send(Direction::Up, at, bytes);
            }
            (self.last_frame, self.next_frame) = (at, at + self.frames.next_frame());
        }
        Ok(())
    }

    fn receive(&mut self, now: Instant, mut bytes: &[u8]) -> anyhow::Result<()> {
        let mut framer = Framer::new(FRAME_BYTES_MAX);
        while let Some(frame) = framer.next_frame(&mut bytes)? {
            let message = ServerMessage::decode(frame)?.context("the server sent a message of no known kind")?;
            if let Pilot::Bot(bot) = &mut self.pilot {
                bot.receive(now, &message);
            } else if let (Pilot::Racer(racer), ServerMessage::Update(update)) = (&mut self.pilot, &message) {
                racer.receive(now, update);
            } else if let (Some(stepper), ServerMessage::Update(update)) = (self.stepper(), &message) {
                stepper.receive(now, update);
            }
        }
        Ok(())
    }

    /// Where the player has its hero at an instant of the true clock.
    pub(super) fn position_at(&self, at: Instant) -> Option<Spot> {
        match &self.pilot {
            Pilot::Bot(bot) => bot.client().predicted_position(Role::Hero, self.local(at)).map(spot_of),
            Pilot::Legacy(legacy) => legacy.stepper.position_at(self.local(at)),
            Pilot::Racer(racer) => racer.stepper.position_at(self.local(at)),
        }
    }
}
