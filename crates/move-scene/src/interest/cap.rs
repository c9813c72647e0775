//! Cutting a view down to the nearest and most important units.

use super::band::{Band, Seats};
use super::eyes::Eyes;
use super::rules::Favour;
use super::scope::Scope;
use crate::spot::distance_squared;

#[derive(Debug, Clone, Default)]
pub(super) struct Ranking {
    /// Each unit's rank above its slot, and its place in the band's list.
    ranks: Vec<(u64, u32)>,
}

/// What one band sees so far.
pub(super) struct Candidates<'a> {
    pub(super) band: &'a Band,
    pub(super) eyes: &'a Eyes,
    pub(super) favours: &'a [Favour],
    pub(super) next: &'a mut [Seats],
}

/// One that is in view counts as so many margins nearer. In a crowd, both it and its rival move.
const MARGINS: u32 = 2;
/// Keeps a rank above zero, since importance and the margin are a billion at most.
const RANK_OF_EYE: u64 = 1 << 32;
const SLOT_BITS: u32 = 24;
const _: () = assert!(crate::units::UNITS_MAX <= 1 << SLOT_BITS);

impl Ranking {
    pub(super) fn cut(&mut self, candidates: &mut Candidates<'_>, seat: usize, cap: usize, scope: &Scope<'_>) {
        let Candidates { band, eyes, favours, next } = candidates;
        let bit: Seats = 1 << seat;
        if next.iter().filter(|&&seats| seats & bit != 0).count() <= cap {
            return;
        }
        self.ranks.clear();
        let mut room = cap;
        for place in (0..next.len()).filter(|&place| next[place] & bit != 0) {
            if favours[place].kept & bit != 0 {
                room = room.saturating_sub(1);
                continue;
            }
            let slot = band.slots[place];
            let distance = root(distance_squared(eyes.lookouts[seat].spot, scope.index.spots[slot as usize]));
            let lead = scope.units.visibilities.of(slot as usize).importance
                + MARGINS * eyes.margin_for(seat, band.seen_by[place]);
            self.ranks.push(((RANK_OF_EYE + distance - u64::from(lead)) << SLOT_BITS | u64::from(slot), place as u32));
        }
        if room < self.ranks.len() {
            self.ranks.select_nth_unstable_by_key(room, |&(rank, _)| rank);
            self.ranks[room..].iter().for_each(|&(_, place)| next[place as usize] &= !bit);
        }
    }
}

#[inline]
fn root(square: u64) -> u64 {
    u32::try_from(square).map_or_else(|_| square.isqrt(), |small| small.isqrt().into())
}
