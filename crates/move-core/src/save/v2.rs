//! A saved unit in version 2. The names of fields and variants are the layout: add to them, and never change one.
//!
//! A new field needs `#[serde(default)]`, with a default that means what saves without it meant. A tuple cannot grow.
//! Public types are held in their own serde form, which is promised anyway.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::{
    Attitude, Attributes, Cause, Charge, Correction, Easing, Facing, Flee, FlightKind, Follow, Gait, Grants, Heading,
    Hold, Instant, JumpLimits, JumpRequest, Link, Mode, Modifier, Mount, PanicKind, Refusal, Role, Rules, Source,
    SpecialsDuring, SpeedType, State, StopReason, Wading,
};

/// For `skip_serializing_if`. The default of a type that is left out so is part of the layout.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A distance or a speed, in 65,536ths.
pub(crate) type Bits = i64;

/// x, y and z.
pub(crate) type Position = [Bits; 3];

/// A point of a path: x, y, z, and its place in the path that was asked for.
pub(crate) type Node = (Bits, Bits, Bits, Option<u16>);

/// The slot and the generation of a unit or a client.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Id(pub u32, pub u32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub(crate) id: Id,
    pub(crate) now: Instant,
    /// The next expiry, leg of a routine, or turn of a waiting request.
    pub(crate) timer: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) edition: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mode: Mode,
    pub(crate) body: Body,
    pub(crate) pace: Pace,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) holds: Holds,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) behaviour: Behaviour,
    /// They outlast any one client, so they are not the judge's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) grants: Option<Grants>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) judge: Option<Box<Judge>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) motion: Motion,
    pub(crate) next_node: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) open: Option<OpenMove>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) take_off_speed: Bits,
    /// Earlier motions, oldest first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) past: Vec<Motion>,
    /// When each of them was replaced.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) past_until: Vec<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) radius: u16,
}

/// Its end, and the distances along its path, are worked out again.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub(crate) start: Instant,
    pub(crate) path: Vec<Node>,
    pub(crate) timing: Timing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) facing: Heading,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) keeps_facing: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) kept_facing: Option<Facing>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timing {
    Rest,
    Walk(Stride),
    Flight(Flight),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stride {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) origin: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) lead_micros: i64,
    pub(crate) profile: Profile,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Profile {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) ramp: Ramp,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) length: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) brake: Option<Brake>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ramp {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) from: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) to: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rate: u32,
}

/// Times are in 256ths of a microsecond.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Brake {
    pub(crate) start: i64,
    pub(crate) duration: i64,
    pub(crate) speed: Bits,
    pub(crate) from: Bits,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub(crate) kind: FlightKind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) easing: Easing,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) height: i32,
    pub(crate) micros: i64,
    pub(crate) curve_micros: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) lift: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_over_gap: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenMove {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mode: Mode,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) ends_as: Option<StopReason>,
    pub(crate) checks_terrain: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) brakes: bool,
    pub(crate) speed_limit: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_amphibious: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) keeps_to_water: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) own: Own,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) effects: Vec<Effect>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) gait: Gait,
    pub(crate) is_ramped: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) mount: Option<Mount>,
    /// It need not be what the rest comes to: that can be unusable, or held back.
    pub(crate) in_force: crate::Pace,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) waterlines: Vec<Bits>,
}

