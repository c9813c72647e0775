//! A dash that is aimed again whenever its target changes its plan.

use core::time::Duration;

use super::lookout::Lookout;
use super::plan::Plan;
use crate::body::FlightPlan;
use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::time::micros;
use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{Aim, Charge, Fixed, FlightKind, Instant, MoveError, Point, Special, Terrain};

/// For a host that does not say when the target changes its plan.
const PERIOD: Duration = Duration::from_millis(50);
pub(super) const REACTION: Duration = Duration::from_millis(1);

#[derive(Debug, Clone)]
pub(crate) struct Charging {
    pub(super) charge: Charge,
    pub(super) lookout: Lookout,
    pub(super) lands: Instant,
    pub(super) speed_max: Fixed,
}

impl Charging {
    /// The charge, and its first flight.
    pub(crate) fn start(
        terrain: &dyn Terrain,
        unit: &Unit,
        target: Timeline<'_>,
        charge: Charge,
    ) -> Result<(Self, FlightPlan), MoveError> {
        let lands = unit.now + charge.duration;
        let mut charging = Self { charge, lookout: Lookout::new(unit), lands, speed_max: Fixed::ZERO };
        charging.begin_look(unit.now);
        let (aim, length) = charging.aim(unit, target);
        let flight = charging.flight(terrain, unit, aim, length)?;
        let pace = narrow(wide(length) * MICROS_PER_SECOND / i128::from(micros(charge.duration).max(1)));
        charging.speed_max = pace.saturating_mul_int(2).saturating_add(target.unit.pacing.pace().speed.into());
        Ok((charging, flight))
    }

    /// The last look finds the charge over, and ends it.
    fn begin_look(&mut self, now: Instant) {
        self.lookout.begin_look(now, PERIOD.min(self.lands.since(now)).max(Duration::from_micros(1)));
    }

    /// Whether the move under way is still this charge, and no wall has cut it.
    pub(super) fn is_on(&self, unit: &Unit) -> bool {
        unit.body.is_in_flight() && unit.body.motion().end == self.lands
    }

    /// Where the target will be, and how far the unit must go towards that.
    fn aim(&self, unit: &Unit, target: Timeline<'_>) -> (Point, Fixed) {
        let aim = target.footing_at(self.lands);
        (aim, (unit.position().distance(aim) - self.gap(unit, target)).max(Fixed::ZERO))
    }

    fn gap(&self, unit: &Unit, target: Timeline<'_>) -> Fixed {
        Fixed::from(self.charge.gap) + Fixed::from(unit.body.radius() + target.unit.body.radius())
    }

    fn flight(&self, terrain: &dyn Terrain, unit: &Unit, aim: Point, length: Fixed) -> Result<FlightPlan, MoveError> {
        let from = unit.body.ground_below(terrain, unit.now);
        let to = Point { y: from.y, ..unit.position().toward(aim, length) }.on_floor_from(terrain, from);
        let dash = Special::new(FlightKind::Dash, Aim::To(to), self.lands.since(unit.now));
        unit.body.plan_special(terrain, unit.now, dash, unit.ground(terrain))
    }

    pub(super) fn look(&mut self, terrain: &dyn Terrain, unit: &Unit, target: Timeline<'_>) -> Plan {
        self.begin_look(unit.now);
        let end = unit.body.motion().path.end();
        let (aim, length) = self.aim(unit, target);
        let reach = wide(self.speed_max) * i128::from(self.lands.micros_since(unit.now)) / MICROS_PER_SECOND;
        let length = length.min(narrow(reach));
        let ends_at_gap = end.distance(aim).dist(self.gap(unit, target)) <= Fixed::ONE;
        if ends_at_gap || end.is_within(Fixed::ONE, unit.position().toward(aim, length)) {
            return Plan::Keep;
        }
        self.flight(terrain, unit, aim, length).map_or(Plan::Keep, |flight| Plan::Fly(flight.continuing()))
    }
}
