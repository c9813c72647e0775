//! Both sides of a hand-over, which happens exactly once.
//!
//! 1. The old scene logs that the player has left. From then on it offers the player until it is answered.
//! 2. The new scene claims the player in the register, which refuses an offer that is out of date.
//! 3. It lets the player in, logs that, and only then answers.
//! 4. The old scene forgets the player.
//!
//! Each step can be done again by a scene's next owner.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use move_core::Instant;
use move_net::{Goodbye, Reason};
use move_server::remote::Failure;
use tokio::time::Instant as Moment;

use super::errands::{self, Finding, Outcome};
use super::journal::Effect;
use super::ledger::Leaver;
use super::owner::{Guest, Owner, Parcel, Underway};
use super::record::Record;
use crate::letters::{Item, Note};
use crate::register::{self, Claim};
use crate::traveller::Traveller;

const OFFER_AGAIN_AFTER: Duration = Duration::from_millis(400);
const INQUIRE_AFTER: Duration = Duration::from_secs(1);
/// How long a player waits at the door for its gateway, so that it hears what the world says as it enters.
const KNOCK_PATIENCE: Duration = Duration::from_millis(500);
/// More wait for the next tick, so that a crowd at the door makes no tick late.
const ARRIVALS_PER_TICK_MAX: usize = 256;

/// The side of the scene that a player leaves.
impl Owner {
    /// For a leaver that the log has.
    pub(super) fn start_leaver(&mut self, player: u64, hop: u64) {
        let Some(Leaver { traveller, to, .. }) = self.leaver(player, hop) else { return };
        if to.is_some() {
            let now = Moment::now();
            self.underway.insert((player, hop), Underway { offer_at: now, inquire_at: now + INQUIRE_AFTER });
            self.next_offers = now;
        } else {
            let errand = errands::see_off(self.house.clone(), traveller.clone());
            self.errands.push(errand.map(move |()| Outcome::SeenOff { player, hop }).boxed());
        }
    }

    pub(super) fn make_offers(&mut self) {
        let now = Moment::now();
        let process = self.house.process.clone();
        self.next_offers = now + process.tick() / 2;
        let mut offers: BTreeMap<u32, BTreeMap<u64, Traveller>> = BTreeMap::new();
        for ((player, hop), mut underway) in mem::take(&mut self.underway) {
            let leaver = self.ledger.leavers.get(&player).filter(|leaver| leaver.traveller.hop == hop);
            let Some(&Leaver { ref traveller, to: Some(to), rank }) = leaver else { continue };
            if underway.offer_at <= now && process.atlas.lock().place(to).is_some() {
                underway.offer_at = now + OFFER_AGAIN_AFTER;
                offers.entry(to).or_default().insert(rank, traveller.clone());
            }
            if underway.inquire_at <= now && !self.ledger.orders.contains_key(&to) && self.arriving.insert(player) {
                underway.inquire_at = now + INQUIRE_AFTER;
                let (process, traveller, here) = (process.clone(), traveller.clone(), self.scene);
                let errand = async move {
                    let finding = errands::inquire(&process, &traveller, here, to).await;
                    Outcome::Inquired(traveller, finding)
                };
                self.errands.push(errand.boxed());
            }
            self.underway.insert((player, hop), underway);
        }
        for (to, travellers) in offers {
            let travellers = travellers.into_values().collect();
            process.tell_scene(to, Note::Offer { from: self.scene, due: self.ledger.now, travellers });
        }
    }

    pub(super) fn take_finding(&mut self, traveller: Traveller, finding: Finding) {
        if let Finding::TurnedBack = finding {
            self.house.process.metrics().count_failure(Failure::HandOver);
            let travellers = [Traveller { hop: traveller.hop + 1, from: None, ..traveller }].into();
            return self.parcels.push(Parcel { from: None, due: Instant::MIN, travellers, claimed_at: Moment::now() });
        }
        self.arriving.remove(&traveller.player());
        if let Finding::Settled = finding {
            self.settle(traveller.player(), traveller.hop);
        }
    }

    pub(super) fn settle(&mut self, player: u64, hop: u64) {
        if self.leaver(player, hop).is_some() {
            self.record(Record::Settled(player));
        }
    }

    fn leaver(&self, player: u64, hop: u64) -> Option<&Leaver> {
        self.ledger.leavers.get(&player).filter(|leaver| leaver.traveller.hop == hop)
    }
}

