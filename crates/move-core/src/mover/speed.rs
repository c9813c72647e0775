//! Commands that change a unit's speed. Each takes effect at once, also in mid-path.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::time::Duration;

use super::OpenMove;
use crate::motion::Drive;
use crate::{
    Attitude, Attributes, Breakdown, Context, Effect, EventKind, Gait, GaitParts, Instant, Mode, Modifier, Mount,
    Mover, Pace, Source, SpeedError, SpeedTable,
};

impl Mover {
    /// Its own numbers.
    pub fn attributes(&self) -> Attributes {
        self.speeds.attributes()
    }

    /// The target speed and the rates in force.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// What is on it, oldest first.
    pub fn effects(&self) -> &[Effect] {
        &self.speeds.effects
    }

    /// Everything that goes into its speed.
    pub fn breakdown(&self) -> Breakdown {
        self.speeds.breakdown(self.gait)
    }

    /// Replaces its own numbers, as on a new level or new gear.
    pub fn set_attributes(&mut self, cx: &mut Context<'_>, attributes: Attributes) {
        self.speeds.own = attributes.into();
        self.speeds_changed(cx);
    }

    /// Changes the parts of the gait that are given. With `accelerate` false, speed changes are instant until the next
    /// move or change of gait. Grants do not bind the host.
    pub fn set_gait(&mut self, cx: &mut Context<'_>, parts: impl Into<GaitParts>, accelerate: bool) {
        let old = self.drive(self.pace);
        self.impose_gait(cx, self.gait.with(parts), accelerate);
        self.redrive_from(old);
        self.settle(cx);
    }

    /// Adds one modifier under `key`, for a time or for good. It replaces what has that key, and counts as the newest.
    ///
    /// # Errors
    /// If the unit has too many effects.
    pub fn add_modifier(
        &mut self,
        cx: &mut Context<'_>,
        key: u64,
        modifier: Modifier,
        lasting: Option<Duration>,
    ) -> Result<(), SpeedError> {
        let expires = self.end_of(lasting);
        self.add(cx, Effect { source: Source::Key(key), id: None, modifiers: Arc::new([modifier]), expires })
    }

    /// Like [`add_modifier`](Self::add_modifier), with the rows that `id` has in `table`.
    ///
    /// # Errors
    /// If the id is unknown, or the unit has too many effects.
    pub fn add_effect(
        &mut self,
        cx: &mut Context<'_>,
        key: u64,
        table: &SpeedTable,
        id: u32,
        lasting: Option<Duration>,
    ) -> Result<(), SpeedError> {
        self.add(cx, Effect::from_table(Source::Key(key), table, id, self.end_of(lasting))?)
    }

    /// Removes the modifier or effect under `key`. An unknown key is ignored.
    pub fn remove_effect(&mut self, cx: &mut Context<'_>, key: u64) {
        if self.speeds.remove(Source::Key(key)) {
            self.speeds_changed(cx);
        }
    }

    /// Removes every keyed modifier and effect. The gaits and the mount stay.
    pub fn clear_effects(&mut self, cx: &mut Context<'_>) {
        self.speeds.effects.retain(|effect| !matches!(effect.source, Source::Key(_)));
        self.speeds_changed(cx);
    }

