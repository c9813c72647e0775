//! What a scene's log holds: each call to its world, and each change of who is in its care.
//!
//! The names are the layout: add to them with a default, and never change one.

use std::time::Duration;

use anyhow::Context;
use move_core::Instant;
use move_core::save::Format;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::traveller::{Link, Traveller};

const FORMAT: Format = Format { name: "records of a scene", magic: *b"SFLR" };

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    Born {
        plan: Option<ByteBuf>,
        now: Instant,
    },
    Entered(Traveller),
    /// It was not let in, and goes on to this scene or out of the game.
    Passed(Traveller, Option<u32>),
    Departed {
        player: u64,
        luggage: Option<ByteBuf>,
    },
    /// Another scene has this player, or it is out of the game.
    Settled(u64),
    Linked {
        player: u64,
        link: Link,
        offset: u64,
    },
    /// A player's frames.
    Input(u64, ByteBuf),
    Lost(u64),
    Rejoined(u64),
    Forgiven(Duration),
    Tick(Instant, Vec<Deed>),
    /// What was ordered for this scene is done: its opening, and perhaps its closing.
    Obeyed {
        scene: u32,
        has_closed: bool,
    },
    Closing,
}

/// What a world did in a tick that reaches beyond it. These are facts: a replay is made to agree with them.
#[derive(Serialize, Deserialize)]
pub(super) enum Deed {
    /// With no scene, the player had been kicked, and leaves the game instead.
    HandOver {
        player: u64,
        scene: Option<u32>,
        luggage: ByteBuf,
    },
    Open {
        scene: u32,
        plan: ByteBuf,
    },
    Close {
        scene: u32,
    },
}

pub(super) fn seal(records: &[Record]) -> Vec<u8> {
    if records.is_empty() { Vec::new() } else { FORMAT.seal(&records) }
}

pub(super) fn open(bytes: &[u8]) -> anyhow::Result<Vec<Record>> {
    FORMAT.open::<Vec<Record>, Vec<Record>>(bytes).context("its log cannot be read")
}
