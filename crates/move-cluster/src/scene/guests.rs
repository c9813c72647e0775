//! A scene's side of its players' connections: their knocks, their input, and their leaving.

use std::mem;
use std::time::Duration;

use move_net::{Goodbye, Reason};
use move_server::PlayerId;
use tokio::time::Instant as Moment;

use super::journal::Effect;
use super::owner::Owner;
use super::record::Record;
use crate::broker::ProcessId;
use crate::letters::{Input, Item, Knock, Traffic};
use crate::settings::millis;
use crate::traveller::Link;

/// How long a knock waits for its player to arrive. The gateway knocks again sooner.
const KNOCK_LASTS: Duration = Duration::from_secs(1);

impl Owner {
    pub(super) fn take_traffic(&mut self, gateway: ProcessId, Traffic { knocks, inputs, strangers }: Traffic) {
        self.lines.hear(gateway);
        for mut knock in knocks {
            if let Some(newcomer) = knock.newcomer.take() {
                self.consider(None, self.ledger.now, vec![newcomer]);
            }
            let Input(player, ..) = knock.input;
            if self.knocks.get(&player).is_none_or(|(old, _)| (old.link, old.attempt) <= (knock.link, knock.attempt)) {
                self.knocks.insert(player, (knock, Moment::now()));
            }
        }
        inputs.into_iter().for_each(|input| self.take_input(gateway, input));
        if !strangers.is_empty() {
            self.detach(|link| link.gateway == gateway && strangers.contains(&link.connection));
        }
    }

    fn take_input(&mut self, gateway: ProcessId, Input(player, connection, start, frames): Input) {
        let reading = self.ledger.residents.get(&player).and_then(|resident| resident.reading);
        let reading = reading.filter(|it| it.link.gateway == gateway && it.link.connection == connection);
        let Some((guest, reading)) = self.guests.get_mut(&player).zip(reading) else { return };
        // After a gap, the gateway sends it all again.
        let Some(known) = (reading.offset + guest.inbox.len() as u64).checked_sub(start) else { return };
        match frames.get(known as usize..) {
            Some(new) if !new.is_empty() => guest.inbox.extend_from_slice(new),
            _ => self.journal.then(Effect::Logged(reading.link, reading.offset)),
        }
    }

    /// Those on these links get nothing more until they knock again.
    pub(super) fn detach(&mut self, is_cut: impl Fn(Link) -> bool) {
        let leaves_at = self.end_of_search();
        for (player, guest) in &mut self.guests {
            if self.ledger.residents.get(player).and_then(|resident| resident.link()).is_some_and(&is_cut) {
                guest.is_welcomed = false;
                guest.leaves_at.get_or_insert(leaves_at);
            }
        }
    }

    pub(super) fn answer_knocks(&mut self) {
        for (player, (knock, came_at)) in mem::take(&mut self.knocks) {
            if self.guests.contains_key(&player) {
                self.answer(player, knock);
            } else if came_at.elapsed() < KNOCK_LASTS {
                self.knocks.insert(player, (knock, came_at));
            }
        }
    }

    fn answer(&mut self, player: u64, Knock { link, attempt, input, .. }: Knock) {
        let joins_per_minute = self.house.process.server.limits.joins_per_minute;
        let Some((guest, resident)) = self.guests.get_mut(&player).zip(self.ledger.residents.get(&player)) else {
            return;
        };
        let replaced = || Item::Ended(Goodbye::new(Reason::Replaced, "another connection has the session").into());
        let Input(_, _, start, _) = input;
        match resident.reading {
            _ if guest.is_sent_away => return,
            Some(reading) if reading.link > link => return self.lines.tell(link, replaced()),
            Some(reading) if reading.link == link && start <= reading.offset => {}
            old => {
                if let Some(old) = old.filter(|old| old.link != link) {
                    if !guest.joins.spend_of_minute(self.ledger.now, joins_per_minute) {
                        let goodbye = Goodbye::new(Reason::Flood, format!("over {joins_per_minute} joins a minute"));
                        return self.lines.tell(link, Item::Ended(goodbye.into()));
                    }
                    self.lines.tell(old.link, replaced());
                }
                guest.inbox.clear();
                guest.attempt = 0;
                guest.is_welcomed = false;
                self.record(Record::Linked { player, link, offset: start });
            }
        }
        self.take_input(link.gateway, input);
        if let Some(guest) = self.guests.get_mut(&player).filter(|guest| guest.attempt < attempt) {
            guest.attempt = attempt;
            guest.wants_welcome = true;
        }
    }

    pub(super) fn serve_guests(&mut self) {
        let now = self.ledger.now;
        let busy = self.guests.iter().filter(|(_, guest)| {
            !guest.inbox.is_empty()
                || guest.wants_welcome
                || guest.is_new_here
                || guest.is_sent_away
                || guest.leaves_at.is_some_and(|at| at <= now)
        });
        for player in busy.map(|(&player, _)| player).collect::<Vec<_>>() {
            // Before the welcome, so that what a player did while its scene was away is not lost.
            self.deliver_input(player);
            self.welcome(player);
            let guest = self.guests.get(&player);
            if guest.is_some_and(|guest| guest.is_sent_away || guest.leaves_at.is_some_and(|at| at <= now)) {
                self.see_out(player);
            }
        }
    }

    fn deliver_input(&mut self, player: u64) {
        let Some(guest) = self.guests.get_mut(&player).filter(|guest| !guest.inbox.is_empty()) else { return };
        let frames = mem::take(&mut guest.inbox);
        let process = &self.house.process;
        let goodbye = self.cast.input(player, &frames, process.metrics());
        if let Some(reason) = goodbye {
            guest.is_welcomed = false;
            guest.is_sent_away |= reason == Reason::Left;
            guest.leaves_at = Some(self.ledger.now + millis(process.server.limits.resume_ms));
        }
        self.record(Record::Input(player, frames.into()));
        if goodbye.is_some() {
            self.record(Record::Lost(player));
        }
        if let Some(reading) = self.ledger.residents.get(&player).and_then(|resident| resident.reading) {
            self.journal.then(Effect::Logged(reading.link, reading.offset));
        }
    }

    fn welcome(&mut self, player: u64) {
        let Some((guest, resident)) = self.guests.get_mut(&player).zip(self.ledger.residents.get(&player)) else {
            return;
        };
        let is_new_here = mem::take(&mut guest.is_new_here);
        let wants_welcome = mem::take(&mut guest.wants_welcome);
        let Some(link) = resident.link().filter(|_| wants_welcome) else { return };
        guest.is_welcomed = true;
        guest.leaves_at = None;
        self.lines.tell(link, Item::Welcome(self.house.process.tick()));
        if !is_new_here {
            self.cast.call(|world| world.rejoin(PlayerId(player)));
            self.record(Record::Rejoined(player));
        }
    }

    /// Takes a resident out of the world and the game.
    pub(super) fn see_out(&mut self, player: u64) {
        let Some(resident) = self.ledger.residents.get(&player) else { return };
        let luggage = match self.missing.remove(&player) {
            true => resident.luggage.clone(),
            false => self.cast.depart(&resident.passport).map(Into::into),
        };
        self.record(Record::Departed { player, luggage });
        self.send_on(player);
    }
}
