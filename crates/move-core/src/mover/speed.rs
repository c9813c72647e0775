//! Commands that change a unit's speed. Each takes effect at once, also in mid-path.

use alloc::sync::Arc;
use core::convert::Infallible;
use core::time::Duration;

use super::Mover;
use super::change::Interrupts;
use super::gait::{impose_gait, update_pace_for_host};
use crate::speed::Speeds;
use crate::{
    Attitude, Attributes, Breakdown, Context, Effect, GaitParts, Instant, Modifier, Mount, Pace, Source, SpeedError,
    SpeedTable,
};

impl Mover {
    /// Its own numbers.
    pub fn attributes(&self) -> Attributes {
        self.unit.pacing.speeds().attributes()
    }

    /// The target speed and the rates in force.
    pub fn pace(&self) -> Pace {
        self.unit.pacing.pace()
    }

    /// What is on it, oldest first.
    pub fn effects(&self) -> &[Effect] {
        &self.unit.pacing.speeds().effects
    }

    /// Everything that goes into its speed.
    pub fn breakdown(&self) -> Breakdown {
        self.unit.pacing.speeds().breakdown(self.gait())
    }

    /// Replaces its own numbers, as on a new level or new gear.
    pub fn set_attributes(&mut self, cx: &mut Context<'_>, attributes: Attributes) {
        self.change_speeds(cx, |speeds| speeds.own = attributes.into());
    }

    /// Changes the parts of the gait that are given. With `accelerate` false, speed changes are instant until the next
    /// move or change of gait. Grants do not bind the host.
    pub fn set_gait(&mut self, cx: &mut Context<'_>, parts: impl Into<GaitParts>, accelerate: bool) {
        let parts = parts.into();
        let gait = self.gait().with(parts);
        self.change(cx, Interrupts::NOTHING, |Self { unit, judge, .. }, cx| {
            if parts.attitude.is_some() {
                unit.body.keep_attitude();
            }
            unit.change_pace(|unit| impose_gait(cx, unit, judge.as_deref_mut(), gait, accelerate));
        });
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
        let expires = self.unit.now.after(lasting);
        let effect = Effect { source: Source::Key(key), id: None, modifiers: Arc::new([modifier]), expires };
        self.try_change_speeds(cx, |speeds| speeds.insert(effect))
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
        let effect = Effect::from_table(Source::Key(key), table, id, self.unit.now.after(lasting))?;
        self.try_change_speeds(cx, |speeds| speeds.insert(effect))
    }

    /// Removes the modifier or effect under `key`. An unknown key is ignored.
    pub fn remove_effect(&mut self, cx: &mut Context<'_>, key: u64) {
        if self.effects().iter().any(|effect| effect.source == Source::Key(key)) {
            self.change_speeds(cx, |speeds| speeds.remove(Source::Key(key)));
        }
    }

    /// Removes every keyed modifier and effect. The gaits and the mount stay.
    pub fn clear_effects(&mut self, cx: &mut Context<'_>) {
        self.change_speeds(cx, |speeds| speeds.effects.retain(|effect| !matches!(effect.source, Source::Key(_))));
    }

    /// Sets the modifier of the zone that it is in, as [`Source::Zone`]. A scene does this for its units.
    #[doc(hidden)]
    pub fn set_zone_modifier(&mut self, cx: &mut Context<'_>, modifier: Option<Modifier>) {
        let old = self.effects().iter().find(|effect| effect.source == Source::Zone);
        if old.map_or(&[][..], Effect::modifiers) == modifier.as_slice() {
            return;
        }
        self.change_speeds(cx, |speeds| {
            speeds.remove(Source::Zone);
            if let Some(modifier) = modifier {
                let modifiers = Arc::new([modifier]);
                speeds.effects.push(Effect { source: Source::Zone, id: None, modifiers, expires: Instant::MAX });
            }
        });
    }

    /// Takes the rows of `id` as the unit's gaits.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn set_gait_speeds(&mut self, cx: &mut Context<'_>, table: &SpeedTable, id: u32) -> Result<(), SpeedError> {
        let effect = Effect::from_table(Source::Gaits, table, id, Instant::MAX)?;
        self.try_change_speeds(cx, |speeds| speeds.insert(effect))
    }

    /// Takes every id that is on the unit from a new table.
    ///
    /// # Errors
    /// If the table lacks one of them.
    pub fn reload_table(&mut self, cx: &mut Context<'_>, table: &SpeedTable) -> Result<(), SpeedError> {
        self.try_change_speeds(cx, |speeds| speeds.reload(table))
    }

    /// Puts the unit on a mount or in a vehicle, with its attitude and its rows. Its client keeps that attitude.
    ///
    /// # Errors
    /// If the mount's id is unknown.
    pub fn mount(&mut self, cx: &mut Context<'_>, table: &SpeedTable, mount: Mount) -> Result<(), SpeedError> {
        let speeds = self.unit.pacing.speeds_mut();
        match mount.speeds {
            Some(id) => speeds.insert(Effect::from_table(Source::Mount, table, id, Instant::MAX)?)?,
            None => speeds.remove(Source::Mount),
        }
        self.change_mount(cx, Some(mount), mount.attitude());
        Ok(())
    }

    /// Undoes [`mount`](Self::mount). On foot it does nothing.
    pub fn dismount(&mut self, cx: &mut Context<'_>) {
        if self.current_mount().is_some() {
            self.unit.pacing.speeds_mut().remove(Source::Mount);
            let on_foot = if self.grants().water_only { Attitude::Swim } else { Attitude::Stand };
            self.change_mount(cx, None, on_foot);
        }
    }

    fn change_mount(&mut self, cx: &mut Context<'_>, mount: Option<Mount>, attitude: Attitude) {
        self.change(cx, Interrupts::NOTHING, |Self { unit, judge, .. }, cx| {
            if let Some(judge) = judge {
                judge.note_attitude_imposed(cx.now, &unit.pacing.allowance());
                judge.tell_gait();
            }
            unit.pacing.set_mount(mount);
            unit.body.keep_attitude();
            unit.show_gait(cx, unit.pacing.gait().with(attitude));
            unit.body.mark_changed();
            unit.change_pace(|unit| update_pace_for_host(cx, unit, judge.as_deref_mut()));
        });
    }

    /// Edits what the speed comes from, and puts the result in force. An edit that fails must have changed nothing.
    fn try_change_speeds<E>(
        &mut self,
        cx: &mut Context<'_>,
        edit: impl FnOnce(&mut Speeds) -> Result<(), E>,
    ) -> Result<(), E> {
        edit(self.unit.pacing.speeds_mut())?;
        self.change(cx, Interrupts::NOTHING, |Self { unit, judge, .. }, cx| {
            unit.change_pace(|unit| update_pace_for_host(cx, unit, judge.as_deref_mut()));
        });
        Ok(())
    }

    fn change_speeds(&mut self, cx: &mut Context<'_>, edit: impl FnOnce(&mut Speeds)) {
        let Ok(()) = self.try_change_speeds::<Infallible>(cx, |speeds| {
            edit(speeds);
            Ok(())
        });
    }
}
