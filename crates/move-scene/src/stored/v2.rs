//! Version 2. The names of fields and variants are the layout: add to them, and never change one.
//!
//! A new field needs `#[serde(default)]`, with a default that means what files without it meant.

use move_core::save::v2::{Id, Request, is_default};
use move_core::{GroundChange, Instant, Role, Rules, SpeedTable};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::client_id::ClientId;
use crate::command::Command;
use crate::interest::Sight;
use crate::sensors::{Watch, Zone};
use crate::unit::Unit;
use crate::visibility::{Tie, Viewer, Visibility};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Scene {
    pub(crate) now: Instant,
    pub(crate) terrain: Option<Terrain>,
    pub(crate) table: SpeedTable,
    pub(crate) rules: Rules,
    pub(crate) sight: Sight,
    pub(crate) units: Vec<UnitSlot>,
    /// The last is used first.
    pub(crate) free_units: Vec<u32>,
    pub(crate) clients: Vec<ClientSlot>,
    pub(crate) free_clients: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sensors: Option<Sensors>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) checksum: Checksum,
    /// How the terrain differs from its map, by part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) ground: Vec<Difference>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Checksum {
    #[default]
    Unknown,
    NotAsked,
    Known(u64),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(crate) part: u32,
    pub(crate) in_map: u32,
    pub(crate) now: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sensors {
    /// How many zones and watches there have ever been.
    pub(crate) issued: u64,
    pub(crate) zones: Vec<PlacedZone>,
    pub(crate) watches: Vec<PlacedWatch>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PlacedZone {
    pub(crate) id: u64,
    pub(crate) zone: Zone,
    /// The slots of the units that are in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) members: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct PlacedWatch {
    pub(crate) id: u64,
    pub(crate) owner: Id,
    pub(crate) watch: Watch,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) members: Vec<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Terrain {
    Cbor(ByteBuf),
    /// From version 1. It can be read only by its own type, so it cannot be rewritten.
    Postcard(ByteBuf),
    /// Its `Serialize` failed in the middle of a recording.
    Unwritten,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct UnitSlot {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) generation: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unit: Option<Occupant>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Occupant {
    /// A saved unit, with a version of its own.
    pub(crate) save: ByteBuf,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) tag: u32,
    /// The carrier's slot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) carrier: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) boarded_at: Option<Instant>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) groups: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) visibility: Visibility,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ClientSlot {
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) generation: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) client: Option<Client>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Client {
    /// By the number of the role.
    pub(crate) units: Vec<Option<Id>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) viewer: Viewer,
    /// By the unit's slot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) ties: Vec<(u32, Tie)>,
}

/// One entry of a recording.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) at: Instant,
    /// The low half of the digest of all events since the last `Start`.
    pub(crate) events: u32,
    pub(crate) input: Input,
}

/// Every variant has braces, so that it can gain a field.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// No input: a saved scene.
    Start {
        save: ByteBuf,
    },
    /// No input: the digest of every unit's state.
    Check {
        states: u64,
    },
    Request {
        client: Id,
        request: Box<Request>,
    },
    Command {
        unit: Id,
        command: Command,
    },
    Spawn {
        unit: Unit,
    },
    Despawn {
        unit: Id,
    },
    Extract {
        unit: Id,
    },
    Adopt {
        save: ByteBuf,
        tag: u32,
    },
    Connect {},
    Disconnect {
        client: Id,
    },
    Reconnect {
        client: Id,
    },
    GiveControl {
        client: Id,
        role: Role,
        unit: Id,
    },
    TakeControl {
        unit: Id,
    },
    Board {
        passenger: Id,
        carrier: Id,
    },
    SetSpeedTable {
        table: SpeedTable,
    },
    SetTerrain {
        terrain: Terrain,
    },
    SetGroups {
        unit: Id,
        groups: u32,
    },
    AddZone {
        zone: Box<Zone>,
    },
    RemoveZone {
        zone: u64,
    },
    ChangeGround {
        changes: Vec<GroundChange>,
    },
    AddWatch {
        owner: Id,
        watch: Watch,
    },
    RemoveWatch {
        watch: u64,
    },
    Forgive {
        pause: std::time::Duration,
    },
    SetVisibility {
        unit: Id,
        visibility: Visibility,
    },
    SetViewer {
        client: Id,
        viewer: Viewer,
    },
    SetTie {
        client: Id,
        unit: Id,
        tie: Option<Tie>,
    },
    SetTag {
        unit: Id,
        tag: u32,
    },
}

impl From<ClientId> for Id {
    fn from(id: ClientId) -> Self {
        Self(id.slot, id.generation)
    }
}

impl From<Id> for ClientId {
    fn from(Id(slot, generation): Id) -> Self {
        Self { slot, generation }
    }
}
