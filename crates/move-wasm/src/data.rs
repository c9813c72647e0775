//! The plain objects of the JavaScript API. `types.d.ts` describes each of them.

use move_client::{ClientEvent, SessionEvent, Settings};
use move_core::{Attitude, Cause, FlightKind, Gait, GaitParts, Hold, Point, Role, SpeedType, State};
use move_net::{Join, SessionKey};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

use crate::convert::{heading, millis, span};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Options {
    token: String,
    pub(crate) scene: u32,
    session_key: Option<String>,
    pub(crate) await_maps: bool,
    accelerate: Option<bool>,
    brake: Option<bool>,
    progress_every_ms: Option<f64>,
    steer_ahead_ms: Option<f64>,
    steer_every_ms: Option<f64>,
    steer_angle: Option<f64>,
    shore: Option<u32>,
    blend_own_ms: Option<f64>,
    blend_others_ms: Option<f64>,
    blend_distance_max: Option<u32>,
    delay_others_ms: Option<f64>,
    travel_near: Option<bool>,
    stalled_after_ms: Option<f64>,
}

impl Options {
    pub(crate) fn settings(&self) -> Result<Settings, JsError> {
        let mut settings = Settings::default();
        settings.accelerate = self.accelerate.unwrap_or(settings.accelerate);
        settings.brake = self.brake.unwrap_or(settings.brake);
        settings.travel_near = self.travel_near.unwrap_or(settings.travel_near);
        settings.shore = self.shore.unwrap_or(settings.shore);
        settings.blend_distance_max = self.blend_distance_max.unwrap_or(settings.blend_distance_max);
        if let Some(angle) = self.steer_angle {
            settings.steer_angle = heading(angle)?.0;
        }
        for (name, given, setting) in [
            ("progressEveryMs", self.progress_every_ms, &mut settings.progress_every),
            ("steerAheadMs", self.steer_ahead_ms, &mut settings.steer_ahead),
            ("steerEveryMs", self.steer_every_ms, &mut settings.steer_every),
            ("blendOwnMs", self.blend_own_ms, &mut settings.blend_own),
            ("blendOthersMs", self.blend_others_ms, &mut settings.blend_others),
            ("delayOthersMs", self.delay_others_ms, &mut settings.delay_others),
            ("stalledAfterMs", self.stalled_after_ms, &mut settings.stalled_after),
        ] {
            *setting = given.map_or(Ok(*setting), |millis| span(name, millis))?;
        }
        Ok(settings)
    }

    pub(crate) fn into_join(self) -> Result<Join, JsError> {
        let mut join = Join::default();
        (join.token, join.scene) = (checked_token(self.token)?, self.scene);
        if let Some(digits) = self.session_key {
            let key = hex::FromHex::from_hex(digits).map_err(|_| JsError::new("`sessionKey` is not 32 hex digits"))?;
            join.session = Some(SessionKey(key));
        }
        Ok(join)
    }
}

