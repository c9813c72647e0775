//! A set of slots that is emptied at no cost, by taking the next mark.

#[derive(Debug, Clone, Default)]
pub(super) struct Marks {
    by_slot: Vec<u8>,
    mark: u8,
}

impl Marks {
    pub(super) fn grow(&mut self, slots: usize) {
        self.by_slot.resize(slots, 0);
    }

    /// A mark that no slot has.
    pub(super) fn fresh(&mut self) -> (&mut [u8], u8) {
        if self.mark == u8::MAX {
            self.by_slot.fill(0);
            self.mark = 0;
        }
        self.mark += 1;
        (&mut self.by_slot, self.mark)
    }
}
