//! The public types that version 1 holds, as the first release had them. Instants are `i64` microseconds.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Fixed {
    bits: i64,
}

#[derive(Serialize, Deserialize)]
pub struct Point {
    x: Fixed,
    y: Fixed,
    z: Fixed,
}

#[derive(Serialize, Deserialize)]
pub struct UnitId {
    slot: u32,
    generation: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Hero,
    Pet,
    Puppet,
    Cart,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attitude {
    Stand,
    Swim,
    Ride,
    Vehicle,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Stop,
    Walk,
    Run,
    Gallop,
    Sprint,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SpeedType {
    General,
    Combat,
}

#[derive(Serialize, Deserialize)]
pub struct Gait {
    attitude: Attitude,
    state: State,
    speed_type: SpeedType,
}

#[derive(Serialize, Deserialize)]
pub struct GaitParts {
    attitude: Option<Attitude>,
    state: Option<State>,
    speed_type: Option<SpeedType>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Normal,
    Jump,
    Special,
    Wander,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    Death,
    Carried,
    Stun,
    Root,
    Custom(u16),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Asked,
    Replaced,
    Held(Hold),
    Teleported,
    Blocked,
    PulledBack,
    Removed,
}

#[derive(Serialize, Deserialize)]
pub struct SpecialsDuring {
    root: bool,
    stun: bool,
    death: bool,
    custom: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Terms {
    a: i32,
    b: i32,
    c: i32,
    d: i32,
    e: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Attributes {
    base: Terms,
    swim: Option<Terms>,
    acc: u32,
    dec: u32,
    floor: u32,
    ceiling: u32,
    allow_zero_speed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Modifier {
    when: GaitParts,
    terms: Terms,
    lock: u32,
    acc: Option<u32>,
    dec: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Gaits,
    Mount,
    Key(u64),
}

#[derive(Serialize, Deserialize)]
pub struct SpeedTable {
    rows: BTreeMap<u32, Vec<Modifier>>,
}

#[derive(Serialize, Deserialize)]
pub struct Move {
    path: Vec<Point>,
    gait: GaitParts,
    accelerate: bool,
    brake: bool,
    resume_speed: Option<u32>,
    check_terrain: bool,
    find_route: bool,
    follow_ground: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Jump {
    to: Point,
    duration: Duration,
    height: i32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    To(Point),
    AwayFrom { source: Point, distance: u32 },
    Near { target: Point, gap: u32 },
    Ahead(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FlightKind {
    Jump,
    Knockback,
    Dash,
    Pull,
    Leap,
    Blink,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Easing {
    Linear,
    In,
    Out,
    InOut,
}

#[derive(Serialize, Deserialize)]
pub struct Special {
    kind: FlightKind,
    aim: Aim,
    duration: Duration,
    height: i32,
    easing: Easing,
}

#[derive(Serialize, Deserialize)]
pub struct Wander {
    centre: Point,
    radius: u32,
    seed: u64,
    pause_min: Duration,
    pause_max: Duration,
    resume_after: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
pub struct Patrol {
    points: Vec<Point>,
    back_and_forth: bool,
    pause: Duration,
    resume_after: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
pub struct Follow {
    leader: UnitId,
    gap: u32,
    chase: bool,
    replan_every: Duration,
    leash: Option<Leash>,
}

#[derive(Serialize, Deserialize)]
pub struct Leash {
    home: Point,
    radius: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Mount {
    model: u32,
    speeds: Option<u32>,
    is_vehicle: bool,
    seats: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    catch_up_percent: u32,
    credit: Duration,
    first_credit: Duration,
    drift_ppm: u32,
    slack: u32,
    join: Duration,
    early: Duration,
    shore: u32,
    height_tolerance: u32,
    gait_changes_max: u32,
    gait_window: Duration,
    waiting_max: u32,
    classic: Option<Classic>,
    observe_only: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Classic {
    tolerance: u32,
    compensation: Duration,
    compensation_lasts: Duration,
    ends_only: bool,
    hold_speed_changes: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
pub struct Grants {
    swim: bool,
    gallop: bool,
    sprint: bool,
    jump: Option<JumpLimits>,
    any_attitude: bool,
    combat_required: bool,
    ramp_required: bool,
}

#[derive(Serialize, Deserialize)]
pub struct JumpLimits {
    distance: u32,
    height: u32,
    duration: Duration,
}

#[derive(Serialize, Deserialize)]
pub struct JumpRequest {
    to: [i32; 3],
    duration: Duration,
    height: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Refusal {
    code: u16,
    hold: Option<Hold>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Spawn,
    PullBack,
    Hold,
    Forced,
    Teleport,
    Led,
    Terrain,
}

#[derive(Serialize, Deserialize)]
pub struct Correction {
    revision: u32,
    cause: Cause,
    movement: Movement,
    gait: Gait,
}

#[derive(Serialize, Deserialize)]
pub struct Movement {
    start: i64,
    from: [i32; 3],
    facing: Option<u16>,
    course: Course,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    Rest,
    Walk(Walk),
    Flight(Flight),
}

#[derive(Serialize, Deserialize)]
pub struct Walk {
    path: Vec<[i32; 3]>,
    lead_distance: u32,
    lead_duration: Duration,
    speed: u32,
    target: u32,
    rate: u32,
    brake_rate: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Flight {
    kind: FlightKind,
    to: [i32; 3],
    duration: Duration,
    cut: Duration,
    height: i32,
    easing: Easing,
}
