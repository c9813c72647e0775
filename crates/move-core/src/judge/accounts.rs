//! Paying for claims, from the budget and from any reserves of the adaptive rule.

use core::time::Duration;

use super::budget::BudgetSpeeds;
use super::echo::{Caps, Echo, Reserves, span};
use super::pardon::Pardon;
use super::state::Judge;
use super::track::Kind;
use crate::math::{MICROS_PER_SECOND, narrow, saturate, wide};
use crate::time::micros;
use crate::unit::Unit;
use crate::{Adaptive, Cause, Fixed, Instant};

/// What is left after a claim, in microseconds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Credit {
    pub(super) micros: i64,
    /// Only under the adaptive rule.
    pub(super) reserves: Option<Reserves>,
}

impl Credit {
    /// What the poorest account holds.
    pub(super) fn least(self) -> i64 {
        self.reserves.map_or(self.micros, |Reserves { sighted, stall }| self.micros.min(sighted).min(stall))
    }

    /// By how much it cannot be paid for, if at all.
    pub(super) fn debt(self) -> Option<Duration> {
        (self.least() < 0).then(|| Duration::from_micros(self.least().unsigned_abs()))
    }
}

impl Judge {
    pub(crate) fn credit(&self) -> Duration {
        Duration::from_micros(self.balance().least().max(0) as u64)
    }

    pub(super) fn balance(&self) -> Credit {
        Credit { micros: self.budget.credit_micros, reserves: self.echo.as_ref().map(|echo| echo.reserves) }
    }

    /// The most credit that can be banked at the plain speed.
    pub(super) fn cap_micros(&self, now: Instant) -> i64 {
        let cap = self.adaptive().map(|(echo, adaptive)| echo.caps(now, &self.rules, adaptive).credit);
        cap.unwrap_or(micros(self.rules.credit)) + Pardon::micros_at(self.budget.pardon, now)
    }

    /// What would be left after a claim that costs this distance.
    pub(super) fn credit_after(&self, unit: &Unit, cost: Fixed) -> Credit {
        let now = unit.now;
        let speeds = self.budget_speeds(unit);
        let gain = self.budget.gain_micros(now, cost, speeds.plain, &self.rules);
        let Some((echo, adaptive)) = self.adaptive() else {
            let cap = self.budget.boosted(now, self.cap_micros(now), speeds);
            return Credit { micros: saturate(i128::from(self.budget.credit_micros) + gain).min(cap), reserves: None };
        };
        let lenient_gain = match self.bent_percent(unit) {
            100 => gain,
            percent => {
                let cost_in_asked_gait = narrow(wide(cost) * 100 / i128::from(percent));
                self.budget.gain_micros(now, cost_in_asked_gait, speeds.plain, &self.rules)
            }
        };
        let sighted_gain = if now > echo.sees_until(adaptive) { lenient_gain } else { gain };
        let ([surplus, blind_surplus], walked) = (echo.surplus_at(now, adaptive), self.cost_of_resumed_walk(unit));
        let add = |balance: i64, gain: i128, distance: Fixed| {
            let extra = if distance == 0 { 0 } else { wide(distance) * MICROS_PER_SECOND / wide(speeds.plain.into()) };
            saturate(i128::from(balance) + gain + extra)
        };
        let caps = self.boosted_caps(unit, echo, adaptive);
        let reserves = Reserves {
            sighted: add(echo.reserves.sighted, sighted_gain, blind_surplus.saturating_sub(walked)).min(caps.sighted),
            stall: add(echo.reserves.stall, gain, -walked).min(caps.stall),
        };
        Credit {
            micros: add(self.budget.credit_micros, lenient_gain, surplus).min(caps.credit),
            reserves: Some(reserves),
        }
    }

