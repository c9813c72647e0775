//! The speed at which a client's time earns, which is the one that it knows until it has heard of a change.

use super::state::Judge;
use crate::SPEED_MAX;
use crate::unit::Unit;

impl Judge {
    pub(super) fn set_earning_speed(&mut self, unit: &Unit, speed: u32) {
        self.budget.set_speed(unit.now, speed);
        let Some(adaptive) = self.rules.adaptive else { return };
        // A unit that earns nothing has been reset, so what its client thinks no longer matters.
        let believed = if speed > 0 { self.track.hindrance.slow(unit, self.believed_speed(unit)) } else { 0 };
        let plain = self.budget_speeds(unit).plain;
        if let Some(echo) = &mut self.echo {
            echo.set_surplus_speed(unit.now, believed.saturating_sub(speed), &adaptive);
            echo.set_plain(unit.now, plain, self.budget.earned(unit.now), &adaptive);
        }
    }

    /// The most that a client can take its speed to be while it has yet to hear of a change. Otherwise 0.
    pub(super) fn believed_speed(&self, unit: &Unit) -> u32 {
        let Some((percent, _)) = self.echo.as_ref().and_then(|echo| echo.unheard) else { return 0 };
        (u64::from(self.budget_speeds(unit).plain) * u64::from(percent) / 100).min(SPEED_MAX.into()) as u32
    }

    /// How much faster a gait can be that it has yet to hear the end of, than the one to which its requests are bent.
    pub(super) fn bent_percent(&self, unit: &Unit) -> u32 {
        if self.echo.as_ref().is_none_or(|echo| echo.unheard.is_none()) {
            return 100;
        }
        let (allowance, grace) = (unit.pacing.allowance(), self.grace.at(unit.now));
        let plain = |gait| unit.pacing.speeds().plain_speed(gait).filter(|&plain| plain > 0);
        let withdrawn = grace.gaits.iter().filter(|&gait| !allowance.allows(gait));
        withdrawn
            .filter_map(|gait| Some((100 * plain(gait)?).div_ceil(plain(allowance.nearest(gait))?)))
            .fold(100, u32::max)
    }
}
