//! Who sees whom, and each client's news.

mod board;
mod index;

use std::mem;
use std::time::Duration;

use board::Board;
use index::{Index, Spot, distance_squared};
use move_core::{Context, Fixed, Instant, MoveError, Notice, Point, RefusalCode, Role, Terrain, UnitId, UpdateView};

use crate::bits::Bits;
use crate::client::{Client, Clients, ROLES};
use crate::units::Units;
use crate::{ClientId, Scene, SceneError};

/// What a client sees: the units near its hero, or near its first other unit if it has no hero. Its own are among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sight {
    /// A unit this near comes into view. Default 3000. Like the other distances, at most a billion.
    pub radius: u32,
    /// It goes out of view only this much further away, so that one on the edge does not flicker. Default 300.
    pub margin: u32,
    /// How often each client's view is worked out again. A unit can enter or leave up to twice this late.
    /// Default 250 ms. At most a minute, like `lookahead`.
    pub period: Duration,
    /// Another client's unit is told again only when observers would have it this far off. Default 30.
    pub tolerance: u32,
    /// How far ahead that is judged. Default 150 ms: a tick, and the way to the observer.
    pub lookahead: Duration,
}

impl Default for Sight {
    fn default() -> Self {
        let (period, lookahead) = (Duration::from_millis(250), Duration::from_millis(150));
        Self { radius: 3000, margin: 300, period, tolerance: 30, lookahead }
    }
}

impl Sight {
    pub(crate) fn validate(&self) -> Result<(), MoveError> {
        let (is_near, is_short) = (|distance| distance <= 1_000_000_000, |span| span <= Duration::from_secs(60));
        let checks = [
            ("radius", is_near(self.radius)),
            ("margin", is_near(self.margin)),
            ("tolerance", is_near(self.tolerance)),
            ("period", is_short(self.period)),
            ("lookahead", is_short(self.lookahead)),
        ];
        checks.into_iter().find(|&(_, holds)| !holds).map_or(Ok(()), |(what, _)| Err(MoveError::OutOfRange { what }))
    }

    /// Clients take their turns at instants spread over the period, so that ticks cost about the same.
    fn next_sweep(&self, now: Instant, client: u32) -> Instant {
        let period = (self.period.as_micros() as i64).max(1);
        let phase = (i64::from(client.wrapping_mul(0x9E37_79B9)) * period) >> 32;
        Instant::from_micros(now.as_micros() + period - (now.as_micros() - phase).rem_euclid(period))
    }
}

/// One client's view, and its news for one publication.
#[derive(Debug, Clone, Default)]
pub(crate) struct Observer {
    changed: Vec<u32>,
    next_sweep: Option<Instant>,
    swept_from: Spot,
    visible: Vec<u32>,
    entered: Vec<u32>,
    left: Vec<u32>,
    /// Units in view that were removed since the last publication.
    gone: Vec<u32>,
    notices: Vec<(Role, Notice)>,
    /// Roles whose unit changed, and roles that were asked for in vain. The client gets only the outcome.
    changed_roles: [bool; ROLES],
    refused_roles: [bool; ROLES],
}

impl Observer {
    pub(crate) fn role_changed(&mut self, role: Role) {
        (self.changed_roles[role as usize], self.next_sweep) = (true, None);
    }

    pub(crate) fn role_refused(&mut self, role: Role) {
        self.refused_roles[role as usize] = true;
    }

    fn begin(&mut self, units: &[Option<UnitId>; ROLES]) {
        self.changed.clear();
        self.entered.clear();
        self.notices.clear();
        self.left.clear();
        self.left.append(&mut self.gone);
        if self.changed_roles != [false; ROLES] || self.refused_roles != [false; ROLES] {
            for (place, &role) in Role::ALL.iter().enumerate() {
                if mem::take(&mut self.refused_roles[place]) {
                    self.notices.push((role, Notice::Refused(RefusalCode::NOT_CONTROLLED.into())));
                }
                if mem::take(&mut self.changed_roles[place]) {
                    self.notices.push((role, units[place].map_or(Notice::Released, Notice::Spawned)));
                }
            }
        }
    }

