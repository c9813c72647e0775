//! Who is in the game, and who is on the way out of it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use move_core::Instant;
use move_net::{Goodbye, Reason, SessionKey};

use crate::allowance::Allowance;
use crate::player::PlayerId;
use crate::seat::{Presence, Seat};

/// With fewer accounts than this, none is forgotten.
const ACCOUNTS_KEPT: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Account {
    pub(crate) standing: Standing,
    pub(crate) logins: Allowance,
}

#[derive(Debug)]
pub(crate) enum Standing {
    Playing(Arc<Seat>),
    /// The game has yet to store this state.
    Leaving(Option<Arc<[u8]>>),
    /// It has done so, as the departure with this number.
    Left(u64),
}

impl Default for Standing {
    fn default() -> Self {
        Self::Left(0)
    }
}

/// Lock it before a seat, never after.
#[derive(Debug, Default)]
pub(crate) struct Lobby {
    pub(crate) seats: HashMap<SessionKey, Arc<Seat>>,
    pub(crate) accounts: HashMap<String, Account>,
    pub(crate) players_seen: u64,
    /// The accounts that are leaving, and that the game has not been told of.
    pub(crate) departures: VecDeque<String>,
    pub(crate) departures_finished: u64,
    /// The newest departure of an account that is forgotten.
    forgotten_departure: u64,
    accounts_after_forgetting: usize,
}

impl Lobby {
    pub(crate) fn next_player(&mut self) -> PlayerId {
        self.players_seen += 1;
        PlayerId(self.players_seen)
    }

    /// When all seats are taken, the player who has been absent longest loses its own. False means that none is absent.
    pub(crate) fn make_room(&mut self, seats_max: usize) -> bool {
        if self.seats.len() < seats_max {
            return true;
        }
        let given_up = self.longest_absent().and_then(|key| self.seats.remove(&key));
        given_up.inspect(|seat| seat.end(Goodbye::new(Reason::Full, "a new player has the seat"))).is_some()
    }

    pub(crate) fn add(&mut self, seat: &Arc<Seat>) {
        self.seats.insert(seat.key, seat.clone());
        if let Some(account) = &seat.account {
            self.accounts.entry(account.clone()).or_default().standing = Standing::Playing(seat.clone());
        }
    }

    pub(crate) fn remove(&mut self, seat: &Seat, luggage: Option<Arc<[u8]>>) {
        self.seats.remove(&seat.key);
        if let Some(account) = &seat.account {
            self.begin_departure(account.clone(), luggage);
        }
    }

    pub(crate) fn begin_departure(&mut self, account: String, luggage: Option<Arc<[u8]>>) {
        self.accounts.entry(account.clone()).or_default().standing = Standing::Leaving(luggage);
        self.departures.push_back(account);
    }

    pub(crate) fn finish_departure(&mut self, account: &str) {
        self.departures_finished += 1;
        if let Some(account) = self.accounts.get_mut(account) {
            account.standing = Standing::Left(self.departures_finished);
        }
    }

    /// What is known of an account. Those that have left are forgotten whenever the number has doubled.
    pub(crate) fn account(&mut self, name: &str, now: Instant) -> &mut Account {
        if self.accounts.len() >= ACCOUNTS_KEPT.max(2 * self.accounts_after_forgetting) {
            self.accounts.retain(|_, account| match account.standing {
                Standing::Left(number) if account.logins.is_full(now) => {
                    self.forgotten_departure = self.forgotten_departure.max(number);
                    false
                }
                _ => true,
            });
            self.accounts_after_forgetting = self.accounts.len();
        }
        let unknown = || Account { standing: Standing::Left(self.forgotten_departure), ..Account::default() };
        self.accounts.entry(name.to_owned()).or_insert_with(unknown)
    }

    /// One who has gone for good comes before any who may be back.
    fn longest_absent(&self) -> Option<SessionKey> {
        let absences = self.seats.values().filter_map(|seat| match seat.presence() {
            Presence::Connected(_) => None,
            Presence::Absent { since } => Some((since, seat.key)),
            Presence::Gone => Some((Instant::MIN, seat.key)),
        });
        absences.min().map(|(_, key)| key)
    }
}
