//! The calls to a scene's world that are the same in play and in a replay. A panic ends only that world.

use std::panic::{AssertUnwindSafe, catch_unwind};

use move_core::Instant;
use move_net::{ClientMessage, Framer, Reason, RequestDecoder, UpdateEncoder};
use move_server::remote::{Courier, Metrics};
use move_server::{PlayerId, Post, World};

use crate::traveller::{Passport, Traveller};

pub(super) struct Cast {
    scene: u32,
    /// `None` if it did not open, or has panicked.
    world: Option<Box<dyn World>>,
    encoder: UpdateEncoder,
}

impl Cast {
    pub(super) fn new(scene: u32, world: Option<Box<dyn World>>) -> Self {
        Self { scene, world, encoder: UpdateEncoder::default() }
    }

    pub(super) fn has_world(&self) -> bool {
        self.world.is_some()
    }

    /// `None` if there is no world, or is none any more.
    pub(super) fn call<R>(&mut self, call: impl FnOnce(&mut dyn World) -> R) -> Option<R> {
        self.call_with_encoder(|world, _| call(world))
    }

    pub(super) fn enter(&mut self, traveller: &Traveller) -> Option<anyhow::Result<()>> {
        let Passport { player, account, .. } = &traveller.passport;
        self.call(|world| world.enter(PlayerId(*player), account.as_deref(), traveller.luggage()))
    }

    /// Returns the state of a player with a login.
    pub(super) fn depart(&mut self, passport: &Passport) -> Option<Vec<u8>> {
        let player = PlayerId(passport.player);
        match passport.account {
            Some(_) => self.call(|world| world.depart(player)).flatten(),
            None => self.call(|world| world.leave(player)).and(None),
        }
    }

    /// Gives the world a player's frames. Returns the reason of the goodbye that ends them, if one does.
    pub(super) fn input(&mut self, player: u64, mut frames: &[u8], metrics: &Metrics) -> Option<Reason> {
        let player = PlayerId(player);
        let mut framer = Framer::new(frames.len());
        while let Ok(Some(frame)) = framer.next_frame(&mut frames) {
            match ClientMessage::decode(frame, RequestDecoder::default()) {
                Ok(Some(ClientMessage::Request(wire))) => {
                    metrics.requests.inc_by((!wire.request.is_echo).into());
                    self.call(|world| world.request(player, &wire.request));
                }
                Ok(Some(ClientMessage::Game(bytes))) => _ = self.call(|world| world.game_message(player, &bytes)),
                Ok(Some(ClientMessage::Goodbye(goodbye))) => return Some(goodbye.reason),
                // The gateway has checked them, so this is from a later release.
                _ => {}
            }
        }
        None
    }

    pub(super) fn tick(&mut self, now: Instant, courier: &mut dyn Courier, metrics: &Metrics) -> anyhow::Result<()> {
        let tick = |world: &mut dyn World, encoder: &mut UpdateEncoder| {
            world.tick(now, &mut Post::through(courier, metrics, encoder.tick()))
        };
        self.call_with_encoder(tick).unwrap_or(Ok(()))
    }

    pub(super) fn drop_world(&mut self) {
        let world = self.world.take();
        _ = catch_unwind(AssertUnwindSafe(|| drop(world)));
    }

    fn call_with_encoder<R>(&mut self, call: impl FnOnce(&mut dyn World, &mut UpdateEncoder) -> R) -> Option<R> {
        let world = self.world.as_deref_mut()?;
        let outcome = catch_unwind(AssertUnwindSafe(|| call(world, &mut self.encoder))).ok();
        if outcome.is_none() {
            tracing::error!(scene = self.scene, "the scene panicked, and has ended");
            self.drop_world();
        }
        outcome
    }
}
