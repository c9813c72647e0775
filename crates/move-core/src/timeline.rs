//! Where a unit was, and will be if no command comes first.

use alloc::borrow::Cow;

use crate::motion::{Motion, Timing};
use crate::unit::Unit;
use crate::{Heading, Instant, Point};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Timeline<'a> {
    pub(crate) unit: &'a Unit,
    /// When the pace next changes by itself, or any earlier instant.
    pub(crate) steady_until: Instant,
    /// The deadline of a change of speed that the judge holds back.
    pub(crate) speed_held_until: Option<Instant>,
}

impl<'a> Timeline<'a> {
    /// The motion that holds at `at`.
    pub(crate) fn motion_at(self, at: Instant) -> Cow<'a, Motion> {
        let unit = self.unit;
        if let Some(earlier) = unit.body.earlier_motion(unit.now, at) {
            return Cow::Borrowed(earlier);
        }
        let mut motion = Cow::Borrowed(unit.body.motion());
        if at < self.steady_until {
            return motion;
        }
        let speeds = unit.pacing.speeds();
        let mut expiry = self.speed_held_until.unwrap_or_else(|| speeds.next_expiry(unit.now));
        let mut waterlines = unit.waterlines().iter().rev().peekable();
        let mut gait = unit.pacing.gait();
        let mut pace = unit.pacing.pace();
        loop {
            let crossing = waterlines.peek().map_or(Instant::MAX, |&&distance| motion.reach_distance(distance));
            let change = expiry.min(crossing);
            if change > at || change >= motion.end {
                break;
            }
            if change == expiry {
                expiry = speeds.next_expiry(change);
            } else {
                waterlines.next();
                gait = gait.across_waterline();
            }
            let old = unit.drive_at(pace);
            pace = speeds.pace(gait, change, pace.speed).0;
            let drive = unit.drive_at(pace);
            if drive != old && motion.heeds(change, drive) {
                motion.to_mut().redrive(change, drive, None);
            }
        }
        motion
    }

    pub(crate) fn position_at(self, at: Instant) -> Point {
        position_in(&self.motion_at(at), at)
    }

    pub(crate) fn facing_at(self, at: Instant) -> Heading {
        let motion = self.motion_at(at);
        // A long rest is not kept, but the motion after it knows which way the unit faced.
        if at < motion.start { motion.facing } else { motion.facing(at) }
    }

    /// The position without the height of any flight.
    pub(crate) fn footing_at(self, at: Instant) -> Point {
        let motion = self.motion_at(at);
        let is_aloft = matches!(motion.timing, Timing::Flight(_)) && motion.is_moving(at);
        if is_aloft { motion.footing(at) } else { position_in(&motion, at) }
    }
}

fn position_in(motion: &Motion, at: Instant) -> Point {
    // A flight or a first leg that takes no time was still not taken before the start.
    let is_before_start =
        at < motion.start && (matches!(motion.timing, Timing::Flight(_)) || motion.distance(motion.start) == 0);
    if is_before_start { motion.path.start() } else { motion.position(at) }
}
