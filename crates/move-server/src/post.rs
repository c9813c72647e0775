//! How the results of a tick reach the players.

use anyhow::ensure;
use move_core::{EventKind, RefusalCode, UpdateView};
use move_net::{Goodbye, ServerMessage, TickEncoder};

use crate::courier::Courier;
use crate::metrics::{Failure, Metrics};
use crate::player::PlayerId;

/// Where a [`World`](crate::World) puts the results of a tick. What is for a player who is absent is dropped.
pub struct Post<'a> {
    courier: &'a mut dyn Courier,
    metrics: &'a Metrics,
    encoder: TickEncoder<'a>,
}

impl<'a> Post<'a> {
    #[doc(hidden)]
    pub fn through(courier: &'a mut dyn Courier, metrics: &'a Metrics, encoder: TickEncoder<'a>) -> Self {
        Self { courier, metrics, encoder }
    }

    /// Sends a player its update. All the views of a tick share one table of sightings.
    pub fn update(&mut self, player: PlayerId, view: &UpdateView<'_>) {
        self.courier.write(player, &mut |out| self.encoder.write_frame(view, out));
    }

    /// Sends a player a game message.
    pub fn game_message(&mut self, player: PlayerId, bytes: Vec<u8>) {
        let message = ServerMessage::Game(bytes);
        self.courier.write(player, &mut |out| message.write_frame(out));
    }

    /// Ends a player's session, and tells it why. It [leaves](crate::World::leave) in the next tick.
    pub fn kick(&mut self, player: PlayerId, goodbye: Goodbye) {
        self.courier.kick(player, goodbye);
    }

    /// Passes a player, which the world has taken out, to another scene. Its connection stays, and it is welcomed there.
    /// What was posted to it before is delivered, and what is posted afterwards is dropped.
    ///
    /// That scene gets `luggage` when its own clock has reached this one's. If there is no such scene, or it closes
    /// first, the player joins this one again with its luggage.
    pub fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>) {
        if self.courier.has(player) {
            self.courier.hand_over(player, scene, luggage);
            self.metrics.hand_overs.inc();
        }
    }

    /// The same, but it looks first. `pack` takes the player out of the world, and returns its luggage.
    ///
    /// # Errors
    /// If there is no such scene, or no such player here. In a cluster, also if the player would be kept waiting, as
    /// for a scene whose node is down. `pack` is not called then, so the player stays.
    pub fn try_hand_over(
        &mut self,
        player: PlayerId,
        scene: u32,
        pack: impl FnOnce() -> Vec<u8>,
    ) -> anyhow::Result<()> {
        ensure!(self.courier.has(player), "player {player} is not in scene {}", self.courier.scene());
        self.courier.check_way(scene).inspect_err(|_| self.metrics.count_failure(Failure::HandOver))?;
        self.hand_over(player, scene, pack());
        Ok(())
    }

    /// Opens a scene whose world the server's `Game` makes from `plan`, off the tick. Returns its number, to which
    /// players can be handed over at once. No client can join it unasked.
    ///
    /// # Errors
    /// If `limits.scenes` are open, or the server has no `Game`.
    pub fn open_scene(&mut self, plan: Vec<u8>) -> anyhow::Result<u32> {
        self.courier.open_scene(plan)
    }

    /// [Closes](crate::Stage::close) a scene after its present tick. It may be this one. False means that there is none.
    pub fn close_scene(&mut self, scene: u32) -> bool {
        self.courier.close_scene(scene)
    }

    /// Counts a scene's event in the metrics, if it is a refusal or a pull-back. It does what the next three do.
    pub fn count_event(&mut self, event: &EventKind) {
        match event {
            EventKind::Refused(error) => self.count_refusal(error.code()),
            EventKind::WouldRefuse(error) => self.count_would_refuse(error.code()),
            EventKind::PulledBack(pull_back) => {
                self.count_refusal(pull_back.cause.code());
                self.count_pull_back();
            }
            _ => {}
        }
    }

    /// Counts a refusal in the metrics.
    pub fn count_refusal(&mut self, code: RefusalCode) {
        self.metrics.count_refusal(code);
    }

    /// Counts a request that was obeyed only because the rules observe and do not enforce.
    pub fn count_would_refuse(&mut self, code: RefusalCode) {
        self.metrics.count_would_refuse(code);
    }

    /// Counts a pull-back in the metrics.
    pub fn count_pull_back(&mut self) {
        self.metrics.pull_backs.inc();
    }

    /// Counts a recording that could not be written.
    pub fn count_lost_recording(&mut self) {
        self.metrics.count_failure(Failure::Recording);
    }
}
