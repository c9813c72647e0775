//! The register: a line for each session, which says where it was last claimed. It decides every hand-over.
//!
//! A line's names are its layout: add to them with a default, and never change one.

use std::time::Duration;

use move_core::save::Format;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sha2::{Digest, Sha256};

use crate::broker::Shelf;
use crate::planted::{self, Bug};
use crate::store::Store;
use crate::traveller::{HOP, Passport, Traveller};

const FORMAT: Format = Format { name: "a line of the register", magic: *b"SFRG" };
const UNREADABLE_PAUSE: Duration = Duration::from_secs(5);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) passport: Passport,
    /// 0 until a scene has claimed it.
    pub(crate) hop: u64,
    pub(crate) scene: u32,
    /// That of its login, while its first scene may not have it yet.
    pub(crate) luggage: Option<ByteBuf>,
    #[serde(skip)]
    pub(crate) sequence: u64,
}

impl Line {
    /// What any gateway may offer its first scene, until it has gone on from there.
    pub(crate) fn newcomer(&self) -> Option<Traveller> {
        let Self { passport, luggage, .. } = self.clone();
        (self.hop <= HOP).then_some(Traveller { passport, hop: HOP, luggage, from: None, reading: None })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    Won,
    /// It has gone on from here, or has left the game.
    Past,
    /// The scene that offers it has taken it back, and may not have logged that yet.
    TurnedBack,
}

/// An account has one line, so it is in the game once.
pub(crate) fn line_name_of(account: &str) -> u64 {
    Sha256::digest(account).iter().take(8).fold(0, |name, &byte| name << 8 | u64::from(byte))
}

pub(crate) async fn read(store: &Store, name: u64) -> Option<Line> {
    loop {
        let stored = store.read_last(Shelf::Players.key(name)).await?;
        match FORMAT.open::<Line, Line>(&stored.bytes) {
            Ok(line) => return Some(Line { sequence: stored.sequence, ..line }),
            // To take it for absent would drop the player.
            Err(error) => tracing::error!("a line of the register cannot be read, so its player waits: {error}"),
        }
        tokio::time::sleep(UNREADABLE_PAUSE).await;
    }
}

/// `None` if its session has ended.
pub(crate) async fn read_own(store: &Store, passport: &Passport) -> Option<Line> {
    read(store, passport.line_name()).await.filter(|line| line.passport.player == passport.player)
}

/// Writes a line in place of the one with its `sequence`. False means that it must be read again.
pub(crate) async fn replace(store: &Store, line: &Line) -> bool {
    store.write_after(Shelf::Players.key(line.passport.line_name()), line.sequence, FORMAT.seal(line)).await.is_some()
}

/// It does nothing if the line has been written since it was read.
pub(crate) async fn erase(store: &Store, line: &Line) {
    store.erase_through(Shelf::Players.key(line.passport.line_name()), line.sequence).await;
}

/// Claims a player for a scene that does not hold it at this hop.
///
/// An equal hop wins too: an earlier owner of the scene claimed it, and died before it had logged that. Had the scene
/// taken it in, it would hold it until the line had a higher hop.
pub(crate) async fn claim(store: &Store, passport: &Passport, hop: u64, scene: u32) -> Claim {
    loop {
        let Some(line) = read_own(store, passport).await else { return Claim::Past };
        if line.hop > hop && !planted::is(Bug::ClaimsAnyOffer) {
            return if line.hop >= hop + HOP { Claim::Past } else { Claim::TurnedBack };
        }
        let luggage = line.luggage.filter(|_| hop <= HOP);
        if replace(store, &Line { hop, scene, luggage, ..line }).await {
            return Claim::Won;
        }
    }
}

/// Says that the game has stored an account's state, for the logins that were under way meanwhile.
pub(crate) async fn note_departure(store: &Store, name: u64) {
    store.write(Shelf::Departures.key(name), Vec::new()).await;
}

/// It differs for each departure, and lasts as long as a lease.
pub(crate) async fn last_departure(store: &Store, name: u64) -> Option<u64> {
    store.read_last(Shelf::Departures.key(name)).await.map(|stored| stored.sequence)
}
