//! Points, paths and motions. Loading gives `None` for numbers that no real one has.

use alloc::vec::Vec;

use crate::motion::{Arc, Brake, Motion, Path, Profile, Ramp, Stride, Timing};
use crate::save::v2;
use crate::{Fixed, Point, SPEED_MAX};

pub(crate) fn store_point(point: Point) -> v2::Position {
    [point.x, point.y, point.z].map(Fixed::to_bits)
}

pub(crate) fn load_point(stored: v2::Position) -> Point {
    let [x, y, z] = stored.map(Fixed::from_bits);
    Point { x, y, z }
}

pub(crate) fn store_path(path: &Path) -> Vec<v2::Node> {
    let nodes = path.nodes().iter().map(|node| {
        let [x, y, z] = store_point(node.point());
        (x, y, z, node.waypoint())
    });
    nodes.collect()
}

pub(crate) fn load_path(stored: &[v2::Node]) -> Option<Path> {
    if stored.len() > Path::NODES_MAX {
        return None;
    }
    let point_of = |&(x, y, z, _): &v2::Node| Some(load_point([x, y, z])).filter(|point| point.is_in_range());
    let (first, rest) = stored.split_first()?;
    let mut path = Path::default().restart(point_of(first)?, rest.len());
    for node @ &(.., waypoint) in rest {
        path.push(point_of(node)?, waypoint);
    }
    Some(path)
}

pub(crate) fn store_ramp(ramp: Ramp) -> v2::Ramp {
    v2::Ramp { from: ramp.from.to_bits(), to: ramp.to, rate: ramp.rate }
}

pub(crate) fn load_ramp(stored: v2::Ramp) -> Option<Ramp> {
    let from = Fixed::from_bits(stored.from);
    if !(Fixed::ZERO..=SPEED_MAX.into()).contains(&from) || stored.to > SPEED_MAX {
        return None;
    }
    Some(Ramp::new(from, stored.to, stored.rate)).filter(|&ramp| store_ramp(ramp) == stored)
}

pub(crate) fn store_profile(profile: Profile) -> v2::Profile {
    let Profile { ramp, length, brake } = profile;
    let Brake { start, duration, speed, from } = brake;
    let stored_brake = v2::Brake { start, duration, speed: speed.to_bits(), from: from.to_bits() };
    v2::Profile {
        ramp: store_ramp(ramp),
        length: length.to_bits(),
        brake: (brake != Brake::NEVER).then_some(stored_brake),
    }
}

/// The caller checks it against its path.
pub(crate) fn load_profile(stored: v2::Profile) -> Option<Profile> {
    let brake = stored.brake.map_or(Brake::NEVER, |brake| Brake {
        start: brake.start,
        duration: brake.duration,
        speed: Fixed::from_bits(brake.speed),
        from: Fixed::from_bits(brake.from),
    });
    Some(Profile { ramp: load_ramp(stored.ramp)?, length: Fixed::from_bits(stored.length), brake })
}

pub(crate) fn store_motion(motion: &Motion) -> v2::Motion {
    let Motion { start, end: _, ref path, timing, facing, keeps_facing, kept_facing } = *motion;
    let timing = match timing {
        Timing::Rest => v2::Timing::Rest,
        Timing::Walk(Stride { origin, lead_micros, profile }) => {
            v2::Timing::Walk(v2::Stride { origin: origin.to_bits(), lead_micros, profile: store_profile(profile) })
        }
        Timing::Flight(Arc { kind, easing, height, micros, curve_micros, lift, is_over_gap }) => {
            v2::Timing::Flight(v2::Flight {
                kind,
                easing,
                height,
                micros,
                curve_micros,
                lift: lift.to_bits(),
                is_over_gap,
            })
        }
    };
    v2::Motion { start, path: store_path(path), timing, facing, keeps_facing, kept_facing }
}

pub(crate) fn load_motion(stored: v2::Motion) -> Option<Motion> {
    let v2::Motion { start, path, timing, facing, keeps_facing, kept_facing } = stored;
    let timing = match timing {
        v2::Timing::Rest => Timing::Rest,
        v2::Timing::Walk(v2::Stride { origin, lead_micros, profile }) => {
            Timing::Walk(Stride { origin: Fixed::from_bits(origin), lead_micros, profile: load_profile(profile)? })
        }
        v2::Timing::Flight(v2::Flight { kind, easing, height, micros, curve_micros, lift, is_over_gap }) => {
            Timing::Flight(Arc {
                kind,
                easing,
                height,
                micros,
                curve_micros,
                lift: Fixed::from_bits(lift),
                is_over_gap,
            })
        }
    };
    let mut motion = Motion { start, end: start, path: load_path(&path)?, timing, facing, keeps_facing, kept_facing };
    if !motion.is_sound() {
        return None;
    }
    motion.end = motion.reach(motion.path.last_index());
    Some(motion)
}
