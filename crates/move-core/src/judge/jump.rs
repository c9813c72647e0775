//! A client's jump, from its acceptance to its take-off.

use core::mem;
use core::time::Duration;

use super::claim::Anchor;
use super::decision::Acceptance;
use super::enforcement::Enforcement;
use super::method::Method;
use super::queue::PendingJump;
use super::state::Judge;
use super::track::{Kind, Track};
use crate::body::FlightPlan;
use crate::math::{MICROS_PER_SECOND, narrow, saturate, wide};
use crate::motion::FLIGHT_MICROS_MAX;
use crate::time::micros;
use crate::unit::Unit;
use crate::{COORDINATE_MAX, Fixed, JumpRequest, Passage, SPEED_MAX, Terrain};

/// What becomes of a pending jump.
pub(crate) enum Launch {
    Fly(FlightPlan),
    /// A door closed while the body made for the take-off point.
    Blocked,
}

/// The microseconds that `distance` takes at `speed`, rounded up.
fn micros_at(distance: Fixed, speed: u32) -> i64 {
    let speed = wide(speed.max(1).into());
    saturate((wide(distance) * MICROS_PER_SECOND + speed - 1) / speed).min(FLIGHT_MICROS_MAX)
}

impl Judge {
    /// Makes the jump pending, and its landing the track.
    ///
    /// One that is faster than running is stretched in time, not refused: a slow may have crossed it on its way.
    pub(crate) fn take_jump(&mut self, unit: &Unit, jump: JumpRequest, accepted: &Acceptance) {
        let Anchor { point: from, speed: take_off_speed, .. } = accepted.anchor;
        let full_speed = unit.pacing.pace().speed;
        let speed = self.speed(unit);
        let link = accepted.link;
        let to = accepted.landing;
        // A link is paid for by the time that it takes, whatever its length.
        let distance = if link.is_some() { Fixed::ZERO } else { from.distance(to) };
        let least = link.map_or(Duration::ZERO, |link| link.flight(full_speed).duration);
        let asked = micros(jump.duration.max(least)).min(FLIGHT_MICROS_MAX);
        let micros = Enforcement::of(&self.rules).limit(asked, || asked.max(micros_at(distance, speed)));
        let height = jump.height.min(COORDINATE_MAX as u32) as i32;
        self.queue.jump = Some(PendingJump { to, micros, height, take_off_speed, link });
        // The landing is not hindered, so the debt is counted at full speed.
        let cost = narrow(wide(distance) * i128::from(full_speed.max(1)) / i128::from(speed.max(1)));
        let debt = cost.max(narrow(wide(full_speed.into()) * i128::from(asked) / MICROS_PER_SECOND));
        let buffer = mem::take(&mut self.track.path);
        self.track = Track { debt, ..Track::rest(unit.now, buffer, to, Fixed::MAX, Kind::Landing) };
    }

    /// Drops the pending jump. Returns the speed that it would have taken off at.
    pub(crate) fn skip_jump(&mut self) -> Option<Fixed> {
        self.queue.jump.take().map(|jump| jump.take_off_speed)
    }

    /// Takes the pending jump, for a take-off from where the body is.
    pub(crate) fn launch_jump(&mut self, terrain: &dyn Terrain, unit: &Unit) -> Option<Launch> {
        let jump = self.queue.jump.take()?;
        if let Some(link) = jump.link {
            let is_open = terrain.link(link.from, link.to, Passage::LandAndWater).is_some();
            let flight = FlightPlan::across(link, SPEED_MAX, jump.micros);
            return Some(if is_open { Launch::Fly(flight) } else { Launch::Blocked });
        }
        let here = unit.position();
        let enforcement = Enforcement::of(&self.rules);
        if enforcement.forbids(|| !terrain.is_clear(here, jump.to, Passage::LandAndWater)) {
            return Some(Launch::Blocked);
        }
        let cap = self.cap(unit, Method::of(&self.rules).manner());
        let micros = enforcement.limit(jump.micros, || jump.micros.max(micros_at(here.distance(jump.to), cap.to)));
        Some(Launch::Fly(FlightPlan::jump(jump.to, micros, jump.height, jump.take_off_speed)))
    }
}
