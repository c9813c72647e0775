//! Keeping each client in a band on its eye's tile, and saying which bands cannot wait for their turn.

use std::mem;

use move_core::Instant;

use super::band::Tile;
use super::state::Interest;
use crate::clients::{Client, Clients};
use crate::spot::Spot;
use crate::units::Units;

/// For clients with no eye. They may still have ties.
const NOWHERE: Tile = [i32::MAX; 2];

impl Interest {
    /// A tile is about as wide as the radius. On a larger one, most units would be out of most eyes' reach.
    fn tile_bits(&self) -> u32 {
        self.sight.radius.max(256).next_power_of_two().ilog2()
    }

    fn tile_of(&self, [x, z]: Spot) -> Tile {
        [z >> self.tile_bits(), x >> self.tile_bits()]
    }

    /// For a client whose view is stale, and at the start of a round for all.
    pub(super) fn seat(&mut self, client: &mut Client, slot: u32) {
        let spot = client.eye_spot(&self.index.spots);
        let (observer, tile) = (&mut client.observer, spot.map_or(NOWHERE, |spot| self.tile_of(spot)));
        observer.seated_at = spot.unwrap_or_default();
        let old = observer.seat.map(|seat| &self.bands.all[seat.band as usize]).map(|band| (band.tile, band.turn));
        let stays = observer.seat.filter(|_| old.is_some_and(|(old_tile, _)| old_tile == tile));
        let seat = stays.unwrap_or_else(|| self.bands.seat(slot, observer.seat, tile));
        observer.seat = Some(seat);

        let band = &mut self.bands.all[seat.band as usize];
        // It takes along any turn that it has yet to get.
        band.turn = band.turn.min(old.map_or(Instant::MIN, |(_, turn)| turn));
        if mem::take(&mut observer.is_stale) {
            band.turn = Instant::MIN;
        }
        band.blind = band.blind & !(1 << seat.number) | u64::from(observer.is_blind) << seat.number;
        band.recovered |= u64::from(mem::take(&mut observer.has_recovered)) << seat.number;
    }

    /// Brings forward the turn of every band that sees, or might now see, a unit whose rules have changed.
    pub(super) fn hurry_bands(&mut self, units: &Units, clients: &Clients) {
        if self.reconsidered.is_empty() {
            return;
        }
        self.reconsidered.sort_unstable();
        self.reconsidered.dedup();
        let bits = self.tile_bits();
        // An eye may have drifted off its tile since it was seated, by up to a quarter of its radius.
        let tiles_within = |reach: u32| (reach.saturating_add(reach / 4) >> bits) + 2;
        for index in 0..self.bands.all.len() {
            let band = &self.bands.all[index];
            let radius_of = |client: u32| clients.slots[client as usize].viewer().radius.unwrap_or(self.sight.radius);
            let radius =
                if clients.viewer_count == 0 { None } else { band.clients_in(band.taken).map(radius_of).max() };
            let is_near = |&slot: &u32| {
                let reach = radius.unwrap_or(self.sight.radius).max(units.visibilities.of(slot as usize).seen_from);
                let tile = self.tile_of(self.index.spots[slot as usize]);
                (0..2).all(|axis| tile[axis].abs_diff(band.tile[axis]) <= tiles_within(reach))
            };
            if self.reconsidered.iter().any(is_near) {
                self.bands.all[index].turn = Instant::MIN;
            }
        }
        for slot in self.reconsidered.drain(..) {
            for place in 0..self.bands.holders_of(slot).len() {
                let index = self.bands.holders_of(slot)[place];
                self.bands.all[index as usize].turn = Instant::MIN;
            }
            // Those that see one of its passengers from afar.
            let riders = units.passengers_of(slot as usize).map(|rider| rider as u32);
            let owner = |rider: u32| units.owners.get(&rider).map(|(client, _)| client.slot);
            for client in riders.chain([slot]).flat_map(|rider| clients.ties.clients_of(rider).chain(owner(rider))) {
                let seat = clients.slots[client as usize].observer.seat;
                seat.into_iter().for_each(|seat| self.bands.all[seat.band as usize].turn = Instant::MIN);
            }
        }
    }
}
