//! A saved unit in version 1. Instants are microseconds, and distances and speeds are 65,536ths, all in `i64`.
//!
//! What is marked `skip_serializing` follows from the rest, so version 2 leaves it out.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize, Serializer};

use super::public::{
    Attitude, Attributes, Cause, Correction, Easing, FlightKind, Follow, Gait, Grants, Hold, JumpLimits, JumpRequest,
    Mode, Modifier, Mount, Refusal, Role, Rules, Source, SpecialsDuring, SpeedType, State, StopReason,
};

type Position = [i64; 3];

/// A slot and a generation.
pub type Id = (u32, u32);

#[derive(Deserialize)]
pub struct Unit {
    id: Id,
    now: i64,
    timer: i64,
    next_node: u32,
    edition: u32,
    pursuit: Option<Pursuit>,
    motion: Motion,
    open: Option<OpenMove>,
    mode: Mode,
    gait: Gait,
    is_ramped: bool,
    specials_during: SpecialsDuring,
    pace: Pace,
    take_off_speed: i64,
    attributes: Attributes,
    effects: Vec<Effect>,
    holds: Vec<TimedHold>,
    past: Vec<Motion>,
    mount: Option<Mount>,
    grants: Option<Grants>,
    routine: Option<Routine>,
    control: Option<Control>,
}

#[derive(Serialize, Deserialize)]
pub struct Request {
    role: Role,
    position: [i32; 3],
    path: Vec<[i32; 3]>,
    attitude: Option<Attitude>,
    state: Option<State>,
    speed_type: Option<SpeedType>,
    near_block: bool,
    accelerate: bool,
    acknowledge: bool,
    pass_through: Option<i32>,
    resume_speed: Option<u32>,
    revision: Option<u32>,
    progress: bool,
    brake: bool,
    jump: Option<JumpRequest>,
    facing: Option<u16>,
}

#[derive(Serialize, Deserialize)]
struct Motion {
    start: i64,
    #[serde(skip_serializing)]
    _end: i64,
    path: Vec<Node>,
    timing: Timing,
    facing: u16,
    keeps_facing: bool,
}

/// x, y, z, the distance along the path, and the waypoint.
#[derive(Serialize, Deserialize)]
#[expect(dead_code, reason = "the distance is only read past")]
struct Node(i64, i64, i64, #[serde(skip_serializing)] i64, Option<u16>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Timing {
    Rest,
    Walk(Stride),
    Flight(Arc),
}

#[derive(Serialize, Deserialize)]
struct Stride {
    origin: i64,
    lead_micros: i64,
    profile: Profile,
}

#[derive(Serialize, Deserialize)]
struct Profile {
    ramp: Ramp,
    length: i64,
    #[serde(skip_serializing_if = "is_never")]
    brake: Brake,
}

#[derive(Serialize, Deserialize)]
struct Ramp {
    from: i64,
    to: u32,
    rate: u32,
    #[serde(skip_serializing)]
    _lag: i64,
}

#[derive(Serialize, Deserialize)]
struct Brake {
    start: i64,
    duration: i64,
    speed: i64,
    from: i64,
}

fn is_never(brake: &Brake) -> bool {
    brake.start == i64::MAX
}

#[derive(Serialize, Deserialize)]
struct Arc {
    kind: FlightKind,
    easing: Easing,
    height: i32,
    micros: i64,
    curve_micros: i64,
}

#[derive(Serialize, Deserialize)]
struct OpenMove {
    mode: Mode,
    ends_as: Option<StopReason>,
    checks_terrain: bool,
    brakes: bool,
    speed_limit: u32,
}

#[derive(Serialize, Deserialize)]
struct Pace {
    speed: u32,
    acc: u32,
    dec: u32,
}

#[derive(Serialize, Deserialize)]
struct Effect {
    source: Source,
    id: Option<u32>,
    modifiers: Vec<Modifier>,
    expires: i64,
}

#[derive(Serialize, Deserialize)]
struct TimedHold {
    hold: Hold,
    until: i64,
}

#[derive(Serialize, Deserialize)]
struct Pursuit {
    follow: Follow,
    due: i64,
    goal: Position,
    is_caught_up: bool,
    is_lost: bool,
}

#[derive(Serialize, Deserialize)]
struct Routine {
    kind: RoutineKind,
    phase: Phase,
    #[serde(skip_serializing_if = "is_negative")]
    resume_micros: i64,
    failures: u8,
}

