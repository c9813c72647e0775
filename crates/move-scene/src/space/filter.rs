//! Which groups of units something is for.

use crate::error::SceneError;

/// The 32 groups, and one more that every unit is in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Filter(u64);

impl Filter {
    pub(crate) const EVERY_UNIT: Self = Self(1 << 32);

    /// What a unit of these groups answers to.
    pub(crate) fn of_unit(groups: u32) -> Self {
        Self(u64::from(groups) | Self::EVERY_UNIT.0)
    }

    /// For these groups only, or for every unit.
    pub(crate) fn new(groups: Option<u32>) -> Result<Self, SceneError> {
        match groups {
            None => Ok(Self::EVERY_UNIT),
            Some(0) => Err(SceneError::NoGroups),
            Some(groups) => Ok(Self(groups.into())),
        }
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The union of filters that come and go.
#[derive(Debug, Clone)]
pub(crate) struct Tally {
    counts: [u32; 33],
    union: Filter,
}

impl Default for Tally {
    fn default() -> Self {
        Self { counts: [0; 33], union: Filter::default() }
    }
}

impl Tally {
    pub(crate) fn union(&self) -> Filter {
        self.union
    }

    /// Returns whether the union grew.
    pub(crate) fn add(&mut self, filter: Filter) -> bool {
        let before = self.union;
        self.count(filter, 1);
        self.union != before
    }

    pub(crate) fn remove(&mut self, filter: Filter) {
        self.count(filter, -1);
    }

    fn count(&mut self, filter: Filter, change: i32) {
        let mut left = filter.0;
        while left != 0 {
            let group = left.trailing_zeros();
            left &= left - 1;
            let count = &mut self.counts[group as usize];
            *count = count.wrapping_add_signed(change);
            self.union.0 = self.union.0 & !(1 << group) | u64::from(*count > 0) << group;
        }
    }
}
