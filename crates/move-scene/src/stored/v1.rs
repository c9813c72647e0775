//! Version 1, frozen. This file never changes, and names no live type.
//!
//! A type here is read from postcard, so the order of its fields and variants is the layout. It is written as CBOR
//! under the names of version 2, which is all the conversion that there is.

use std::time::Duration;

use move_core::save::v1::{
    Attributes, Follow, GaitParts, Grants, Hold, Id, Jump, Modifier, Mount, Move, Patrol, Point, Request, Role, Rules,
    Special, SpecialsDuring, SpeedTable, Wander,
};
use serde::{Deserialize, Serialize, Serializer};
use serde_bytes::ByteBuf;

#[derive(Serialize, Deserialize)]
pub(crate) struct Scene {
    now: i64,
    terrain: Option<Terrain>,
    table: SpeedTable,
    rules: Rules,
    sight: Sight,
    units: Vec<UnitSlot>,
    free_units: Vec<u32>,
    clients: Vec<ClientSlot>,
    free_clients: Vec<u32>,
}

#[derive(Deserialize)]
struct Terrain(ByteBuf);

/// Version 2 says which encoding a terrain is in.
impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("Terrain", 1, "postcard", &self.0)
    }
}

#[derive(Serialize, Deserialize)]
struct Sight {
    radius: u32,
    margin: u32,
    period: Duration,
    tolerance: u32,
    lookahead: Duration,
}

#[derive(Serialize, Deserialize)]
struct UnitSlot {
    generation: u32,
    unit: Option<Occupant>,
}

#[derive(Serialize, Deserialize)]
struct Occupant {
    save: ByteBuf,
    tag: u32,
    carrier: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct ClientSlot {
    generation: u32,
    client: Option<Client>,
}

#[derive(Serialize, Deserialize)]
struct Client {
    units: [Option<Id>; 4],
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    at: i64,
    events: u32,
    input: Input,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Input {
    Start { save: ByteBuf },
    Check { states: u64 },
    Request { client: Id, request: Request },
    Command { unit: Id, command: Command },
    Spawn { unit: Unit },
    Despawn { unit: Id },
    Extract { unit: Id },
    Adopt { save: ByteBuf, tag: u32 },
    Connect {},
    Disconnect { client: Id },
    Reconnect { client: Id },
    GiveControl { client: Id, role: Role, unit: Id },
    TakeControl { unit: Id },
    Board { passenger: Id, carrier: Id },
    SetSpeedTable { table: SpeedTable },
    SetTerrain { terrain: Terrain },
}

#[derive(Serialize, Deserialize)]
struct Unit {
    position: Point,
    facing: u16,
    attributes: Attributes,
    gait_speeds: Option<u32>,
    grants: Grants,
    tag: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Walk(Move),
    Stop,
    Jump(Jump),
    Special(Special),
    Teleport(Point),
    Face(u16),
    Wander(Wander),
    Patrol(Patrol),
    Follow(Follow),
    Hold(Hold, Option<Duration>),
    Release(Hold),
    SetSpecialsDuring(SpecialsDuring),
    SetGait { parts: GaitParts, accelerate: bool },
    SetAttributes(Attributes),
    SetGaitSpeeds(u32),
    AddModifier { key: u64, modifier: Modifier, lasting: Option<Duration> },
    AddEffect { key: u64, id: u32, lasting: Option<Duration> },
    RemoveEffect(u64),
    ClearEffects,
    Mount(Mount),
    Dismount,
    SetGrants(Grants),
    SetRules(Rules),
}