/// A unit's attributes.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Own {
    /// A speed, and the rates of speeding up and slowing down.
    Plain(i32, u32, u32),
    Full(Attributes),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effect {
    pub(crate) source: Source,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) id: Option<u32>,
    pub(crate) modifiers: Arc<[Modifier]>,
    pub(crate) expires: Instant,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Holds {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) active: Vec<TimedHold>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) specials_during: SpecialsDuring,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimedHold {
    pub(crate) hold: Hold,
    pub(crate) until: Instant,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Behaviour {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) routine: Option<Routine>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) pursuit: Option<Pursuit>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) fleeing: Option<Fleeing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) homing: Option<Homing>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) panic: Option<Panicking>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) charge: Option<Charging>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) onward: Option<Onward>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Onward {
    pub(crate) steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) waypoints_before: Option<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) brakes: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) keeps_attitude: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Walk(Position),
    Cross(Link),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Routine {
    pub(crate) kind: RoutineKind,
    pub(crate) phase: Phase,
    /// Without it, a normal move ends the routine.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) resume_micros: Option<i64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) failures: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) rests_until: Option<Instant>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoutineKind {
    /// `random` is the state and the increment of a PCG32.
    Wander {
        centre: Position,
        radius: u32,
        pause_micros: [i64; 2],
        random: [u64; 2],
    },
    Patrol {
        stops: Vec<(Position, u16)>,
        next: u16,
        pause_micros: i64,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    Due(Instant),
    Rolling(Instant),
    Walking,
    Aside(i64),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pursuit {
    pub(crate) follow: Follow,
    pub(crate) due: Instant,
    pub(crate) goal: Position,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_caught_up: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_lost: bool,
    /// Without it, the unit is lost or closing in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) stage: Option<PursuitStage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) looked: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) looked_before: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) place: Option<Place>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) picks_from: Option<Instant>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PursuitStage {
    New,
    Resting,
    Intercepting,
    Pacing,
    BackingAway,
    Spreading,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) centre: Position,
    pub(crate) at: Position,
    pub(crate) ring: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Fleeing {
    pub(crate) flee: Flee,
    pub(crate) due: Instant,
    pub(crate) looked: Instant,
    pub(crate) looked_before: Instant,
    pub(crate) stage: FleeingStage,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FleeingStage {
    New,
    Running,
    Cornered,
    Safe,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Homing {
    pub(crate) home: Position,
    pub(crate) due: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_lost: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Panicking {
    pub(crate) kind: PanicKind,
    pub(crate) origin: Position,
    pub(crate) random: [u64; 2],
    pub(crate) due: Instant,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Charging {
    pub(crate) charge: Charge,
    pub(crate) due: Instant,
    pub(crate) looked: Instant,
    pub(crate) lands: Instant,
    pub(crate) speed_max: Bits,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Judge {
    pub(crate) rules: Rules,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) borrows_rules: bool,
    pub(crate) revision: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) route_epoch: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) reconnections: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) wading: Option<Wading>,
    pub(crate) track: Track,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_track_stale: bool,
    pub(crate) budget: Budget,
    pub(crate) legal: Ramp,
    pub(crate) legal_since: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) queue: Queue,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) work_paid_at: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) echo: Option<Echo>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) grace: Grace,
    pub(crate) reset_point: Position,
    pub(crate) reset_lasts: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) compensation: Bits,
    pub(crate) compensation_lasts: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) speed_held_until: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) near_block: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) pass_through: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) outbox: Outbox,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub(crate) start: Instant,
    pub(crate) path: Vec<Node>,
    pub(crate) profile: Profile,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) join: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) body_join: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) debt: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) brakes: bool,
    pub(crate) kind: TrackKind,
    /// What facing another way takes off the speed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) slowed_percent: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_wet: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TrackKind {
    Walk,
    Rest,
    Landing,
    Led,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Budget {
    pub(crate) credit_micros: i64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) earned: Bits,
    pub(crate) since: Instant,
    pub(crate) speed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) boost_percent: u32,
    pub(crate) boost_lasts: Instant,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) pardon: Option<Pardon>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Echo {
    pub(crate) seen: Option<Instant>,
    pub(crate) deferred: Option<Instant>,
    pub(crate) reserves: [i64; 2],
    pub(crate) unheard: Option<(u32, Instant)>,
    pub(crate) surplus_speed: u32,
    pub(crate) surplus: [Bits; 2],
    pub(crate) since: Instant,
    pub(crate) plain: u32,
    pub(crate) heard_at: Instant,
    pub(crate) peaks: [core::time::Duration; 2],
    pub(crate) peaks_since: Instant,
    pub(crate) suspicion: core::time::Duration,
    pub(crate) is_flagged: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pardon {
    pub(crate) span: core::time::Duration,
    pub(crate) until: Instant,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Queue {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) requests: Vec<Request>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) jump: Option<PendingJump>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) gait: Option<Gait>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) gait_changes: Vec<Instant>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingJump {
    pub(crate) to: Position,
    pub(crate) micros: i64,
    pub(crate) height: i32,
    pub(crate) take_off_speed: Bits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) link: Option<Link>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grace {
    pub(crate) until: Instant,
    /// One bit for each gait, in the order of the first release's `Gait::all`.
    pub(crate) gaits: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) may_skip_ramp: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) may_miss_shore: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) jump: Option<JumpLimits>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outbox {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) refusals: Vec<Refusal>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_status_due: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_gait_due: bool,
    /// Of a correction that is due and not yet written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) cause: Option<Cause>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) correction: Option<Correction>,
}

/// A recording is mostly these, and the public form is several times the size.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) role: Role,
    pub(crate) position: [i32; 3],
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) path: ArrayVec<[i32; 3], { crate::Request::POINTS_MAX }>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) attitude: Option<Attitude>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) state: Option<State>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) speed_type: Option<SpeedType>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) near_block: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) accelerate: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) acknowledge: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) pass_through: Option<i32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) resume_speed: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) revision: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) progress: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) brake: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) jump: Option<JumpRequest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) seen: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) is_echo: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) facing: Option<Heading>,
}