    /// Takes the rows of `id` as the unit's gaits.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn set_gait_speeds(&mut self, cx: &mut Context<'_>, table: &SpeedTable, id: u32) -> Result<(), SpeedError> {
        self.add(cx, Effect::from_table(Source::Gaits, table, id, Instant::MAX)?)
    }

    /// Takes every id that is on the unit from a new table.
    ///
    /// # Errors
    /// If the table lacks one of them.
    pub fn reload_table(&mut self, cx: &mut Context<'_>, table: &SpeedTable) -> Result<(), SpeedError> {
        self.speeds.reload(table)?;
        self.speeds_changed(cx);
        Ok(())
    }

    /// Puts the unit on a mount or in a vehicle, with its attitude and its rows. Its client keeps that attitude.
    ///
    /// # Errors
    /// If the mount's id is unknown.
    pub fn mount(&mut self, cx: &mut Context<'_>, table: &SpeedTable, mount: Mount) -> Result<(), SpeedError> {
        match mount.speeds {
            Some(id) => self.speeds.insert(Effect::from_table(Source::Mount, table, id, Instant::MAX)?)?,
            None => drop(self.speeds.remove(Source::Mount)),
        }
        self.change_mount(cx, Some(mount), mount.attitude());
        Ok(())
    }

    /// Undoes [`mount`](Self::mount). On foot it does nothing.
    pub fn dismount(&mut self, cx: &mut Context<'_>) {
        if self.mount.is_some() {
            self.speeds.remove(Source::Mount);
            self.change_mount(cx, None, Attitude::Stand);
        }
    }

    fn change_mount(&mut self, cx: &mut Context<'_>, mount: Option<Mount>, attitude: Attitude) {
        let old = self.drive(self.pace);
        self.impose_attitude();
        self.mount = mount;
        self.announce_gait(cx, self.gait.with(attitude));
        self.tell_gait();
        self.touch();
        self.repace_for_host(cx);
        self.redrive_from(old);
        self.settle(cx);
    }

    pub(super) fn end_of(&self, lasting: Option<Duration>) -> Instant {
        lasting.map_or(Instant::MAX, |lasting| self.now + lasting)
    }

    fn add(&mut self, cx: &mut Context<'_>, effect: Effect) -> Result<(), SpeedError> {
        self.speeds.insert(effect)?;
        self.speeds_changed(cx);
        Ok(())
    }

    fn speeds_changed(&mut self, cx: &mut Context<'_>) {
        self.repace_and_redrive(cx);
        self.settle(cx);
    }

    pub(super) fn expire_effects(&mut self, cx: &mut Context<'_>) {
        let (count, now) = (self.speeds.effects.len(), self.now);
        self.speeds.effects.retain(|effect| effect.expires > now);
        if self.speeds.effects.len() < count {
            self.repace_and_redrive(cx);
        }
    }

    fn repace_and_redrive(&mut self, cx: &mut Context<'_>) {
        let old = self.drive(self.pace);
        self.repace_for_host(cx);
        self.redrive_from(old);
    }

    fn repace_for_host(&mut self, cx: &mut Context<'_>) {
        if !self.tell_speed_change() {
            self.repace(cx);
        }
    }

    /// The host's change of gait, which the client must be told of. The motion is left as it is.
    pub(crate) fn impose_gait(&mut self, cx: &mut Context<'_>, gait: Gait, is_ramped: bool) {
        self.is_ramped = is_ramped;
        if gait.attitude != self.gait.attitude {
            self.impose_attitude();
        }
        if gait != self.gait {
            self.leave_gait();
            self.announce_gait(cx, gait);
            self.tell_gait();
            self.repace_for_host(cx);
        }
    }

    pub(crate) fn announce_gait(&mut self, cx: &mut Context<'_>, new: Gait) {
        let old = core::mem::replace(&mut self.gait, new);
        if old != new {
            self.touch();
            self.emit(cx, EventKind::GaitChanged { old, new });
        }
    }

    /// Puts the formula's result in force. The motion is left as it is.
    pub(crate) fn repace(&mut self, cx: &mut Context<'_>) {
        let (pace, is_usable) = self.speeds.pace(self.gait, self.now, self.pace.speed);
        if !is_usable {
            // The target that stays may not be the one that the client had.
            self.tell_status();
            self.emit(cx, EventKind::SpeedRejected(Box::new(self.breakdown())));
        }
        self.pace = pace;
        self.track_legal_speed();
    }

    /// What the move under way aims for at this pace.
    pub(crate) fn drive(&self, pace: Pace) -> Drive {
        self.open.unwrap_or(OpenMove::new(Mode::Normal)).drive(pace, self.is_ramped)
    }

    /// Anchors the walk here and now, if what it aims for is no longer `old`.
    pub(crate) fn redrive_from(&mut self, old: Drive) {
        let drive = self.drive(self.pace);
        if drive != old && self.motion.heeds(self.now, drive) {
            self.remember();
            self.motion.redrive(self.now, drive, None);
            self.rearm_motion();
            self.touch();
        }
    }
}