    fn has_news(&self) -> bool {
        !(self.changed.is_empty() && self.entered.is_empty() && self.left.is_empty() && self.notices.is_empty())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Interest {
    pub(crate) sight: Sight,
    index: Index,
    /// When every restless unit was last indexed.
    indexed_at: Option<Instant>,
    board: Board,
    /// By unit, the clients that see it.
    watchers: Vec<Vec<u32>>,
    /// Scratch: the units that one client sees, and the slots that a search found.
    seen: Vec<bool>,
    found: Vec<u32>,
    /// Units that changed since the last publication, and have been indexed since.
    news: Bits,
}

impl Default for Interest {
    fn default() -> Self {
        let (sight, board, watchers, seen, found, news): (Sight, _, _, _, _, _) = Default::default();
        Self { sight, index: Index::for_radius(sight.radius), indexed_at: None, board, watchers, seen, found, news }
    }
}

fn spot_of(point: Point) -> Spot {
    let [x, _, z] = point.round().map(|value| value.clamp(-move_core::COORDINATE_MAX, move_core::COORDINATE_MAX));
    [x, z]
}

fn drop_watcher(watchers: &mut Vec<u32>, client: u32) {
    if let Some(place) = watchers.iter().position(|&watcher| watcher == client) {
        watchers.swap_remove(place);
    }
}

impl Interest {
    /// Brings the index up to date for the units that changed, and for all that move if it is older than `age_max`.
    fn reindex(&mut self, units: &mut Units, now: Instant, age_max: Duration) {
        let slots = units.movers.len();
        self.index.grow(slots);
        self.news.grow(slots);
        let is_old = self.indexed_at.is_none_or(|at| now > at && now.since(at) >= age_max);
        let mut from = 0;
        while let Some(slot) = if is_old { units.restless.next(from) } else { units.changed.next(from) } {
            self.index.put(slot, spot_of(units.position(slot, now)));
            units.restless.set(slot, !units.is_at_rest(slot));
            if units.changed.has(slot) {
                units.changed.set(slot, false);
                self.news.set(slot, true);
                // A teleport takes the passengers along.
                for passenger in units.passengers_of(slot).take_while(|_| !units.seats.is_empty()) {
                    self.index.put(passenger, self.index.spots[slot]);
                }
            }
            from = slot + 1;
        }
        if is_old {
            self.indexed_at = Some(now);
        }
    }

    pub(crate) fn near(&mut self, units: &mut Units, now: Instant, centre: Point, radius: Fixed) -> &[u32] {
        self.reindex(units, now, Duration::ZERO);
        self.found.clear();
        // Two more, as both ends were rounded.
        let (spot, reach) = (spot_of(centre), radius.saturating_to_num::<u32>().saturating_add(3));
        self.index.search(spot, reach, |entries| {
            let close = entries.iter().filter(|entry| distance_squared(spot, entry.spot) <= u64::from(reach).pow(2));
            self.found.extend(close.map(|entry| entry.slot));
        });
        self.found.retain(|&slot| centre.is_within(radius, units.position(slot as usize, now)));
        self.found.sort_unstable();
        &self.found
    }

    pub(crate) fn forget_unit(&mut self, slot: usize, clients: &mut Clients) {
        self.index.remove(slot);
        let Some(watchers) = self.watchers.get_mut(slot) else { return };
        for client in watchers.drain(..) {
            let observer = &mut clients.slots[client as usize].observer;
            drop_watcher(&mut observer.visible, slot as u32);
            observer.gone.push(slot as u32);
        }
        self.board.unpost(slot);
    }

    pub(crate) fn forget_client(&mut self, client: u32, clients: &mut Clients) {
        for slot in mem::take(&mut clients.slots[client as usize].observer).visible {
            drop_watcher(&mut self.watchers[slot as usize], client);
        }
    }

    fn publish(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        self.reindex(units, now, self.sight.period);
        let slots = units.movers.len();
        self.board.grow(slots);
        self.watchers.resize_with(slots, Vec::new);
        self.seen.resize(slots, false);
        for client in &mut clients.slots {
            client.observer.begin(&client.units);
        }
        self.tell_changes(cx, now, units, clients);
        for (client, slot) in clients.slots.iter_mut().zip(0..) {
            if client.observer.next_sweep.is_none_or(|due| due <= now) {
                self.sweep(cx, now, units, client, slot);
            }
        }
    }

    fn tell_changes(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        let mut from = 0;
        while let Some(slot) = self.news.next(from) {
            from = slot + 1;
            self.news.set(slot, false);
            let Some(mover) = &mut units.movers[slot] else { continue };
            mover.advance_to(cx, now);
            if let Some((id, role)) = units.links[slot].owner {
                let client = &mut clients.slots[id.slot as usize];
                client.observer.notices.extend(std::iter::from_fn(|| mover.poll_notice()).map(|notice| (role, notice)));
                let is_viewpoint = client.units.iter().flatten().next() == Some(&mover.id());
                let leap = distance_squared(client.observer.swept_from, self.index.spots[slot]);
                if is_viewpoint && leap > u64::from(self.sight.radius / 4).pow(2) {
                    client.observer.next_sweep = None;
                }
            }
            if self.watchers[slot].is_empty() {
                self.board.unpost(slot);
            } else if units.movers[slot].as_ref().is_some_and(|mover| self.board.is_news(units, mover)) {
                self.tell(cx, now, units, clients, slot);
            }
        }
        let mut from = 0;
        while let Some(slot) = self.board.straying.next(from) {
            from = slot + 1;
            // One that was told just now is on a long path, and would be told twice.
            let mover =
                units.movers[slot].as_ref().filter(|_| self.board.sightings[slot].movement.start + MILLISECOND <= now);
            if mover.is_some_and(|mover| self.board.has_strayed(mover, now, &self.sight)) {
                self.tell(cx, now, units, clients, slot);
            }
        }
    }

    fn tell(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients, slot: usize) {
        self.post(cx, now, units, slot);
        for &client in &self.watchers[slot] {
            clients.slots[client as usize].observer.changed.push(slot as u32);
        }
    }

    fn post(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        units.movers[slot].iter_mut().for_each(|mover| mover.advance_to(cx, now));
        units.movers[slot].iter().for_each(|mover| self.board.post(units, mover));
    }

    /// Works out again what one client sees.
    fn sweep(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, client: &mut Client, client_slot: u32) {
        let (observer, Sight { radius, margin, .. }) = (&mut client.observer, self.sight);
        let centre = client.units.iter().flatten().next().map(|unit| self.index.spots[unit.slot as usize]);
        observer.next_sweep = Some(self.sight.next_sweep(now, client_slot));
        observer.swept_from = centre.unwrap_or_default();

        let (inner, outer, left_before) =
            (u64::from(radius).pow(2), u64::from(radius + margin).pow(2), observer.left.len());
        observer.visible.retain(|&slot| {
            let stays = centre.is_some_and(|centre| distance_squared(centre, self.index.spots[slot as usize]) <= outer);
            self.seen[slot as usize] = stays;
            if !stays {
                observer.left.push(slot);
            }
            stays
        });
        if observer.left.len() > left_before {
            observer.changed.retain(|&slot| self.seen[slot as usize]);
        }
        if let Some(centre) = centre {
            self.index.search(centre, radius, |entries| {
                for entry in entries {
                    // One branch that is rarely taken is much cheaper here than two that are anyone's guess.
                    if (distance_squared(centre, entry.spot) <= inner) & !self.seen[entry.slot as usize] {
                        observer.entered.push(entry.slot);
                    }
                }
            });
        }
        observer.visible.iter().for_each(|&slot| self.seen[slot as usize] = false);

        observer.left[left_before..]
            .iter()
            .for_each(|&slot| drop_watcher(&mut self.watchers[slot as usize], client_slot));
        observer.visible.extend(&observer.entered);
        for &slot in &observer.entered {
            self.watchers[slot as usize].push(client_slot);
            if !self.board.is_fit_to_enter(slot as usize, now) {
                self.post(cx, now, units, slot as usize);
            }
        }
    }
}

const MILLISECOND: Duration = Duration::from_millis(1);

impl<T: Terrain> Scene<T> {
    /// The news since the last call, for each client that has any. Call it once a tick, after advancing, and send
    /// every update: each builds on those before.
    ///
    /// A unit is told when it comes into view, with its motion under way, and again only when its plan or look changes.
    /// This never changes how units move.
    pub fn publish(&mut self) -> impl Iterator<Item = (ClientId, UpdateView<'_>)> {
        if !self.clients.slots.is_empty() {
            let cx = &mut Context::new(&self.terrain, &mut self.events);
            self.interest.publish(cx, self.now, &mut self.units, &mut self.clients);
        }
        self.clients.iter().filter(|(_, client)| client.observer.has_news()).map(|(id, client)| {
            let (mut view, news) = (UpdateView::default(), &client.observer);
            (view.now, view.sightings, view.notices) = (self.now, &self.interest.board.sightings, &news.notices);
            (view.left, view.entered, view.changed) = (&news.left, &news.entered, &news.changed);
            (id, view)
        })
    }

    /// The slots of the units that a client sees, in no set order.
    pub fn visible(&self, client: ClientId) -> &[u32] {
        let found = self.clients.slots.get(client.slot as usize).filter(|found| found.generation == client.generation);
        found.map_or(&[], |found| &found.observer.visible)
    }

    /// What clients see.
    pub fn sight(&self) -> Sight {
        self.interest.sight
    }

    /// Changes what clients see.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sight(&mut self, sight: Sight) -> Result<(), SceneError> {
        sight.validate()?;
        (self.interest.sight, self.interest.index, self.interest.indexed_at) =
            (sight, Index::for_radius(sight.radius), None);
        for slot in 0..self.units.movers.len() {
            self.units.restless.set(slot, self.units.movers[slot].is_some());
        }
        Ok(())
    }
}
