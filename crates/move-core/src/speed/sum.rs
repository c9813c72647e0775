//! The formula, over every modifier that applies.

use super::{Attributes, Modifier, SPEED_MAX, Terms};
use crate::{Attitude, Gait};

/// The attributes plus the modifiers that match a gait.
pub(super) struct Sum {
    pub(super) terms: Terms,
    pub(super) lock: Option<u32>,
    pub(super) acc: u32,
    pub(super) dec: u32,
}

impl Sum {
    pub(super) fn of<'a>(attributes: &Attributes, gait: Gait, modifiers: impl Iterator<Item = &'a Modifier>) -> Self {
        let terms = attributes.swim.filter(|_| gait.attitude == Attitude::Swim).unwrap_or(attributes.base);
        let own = Self { terms, lock: None, acc: attributes.acc, dec: attributes.dec };
        modifiers.filter(|modifier| modifier.when.matches(gait)).fold(own, |sum, modifier| Self {
            terms: sum.terms + modifier.terms,
            lock: sum.lock.into_iter().chain((modifier.lock != 0).then_some(modifier.lock)).min(),
            acc: modifier.acc.unwrap_or(sum.acc),
            dec: modifier.dec.unwrap_or(sum.dec),
        })
    }

    pub(super) fn speed(&self, attributes: &Attributes) -> Option<u32> {
        if let Some(lock) = self.lock {
            return Some(lock.min(SPEED_MAX));
        }
        let floor = if attributes.floor == 0 { i64::MIN } else { attributes.floor.into() };
        let speed = self.terms.evaluate().max(floor).min(attributes.ceiling.min(SPEED_MAX).into());
        u32::try_from(speed).ok().filter(|&speed| speed > 0 || attributes.allow_zero_speed)
    }
}
