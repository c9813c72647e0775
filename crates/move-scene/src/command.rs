//! What the host can tell a unit to do, as plain data.

use std::time::Duration;

use move_core::{
    Attributes, Charge, Context, Facing, Flee, Follow, GaitParts, Grants, Heading, Hold, Jump, Modifier, Mount, Move,
    Mover, Panic, Patrol, Point, Rules, Special, SpecialsDuring, SpeedTable, Threat, UnitId, Wander,
};

use crate::error::SceneError;

/// A command for [`Scene::command`](crate::Scene::command). Each does what the [`Mover`] method of its name does.
///
/// The moves, [`Mount`], [`Attributes`], [`Grants`] and [`Rules`] convert into their commands.
// Recordings store a variant's name. A game's own files may store its place, so new ones go at the end.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Command {
    /// [`Mover::walk`].
    Walk(Move),
    /// [`Mover::stop`].
    Stop,
    /// [`Mover::jump`].
    Jump(Jump),
    /// [`Mover::special`].
    Special(Special),
    /// [`Mover::teleport`]. A passenger gets off.
    Teleport(Point),
    /// [`Mover::face`].
    Face(Heading),
    /// [`Mover::wander`].
    Wander(Wander),
    /// [`Mover::patrol`].
    Patrol(Patrol),
    /// [`Mover::follow`]. The scene does the replanning.
    Follow(Follow),
    /// [`Mover::hold`], for a time or until released.
    Hold(Hold, Option<Duration>),
    /// [`Mover::release`]. Releasing [`Hold::Carried`] makes a passenger get off.
    Release(Hold),
    /// [`Mover::set_specials_during`].
    SetSpecialsDuring(SpecialsDuring),
    /// [`Mover::set_gait`].
    SetGait {
        /// The parts to change.
        parts: GaitParts,
        /// Ramp to the new speed.
        accelerate: bool,
    },
    /// [`Mover::set_attributes`].
    SetAttributes(Attributes),
    /// [`Mover::set_gait_speeds`], with an id of the scene's table.
    SetGaitSpeeds(u32),
    /// [`Mover::add_modifier`].
    AddModifier {
        /// The host's name for it.
        key: u64,
        /// The rule.
        modifier: Modifier,
        /// How long it lasts, if not for good.
        lasting: Option<Duration>,
    },
    /// [`Mover::add_effect`].
    AddEffect {
        /// The host's name for it.
        key: u64,
        /// Its id in the scene's table.
        id: u32,
        /// How long it lasts, if not for good.
        lasting: Option<Duration>,
    },
    /// [`Mover::remove_effect`].
    RemoveEffect(u64),
    /// [`Mover::clear_effects`].
    ClearEffects,
    /// [`Mover::mount`]. Passengers beyond the new seats get off.
    Mount(Mount),
    /// [`Mover::dismount`]. Passengers get off.
    Dismount,
    /// [`Mover::set_grants`].
    SetGrants(Grants),
    /// [`Mover::set_rules`]. It is only for a controlled unit, and the rules end with that control.
    SetRules(Rules),
    /// [`Mover::set_radius`].
    SetRadius(u32),
    /// [`Mover::charge`]. The scene does the aiming again.
    Charge(Charge),
    /// [`Mover::flee`]. The scene does the replanning.
    Flee(Flee),
    /// [`Mover::panic`].
    Panic(Panic),
    /// [`Mover::keep_facing`]. While the other unit is gone, it faces as it otherwise would.
    KeepFacing(Facing),
    /// [`Mover::stop_facing`].
    StopFacing,
    /// [`Mover::clear_credit`].
    ClearCredit,
}

macro_rules! converts {
    ($($from:ty => $variant:ident),+) => {$(
        impl From<$from> for Command {
            fn from(value: $from) -> Self {
                Self::$variant(value)
            }
        }
    )+};
}

converts!(
    Move => Walk, Jump => Jump, Special => Special, Wander => Wander, Patrol => Patrol, Follow => Follow, Mount => Mount,
    Attributes => SetAttributes, Grants => SetGrants, Rules => SetRules, Charge => Charge, Flee => Flee, Panic => Panic,
    Facing => KeepFacing
);

impl Command {
    /// The unit that it is about, besides the one that gets it.
    pub(crate) fn other_unit(&self) -> Option<UnitId> {
        match *self {
            Self::Follow(follow) => Some(follow.leader),
            Self::Charge(charge) => Some(charge.target),
            Self::Flee(Flee { threat: Threat::Unit(unit), .. }) => Some(unit),
            Self::KeepFacing(Facing::Unit(unit)) => Some(unit),
            _ => None,
        }
    }

    /// A charge needs its `target`.
    pub(crate) fn apply(
        &self,
        mover: &mut Mover,
        cx: &mut Context<'_>,
        table: &SpeedTable,
        target: Option<&Mover>,
    ) -> Result<(), SceneError> {
        match *self {
            Self::Walk(ref order) => mover.walk(cx, order)?,
            Self::Stop => mover.stop(cx)?,
            Self::Jump(jump) => mover.jump(cx, jump)?,
            Self::Special(special) => mover.special(cx, special)?,
            Self::Teleport(to) => mover.teleport(cx, to)?,
            Self::Face(facing) => mover.face(cx, facing),
            Self::Wander(wander) => mover.wander(cx, wander)?,
            Self::Patrol(ref patrol) => mover.patrol(cx, patrol)?,
            Self::Follow(follow) => mover.follow(cx, follow)?,
            Self::Hold(hold, lasting) => mover.hold(cx, hold, lasting)?,
            Self::Release(hold) => mover.release(cx, hold),
            Self::SetSpecialsDuring(rule) => mover.set_specials_during(rule),
            Self::SetGait { parts, accelerate } => mover.set_gait(cx, parts, accelerate),
            Self::SetAttributes(attributes) => mover.set_attributes(cx, attributes),
            Self::SetGaitSpeeds(id) => mover.set_gait_speeds(cx, table, id)?,
            Self::AddModifier { key, modifier, lasting } => mover.add_modifier(cx, key, modifier, lasting)?,
            Self::AddEffect { key, id, lasting } => mover.add_effect(cx, key, table, id, lasting)?,
            Self::RemoveEffect(key) => mover.remove_effect(cx, key),
            Self::ClearEffects => mover.clear_effects(cx),
            Self::Mount(mount) => mover.mount(cx, table, mount)?,
            Self::Dismount => mover.dismount(cx),
            Self::SetGrants(grants) => mover.set_grants(cx, grants),
            Self::SetRules(rules) => mover.set_rules(rules)?,
            Self::SetRadius(radius) => mover.set_radius(cx, radius)?,
            Self::Charge(charge) => mover.charge(cx, charge, target.ok_or(SceneError::UnknownUnit(charge.target))?)?,
            Self::Flee(flee) => mover.flee(cx, flee)?,
            Self::Panic(panic) => mover.panic(cx, panic)?,
            Self::KeepFacing(facing) => mover.keep_facing(cx, facing)?,
            Self::StopFacing => mover.stop_facing(cx),
            Self::ClearCredit => mover.clear_credit()?,
        }
        Ok(())
    }
}
