//! Working out again what a band's clients see.

use super::band::{Band, Seats, each};
use super::cap::{Candidates, Ranking};
use super::eyes::Eyes;
use super::index::Entry;
use super::roster::Roster;
use super::rules::Rules;
use super::scope::Scope;
use crate::spot::Spot;

#[derive(Debug, Clone, Default)]
pub(super) struct Sweep {
    eyes: Eyes,
    roster: Roster,
    rules: Rules,
    ranking: Ranking,
    /// The outcome: beside each unit of the band's list, the seats that see it from now on.
    pub(super) next: Vec<Seats>,
}

#[inline]
fn is_inside([low, high]: [Spot; 2], [x, z]: Spot) -> bool {
    (low[0] <= x) & (x <= high[0]) & (low[1] <= z) & (z <= high[1])
}

impl Sweep {
    /// Appends to the band's list the units that may come into view, as seen by none, and fills `next`.
    pub(super) fn run(&mut self, band: &mut Band, scope: &Scope<'_>) {
        self.eyes.fill(band, scope);
        self.roster.open(band, scope.index.spots.len());
        if self.eyes.open != 0 {
            self.gather(band, scope);
        }
        let has_rules = Rules::apply_to(band, scope);
        if has_rules {
            self.rules.gather(band, &mut self.roster, scope);
        }
        self.measure(band, scope);
        if has_rules {
            self.rules.permit(band, &mut self.next, scope);
            let mut candidates =
                Candidates { band, eyes: &self.eyes, favours: &self.rules.favours, next: &mut self.next };
            self.rules.caps(band, scope).for_each(|(seat, cap)| self.ranking.cut(&mut candidates, seat, cap, scope));
            self.rules.drop_lone_riders(&mut self.next);
        }
    }

    #[inline(never)]
    fn gather(&mut self, band: &mut Band, scope: &Scope<'_>) {
        let (bounds, held) = (self.eyes.bounds(self.eyes.radius_max), band.slots.len());
        scope.index.search_box(bounds, |entries: &[Entry]| {
            // With no branch on the answer, which is anyone's guess.
            let mut count = band.slots.len();
            band.slots.resize(count + entries.len(), 0);
            for entry in entries {
                band.slots[count] = entry.slot;
                count += usize::from(is_inside(bounds, entry.spot) & !self.roster.has(entry.slot));
            }
            band.slots.truncate(count);
        });
        self.roster.note_from(band, held);
        for giant in scope.units.visibilities.giants() {
            let reach = scope.units.visibilities.of(giant as usize).seen_from;
            if is_inside(self.eyes.bounds(reach), scope.index.spots[giant as usize]) {
                self.roster.admit(band, giant);
            }
        }
    }

    /// Who is near each unit.
    #[inline(never)]
    fn measure(&mut self, band: &Band, scope: &Scope<'_>) {
        let (eyes, spots) = (&self.eyes, &scope.index.spots[..]);
        self.next.clear();
        self.next
            .extend(band.slots.iter().zip(&band.seen_by).map(|(&slot, &old)| eyes.near(spots[slot as usize], old)));
        for giant in scope.units.visibilities.giants() {
            let Some(place) = self.roster.place_of(giant) else { continue };
            let reach = scope.units.visibilities.of(giant as usize).seen_from;
            self.next[place] = eyes.near_within(spots[giant as usize], reach, band.seen_by[place]);
        }
        let Some(height_max) = scope.sight.height else { return };
        for (place, next) in self.next.iter_mut().enumerate().filter(|(_, next)| **next != 0) {
            let height = scope.units.position(band.slots[place] as usize, scope.now).y;
            for seat in each(*next) {
                let reach = height_max + eyes.margin_for(seat, band.seen_by[place]);
                *next &= !(Seats::from(height.dist(eyes.lookouts[seat].height) > reach) << seat);
            }
        }
    }
}