pub(crate) fn checked_token(token: String) -> Result<String, JsError> {
    let (length, limit) = (token.len(), move_net::TOKEN_BYTES_MAX);
    if length > limit {
        return Err(JsError::new(&format!("`token` has {length} bytes, and at most {limit} are allowed")));
    }
    Ok(token)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct GaitData {
    attitude: Option<Attitude>,
    state: Option<State>,
    speed_type: Option<SpeedType>,
}

impl From<Gait> for GaitData {
    fn from(Gait { attitude, state, speed_type }: Gait) -> Self {
        Self { attitude: Some(attitude), state: Some(state), speed_type: Some(speed_type) }
    }
}

impl From<GaitData> for GaitParts {
    fn from(GaitData { attitude, state, speed_type }: GaitData) -> Self {
        Self { attitude, state, speed_type }
    }
}

#[derive(Serialize)]
pub(crate) struct Position {
    x: f64,
    y: f64,
    z: f64,
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        let [x, y, z] = point.to_f64();
        Self { x, y, z }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum HoldData {
    Named(&'static str),
    Custom(u16),
}

impl From<Hold> for HoldData {
    fn from(hold: Hold) -> Self {
        match hold {
            Hold::Custom(code) => Self::Custom(code),
            Hold::Death => Self::Named("death"),
            Hold::Carried => Self::Named("carried"),
            Hold::Stun => Self::Named("stun"),
            Hold::Fear => Self::Named("fear"),
            Hold::Confusion => Self::Named("confusion"),
            _ => Self::Named("root"),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Pose {
    unit: String,
    tag: u32,
    position: Position,
    facing: f64,
    speed: f64,
    gait: GaitData,
    flight: Option<FlightKind>,
    mount: Option<u32>,
    hold: Option<HoldData>,
    near_block: bool,
    wandering: bool,
    pass_through: Option<i32>,
    faces: Option<String>,
    carrier_slot: Option<u32>,
}

impl From<move_client::Pose> for Pose {
    fn from(pose: move_client::Pose) -> Self {
        Self {
            unit: pose.unit.to_string(),
            tag: pose.tag,
            position: pose.position.into(),
            facing: pose.facing.to_radians(),
            speed: pose.speed.to_num(),
            gait: pose.look.gait.into(),
            flight: pose.flight,
            mount: pose.look.mount,
            hold: pose.look.hold.map(Into::into),
            near_block: pose.look.near_block,
            wandering: pose.look.wandering,
            pass_through: pose.look.pass_through,
            faces: pose.look.faces.map(|unit| unit.to_string()),
            carrier_slot: pose.look.carrier,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    gaits: Vec<GaitSpeed>,
    gait: Option<GaitData>,
    ramp_required: bool,
    hold: Option<HoldData>,
    jump: Option<JumpLimits>,
    water_only: bool,
    strafe: Option<Strafe>,
    wading_speed: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Strafe {
    sideways_percent: u32,
    backwards_percent: u32,
}

#[derive(Serialize)]
struct GaitSpeed {
    gait: GaitData,
    speed: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JumpLimits {
    distance: u32,
    height: u32,
    duration_ms: f64,
}

impl From<&move_core::Status> for Status {
    fn from(status: &move_core::Status) -> Self {
        Self {
            gaits: status.gaits.iter().map(|pace| GaitSpeed { gait: pace.gait.into(), speed: pace.speed }).collect(),
            gait: status.gait.map(Into::into),
            ramp_required: status.ramp_required,
            hold: status.hold.map(Into::into),
            jump: status.jump.map(|jump| JumpLimits {
                distance: jump.distance,
                height: jump.height,
                duration_ms: millis(jump.duration),
            }),
            water_only: status.water_only,
            strafe: status.strafe.map(|strafe| Strafe {
                sideways_percent: strafe.sideways_percent(),
                backwards_percent: strafe.backwards_percent(),
            }),
            wading_speed: status.wading_speed,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(crate) enum Event {
    Welcome { scene: u32, resumed: bool },
    Goodbye { reason: String, text: String },
    Complaint { fault: String, text: String },
    Game { bytes: Vec<u8> },
    Pong { round_trip_ms: f64 },
    Spawned { role: Role, unit: String },
    Released { role: Role },
    Arrived { role: Role, position: Position },
    GaveUp { role: Role },
    Corrected { role: Role, cause: Cause },
    Refused { role: Role, code: u16, reason: &'static str, hold: Option<HoldData> },
    Entered { unit: String },
    Left { unit: String },
    LinkTaken { role: Role, id: u32 },
    GroundChanged,
    WrongMap,
    Stalled,
    Recovered,
}

impl Event {
    pub(crate) fn of(event: SessionEvent) -> Option<Self> {
        Some(match event {
            SessionEvent::Welcome(welcome) => Self::Welcome { scene: welcome.scene, resumed: welcome.resumed },
            SessionEvent::Goodbye(goodbye) => Self::Goodbye { reason: goodbye.reason.to_string(), text: goodbye.text },
            SessionEvent::Complaint(complaint) => {
                Self::Complaint { fault: complaint.fault.to_string(), text: complaint.text }
            }
            SessionEvent::Game(bytes) => Self::Game { bytes },
            SessionEvent::RoundTrip(span) => Self::Pong { round_trip_ms: millis(span) },
            SessionEvent::Client(event) => return Self::of_client(event),
            _ => return None,
        })
    }

    fn of_client(event: ClientEvent) -> Option<Self> {
        Some(match event {
            ClientEvent::Spawned(role, unit) => Self::Spawned { role, unit: unit.to_string() },
            ClientEvent::Released(role) => Self::Released { role },
            ClientEvent::Arrived(role, point) => Self::Arrived { role, position: point.into() },
            ClientEvent::LinkTaken(role, id) => Self::LinkTaken { role, id },
            ClientEvent::GroundChanged => Self::GroundChanged,
            ClientEvent::WrongMap => Self::WrongMap,
            ClientEvent::Stalled => Self::Stalled,
            ClientEvent::Recovered => Self::Recovered,
            ClientEvent::GaveUp(role) => Self::GaveUp { role },
            ClientEvent::Corrected(role, cause) => Self::Corrected { role, cause },
            ClientEvent::Refused(role, refusal) => {
                let hold = refusal.hold.map(Into::into);
                Self::Refused { role, code: refusal.code.0, reason: refusal.code.name(), hold }
            }
            ClientEvent::Entered(unit) => Self::Entered { unit: unit.to_string() },
            ClientEvent::Left(unit) => Self::Left { unit: unit.to_string() },
            _ => return None,
        })
    }
}
