//! Who is in a scene's care. It follows from the records alone, so no game can lose or double a player.
//!
//! The names are the layout: add to them with a default, and never change one.

use std::collections::BTreeMap;

use anyhow::Context;
use move_core::Instant;
use move_core::save::Format;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::record::{Deed, Record};
use crate::traveller::{HOP, Reading, Traveller};

const FORMAT: Format = Format { name: "a checkpoint of a cluster's scene", magic: *b"SFLC" };

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    pub(super) plan: Option<ByteBuf>,
    /// Its last tick.
    pub(super) now: Instant,
    /// Each keeps its luggage until the world has made a checkpoint.
    pub(super) residents: BTreeMap<u64, Traveller>,
    /// Those who have left the world, and whom nobody else is known to have.
    pub(super) leavers: BTreeMap<u64, Leaver>,
    leavers_seen: u64,
    /// What it has asked for other scenes, and has not seen done.
    pub(super) orders: BTreeMap<u32, Order>,
    pub(super) is_closing: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Leaver {
    /// As its next scene is to get it.
    pub(super) traveller: Traveller,
    /// `None` is out of the game.
    pub(super) to: Option<u32>,
    /// They arrive in this order, so a carrier is there before its passengers.
    pub(super) rank: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Order {
    /// To open it with.
    pub(super) plan: Option<ByteBuf>,
    pub(super) closes: bool,
}

/// A checkpoint.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Saved {
    pub(super) ledger: Ledger,
    pub(super) world: Option<ByteBuf>,
}

impl Saved {
    pub(super) fn seal(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    pub(super) fn open(bytes: &[u8]) -> anyhow::Result<Self> {
        FORMAT.open::<Self, Self>(bytes).context("its checkpoint cannot be read")
    }
}

impl Ledger {
    /// Whether it has taken this player in at this hop, and has not seen it arrive anywhere else.
    pub(super) fn holds(&self, player: u64, hop: u64) -> bool {
        self.residents.get(&player).is_some_and(|resident| resident.hop >= hop)
            || self.leavers.get(&player).is_some_and(|leaver| leaver.traveller.hop > hop)
    }

    /// `scene` is its own number.
    pub(super) fn apply(&mut self, scene: u32, record: &Record) {
        match record {
            Record::Born { plan, now } => {
                self.plan = plan.clone();
                self.now = *now;
            }
            Record::Entered(traveller) => {
                self.leavers.remove(&traveller.player());
                self.residents.insert(traveller.player(), traveller.clone());
            }
            Record::Passed(traveller, to) => self.add_leaver(Traveller { from: None, ..traveller.clone() }, *to),
            Record::Departed { player, luggage } => {
                if let Some(resident) = self.residents.remove(player) {
                    self.add_leaver(Traveller { luggage: luggage.clone(), ..resident }, None);
                }
            }
            Record::Settled(player) => _ = self.leavers.remove(player),
            &Record::Linked { player, link, offset } => {
                let reading = Some(Reading { link, offset, has_ended: false });
                self.residents.entry(player).and_modify(|resident| resident.reading = reading);
            }
            Record::Input(player, frames) => self.edit_reading(*player, |it| it.offset += frames.len() as u64),
            Record::Lost(player) => self.edit_reading(*player, |reading| reading.has_ended = true),
            Record::Rejoined(_) | Record::Forgiven(_) => {}
            Record::Tick(now, deeds) => {
                self.now = *now;
                deeds.iter().for_each(|deed| self.apply_deed(scene, deed));
            }
            Record::Obeyed { scene, has_closed } => {
                let rest = self.orders.remove(scene).filter(|order| order.closes && !has_closed);
                self.orders.extend(rest.map(|order| (*scene, Order { plan: None, ..order })));
            }
            Record::Closing => self.is_closing = true,
        }
    }

    fn apply_deed(&mut self, here: u32, deed: &Deed) {
        match deed {
            Deed::HandOver { player, scene, luggage } => {
                if let Some(resident) = self.residents.remove(player) {
                    let traveller = Traveller { luggage: Some(luggage.clone()), from: Some(here), ..resident };
                    self.add_leaver(traveller, *scene);
                }
            }
            Deed::Open { scene, plan } => self.orders.entry(*scene).or_default().plan = Some(plan.clone()),
            Deed::Close { scene } => self.orders.entry(*scene).or_default().closes = true,
        }
    }

    fn add_leaver(&mut self, mut traveller: Traveller, to: Option<u32>) {
        traveller.hop += HOP;
        self.leavers_seen += 1;
        self.leavers.insert(traveller.player(), Leaver { traveller, to, rank: self.leavers_seen });
    }

    fn edit_reading(&mut self, player: u64, edit: impl FnOnce(&mut Reading)) {
        self.residents.get_mut(&player).and_then(|resident| resident.reading.as_mut()).map(edit);
    }
}
