//! Which node has which scene, by what the nodes have said lately. It only routes letters: the logs say who owns what.

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::Instant as Moment;

use crate::broker::ProcessId;
use crate::letters::{Holding, Roll};

/// One who has said nothing for this long is taken to be away.
pub(crate) const SILENCE_MAX: Duration = Duration::from_secs(3);
const MEMORY: Duration = Duration::from_secs(60);
/// A player costs about as much as ten other units, and so does a scene.
const PLAYER_LOAD: u64 = 10;

struct Peer {
    threads: u32,
    load: u64,
    takes_scenes: bool,
    shunned: Vec<u32>,
    heard_at: Moment,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) node: ProcessId,
    pub(crate) epoch: u64,
    load: u64,
    heard_at: Moment,
}

#[derive(Default)]
pub(crate) struct Atlas {
    nodes: BTreeMap<ProcessId, Peer>,
    /// `None` for a scene that is just being opened.
    scenes: BTreeMap<u32, (Option<Place>, Moment)>,
    first_scenes: u32,
}

fn is_recent(moment: Moment) -> bool {
    moment.elapsed() < SILENCE_MAX
}

fn load_of(&Holding(_, _, players, units): &Holding) -> u64 {
    PLAYER_LOAD * (1 + u64::from(players)) + u64::from(units)
}

impl Atlas {
    pub(crate) fn hear_roll(&mut self, node: ProcessId, roll: Roll) {
        self.first_scenes = self.first_scenes.max(roll.first_scenes);
        if roll.has_lease {
            roll.holdings.iter().for_each(|holding| self.hear_holding(node, holding));
        }
        let peer = Peer {
            threads: roll.threads.max(1),
            load: roll.holdings.iter().map(load_of).sum(),
            takes_scenes: roll.has_lease && !roll.is_draining,
            shunned: roll.shunned,
            heard_at: Moment::now(),
        };
        self.nodes.insert(node, peer);
    }

    pub(crate) fn hear_holding(&mut self, node: ProcessId, holding: &Holding) {
        let &Holding(scene, epoch, ..) = holding;
        if self.place(scene).is_none_or(|known| known.epoch <= epoch) {
            let heard_at = Moment::now();
            self.scenes.insert(scene, (Some(Place { node, epoch, load: load_of(holding), heard_at }), heard_at));
        }
    }

    /// For a scene that exists, or soon will.
    pub(crate) fn expect(&mut self, scene: u32) {
        self.scenes.entry(scene).or_insert((None, Moment::now())).1 = Moment::now();
    }

    pub(crate) fn forget(&mut self, scene: u32) {
        self.scenes.remove(&scene);
    }

    pub(crate) fn forget_the_silent(&mut self) {
        self.nodes.retain(|_, peer| is_recent(peer.heard_at));
        self.scenes.retain(|_, (_, noted_at)| noted_at.elapsed() < MEMORY);
    }

    /// Where a scene is, if its owner is heard.
    pub(crate) fn place(&self, scene: u32) -> Option<Place> {
        self.scenes.get(&scene)?.0.filter(|place| is_recent(place.heard_at))
    }

    /// It may be between owners.
    pub(crate) fn is_open(&self, scene: u32) -> bool {
        scene < self.first_scenes || self.scenes.contains_key(&scene)
    }

    /// Its owner is heard, or it is a new instance.
    pub(crate) fn is_reachable(&self, scene: u32) -> bool {
        let is_new = scene >= self.first_scenes && self.scenes.get(&scene).is_some_and(|(place, _)| place.is_none());
        is_new || self.place(scene).is_some()
    }

    /// 0 until a node is heard.
    pub(crate) fn first_scenes(&self) -> u32 {
        self.first_scenes
    }

    pub(crate) fn scene_count(&self) -> usize {
        self.scenes.len()
    }

    /// The scenes whose owner is not heard, the heaviest first.
    pub(crate) fn orphans(&self) -> Vec<u32> {
        let instances = self.scenes.range(self.first_scenes..).map(|(&scene, _)| scene);
        let mut orphans: Vec<_> =
            (0..self.first_scenes).chain(instances).filter(|&it| self.place(it).is_none()).collect();
        orphans.sort_by_key(|&scene| std::cmp::Reverse(self.last_load(scene)));
        orphans
    }

    /// The node that finds owners for orphans. It does no harm if two think that they are.
    pub(crate) fn coordinator(&self) -> Option<ProcessId> {
        self.takers().map(|(node, _)| node).next()
    }

    /// The node with the least load for each thread. Until its next roll, the scene counts as that node's.
    pub(crate) fn choose_owner(&mut self, scene: u32, except: Option<ProcessId>) -> Option<ProcessId> {
        let load = self.last_load(scene);
        let able = self.takers().filter(|&(node, peer)| Some(node) != except && !peer.shunned.contains(&scene));
        let (node, _) = able.min_by_key(|(_, peer)| (peer.load + load) * 1024 / u64::from(peer.threads))?;
        self.nodes.entry(node).and_modify(|peer| peer.load += load);
        Some(node)
    }

    fn last_load(&self, scene: u32) -> u64 {
        self.scenes.get(&scene).and_then(|(place, _)| *place).map_or(PLAYER_LOAD, |place| place.load)
    }

    fn takers(&self) -> impl Iterator<Item = (ProcessId, &Peer)> {
        let takers = self.nodes.iter().filter(|(_, peer)| peer.takes_scenes && is_recent(peer.heard_at));
        takers.map(|(&node, peer)| (node, peer))
    }
}
