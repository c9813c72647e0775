//! The time in which a client could have moved, and has not yet claimed to.

use super::pardon::Pardon;
use crate::math::{MICROS_PER_SECOND, div_round, narrow, saturate, wide};
use crate::time::micros;
use crate::{Fixed, Instant, Rules};

/// Credit is counted in time at the unit's plain speed, the one without effects. A second under a 50% slow earns half
/// a second, so ignoring the slow spends credit, and no acknowledgement is needed to tell.
#[derive(Debug, Clone, Copy)]
pub(super) struct Budget {
    pub(super) credit_micros: i64,
    /// The distance that the speed in force allowed between the last accepted claim and `since`.
    pub(super) earned: Fixed,
    pub(super) since: Instant,
    pub(super) speed: u32,
    /// The highest recent speed, as a percentage of the plain one.
    pub(super) boost_percent: u32,
    /// Until when that counts as recent.
    pub(super) boost_lasts: Instant,
    pub(super) pardon: Option<Pardon>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BudgetSpeeds {
    /// The one that credit is counted in.
    pub(super) plain: u32,
    /// The highest that the client may have gone at.
    pub(super) fastest: u32,
}

impl Budget {
    pub(super) fn new(now: Instant, rules: &Rules) -> Self {
        let credit_micros = micros(rules.first_credit.min(rules.credit));
        Self {
            credit_micros,
            earned: Fixed::ZERO,
            since: now,
            speed: 0,
            boost_percent: 0,
            boost_lasts: now,
            pardon: None,
        }
    }

    pub(super) fn is_pardoned(&self, now: Instant) -> bool {
        Pardon::micros_at(self.pardon, now) > 0
    }

    pub(super) fn earned(&self, now: Instant) -> Fixed {
        let distance = div_round(wide(self.speed.into()) * i128::from(now.micros_since(self.since)), MICROS_PER_SECOND);
        self.earned.saturating_add(narrow(distance))
    }

    pub(super) fn set_speed(&mut self, now: Instant, speed: u32) {
        if speed != self.speed {
            self.earned = self.earned(now);
            self.since = now;
            self.speed = speed;
        }
    }

    /// The host is ending `speed`. A client in a stall may still have to pay for a stretch that it went at it.
    pub(super) fn note_boost(&mut self, now: Instant, speed: u32, plain: u32, rules: &Rules) {
        let percent = (u64::from(speed) * 100 / u64::from(plain)) as u32;
        if percent >= self.boost_percent(now) {
            self.boost_percent = percent;
            self.boost_lasts = now + rules.credit;
        }
    }

    fn boost_percent(&self, now: Instant) -> u32 {
        if now < self.boost_lasts { self.boost_percent } else { 0 }
    }

    /// What a claim that costs this distance adds to the credit, or takes from it.
    pub(super) fn gain_micros(&self, now: Instant, cost: Fixed, plain: u32, rules: &Rules) -> i128 {
        let earned = wide(self.earned(now)) * (MICROS_PER_SECOND + i128::from(rules.drift_ppm));
        div_round(earned - wide(cost) * MICROS_PER_SECOND, wide(plain.into()))
    }

    /// A haste raises a cap, so that it still covers a stall of the same length.
    pub(super) fn boosted(&self, now: Instant, cap_micros: i64, speeds: BudgetSpeeds) -> i64 {
        if speeds.fastest <= speeds.plain && self.boost_percent(now) <= 100 {
            return cap_micros;
        }
        let haste_percent = i128::from(speeds.fastest) * 100 / i128::from(speeds.plain);
        saturate(i128::from(cap_micros) * haste_percent.max(self.boost_percent(now).into()).max(100) / 100)
    }

    pub(super) fn restart(&mut self, now: Instant, credit_micros: i64) {
        self.credit_micros = credit_micros.max(0);
        self.earned = Fixed::ZERO;
        self.since = now;
    }
}
