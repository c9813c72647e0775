//! Reading the last publication: each client's update, and who sees whom.

use move_core::{Instant, UnitId, UpdateView};

use super::state::Interest;
use crate::client_id::ClientId;
use crate::clients::{Client, Clients};
use crate::ground::Ground;
use crate::observer::{Kind, Observer};

/// How many clients ahead of the encoder their sightings are prefetched.
const LEAD: usize = 5;

/// A unit came into a client's view, or went out of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ViewChange {
    /// Whose view.
    pub client: ClientId,
    /// The unit, which may have left the scene.
    pub unit: UnitId,
    /// Whether the client now sees it.
    pub is_seen: bool,
}

impl Interest {
    /// A client's slots of these kinds and those between.
    #[inline]
    fn slots(&self, observer: &Observer, first: Kind, last: Kind) -> &[u32] {
        let hand = &observer.hand;
        self.desks.get(usize::from(hand.desk)).map_or(&[], |desk| &desk.slots[hand.range(first, last)])
    }

    /// The updates of the last publication, for the clients that have news: all of them, or those of one share.
    pub(crate) fn updates<'a>(
        &'a self,
        now: Instant,
        clients: &'a Clients,
        ground: &'a Ground,
        share: Option<usize>,
    ) -> impl Iterator<Item = (ClientId, UpdateView<'a>)> {
        let is_wanted =
            move |client: &Client| share.is_none_or(|share| share == usize::from(client.observer.hand.desk));
        let wanted = move || clients.iter().filter(move |(_, client)| is_wanted(client));
        let mut ahead = [2 * LEAD, LEAD].map(|lead| wanted().map(|(_, client)| client).skip(lead));
        wanted().filter_map(move |(id, Client { observer, .. })| {
            let [early, soon] = ahead.each_mut().map(|ahead| {
                let later = ahead.next();
                later.map_or(&[][..], |later| self.slots(&later.observer, Kind::Entered, Kind::Entered))
            });
            self.board.prefetch_sightings(early, soon);
            let mut view = UpdateView::default();
            view.now = now;
            view.sightings = &self.board.sightings;
            view.notices = &observer.notices;
            view.left = self.slots(observer, Kind::Gone, Kind::Retagged);
            view.entered = self.slots(observer, Kind::Retagged, Kind::Entered);
            view.changed = self.slots(observer, Kind::Changed, Kind::Changed);
            view.is_withheld = observer.is_blind;
            view.ground = ground.news(observer.is_new);
            // A client's first update is the one that spawns its units.
            (observer.has_news() || (view.ground.is_some() && !observer.is_new)).then_some((id, view))
        })
    }

    pub(crate) fn view_changes<'a>(&'a self, clients: &'a Clients) -> impl Iterator<Item = ViewChange> {
        clients.iter().flat_map(move |(client, Client { observer, .. })| {
            [Kind::Gone, Kind::Left, Kind::Entered].into_iter().flat_map(move |kind| {
                self.slots(observer, kind, kind).iter().map(move |&slot| {
                    // Its slot's sighting may be another unit's by now.
                    let gone = self.told_gone.binary_search_by_key(&slot, |unit| unit.slot).ok();
                    let gone = gone.filter(|_| kind == Kind::Gone).map(|place| self.told_gone[place]);
                    let unit = gone.unwrap_or(self.board.sightings[slot as usize].unit);
                    ViewChange { client, unit, is_seen: kind == Kind::Entered }
                })
            })
        })
    }

    /// The slots of the clients that see a unit.
    pub(crate) fn observers(&self, slot: u32) -> impl Iterator<Item = u32> {
        let bands = self.bands.holders_of(slot).iter().map(|&index| &self.bands.all[index as usize]);
        bands.flat_map(move |band| band.clients_in(band.place_of(slot).map_or(0, |place| band.seen_by[place])))
    }

    pub(crate) fn visible<'a>(&self, observer: &'a Observer) -> &'a [u32] {
        let Some(seat) = observer.seat else { return &[] };
        observer.visible.get_or_init(|| self.bands.all[seat.band as usize].seen_from(seat.number).collect())
    }
}
