//! What the game's rules do to who is near whom. A scene that has none skips all of it.

use super::band::{Band, Seats, each};
use super::roster::Roster;
use super::scope::Scope;
use crate::visibility::{Tie, Viewer, Visibility};

/// The seats for which a unit is an exception.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Favour {
    /// Its visibility does not bind them.
    allowed: Seats,
    /// Its distance does not.
    wanted: Seats,
    /// No cap drops it.
    pub(super) kept: Seats,
    own: Seats,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Rules {
    /// By place in the band's list.
    pub(super) favours: Vec<Favour>,
    /// By seat.
    viewers: Vec<Viewer>,
    /// The places of the passengers, each with its carrier's.
    riders: Vec<(usize, Option<usize>)>,
}

impl Rules {
    pub(super) fn apply_to(band: &Band, scope: &Scope<'_>) -> bool {
        let Scope { units, clients, sight, .. } = scope;
        let has_viewer = |client: u32| clients.slots[client as usize].viewer.is_some();
        !(units.visibilities.are_plain() && units.seats.is_empty() && clients.ties.is_empty())
            || sight.cap.is_some()
            || band.blind != 0
            || band.clients_in(band.taken).any(has_viewer)
    }

    /// Adds to the band's list the units that it may see from any distance, and notes every exception.
    pub(super) fn gather(&mut self, band: &mut Band, roster: &mut Roster, scope: &Scope<'_>) {
        self.favours.clear();
        self.viewers.resize(band.clients.len(), Viewer::PLAIN);
        for seat in each(band.taken) {
            let client_slot = band.clients[seat];
            let client = &scope.clients.slots[client_slot as usize];
            self.viewers[seat] = *client.viewer();
            let only_if = |holds: bool| Seats::from(holds) << seat;
            let mut favour = |slot: u32, is_own: bool, is_wanted: bool| {
                let (own, wanted, kept) = (only_if(is_own), only_if(is_wanted), only_if(is_own || is_wanted));
                self.add(roster.admit(band, slot), Favour { allowed: only_if(true), wanted, kept, own });
                // A passenger is shown where its carrier is. One who rides on a hidden unit knows of it.
                if let Some(carrier) = scope.units.links[slot as usize].carrier {
                    self.add(roster.admit(band, carrier), Favour { allowed: own, wanted, kept, own: 0 });
                }
            };
            client.units.iter().flatten().for_each(|own| favour(own.slot, true, client.viewer().sees_own_afar()));
            scope.clients.ties.of_client(client_slot).for_each(|(slot, tie)| favour(slot, false, tie == Tie::Always));
        }
        self.favours.resize(band.slots.len(), Favour::default());
        self.riders.clear();
        if !scope.units.seats.is_empty() {
            let carriers = band.slots.iter().map(|&slot| scope.units.links[slot as usize].carrier).enumerate();
            self.riders.extend(carriers.filter_map(|(place, carrier)| Some((place, roster.place_of(carrier?)))));
        }
    }

    fn add(&mut self, place: usize, more: Favour) {
        self.favours.resize(self.favours.len().max(place + 1), Favour::default());
        let favour = &mut self.favours[place];
        favour.allowed |= more.allowed;
        favour.wanted |= more.wanted;
        favour.kept |= more.kept;
        favour.own |= more.own;
    }

    /// Turns who is near each unit into who would see it with no cap.
    pub(super) fn permit(&self, band: &Band, next: &mut [Seats], scope: &Scope<'_>) {
        let admitted = |visibility: &Visibility| {
            each(band.taken).fold(0, |seats, seat| seats | Seats::from(visibility.admits(&self.viewers[seat])) << seat)
        };
        let plain = admitted(&Visibility::PLAIN);
        for (place, (next, favour)) in next.iter_mut().zip(&self.favours).enumerate() {
            let (slot, seen_by) = (band.slots[place] as usize, band.seen_by[place]);
            // A blind client keeps what it had, unless that would show it an old tag for ever.
            let deaf = band.blind & !favour.own;
            let frozen = if scope.retagged.has(slot) { 0 } else { seen_by & deaf };
            *next = (*next | favour.wanted) & !deaf | frozen;
            let visibility = scope.units.visibilities.of(slot);
            if *next != 0 {
                *next &= favour.allowed | if *visibility == Visibility::PLAIN { plain } else { admitted(visibility) };
            }
        }
        self.drop_lone_riders(next);
    }

    /// A passenger's sighting names its carrier, and has no position of its own.
    pub(super) fn drop_lone_riders(&self, next: &mut [Seats]) {
        for &(passenger, carrier) in &self.riders {
            next[passenger] &= carrier.map_or(0, |carrier| next[carrier]);
        }
    }

    /// The seats that have a cap, each with it.
    pub(super) fn caps(&self, band: &Band, scope: &Scope<'_>) -> impl Iterator<Item = (usize, usize)> {
        let cap_of = |seat: usize| Some((seat, self.viewers[seat].cap.or(scope.sight.cap)? as usize));
        each(band.taken & !band.blind).filter_map(cap_of)
    }
}
