//! Neighbouring clients, and the units that they see.

use std::num::NonZero;

use move_core::Instant;

/// A bit for each seat of a band.
pub(super) type Seats = u64;
/// A row and a column.
pub(super) type Tile = [i32; 2];

#[derive(Debug, Clone, Default)]
pub(super) struct Band {
    pub(super) tile: Tile,
    /// By seat. An entry counts only if its seat is taken.
    pub(super) clients: Vec<u32>,
    pub(super) taken: Seats,
    pub(super) blind: Seats,
    /// Those that have got their sight back in this publication.
    pub(super) recovered: Seats,
    /// The units, and beside each the seats that see it. One that none sees is dropped by the next sweep.
    pub(super) slots: Vec<u32>,
    pub(super) seen_by: Vec<Seats>,
    /// Units that were removed from the scene since the last publication, and who saw them.
    pub(super) gone: Vec<(u32, Seats)>,
    /// When it is to be swept. [`Instant::MAX`] once it has been in this round.
    pub(super) turn: Instant,
}

/// The seats in a set, lowest first.
#[inline]
pub(super) fn each(mut seats: Seats) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let seat = NonZero::new(seats)?.trailing_zeros() as usize;
        seats &= seats - 1;
        Some(seat)
    })
}

impl Band {
    pub(super) fn place_of(&self, slot: u32) -> Option<usize> {
        // `contains` compares many at once, and `position` one by one.
        const STRIDE: usize = 64;
        let (index, chunk) = self.slots.chunks(STRIDE).enumerate().find(|(_, chunk)| chunk.contains(&slot))?;
        Some(index * STRIDE + chunk.iter().position(|&held| held == slot)?)
    }

    pub(super) fn clients_in(&self, seats: Seats) -> impl Iterator<Item = u32> {
        each(seats).map(|seat| self.clients[seat])
    }

    pub(super) fn seen_from(&self, seat: u8) -> impl Iterator<Item = u32> {
        self.slots.iter().zip(&self.seen_by).filter(move |&(_, seats)| seats >> seat & 1 == 1).map(|(&slot, _)| slot)
    }
}
