//! Where a band's clients look from, and which of them a spot is near.

use move_core::Fixed;
use wide::{i16x8, i16x16, i32x8};

use super::band::{Band, Seats, each};
use super::scope::Scope;
use crate::spot::{Spot, distance_squared};

/// While the eyes and their reach stay this near to their middle, eight are measured at once in 16 bits.
const NARROW_SPAN: i64 = 8000;
const NARROW_REACH: u32 = 15_000;
/// A spot that is further off counts as this far, which is still beyond every eye's reach.
const NARROW_OFFSET: i64 = 24_000;
const LANES_OF_X: i16x16 = i16x16::from_array([-1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0]);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lookout {
    pub(super) spot: Spot,
    pub(super) height: Fixed,
    radius: u32,
}

/// Eight eyes. A lane with none has limits of 0.
#[derive(Debug, Clone, Copy, Default)]
struct Eight {
    offsets: i16x16,
    /// The least squared distances that are too far to enter, and to stay.
    inner: i32x8,
    outer: i32x8,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Eyes {
    /// By seat.
    pub(super) lookouts: Vec<Lookout>,
    /// The seats that have an eye.
    pub(super) open: Seats,
    margin: u32,
    /// The corners of the box round the eyes, and the longest radius.
    low: Spot,
    high: Spot,
    pub(super) radius_max: u32,
    middle: [i64; 2],
    /// Empty if the eyes are too far apart, or see too far.
    eights: Vec<Eight>,
}

impl Eyes {
    pub(super) fn fill(&mut self, band: &Band, scope: &Scope<'_>) {
        self.lookouts.resize(band.clients.len(), Lookout::default());
        (self.open, self.margin, self.radius_max) = (0, scope.sight.margin, 0);
        (self.low, self.high) = ([i32::MAX; 2], [i32::MIN; 2]);
        for seat in each(band.taken) {
            let client = &scope.clients.slots[band.clients[seat] as usize];
            let Some(spot) = client.eye_spot(&scope.index.spots) else { continue };
            let height = scope.sight.height.and_then(|_| client.eye_height(scope.units, scope.now)).unwrap_or_default();
            let radius = client.viewer().radius.unwrap_or(scope.sight.radius);
            self.lookouts[seat] = Lookout { spot, height, radius };
            self.open |= 1 << seat;
            self.radius_max = self.radius_max.max(radius);
            self.low = [0, 1].map(|axis| self.low[axis].min(spot[axis]));
            self.high = [0, 1].map(|axis| self.high[axis].max(spot[axis]));
        }
        self.pack();
    }

    fn pack(&mut self) {
        self.eights.clear();
        self.middle = [0, 1].map(|axis| (i64::from(self.low[axis]) + i64::from(self.high[axis])) / 2);
        let is_narrow = (0..2).all(|axis| i64::from(self.high[axis]) - self.middle[axis] < NARROW_SPAN);
        if !is_narrow || self.radius_max + self.margin > NARROW_REACH {
            return;
        }
        for first in (0..Seats::BITS - self.open.leading_zeros()).step_by(8) {
            let (mut offsets, mut inner, mut outer) = ([0; 16], [0; 8], [0; 8]);
            for lane in each(self.open >> first & 0xff) {
                let Lookout { spot, radius, .. } = self.lookouts[first as usize + lane];
                [offsets[2 * lane], offsets[2 * lane + 1]] = self.offset_of(spot);
                [inner[lane], outer[lane]] = [radius, radius + self.margin].map(|reach| reach.pow(2) as i32 + 1);
            }
            self.eights.push(Eight { offsets: offsets.into(), inner: inner.into(), outer: outer.into() });
        }
    }

    #[inline]
    fn offset_of(&self, spot: Spot) -> [i16; 2] {
        [0, 1].map(|axis| (i64::from(spot[axis]) - self.middle[axis]).clamp(-NARROW_OFFSET, NARROW_OFFSET) as i16)
    }

    /// The corners of a box that holds all that is within `reach` of an eye.
    pub(super) fn bounds(&self, reach: u32) -> [Spot; 2] {
        [
            self.low.map(|low| low.saturating_sub_unsigned(reach)),
            self.high.map(|high| high.saturating_add_unsigned(reach)),
        ]
    }

    /// The seats for which a spot is within the radius, or within the margin too if they see it already.
    #[inline]
    pub(super) fn near(&self, spot: Spot, seen_by: Seats) -> Seats {
        if self.eights.is_empty() {
            return self.near_within(spot, 0, seen_by);
        }
        let [x, z] = self.offset_of(spot);
        let offset = i16x16::splat(x) & LANES_OF_X | i16x16::splat(z) & !LANES_OF_X;
        let (mut inner, mut outer) = (0, 0);
        for eight in self.eights.iter().rev() {
            let apart = eight.offsets - offset;
            let squared = apart.dot(apart);
            // The sign of the difference says whether it is within the limit.
            let within = |limit: i32x8| Seats::from(i16x8::from_i32x8_saturate(squared - limit).to_bitmask());
            (inner, outer) = (inner << 8 | within(eight.inner), outer << 8 | within(eight.outer));
        }
        inner | (outer & seen_by)
    }

    /// The same, with no radius less than `least`.
    pub(super) fn near_within(&self, spot: Spot, least: u32, seen_by: Seats) -> Seats {
        each(self.open).fold(0, |near, seat| {
            let lookout = self.lookouts[seat];
            let reach = lookout.radius.max(least) + self.margin_for(seat, seen_by);
            near | Seats::from(distance_squared(lookout.spot, spot) <= u64::from(reach).pow(2)) << seat
        })
    }

    #[inline]
    pub(super) fn margin_for(&self, seat: usize, seen_by: Seats) -> u32 {
        self.margin * (seen_by >> seat & 1) as u32
    }
}
