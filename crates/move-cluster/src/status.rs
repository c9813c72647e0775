//! Who owns what, by the leases and the logs.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::Context;
use serde::Serialize;

use crate::broker::{Broker, Shelf};
use crate::letters::{Holding, Roll};
use crate::nats::Nats;
use crate::node::LEASE_FORMAT;
use crate::settings::Settings;

/// A cluster as NATS has it. What the nodes say in it is up to a second old, and a dead one stays until its lease runs out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Those that have a lease, by name.
    pub nodes: Vec<NodeStatus>,
    /// Every scene, by number.
    pub scenes: Vec<SceneStatus>,
    /// The NATS server that leads the stream of logs.
    pub log_leader: Option<String>,
}

/// A node with a lease.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NodeStatus {
    /// It is new for each run.
    pub id: String,
    /// Its [`Settings::node`], or else its id.
    pub name: String,
    /// It is passing its scenes to others.
    pub is_draining: bool,
}

/// A scene that has a log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SceneStatus {
    /// Its number.
    pub scene: u32,
    /// The id of its node. It has none while it is between owners, and the numbers below are then 0.
    pub owner: Option<String>,
    /// It rises with each owner.
    pub epoch: u64,
    /// Its players, connected or not.
    pub players: u32,
    /// Its units.
    pub units: u32,
}

impl Status {
    /// Asks NATS, and changes nothing there. It blocks, so call it outside async code.
    ///
    /// # Errors
    /// If a setting is wrong, NATS does not answer, or it has no cluster of that name.
    pub fn read(settings: &Settings) -> anyhow::Result<Self> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let nats = Nats::connect(settings).await?;
            Self::ask(&nats).await.with_context(|| format!("cannot read the cluster `{}`", settings.name))
        })
    }

    async fn ask(nats: &Nats) -> anyhow::Result<Self> {
        let unowned = |scene| (scene, SceneStatus { scene, owner: None, epoch: 0, players: 0, units: 0 });
        let mut scenes: BTreeMap<_, _> =
            nats.list(Shelf::Logs).await?.into_iter().flat_map(u32::try_from).map(unowned).collect();
        let mut nodes = Vec::new();
        for id in nats.list(Shelf::Leases).await? {
            let Some(lease) = nats.read_last(Shelf::Leases.key(id)).await? else { continue };
            let roll = LEASE_FORMAT.open::<Roll, Roll>(&lease.bytes)?;
            let id = format!("{id:016x}");
            for Holding(scene, epoch, players, units) in roll.holdings {
                if let Some(known) = scenes.get_mut(&scene).filter(|known| known.epoch < epoch) {
                    *known = SceneStatus { scene, owner: Some(id.clone()), epoch, players, units };
                }
            }
            nodes.push(NodeStatus { name: roll.name.unwrap_or_else(|| id.clone()), id, is_draining: roll.is_draining });
        }
        nodes.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(Self { nodes, scenes: scenes.into_values().collect(), log_leader: nats.leader(Shelf::Logs).await? })
    }

    /// The node that owns a scene.
    pub fn owner_of(&self, scene: &SceneStatus) -> Option<&NodeStatus> {
        self.nodes.iter().find(|node| scene.owner.as_ref() == Some(&node.id))
    }
}

/// Two tables.
impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.nodes.iter().map(|node| node.name.len()).fold("(none)".len(), usize::max);
        writeln!(f, "{:width$}  {:16}  scenes  players", "node", "id")?;
        for NodeStatus { id, name, is_draining } in &self.nodes {
            let own = self.scenes.iter().filter(|scene| scene.owner.as_ref() == Some(id));
            let players: u32 = own.clone().map(|scene| scene.players).sum();
            let remark = if *is_draining { "  draining" } else { "" };
            writeln!(f, "{:width$}  {id}  {:6}  {players:7}{remark}", name.escape_debug().to_string(), own.count())?;
        }
        write!(f, "\n     scene  {:width$}  players    units", "node")?;
        for status @ SceneStatus { scene, players, units, .. } in &self.scenes {
            let owner = self.owner_of(status).map_or("(none)", |node| &node.name).escape_debug().to_string();
            write!(f, "\n{scene:10}  {owner:width$}  {players:7}  {units:7}")?;
        }
        self.log_leader.iter().try_for_each(|leader| write!(f, "\n\nthe logs are led by {}", leader.escape_debug()))
    }
}
