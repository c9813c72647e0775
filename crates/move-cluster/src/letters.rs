//! What processes send each other. Any letter may be lost, repeated or delayed.
//!
//! Two releases meet in a rolling upgrade, so the names are the layout: add to them with a default, and never change one.

use std::time::Duration;

use move_core::Instant;
use move_net::{Goodbye, Reason};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::traveller::{Link, Traveller};

#[derive(Serialize, Deserialize)]
pub(crate) enum Letter {
    /// From a node to everyone, each second.
    Roll(Roll),
    /// From a node to everyone, when it has taken a scene.
    Owns(Holding),
    /// From a node to everyone.
    Ended { scene: u32 },
    /// To a node: this scene may have no owner.
    Take { scene: u32 },
    /// To the node that owns a scene.
    ToScene { scene: u32, note: Note },
    /// From a scene to a gateway.
    News(News),
}

/// What a node says of itself. It is also the contents of its lease.
#[derive(Serialize, Deserialize)]
pub(crate) struct Roll {
    pub(crate) name: Option<String>,
    pub(crate) threads: u32,
    pub(crate) first_scenes: u32,
    pub(crate) has_lease: bool,
    pub(crate) is_draining: bool,
    pub(crate) holdings: Vec<Holding>,
    /// The scenes that it has just failed to open.
    pub(crate) shunned: Vec<u32>,
}

/// A scene, its epoch, and how many players and units it has. The epoch rises with each owner.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Holding(pub(crate) u32, pub(crate) u64, pub(crate) u32, pub(crate) u32);

#[derive(Serialize, Deserialize)]
pub(crate) enum Note {
    /// From a gateway. An empty one shows that the gateway is there.
    Traffic(Traffic),
    /// From a scene, until it is answered. They left it in this order, the last at `due`.
    Offer {
        from: u32,
        due: Instant,
        travellers: Vec<Traveller>,
    },
    /// The answer: these players, with these hops, are no longer the offering scene's to care for.
    Taken(Vec<(u64, u64)>),
    Close {
        birth: u64,
    },
    Kick {
        player: u64,
        goodbye: Farewell,
    },
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Traffic {
    pub(crate) knocks: Vec<Knock>,
    pub(crate) inputs: Vec<Input>,
    /// Connections that the scene writes to, and that the gateway has given up.
    pub(crate) strangers: Vec<u64>,
}

/// A player, its connection, where these frames start in all that the connection has sent, and the frames.
#[derive(Serialize, Deserialize)]
pub(crate) struct Input(pub(crate) u64, pub(crate) u64, pub(crate) u64, pub(crate) ByteBuf);

/// A connection asks for a welcome.
#[derive(Serialize, Deserialize)]
pub(crate) struct Knock {
    pub(crate) link: Link,
    /// It rises whenever the connection may have missed something.
    pub(crate) attempt: u64,
    /// Until the first scene's log has the player.
    pub(crate) newcomer: Option<Traveller>,
    /// All that is not known to be logged.
    pub(crate) input: Input,
}

/// What one scene has for one gateway after a tick.
#[derive(Serialize, Deserialize)]
pub(crate) struct News {
    pub(crate) scene: u32,
    pub(crate) epoch: u64,
    pub(crate) number: u64,
    /// That of the news before, which shows whether any was lost. It is 0 for the first.
    pub(crate) previous: u64,
    /// Each with its connection.
    pub(crate) items: Vec<(u64, Item)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Item {
    /// With the time between the scene's ticks.
    Welcome(Duration),
    Frames(ByteBuf),
    /// The log has the connection's input up to here.
    Logged(u64),
    Moved(u32),
    Ended(Farewell),
}

/// A goodbye: the name of its reason, and its text.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Farewell(String, String);

impl From<Goodbye> for Farewell {
    fn from(goodbye: Goodbye) -> Self {
        Self(goodbye.reason.name().to_owned(), goodbye.text)
    }
}

impl From<Farewell> for Goodbye {
    fn from(Farewell(name, text): Farewell) -> Self {
        Self::new(Reason::ALL.iter().copied().find(|reason| reason.name() == name).unwrap_or(Reason::Other), text)
    }
}
