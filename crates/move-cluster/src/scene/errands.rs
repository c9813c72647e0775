//! What a scene asks of NATS and of other scenes besides its log. Each may be done twice, by two owners.

use std::sync::Arc;
use std::time::Duration;

use move_server::remote::Failure;
use serde_bytes::ByteBuf;
use tokio::time::sleep;

use super::record::{self, Record};
use crate::clock::round_down;
use crate::house::House;
use crate::letters::Note;
use crate::log::{self, Phase};
use crate::process::Process;
use crate::register::{self, Claim, Line};
use crate::traveller::{HOP, Traveller};

const CLOSE_AGAIN_AFTER: Duration = Duration::from_millis(250);

/// What an errand has come to.
pub(super) enum Outcome {
    Claimed { from: Option<u32>, due: move_core::Instant, travellers: Vec<(Traveller, Claim)> },
    Inquired(Traveller, Finding),
    SeenOff { player: u64, hop: u64 },
    Obeyed { scene: u32, has_closed: bool },
}

/// What has become of a leaver whose offer is not answered.
pub(super) enum Finding {
    Nothing,
    /// It has arrived, and has gone on from there.
    Settled,
    /// There is no such scene, and the register has it here again.
    TurnedBack,
}

/// Starts the log of a scene, unless it has one.
pub(super) async fn create(process: &Process, scene: u32, plan: Option<ByteBuf>) {
    let born = Record::Born { plan, now: round_down(process.clock.now(), process.tick()) };
    log::create(process, scene, record::seal(&[born])).await;
}

pub(crate) async fn open_scene(process: &Process, scene: u32, plan: ByteBuf) {
    create(process, scene, Some(plan)).await;
    process.atlas.lock().expect(scene);
    process.find_owner(scene, None);
}

/// Returns once its log says that it is closing. False means that there was no such scene.
pub(crate) async fn close_scene(process: &Process, scene: u32) -> bool {
    let mut first_birth = None;
    while let Ok(Some(last)) = log::read_last(&process.store, scene).await
        && *first_birth.get_or_insert(last.birth) == last.birth
        && last.phase == Phase::Open
    {
        process.tell_scene(scene, Note::Close { birth: last.birth });
        sleep(CLOSE_AGAIN_AFTER).await;
    }
    first_birth.is_some()
}

/// Looks after a leaver that `here` offers to `there`.
pub(super) async fn inquire(process: &Process, traveller: &Traveller, here: u32, there: u32) -> Finding {
    let store = &process.store;
    let Some(line) = register::read_own(store, &traveller.passport).await else { return Finding::Settled };
    if line.hop >= traveller.hop + HOP {
        return Finding::Settled;
    }
    // In this order: a scene that claims the player after it was found absent makes the write fail.
    let hop = traveller.hop + 1;
    let is_gone = |last: Option<log::Entry>| last.is_none_or(|last| last.phase == Phase::Ended);
    let may_turn_back = line.hop == hop || log::read_last(store, there).await.is_ok_and(is_gone);
    if may_turn_back && register::replace(store, &Line { hop, scene: here, luggage: None, ..line }).await {
        return Finding::TurnedBack;
    }
    Finding::Nothing
}

/// Has the game store a player's state, and only then frees its line for the next login.
pub(super) async fn see_off(house: Arc<House>, traveller: Traveller) {
    let process = &house.process;
    let passport = traveller.passport.clone();
    let mut line = register::read_own(&process.store, &passport).await;
    if let Some(account) = passport.account.clone().filter(|_| line.is_some()) {
        let game = process.game.clone();
        if process.in_turn(&house.turns.logouts, move || game.log_out(&account, traveller.luggage())).await.is_none() {
            process.metrics().count_failure(Failure::Login);
        }
        register::note_departure(&process.store, passport.line_name()).await;
    }
    while let Some(own) = &line {
        register::erase(&process.store, own).await;
        line = register::read_own(&process.store, &passport).await;
    }
}
