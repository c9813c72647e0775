//! Where a world's `Post` leads on a node.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::ensure;
use move_net::Goodbye;
use move_server::PlayerId;
use move_server::remote::Courier;

use super::ledger::Ledger;
use super::lines::Lines;
use super::owner::Guest;
use super::record::Deed;
use crate::house::House;
use crate::letters::Item;

/// With the log this far behind, NATS is in trouble, and one who left would wait for it in no scene.
const LOG_LAG_MAX: Duration = Duration::from_secs(1);

pub(super) struct LiveCourier<'a> {
    pub(super) house: &'a House,
    pub(super) scene: u32,
    pub(super) ledger: &'a Ledger,
    pub(super) guests: &'a mut BTreeMap<u64, Guest>,
    pub(super) lines: &'a mut Lines,
    pub(super) wants_to_close: &'a mut bool,
    pub(super) log_lag: Duration,
    pub(super) deeds: Vec<Deed>,
}

impl LiveCourier<'_> {
    fn tell(&mut self, player: u64, item: Item) {
        if let Some(link) = self.ledger.residents.get(&player).and_then(|resident| resident.link()) {
            self.lines.tell(link, item);
        }
    }
}

impl Courier for LiveCourier<'_> {
    fn scene(&self) -> u32 {
        self.scene
    }

    fn has(&self, player: PlayerId) -> bool {
        self.guests.contains_key(&player.0)
    }

    fn write(&mut self, PlayerId(player): PlayerId, frames: &mut dyn FnMut(&mut Vec<u8>)) {
        if self.guests.get(&player).is_some_and(|guest| guest.is_welcomed) {
            let mut bytes = Vec::new();
            frames(&mut bytes);
            self.tell(player, Item::Frames(bytes.into()));
        }
    }

    fn kick(&mut self, PlayerId(player): PlayerId, goodbye: Goodbye) {
        if let Some((guest, resident)) = self.guests.get_mut(&player).zip(self.ledger.residents.get(&player)) {
            guest.send_away(resident, goodbye, self.lines);
        }
    }

    fn check_way(&self, scene: u32) -> anyhow::Result<()> {
        let atlas = self.house.process.atlas.lock();
        let is_closing = scene == self.scene && *self.wants_to_close;
        ensure!(atlas.is_open(scene) && !is_closing, "there is no scene {scene}");
        ensure!(atlas.is_reachable(scene), "scene {scene} is down for now");
        ensure!(self.log_lag < LOG_LAG_MAX, "no scene can be reached for now");
        Ok(())
    }

    fn hand_over(&mut self, PlayerId(player): PlayerId, scene: u32, luggage: Vec<u8>) {
        let was_sent_away = self.guests.remove(&player).is_some_and(|guest| guest.is_sent_away);
        self.tell(player, Item::Moved(scene));
        let scene = Some(scene).filter(|_| !was_sent_away);
        self.deeds.push(Deed::HandOver { player, scene, luggage: luggage.into() });
    }

    fn open_scene(&mut self, plan: Vec<u8>) -> anyhow::Result<u32> {
        let scene = self.house.number_for(&plan)?;
        self.deeds.push(Deed::Open { scene, plan: plan.into() });
        Ok(scene)
    }

    fn close_scene(&mut self, scene: u32) -> bool {
        if scene == self.scene {
            *self.wants_to_close = true;
            return true;
        }
        let is_open = self.house.process.atlas.lock().is_open(scene);
        self.deeds.extend(is_open.then_some(Deed::Close { scene }));
        is_open
    }
}
