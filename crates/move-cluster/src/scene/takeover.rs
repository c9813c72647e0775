//! How a node comes to own a scene: one that is new, one that was released, or one whose owner's lease has run out.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::sync::mpsc;

use super::errands;
use super::owner::Owner;
use super::replay::{self, Restored};
use crate::broker::{Address, Shelf};
use crate::house::{Card, House, Message};
use crate::letters::Letter;
use crate::log::{self, Entry, Pen, Phase};

/// Notes beyond this are dropped, and are sent again.
const INBOX_MAX: usize = 4096;
/// When NATS has been away, every lease is gone. The other nodes get this long to renew theirs.
const GRACE: Duration = Duration::from_secs(4);

/// Takes a scene if nobody has it, and runs it. It returns at once.
pub(crate) fn take(house: &Arc<House>, scene: u32) {
    if house.lease.term().is_none() || house.shunned().contains_key(&scene) {
        return;
    }
    let mut cards = house.cards.lock();
    if cards.contains_key(&scene) {
        return;
    }
    if house.is_draining() {
        return house.process.find_owner(scene, Some(house.process.id));
    }
    let (sender, mut inbox) = mpsc::channel::<Message>(INBOX_MAX);
    cards.insert(scene, Card { inbox: sender, holding: None, ticking_since: None });
    let task_house = house.clone();
    house.process.spawn(async move {
        let house = task_house;
        match take_over(&house, scene).await {
            Ok(Some(owner)) => {
                owner.run(&mut inbox).await;
                house.process.process_metrics.remove_scene(scene);
            }
            Ok(None) => {}
            Err(error) => house.shun(scene, &error),
        }
        house.cards.lock().remove(&scene);
    });
}

async fn take_over(house: &Arc<House>, scene: u32) -> anyhow::Result<Option<Box<Owner>>> {
    let process = &house.process;
    let Some(last) = last_entry_if_free(house, scene).await? else { return Ok(None) };
    process.clock.reach(last.now);
    let Some(mut pen) = Pen::fence(process.clone(), scene, last).await else { return Ok(None) };
    let restored = restore(house, scene, &pen.entry).await;
    // The second write shows that the fence stands before anything is said of it, or else frees the scene.
    pen.entry.owner = pen.entry.owner.filter(|_| restored.is_ok());
    let term = house.lease.term();
    let Some(pen) = pen.append(&[]).await else { return Ok(None) };
    let owner = Owner::new(house.clone(), scene, pen, term, restored?);

    let holding = owner.holding(0);
    house.edit_card(scene, |card| card.holding = Some(holding));
    process.mail.post(Address::Everyone, &Letter::Owns(holding));
    process.meters.scenes_taken.inc();
    tracing::debug!(scene, players = owner.guests.len(), "took the scene");
    Ok(Some(Box::new(owner)))
}

async fn last_entry_if_free(house: &House, scene: u32) -> anyhow::Result<Option<Entry>> {
    let process = &house.process;
    let store = &process.store;
    let mut last = log::read_last(store, scene).await?;
    if let Some(ended) = last.take_if(|last| last.phase == Phase::Ended) {
        log::erase(store, scene, &ended).await;
    }
    if last.is_none() && scene < house.first_scenes {
        errands::create(process, scene, None).await;
        last = log::read_last(store, scene).await?;
    }
    let Some(last) = last.filter(|last| last.phase != Phase::Ended) else {
        process.mail.post(Address::Everyone, &Letter::Ended { scene });
        return Ok(None);
    };
    let Some(owner) = last.owner.filter(|&owner| owner != process.id) else { return Ok(Some(last)) };
    if store.read_last(Shelf::Leases.key(owner)).await.is_some() {
        // It may be alive, and have dropped the scene.
        process.mail.post(Address::Process(owner), &Letter::Take { scene });
        return Ok(None);
    }
    let is_free = house.lease.held_for() >= GRACE;
    if is_free {
        tracing::info!(scene, "the lease of its owner, {owner:016x}, has run out");
    }
    Ok(is_free.then_some(last))
}

async fn restore(house: &House, scene: u32, fence: &Entry) -> anyhow::Result<Restored> {
    let remains = log::recover(&house.process.store, scene, fence).await?;
    let process = house.process.clone();
    let restore = move || replay::restore(&process, scene, remains);
    house.process.in_turn(&house.turns.openings, restore).await.context("its restoration panicked")?
}
