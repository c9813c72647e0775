//! Notices as ordinary protobuf messages: they are rare, and every client must read them.

use move_core::{
    Attitude, Cause, Correction, Course, Easing, Flight, FlightKind, Gait, GaitPace, GaitParts, Heading, Hold,
    JumpLimits, Movement, Notice, Refusal, RefusalCode, Resume, Role, SpeedType, State, Status, Strafe, UnitId, Wading,
    Walk,
};

use super::age::start_from_age;
use crate::error::{check_coordinate, check_length};
use crate::proto::movement::Course as WireCourse;
use crate::proto::notice::Kind;
use crate::wire::{from_millis, millis, whole_millis};
use crate::{DecodeError, proto};

/// Leaves a later server room for gaits that this version skips.
const WIRE_GAITS_MAX: usize = 256;
const GAITS_MAX: usize = 32;

pub(super) fn to_wire(role: Role, notice: &Notice, now_ms: i64) -> proto::Notice {
    let kind = match notice {
        &Notice::Spawned(UnitId { slot, generation }) => Some(Kind::Spawned(proto::Spawned { slot, generation })),
        Notice::Released => Some(Kind::Released(proto::Released {})),
        Notice::Status(status) => Some(Kind::Status(status_to_wire(status))),
        Notice::Correction(correction) => Some(Kind::Correction(proto::Correction {
            revision: correction.revision,
            cause: correction.cause.number(),
            movement: Some(movement_to_wire(&correction.movement, now_ms)),
            gait: Some(gait_to_wire(correction.gait)),
            route_epoch: correction.route_epoch,
            resume: correction.resume.map(|Resume { revision, reach, .. }| proto::Resume { revision, reach }),
            wading: correction.wading.map(|Wading { shore: [x, y, z], radius, .. }| proto::Wading {
                shore: Some(proto::Position { x, y, z }),
                radius,
            }),
        })),
        Notice::Refused(Refusal { code, hold, .. }) => {
            Some(Kind::Refused(proto::Refusal { code: code.0.into(), hold: hold.map_or(0, Hold::number) }))
        }
        _ => None,
    };
    proto::Notice { index: role.number() as u32, kind }
}

/// `None` if the role or the kind is of a later version.
pub(super) fn from_wire(wire: proto::Notice, now_ms: i64) -> Result<Option<(Role, Notice)>, DecodeError> {
    let (Some(role), Some(kind)) = (Role::from_number(wire.index as i32), wire.kind) else { return Ok(None) };
    let notice = match kind {
        Kind::Spawned(proto::Spawned { slot, generation }) => Notice::Spawned(UnitId { slot, generation }),
        Kind::Released(_) => Notice::Released,
        Kind::Status(status) => Notice::Status(status_from_wire(&status)?),
        Kind::Correction(wire) => {
            let movement = wire.movement.ok_or(DecodeError::MissingField { field: "movement" })?;
            let mut correction = Correction::default();
            correction.revision = wire.revision;
            correction.cause = Cause::from_number(wire.cause).unwrap_or(Cause::Forced);
            correction.movement = movement_from_wire(movement, now_ms)?;
            correction.gait = gait_from_wire(wire.gait.unwrap_or_default());
            correction.route_epoch = wire.route_epoch;
            correction.resume = wire.resume.map(|resume| Resume::new(resume.revision, resume.reach));
            if let Some(wading) = wire.wading {
                let shore = position_from_wire("shore", wading.shore.unwrap_or_default())?;
                correction.wading = Some(Wading::new(shore, wading.radius));
            }
            Notice::Correction(correction)
        }
        Kind::Refused(wire) => {
            let mut refusal = Refusal::from(RefusalCode(wire.code.try_into().unwrap_or(u16::MAX)));
            refusal.hold = hold_or_root(wire.hold);
            Notice::Refused(refusal)
        }
    };
    Ok(Some((role, notice)))
}

fn status_to_wire(status: &Status) -> proto::Status {
    let pace = |&GaitPace { gait, speed, acc, dec, .. }: &GaitPace| proto::GaitPace {
        gait: Some(gait_to_wire(gait)),
        speed,
        acc,
        dec,
    };
    proto::Status {
        gaits: status.gaits.iter().take(GAITS_MAX).map(pace).collect(),
        gait: status.gait.map(gait_to_wire),
        hold: status.hold.map_or(0, Hold::number),
        jump: status.jump.map(|JumpLimits { distance, height, duration, .. }| proto::JumpLimits {
            distance,
            height,
            duration_ms: millis(duration),
        }),
        ramp_required: status.ramp_required,
        water_only: status.water_only,
        strafe: status.strafe.map(|strafe| proto::Strafe {
            sideways_percent: strafe.sideways_percent(),
            backwards_percent: strafe.backwards_percent(),
        }),
        wading_speed: status.wading_speed,
        echo_every_ms: status.echo_every.map(millis),
    }
}

