//! From the corners that a route goes round to its points: whole, on the ground, and off the borders if there is room.
//!
//! Each leg is tried as `is_clear` would try it, so whatever comes out is clear.

use alloc::vec::Vec;

use move_core::Point;

use super::funnel::Bend;
use super::ground::Ground;
use super::locate::Footing;
use super::plane::{FRACTION_BITS, Xz};

/// The places to try for a bend, best first: how much of the way out from the leg before and from the leg after, and
/// how far. The last is the corner itself, which the border rule allows.
const CHOICES: [(i64, i64, i64); 5] = [(1, 1, 4), (1, 0, 3), (0, 1, 3), (1, 1, 2), (0, 0, 0)];

#[derive(Clone, Copy)]
pub(super) struct Waypoint {
    pub(super) point: Point,
    pub(super) footing: Footing,
}

/// An offset in the same direction, of about this length.
#[inline]
fn with_length(offset: Xz, length: i64) -> Xz {
    offset.scaled((length * 256).into(), offset.rough_length().max(1).into())
}

/// The whole place for one of the choices.
fn place(before: Xz, bend: Bend, after: Xz, choice: usize) -> Xz {
    let (of_leg_in, of_leg_out, distance) = CHOICES[choice];
    let direction = |leg: Xz| with_length(Xz::new(leg.x >> (FRACTION_BITS / 2), leg.z >> (FRACTION_BITS / 2)), 1024);
    let (arriving, leaving) = (direction(bend.at - before), direction(after - bend.at));
    let aside =
        Xz::new(arriving.x * of_leg_in + leaving.x * of_leg_out, arriving.z * of_leg_in + leaving.z * of_leg_out);
    let aside = if bend.is_left { Xz::new(aside.z, -aside.x) } else { Xz::new(-aside.z, aside.x) };
    // In a hairpin the two ways out cancel, and this points past the tip.
    let onward = if of_leg_in == of_leg_out { arriving - leaving } else { Xz::ZERO };
    bend.at.whole() + with_length(aside + onward, distance)
}

impl Ground<'_> {
    pub(super) fn waypoint(self, point: Point) -> Option<Waypoint> {
        self.footing(point).map(|footing| Waypoint { point, footing })
    }

    /// The waypoint at a whole place, if the leg to it is clear.
    fn waypoint_from(self, start: Footing, place: Xz) -> Option<Waypoint> {
        let at = place.fine();
        let face = self.walk(start.face, start.at, at, |_| {}).ok()?;
        let waypoint = self.waypoint(self.geometry.whole_point(face, place))?;
        self.joined_at(face, at, |other| other == waypoint.footing.face).map(|_| waypoint)
    }

    /// A point for each bend, with clear legs from `start` to `goal`.
    ///
    /// It goes back where a choice leads nowhere, and never makes that choice again, so the time is linear.
    pub(super) fn waypoints(self, start: Footing, bends: &[Bend], goal: Footing) -> Option<Vec<Waypoint>> {
        let mut chosen: Vec<Waypoint> = Vec::with_capacity(bends.len());
        // For each bend, the next choice to try and a bit for each that led nowhere.
        let mut tries = alloc::vec![(0, 0_u8); bends.len()];
        loop {
            let index = chosen.len();
            let last = chosen.last().map_or(start, |waypoint| waypoint.footing);
            if let Some(&bend) = bends.get(index) {
                let before = index.checked_sub(1).map_or(start.at, |before| bends[before].at);
                let after = bends.get(index + 1).map_or(goal.at, |after| after.at);
                let (next, failed) = &mut tries[index];
                let mut choices = (*next..CHOICES.len()).filter(|choice| *failed >> choice & 1 == 0);
                let found = choices
                    .find_map(|choice| Some((choice, self.waypoint_from(last, place(before, bend, after, choice))?)));
                if let Some((choice, waypoint)) = found {
                    *next = choice + 1;
                    chosen.push(waypoint);
                    continue;
                }
                *next = 0;
            } else if self.joins(last, goal) {
                return Some(chosen);
            }
            chosen.pop()?;
            let (next, failed) = &mut tries[index - 1];
            *failed |= 1 << (*next - 1);
        }
    }
}
