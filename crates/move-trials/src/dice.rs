//! Choices that are read from the input. Zeros give the plainest, and so does an input that has run out.

use std::time::Duration;

use arbitrary::{Arbitrary, Unstructured};
use move_core::{Attitude, COORDINATE_MAX, Gait, GaitParts, Heading, Hold, RATE_MAX, SPEED_MAX, SpeedType, State};

pub(crate) struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(Unstructured::new(bytes))
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn rest(self) -> &'a [u8] {
        self.0.take_rest()
    }

    pub(crate) fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.0.arbitrary().unwrap_or_default()
    }

    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0.int_in_range(0..=bound.saturating_sub(1)).unwrap_or(0)
    }

    /// From `-reach` to `reach`.
    pub(crate) fn within(&mut self, reach: u32) -> i32 {
        let roll = self.below(2 * reach + 1) as i32;
        if roll % 2 == 0 { roll / 2 } else { -(roll + 1) / 2 }
    }

    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == times - 1
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub(crate) fn maybe<T>(&mut self, one_in: u32, draw: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| draw(self))
    }

    pub(crate) fn list<T>(&mut self, most: u32, mut draw: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| draw(self)).collect()
    }

    /// Mostly below `usual`, and sometimes at a limit or anything at all.
    pub(crate) fn amount(&mut self, usual: u32) -> u32 {
        match self.below(32) {
            31 => self.any(),
            30 => self.pick(&[0, 1, 2, SPEED_MAX, SPEED_MAX + 1, RATE_MAX, i32::MAX as u32, u32::MAX]),
            _ => self.below(usual),
        }
    }

    /// Likewise.
    pub(crate) fn signed(&mut self, usual: u32) -> i32 {
        match self.below(32) {
            31 => self.any(),
            30 => self.pick(&[COORDINATE_MAX, -COORDINATE_MAX, COORDINATE_MAX + 1, i32::MAX, i32::MIN]),
            _ => self.within(usual),
        }
    }

    /// Mostly up to a few seconds. Round spans make things happen at the same instant.
    pub(crate) fn span(&mut self) -> Duration {
        match self.below(32) {
            31 => self.any(),
            30 => self.pick(&[Duration::MAX, Duration::from_secs(3600), Duration::from_nanos(1)]),
            27..=29 => Duration::from_micros(self.below(2000).into()),
            18..=26 => Duration::from_micros(self.below(2_000_000).into()),
            _ => Duration::from_millis(50) * self.below(16),
        }
    }

    pub(crate) fn heading(&mut self) -> Heading {
        Heading(if self.any() { self.any() } else { self.below(8) as u16 * 8192 })
    }

    pub(crate) fn hold(&mut self) -> Hold {
        self.pick(&[
            Hold::Root,
            Hold::Stun,
            Hold::Custom(0),
            Hold::Custom(u16::MAX),
            Hold::Death,
            Hold::Carried,
            Hold::Fear,
            Hold::Confusion,
        ])
    }

    pub(crate) fn gait_parts(&mut self) -> GaitParts {
        GaitParts {
            attitude: self.maybe(4, |dice| dice.pick(Attitude::ALL)),
            state: self.maybe(2, |dice| dice.pick(State::ALL)),
            speed_type: self.maybe(4, |dice| dice.pick(SpeedType::ALL)),
        }
    }

    pub(crate) fn gait(&mut self) -> Gait {
        Gait::default().with(self.gait_parts())
    }
}