fn status_from_wire(wire: &proto::Status) -> Result<Status, DecodeError> {
    check_length("gaits", wire.gaits.len(), WIRE_GAITS_MAX)?;
    let known_pace = |&proto::GaitPace { gait, speed, acc, dec }: &proto::GaitPace| {
        let known = gait_from_wire(gait?);
        (Some(gait_to_wire(known)) == gait).then_some(GaitPace::new(known, speed, acc, dec))
    };
    let mut status = Status::default();
    status.gaits = wire.gaits.iter().filter_map(known_pace).collect();
    check_length("gaits", status.gaits.len(), GAITS_MAX)?;
    status.gait = wire.gait.map(gait_from_wire);
    status.hold = hold_or_root(wire.hold);
    status.jump = wire.jump.map(|wire| {
        let mut limits = JumpLimits::default();
        (limits.distance, limits.height, limits.duration) = (wire.distance, wire.height, from_millis(wire.duration_ms));
        limits
    });
    status.ramp_required = wire.ramp_required;
    status.water_only = wire.water_only;
    status.strafe = wire.strafe.map(strafe_from_wire).transpose()?;
    status.wading_speed = wire.wading_speed;
    status.echo_every = wire.echo_every_ms.map(from_millis);
    Ok(status)
}

fn strafe_from_wire(wire: proto::Strafe) -> Result<Strafe, DecodeError> {
    let proto::Strafe { sideways_percent, backwards_percent } = wire;
    Strafe::new(sideways_percent, backwards_percent).map_err(|_| match sideways_percent {
        1..=100 => DecodeError::OutOfRange { field: "backwards_percent", value: backwards_percent.into() },
        _ => DecodeError::OutOfRange { field: "sideways_percent", value: sideways_percent.into() },
    })
}

fn movement_to_wire(movement: &Movement, now_ms: i64) -> proto::Movement {
    let position = |&[x, y, z]: &[i32; 3]| proto::Position { x, y, z };
    let course = match &movement.course {
        Course::Walk(walk) => Some(WireCourse::Walk(proto::Walk {
            path: walk.path.iter().take(Walk::POINTS_MAX).map(position).collect(),
            lead_distance: walk.lead_distance,
            lead_ms: millis(walk.lead_duration),
            speed: walk.speed,
            target: walk.target,
            rate: walk.rate,
            brake: walk.brake_rate,
        })),
        Course::Flight(flight) => Some(WireCourse::Flight(proto::Flight {
            kind: flight.kind.number(),
            to: Some(position(&flight.to)),
            duration_ms: millis(flight.duration),
            cut_ms: millis(flight.cut),
            height: flight.height,
            easing: flight.easing.number(),
        })),
        _ => None,
    };
    proto::Movement {
        from: Some(position(&movement.from)),
        age_ms: if course.is_some() { now_ms - whole_millis(movement.start) } else { 0 },
        facing: movement.facing.map(|heading| heading.0.into()),
        course,
    }
}

fn movement_from_wire(wire: proto::Movement, now_ms: i64) -> Result<Movement, DecodeError> {
    let mut movement = Movement::default();
    movement.from = position_from_wire("from", wire.from.unwrap_or_default())?;
    movement.facing = wire.facing.map(|facing| Heading(facing as u16));
    movement.course = match wire.course {
        None => return Ok(movement),
        Some(WireCourse::Walk(wire)) => {
            check_length("path", wire.path.len(), Walk::POINTS_MAX)?;
            let mut walk = Walk::default();
            walk.path = wire.path.iter().map(|&point| position_from_wire("path", point)).collect::<Result<_, _>>()?;
            (walk.lead_distance, walk.lead_duration) = (wire.lead_distance, from_millis(wire.lead_ms));
            (walk.speed, walk.target, walk.rate, walk.brake_rate) = (wire.speed, wire.target, wire.rate, wire.brake);
            Course::Walk(walk)
        }
        Some(WireCourse::Flight(wire)) => {
            let mut flight = Flight::default();
            (flight.kind, flight.easing) = (kind_or_dash(wire.kind), easing_or_default(wire.easing));
            (flight.to, flight.height) = (position_from_wire("to", wire.to.unwrap_or_default())?, wire.height);
            (flight.duration, flight.cut) = (from_millis(wire.duration_ms), from_millis(wire.cut_ms));
            Course::Flight(flight)
        }
    };
    movement.start = start_from_age(now_ms, wire.age_ms);
    Ok(movement)
}

fn position_from_wire(field: &'static str, wire: proto::Position) -> Result<[i32; 3], DecodeError> {
    let check = |value: i32| check_coordinate(field, value.into());
    Ok([check(wire.x)?, check(wire.y)?, check(wire.z)?])
}

fn gait_to_wire(gait: Gait) -> proto::Gait {
    proto::Gait {
        attitude: gait.attitude.number() as u32,
        state: gait.state.number() as u32,
        speed_type: gait.speed_type.number() as u32,
    }
}

fn gait_from_wire(wire: proto::Gait) -> Gait {
    gait_or_default(wire.attitude, wire.state, wire.speed_type)
}

pub(super) fn gait_or_default(attitude: u32, state: u32, speed_type: u32) -> Gait {
    Gait::default().with(GaitParts {
        attitude: Attitude::from_number(attitude as i32),
        state: State::from_number(state as i32),
        speed_type: SpeedType::from_number(speed_type as i32),
    })
}

/// A hold that this version does not know must still hold.
pub(super) fn hold_or_root(number: u32) -> Option<Hold> {
    (number != 0).then(|| Hold::from_number(number).unwrap_or(Hold::Root))
}

pub(super) fn kind_or_dash(number: i32) -> FlightKind {
    FlightKind::from_number(number).unwrap_or(FlightKind::Dash)
}

pub(super) fn easing_or_default(number: i32) -> Easing {
    Easing::from_number(number).unwrap_or_default()
}