/// The side of the scene that a player comes to.
impl Owner {
    /// `from` is the scene that waits for an answer, if one does.
    pub(super) fn consider(&mut self, from: Option<u32>, due: Instant, mut travellers: Vec<Traveller>) {
        travellers.retain(|traveller| {
            let is_held = self.ledger.holds(traveller.player(), traveller.hop);
            if is_held {
                self.answer_offer(from, traveller);
            }
            !is_held
        });
        // They come together or not at all, so that no passenger misses its carrier.
        if travellers.is_empty() || travellers.iter().any(|traveller| self.arriving.contains(&traveller.player())) {
            return;
        }
        self.arriving.extend(travellers.iter().map(Traveller::player));
        let process = self.house.process.clone();
        let scene = self.scene;
        let errand = async move {
            let claims = travellers.iter().map(|it| register::claim(&process.store, &it.passport, it.hop, scene));
            let claims = join_all(claims).await;
            Outcome::Claimed { from, due, travellers: travellers.into_iter().zip(claims).collect() }
        };
        self.errands.push(errand.boxed());
    }

    pub(super) fn take_claims(&mut self, from: Option<u32>, due: Instant, travellers: Vec<(Traveller, Claim)>) {
        let mut parcel = Parcel { from, due, travellers: Default::default(), claimed_at: Moment::now() };
        for (traveller, claim) in travellers {
            if claim == Claim::Won {
                parcel.travellers.push_back(traveller);
                continue;
            }
            self.arriving.remove(&traveller.player());
            if claim == Claim::Past {
                self.answer_offer(from, &traveller);
            }
        }
        self.parcels.push(parcel);
    }

    pub(super) fn admit_parcels(&mut self) {
        let mut room = ARRIVALS_PER_TICK_MAX;
        for mut parcel in mem::take(&mut self.parcels) {
            let is_at_door = |it: &Traveller| it.link().is_none() || self.knocks.contains_key(&it.player());
            let has_waited = parcel.claimed_at.elapsed() >= KNOCK_PATIENCE;
            // A saved unit must not come from the future.
            if parcel.due <= self.ledger.now && (has_waited || parcel.travellers.iter().all(is_at_door)) {
                let count = room.min(parcel.travellers.len());
                room -= count;
                parcel.travellers.drain(..count).for_each(|traveller| self.admit(parcel.from, traveller));
            }
            self.parcels.extend((!parcel.travellers.is_empty()).then_some(parcel));
        }
    }

    fn admit(&mut self, from: Option<u32>, traveller: Traveller) {
        let player = traveller.player();
        let hop = traveller.hop;
        self.arriving.remove(&player);
        let is_open = !self.ledger.is_closing && !self.wants_to_close;
        match is_open.then(|| self.cast.enter(&traveller)).flatten() {
            Some(Ok(())) => {
                self.guests.insert(player, Guest { is_new_here: true, ..self.absent_guest() });
                self.record(Record::Entered(traveller));
            }
            Some(Err(error)) => {
                let goodbye = Goodbye::new(Reason::Full, format!("scene {} has no place: {error:#}", self.scene));
                self.pass_on(traveller, Err(goodbye));
            }
            None => {
                self.house.process.metrics().count_failure(Failure::HandOver);
                let to = traveller.from.ok_or_else(|| self.closed());
                self.pass_on(traveller, to);
            }
        }
        from.into_iter().for_each(|from| self.journal.then(Effect::Taken { from, player, hop }));
    }

    /// Sends one who is not let in to another scene, or out of the game.
    fn pass_on(&mut self, traveller: Traveller, to: Result<u32, Goodbye>) {
        let player = traveller.player();
        let link = self.knocks.remove(&player).map(|(knock, _)| knock.link).or(traveller.link());
        self.record(Record::Passed(traveller, to.as_ref().ok().copied()));
        self.send_on(player);
        if let Some(link) = link {
            self.lines.tell(link, to.map_or_else(|goodbye| Item::Ended(goodbye.into()), Item::Moved));
        }
    }

    fn answer_offer(&mut self, from: Option<u32>, traveller: &Traveller) {
        if let Some(from) = from {
            self.journal.then(Effect::Taken { from, player: traveller.player(), hop: traveller.hop });
        }
    }

    pub(super) fn closed(&self) -> Goodbye {
        Goodbye::new(Reason::SceneClosed, format!("scene {} is closed", self.scene))
    }
}
