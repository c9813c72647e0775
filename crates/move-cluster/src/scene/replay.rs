//! Makes a scene's world again, from its checkpoint and the records since.
//!
//! A game may not do the same twice. Who came and went is in the log all the same, and the world is made to agree.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};
use move_core::Instant;
use move_net::Goodbye;
use move_server::remote::{Courier, Metrics};
use move_server::{Opening, PlayerId};
use serde_bytes::ByteBuf;

use super::cast::Cast;
use super::ledger::{Ledger, Saved};
use super::record::{self, Deed, Record};
use crate::log::Remains;
use crate::process::Process;
use crate::traveller::Traveller;

pub(super) struct Restored {
    pub(super) ledger: Ledger,
    pub(super) cast: Cast,
    /// Residents whom the world has refused this time.
    pub(super) missing: BTreeSet<u64>,
    pub(super) has_checkpoint: bool,
}

struct Replay<'a> {
    process: &'a Process,
    scene: u32,
    state: Restored,
    /// Nobody reads them, as all of this was counted the first time.
    metrics: Metrics,
}

/// It may block, and may panic as the game does.
pub(super) fn restore(process: &Process, scene: u32, remains: Remains) -> anyhow::Result<Restored> {
    let Saved { mut ledger, world } = remains.checkpoint.as_deref().map_or(Ok(Saved::default()), Saved::open)?;
    let mut records = Vec::new();
    for bytes in &remains.appends {
        records.extend(record::open(bytes)?);
    }
    if remains.checkpoint.is_none() {
        ensure!(matches!(records.first(), Some(Record::Born { .. })), "its log has lost its start");
        ledger.apply(scene, &records[0]);
    }

    let is_closing = ledger.is_closing || records.iter().any(|record| matches!(record, Record::Closing));
    let is_new_instance = ledger.plan.is_some() && remains.checkpoint.is_none() && records.len() == 1;
    let opened = match (!is_closing).then(|| open_world(process, scene, &ledger, world.as_ref())).transpose() {
        // It closes, and those who wait for it go back.
        Err(error) if is_new_instance => {
            tracing::error!(scene, "cannot open the scene: {error:#}");
            None
        }
        outcome => outcome?,
    };

    let afresh: Vec<_> = ledger.residents.values().filter(|_| world.is_none()).cloned().collect();
    let has_checkpoint = remains.checkpoint.is_some();
    let state = Restored { ledger, cast: Cast::new(scene, opened), missing: BTreeSet::new(), has_checkpoint };
    let mut replay = Replay { process, scene, state, metrics: Metrics::default() };
    afresh.iter().for_each(|resident| replay.enter(resident));
    for record in &records {
        replay.play(record);
        replay.state.ledger.apply(scene, record);
    }
    Ok(replay.state)
}

fn open_world(
    process: &Process,
    scene: u32,
    ledger: &Ledger,
    checkpoint: Option<&ByteBuf>,
) -> anyhow::Result<Box<dyn move_server::World>> {
    let plan = ledger.plan.as_ref().map(|plan| plan.as_slice());
    let opening = Opening::new(scene, plan, checkpoint.map(|bytes| bytes.as_slice()), ledger.now);
    let open = || {
        let mut world = process.game.open(&opening)?;
        world.start().map(|()| world)
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(open)).ok().context("the game panicked")?
}

impl Replay<'_> {
    fn play(&mut self, record: &Record) {
        let Restored { ledger, cast, missing, .. } = &mut self.state;
        match record {
            Record::Entered(traveller) => self.enter(traveller),
            Record::Departed { player, .. } if !missing.remove(player) => {
                ledger.residents.get(player).map(|resident| cast.depart(&resident.passport));
            }
            Record::Input(player, frames) if !missing.contains(player) => {
                _ = cast.input(*player, frames, &self.metrics)
            }
            &Record::Rejoined(player) if !missing.contains(&player) => _ = cast.call(|it| it.rejoin(PlayerId(player))),
            &Record::Forgiven(pause) => _ = cast.call(|world| world.forgive(pause)),
            Record::Tick(now, deeds) if cast.has_world() => self.tick(*now, deeds),
            _ => {}
        }
    }

    fn enter(&mut self, traveller: &Traveller) {
        if self.state.cast.enter(traveller).is_some_and(|outcome| outcome.is_err()) {
            self.note_difference(traveller.player(), "has no place for it");
            self.state.missing.insert(traveller.player());
        }
    }

    fn tick(&mut self, now: Instant, deeds: &[Deed]) {
        let Restored { ledger, cast, .. } = &mut self.state;
        let mut courier = Echo { scene: self.scene, ledger, deeds, opened_count: 0, handed_over: BTreeMap::new() };
        // It did not fail the first time, or the scene would be closing.
        _ = cast.tick(now, &mut courier, &self.metrics);
        let mut handed_over = courier.handed_over;
        for deed in deeds {
            if let &Deed::HandOver { player, .. } = deed
                && handed_over.remove(&player).is_none()
                && !self.state.missing.remove(&player)
            {
                self.note_difference(player, "has not handed it over");
                self.state.cast.call(|world| world.leave(PlayerId(player)));
            }
        }
        for (player, luggage) in handed_over {
            self.note_difference(player, "has handed it over");
            if let Some(resident) = self.state.ledger.residents.get(&player).cloned() {
                self.enter(&Traveller { luggage: Some(luggage.into()), ..resident });
            }
        }
    }

    fn note_difference(&self, player: u64, what: &str) {
        tracing::warn!(scene = self.scene, player, "in the replay the world {what}, against its log");
        self.process.meters.replay_differences.inc();
    }
}

/// Answers a world as it was answered the first time, and sends nothing.
struct Echo<'a> {
    scene: u32,
    ledger: &'a Ledger,
    deeds: &'a [Deed],
    opened_count: usize,
    handed_over: BTreeMap<u64, Vec<u8>>,
}

impl Courier for Echo<'_> {
    fn scene(&self) -> u32 {
        self.scene
    }

    fn has(&self, player: PlayerId) -> bool {
        self.ledger.residents.contains_key(&player.0) && !self.handed_over.contains_key(&player.0)
    }

    fn write(&mut self, _: PlayerId, _: &mut dyn FnMut(&mut Vec<u8>)) {}

    fn kick(&mut self, _: PlayerId, _: Goodbye) {}

    fn check_way(&self, asked: u32) -> anyhow::Result<()> {
        let leads_there =
            |deed: &Deed| matches!(deed, Deed::HandOver { scene, .. } if scene.is_none_or(|it| it == asked));
        ensure!(self.deeds.iter().any(leads_there), "nobody went to scene {asked} in this tick");
        Ok(())
    }

    fn hand_over(&mut self, player: PlayerId, _: u32, luggage: Vec<u8>) {
        self.handed_over.insert(player.0, luggage);
    }

    fn open_scene(&mut self, _: Vec<u8>) -> anyhow::Result<u32> {
        let number = |deed: &Deed| if let &Deed::Open { scene, .. } = deed { Some(scene) } else { None };
        self.opened_count += 1;
        self.deeds.iter().filter_map(number).nth(self.opened_count - 1).context("no scene was opened in this tick")
    }

    fn close_scene(&mut self, asked: u32) -> bool {
        asked == self.scene || self.deeds.iter().any(|deed| matches!(deed, &Deed::Close { scene } if scene == asked))
    }
}