fn is_negative(number: &i64) -> bool {
    *number < 0
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RoutineKind {
    Wander { centre: Position, radius: u32, pause_micros: [i64; 2], random: [u64; 2] },
    Patrol { stops: Vec<(Position, u16)>, next: u16, pause_micros: i64 },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Phase {
    Due(i64),
    Rolling(i64),
    Walking,
    Aside(i64),
}

#[derive(Serialize, Deserialize)]
struct Control {
    rules: Rules,
    revision: u32,
    track: Track,
    is_track_stale: bool,
    budget: Budget,
    legal: Ramp,
    legal_since: i64,
    queue: Queue,
    grace: Grace,
    reset_point: Position,
    reset_lasts: i64,
    compensation: i64,
    compensation_lasts: i64,
    speed_held_until: Option<i64>,
    near_block: bool,
    pass_through: Option<i32>,
    outbox: Outbox,
}

#[derive(Serialize, Deserialize)]
struct Track {
    start: i64,
    path: Vec<Node>,
    profile: Profile,
    join: i64,
    body_join: i64,
    debt: i64,
    brakes: bool,
    kind: TrackKind,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TrackKind {
    Walk,
    Rest,
    Landing,
    Led,
}

#[derive(Serialize, Deserialize)]
struct Budget {
    credit_micros: i64,
    earned: i64,
    since: i64,
    speed: u32,
    boost_percent: u32,
    boost_lasts: i64,
}

#[derive(Serialize, Deserialize)]
struct Queue {
    requests: Vec<Request>,
    jump: Option<PendingJump>,
    gait: Option<Gait>,
    gait_changes: Vec<i64>,
}

#[derive(Serialize, Deserialize)]
struct PendingJump {
    to: Position,
    micros: i64,
    height: i32,
    take_off_speed: i64,
}

#[derive(Serialize, Deserialize)]
struct Grace {
    until: i64,
    gaits: u64,
    may_skip_ramp: bool,
    may_miss_shore: bool,
    jump: Option<JumpLimits>,
}

#[derive(Serialize, Deserialize)]
struct Outbox {
    refusals: Vec<Refusal>,
    is_status_due: bool,
    is_gait_due: bool,
    cause: Option<Cause>,
    correction: Option<Correction>,
}

/// Version 2 groups a unit's fields into parts.
impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let parts = Parts {
            id: self.id,
            now: self.now,
            timer: self.timer,
            edition: self.edition,
            mode: &self.mode,
            body: BodyPart {
                motion: &self.motion,
                next_node: self.next_node,
                open: &self.open,
                take_off_speed: self.take_off_speed,
                past: &self.past,
            },
            pace: PacePart {
                own: Own::Full(&self.attributes),
                effects: &self.effects,
                gait: &self.gait,
                is_ramped: self.is_ramped,
                mount: &self.mount,
                in_force: &self.pace,
            },
            holds: HoldsPart { active: &self.holds, specials_during: &self.specials_during },
            behaviour: BehaviourPart { routine: &self.routine, pursuit: &self.pursuit },
            grants: &self.grants,
            judge: &self.control,
        };
        parts.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Parts<'a> {
    id: Id,
    now: i64,
    timer: i64,
    edition: u32,
    mode: &'a Mode,
    body: BodyPart<'a>,
    pace: PacePart<'a>,
    holds: HoldsPart<'a>,
    behaviour: BehaviourPart<'a>,
    grants: &'a Option<Grants>,
    judge: &'a Option<Control>,
}

#[derive(Serialize)]
struct BodyPart<'a> {
    motion: &'a Motion,
    next_node: u32,
    open: &'a Option<OpenMove>,
    take_off_speed: i64,
    past: &'a [Motion],
}

#[derive(Serialize)]
struct PacePart<'a> {
    own: Own<'a>,
    effects: &'a [Effect],
    gait: &'a Gait,
    is_ramped: bool,
    mount: &'a Option<Mount>,
    in_force: &'a Pace,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Own<'a> {
    Full(&'a Attributes),
}

#[derive(Serialize)]
struct HoldsPart<'a> {
    active: &'a [TimedHold],
    specials_during: &'a SpecialsDuring,
}

#[derive(Serialize)]
struct BehaviourPart<'a> {
    routine: &'a Option<Routine>,
    pursuit: &'a Option<Pursuit>,
}
