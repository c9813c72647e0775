//! A fingerprint of states and events that is the same on every platform.

use move_core::{Event, EventKind, Gait, MoveError, Point, StopReason};

use crate::unit_ref::UnitRef;

/// A running 64-bit hash, for telling whether two runs were the same. It is no defence against forgery.
///
/// Recordings hold these, so what goes into one never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0x5375_7265_666f_6f74)
    }
}

impl Digest {
    /// The hash so far.
    pub fn value(self) -> u64 {
        self.0
    }

    /// Adds a number.
    pub fn add(&mut self, number: i64) {
        let mixed = (self.0 ^ number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = (mixed ^ (mixed >> 29)).wrapping_add(1);
    }

    fn add_all(&mut self, numbers: impl IntoIterator<Item = i64>) {
        numbers.into_iter().for_each(|number| self.add(number));
    }

    fn add_point(&mut self, point: Point) {
        self.add_all([point.x, point.y, point.z].map(|value| value.to_bits()));
    }

    /// Adds an event: its instant, its unit, its kind and its numbers.
    pub fn add_event(&mut self, event: &Event) {
        let code = |error: &MoveError| i64::from(error.code().0);
        let (kind, detail, point) = match event.kind {
            EventKind::MoveAccepted { mode } => (1, mode as i64, None),
            EventKind::Started => (2, 0, None),
            EventKind::LegStarted { target } => (3, 0, Some(target)),
            EventKind::WaypointReached { index, point } => (4, index.into(), Some(point)),
            EventKind::Arrived { mode, point } => (5, mode as i64, Some(point)),
            EventKind::Stopped { reason, point } => (6, reason_number(reason), Some(point)),
            EventKind::ModeChanged { new, .. } => (7, new as i64, None),
            EventKind::GaitChanged { new, .. } => (8, gait_number(new), None),
            EventKind::SpeedRejected(ref breakdown) => (9, breakdown.terms.evaluate(), None),
            EventKind::Trapped => (10, 0, None),
            EventKind::CaughtUp => (11, 0, None),
            EventKind::RouteLost => (12, 0, None),
            EventKind::LeashBroken => (13, 0, None),
            EventKind::LeaderLost => (14, 0, None),
            EventKind::Refused(ref error) => (15, code(error), None),
            EventKind::PulledBack(ref pull_back) => (16, code(&pull_back.cause), Some(pull_back.to)),
            EventKind::WouldRefuse(ref error) => (17, code(error), None),
            EventKind::Escaped => (18, 0, None),
            EventKind::LinkTaken { id } => (19, id.into(), None),
            EventKind::StaysLate { .. } => (20, 0, None),
            EventKind::EnteredZone { zone, .. } => (30, zone.0 as i64, None),
            EventKind::LeftZone { zone, .. } => (31, zone.0 as i64, None),
            EventKind::EnteredRange { watch, .. } => (32, watch.0 as i64, None),
            EventKind::LeftRange { watch, .. } => (33, watch.0 as i64, None),
            // A kind that an older recording could have had must not change its digests.
            _ => return,
        };
        self.add_all([event.at.as_micros(), event.unit.slot.into(), event.unit.generation.into(), kind, detail]);
        point.into_iter().for_each(|point| self.add_point(point));
        if let EventKind::EnteredRange { other, .. } | EventKind::LeftRange { other, .. } = event.kind {
            self.add_all([other.slot, other.generation].map(i64::from));
        }
    }

    pub(crate) fn add_unit(&mut self, unit: UnitRef<'_>) {
        let pace = unit.pace();
        let hold = unit.held_by().map_or(0, |hold| hold.number());
        let numbers =
            [unit.id().slot, unit.id().generation, unit.facing().0.into(), pace.speed, pace.acc, pace.dec, hold];
        self.add_all(numbers.map(i64::from));
        let credit = unit.credit().map_or(-1, |credit| credit.as_micros() as i64);
        self.add_all([gait_number(unit.gait()), unit.mode() as i64, unit.distance_left().to_bits(), credit]);
        self.add_point(unit.position());
        self.add_point(unit.velocity());
        if unit.groups() != 0 {
            self.add(unit.groups().into());
        }
    }
}

fn gait_number(gait: Gait) -> i64 {
    (gait.attitude.number() << 16 | gait.state.number() << 8 | gait.speed_type.number()).into()
}

fn reason_number(reason: StopReason) -> i64 {
    match reason {
        StopReason::Asked => 1,
        StopReason::Replaced => 2,
        StopReason::Teleported => 3,
        StopReason::Blocked => 4,
        StopReason::PulledBack => 5,
        StopReason::Removed => 6,
        StopReason::Link => 7,
        StopReason::Held(hold) => -i64::from(hold.number()),
        _ => 0,
    }
}