    /// What is left when a reset ends a track that has cost this distance.
    pub(super) fn credit_after_reset(&self, unit: &Unit, cost: Fixed, cause: Cause) -> Credit {
        let (before, after) = (self.balance(), self.credit_after(unit, cost));
        let Some((old, new)) = before.reserves.zip(after.reserves) else { return after };
        let reserves = |choose: fn(i64, i64) -> i64| {
            Some(Reserves { sighted: choose(old.sighted, new.sighted), stall: choose(old.stall, new.stall) })
        };
        match cause {
            // The body goes on catching up, so what it is behind its client is not given back.
            Cause::Spawn if unit.body.is_walking() => Credit { reserves: reserves(i64::min), ..after },
            Cause::Spawn | Cause::PullBack => after,
            // The cost takes in all of a jump that has only begun, which so small a credit cannot bear.
            _ if self.track.kind == Kind::Landing => {
                Credit { micros: before.micros.max(after.micros), reserves: reserves(i64::max) }
            }
            _ => after,
        }
    }

    /// The echo's caps, raised by any haste and any pardon.
    fn boosted_caps(&self, unit: &Unit, echo: &Echo, adaptive: &Adaptive) -> Caps {
        let (now, speeds) = (unit.now, self.budget_speeds(unit));
        let believed = speeds.fastest.max(self.believed_speed(unit));
        let speeds = BudgetSpeeds { fastest: believed.saturating_mul(self.bent_percent(unit)) / 100, ..speeds };
        let pardon = Pardon::micros_at(self.budget.pardon, now);
        let boosted = |cap| self.budget.boosted(now, cap + pardon, speeds);
        let Caps { credit, sighted, stall } = echo.caps(now, &self.rules, adaptive);
        // A haste first uses up what the sighted reserve has to spare, since a cheater keeps what it gains.
        let spare = micros(self.rules.credit.saturating_sub(span(adaptive.sight_ms)));
        let sighted =
            if echo.seen.is_some() { boosted(sighted - spare).max(sighted + pardon) } else { boosted(sighted) };
        Caps { credit: boosted(credit), sighted, stall: boosted(stall) }
    }

    /// After a reconnection, the client's walk goes on under the host's lead. Were that free, reconnecting would refill
    /// the reserves on the run.
    fn cost_of_resumed_walk(&self, unit: &Unit) -> Fixed {
        if self.track.kind != Kind::Led || self.reconnections == 0 {
            return Fixed::ZERO;
        }
        self.budget.earned(unit.now.min(unit.body.motion().end)).max(Fixed::ZERO)
    }

    /// A claim is accepted, or the host has taken over.
    pub(super) fn settle(&mut self, now: Instant, credit: Credit) {
        self.budget.restart(now, credit.micros);
        self.echo.iter_mut().for_each(|echo| echo.restart(now, credit.reserves.unwrap_or_default()));
    }

    /// Leaves it the first credit, beyond the way that the body has gone.
    pub(crate) fn clear_credit(&mut self, unit: &Unit) {
        let cost = self.track.cost_of(self.track.body_along(unit.body.motion(), unit.now));
        let gain = self.budget.gain_micros(unit.now, cost, self.budget_speeds(unit).plain, &self.rules);
        let most = i128::from(micros(self.rules.first_credit.min(self.rules.credit))) - gain;
        self.budget.credit_micros = self.budget.credit_micros.min(saturate(most));
    }

    /// A claim cuts the credit to what the lateness allows. Without this, a client could keep a stall's worth for later.
    pub(super) fn cut_idle_credit(&mut self, unit: &Unit) {
        let Some((echo, adaptive)) = self.adaptive().filter(|(echo, _)| echo.seen.is_some()) else { return };
        // A boost only raises a cap, so most echoes need not read the unit's speeds.
        let plain = echo.caps(unit.now, &self.rules, adaptive);
        if self.budget.credit_micros <= plain.credit && echo.reserves.sighted <= plain.sighted {
            return;
        }
        let caps = self.boosted_caps(unit, echo, adaptive);
        self.budget.credit_micros = self.budget.credit_micros.min(caps.credit);
        self.echo.iter_mut().for_each(|echo| echo.reserves.sighted = echo.reserves.sighted.min(caps.sighted));
    }
}
