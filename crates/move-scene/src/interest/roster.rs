//! Finding a unit in the list of one band at a time.

use super::band::Band;

#[derive(Debug, Clone, Default)]
pub(super) struct Roster {
    /// By slot: `base` plus its place in the open band. Anything less is left over from an earlier one.
    places: Vec<u32>,
    base: u32,
}

impl Roster {
    pub(super) fn open(&mut self, band: &Band, slot_count: usize) {
        let stride = self.places.len().max(slot_count) as u32;
        self.places.resize(stride as usize, 0);
        if self.base > u32::MAX - 2 * stride - 1 {
            self.places.fill(0);
            self.base = 0;
        }
        self.base += stride + 1;
        for (&slot, place) in band.slots.iter().zip(self.base..) {
            self.places[slot as usize] = place;
        }
    }

    #[inline]
    pub(super) fn has(&self, slot: u32) -> bool {
        self.places[slot as usize] >= self.base
    }

    #[inline]
    pub(super) fn place_of(&self, slot: u32) -> Option<usize> {
        self.places[slot as usize].checked_sub(self.base).map(|place| place as usize)
    }

    /// Takes note of the units that were appended to the band from this place on.
    pub(super) fn note_from(&mut self, band: &mut Band, first: usize) {
        band.seen_by.resize(band.slots.len(), 0);
        for (&slot, place) in band.slots[first..].iter().zip(self.base + first as u32..) {
            self.places[slot as usize] = place;
        }
    }

    /// The unit's place. It is added, as seen by none, if it has none.
    #[inline]
    pub(super) fn admit(&mut self, band: &mut Band, slot: u32) -> usize {
        self.place_of(slot).unwrap_or_else(|| {
            band.slots.push(slot);
            self.note_from(band, band.slots.len() - 1);
            band.slots.len() - 1
        })
    }
}
