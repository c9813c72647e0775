//! What a node does besides its scenes: it keeps its lease, sorts its letters, and finds owners for orphans.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use move_core::save::Format;
use move_net::Goodbye;
use move_server::remote::{UNHEALTHY_LATENESS, UNREADY_LATENESS, check_lateness};
use tokio::time::{Instant as Moment, sleep, sleep_until};

use crate::broker::{Address, Shelf};
use crate::house::{House, Message};
use crate::letters::{Letter, Note};
use crate::process::Process;
use crate::{log, register, scene};

pub(crate) const LEASE_FORMAT: Format = Format { name: "a node's lease", magic: *b"SFLS" };
const ROLL_EVERY: Duration = Duration::from_secs(1);
const RENEW_EVERY: Duration = Duration::from_secs(1);
const RENEW_AGAIN_AFTER: Duration = Duration::from_millis(250);
/// Long enough to hear every node, and for nodes that start together to share the first scenes.
const LISTENING_TIME: Duration = Duration::from_secs(2);
const SWEEP_EVERY: Duration = Duration::from_millis(250);
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// The logs are listed this often, for instances of which no node has spoken.
const LIST_EVERY: Duration = Duration::from_secs(5);
/// Few, so that each stands still only briefly.
const RELEASES_AT_ONCE: usize = 4;
const KICK_AGAIN_AFTER: Duration = Duration::from_millis(250);

pub(crate) fn start(house: &Arc<House>, messages: BoxStream<'static, Bytes>) {
    let process = &house.process;
    process.spawn(sort_letters(house.clone(), messages));
    process.spawn(keep_lease(house.clone()));
    process.spawn(call_roll(house.clone()));
    process.spawn(keep_numbers(house.clone()));
    process.spawn(coordinate(house.clone()));
    process.spawn(list_logs(house.clone()));
}

async fn sort_letters(house: Arc<House>, messages: BoxStream<'static, Bytes>) {
    let mut letters = house.process.clone().letters(messages);
    while let Some((sender, letter)) = letters.next().await {
        match letter {
            Letter::Take { scene } => scene::take(&house, scene),
            Letter::ToScene { scene, note } => house.edit_card(scene, |card| {
                if card.inbox.try_send(Message::Note(sender, note)).is_err() {
                    house.process.meters.letters_dropped.inc();
                }
            }),
            _ => {}
        }
    }
}

async fn keep_lease(house: Arc<House>) {
    let process = &house.process;
    // When a whole cluster starts again, its clock goes on from where it was.
    if let Ok(Some(last)) = log::read_last(&process.store, 0).await {
        process.clock.reach(last.now);
    }
    while !(house.is_draining() && house.cards.lock().is_empty()) {
        let sent_at = Moment::now();
        let is_stored = process.store.try_write(Shelf::Leases.key(process.id), LEASE_FORMAT.seal(&house.roll())).await;
        if is_stored.is_some() && house.lease.renew(sent_at) {
            tracing::info!("node {:016x} has its lease", process.id);
            process.mail.post(Address::Everyone, &Letter::Roll(house.roll()));
            house.cards.lock().values().for_each(|card| _ = card.inbox.try_send(Message::Wake));
        }
        sleep_until(sent_at + if is_stored.is_some() { RENEW_EVERY } else { RENEW_AGAIN_AFTER }).await;
    }
}

async fn call_roll(house: Arc<House>) {
    let mut had_lease = false;
    loop {
        let roll = house.roll();
        if had_lease && !roll.has_lease {
            tracing::error!("the lease has run out, so the scenes stand still until it is renewed");
        }
        had_lease = roll.has_lease;
        house.process.mail.post(Address::Everyone, &Letter::Roll(roll));
        house.process.atlas.lock().forget_the_silent();
        house.process.metrics().scenes.set(house.cards.lock().len() as i64);
        sleep(ROLL_EVERY).await;
    }
}

async fn keep_numbers(house: Arc<House>) {
    loop {
        if let Err(error) = house.numbers.fill(&house.process.store).await {
            return tracing::error!("this node can open no more scenes: {error:#}");
        }
        sleep(SWEEP_EVERY).await;
    }
}

fn is_coordinator(house: &House) -> bool {
    house.lease.held_for() >= LISTENING_TIME && house.process.atlas.lock().coordinator() == Some(house.process.id)
}

async fn coordinate(house: Arc<House>) {
    let mut asked: BTreeMap<u32, Moment> = BTreeMap::new();
    loop {
        sleep(SWEEP_EVERY).await;
        asked.retain(|_, at| at.elapsed() < ASK_AGAIN_AFTER);
        let orphans = if is_coordinator(&house) { house.process.atlas.lock().orphans() } else { Vec::new() };
        for scene in orphans {
            asked.entry(scene).or_insert_with(|| {
                house.process.find_owner(scene, None);
                Moment::now()
            });
        }
    }
}

async fn list_logs(house: Arc<House>) {
    let process = &house.process;
    loop {
        if is_coordinator(&house) {
            let scenes = process.store.list(Shelf::Logs).await;
            scenes.into_iter().flat_map(u32::try_from).for_each(|scene| process.atlas.lock().expect(scene));
            sleep(LIST_EVERY).await;
        }
        sleep(SWEEP_EVERY).await;
    }
}

/// Releases every scene, and then gives up the lease.
pub(crate) async fn drain(house: &House) {
    let process = &house.process;
    house.begin_draining();
    process.mail.post(Address::Everyone, &Letter::Roll(house.roll()));
    let inboxes: Vec<_> = house.cards.lock().values().map(|card| card.inbox.clone()).collect();
    let release = |inbox: tokio::sync::mpsc::Sender<Message>| async move {
        _ = inbox.send(Message::Release).await;
        inbox.closed().await;
    };
    futures_util::stream::iter(inboxes).for_each_concurrent(RELEASES_AT_ONCE, release).await;
    // For the last letters to go, and the last renewal to land.
    sleep(2 * process.tick()).await;
    let key = Shelf::Leases.key(process.id);
    if let Some(lease) = process.store.read_last(key).await {
        process.store.erase_through(key, lease.sequence).await;
    }
}

/// Returns once the account's session has ended. False means that it had none.
pub(crate) async fn kick(process: &Process, account: &str, goodbye: Goodbye) -> bool {
    let first = register::read(&process.store, register::line_name_of(account)).await;
    let Some(first) = first.filter(|line| line.passport.account.as_deref() == Some(account)) else { return false };
    while let Some(line) = register::read_own(&process.store, &first.passport).await {
        process.tell_scene(line.scene, Note::Kick { player: line.passport.player, goodbye: goodbye.clone().into() });
        sleep(KICK_AGAIN_AFTER).await;
    }
    true
}

pub(crate) fn check_health(house: &House) -> Result<(), String> {
    check_lateness(lateness(house), UNHEALTHY_LATENESS)
}

pub(crate) fn check_readiness(house: &House) -> Result<(), String> {
    let lease = house.lease.term().is_none().then(|| "the node has no lease".to_owned());
    let draining = house.is_draining().then(|| "the node is draining".to_owned());
    let shunned = house.shunned().pop_first().map(|(scene, why)| format!("scene {scene} does not open: {why}"));
    let faults = [
        draining,
        lease,
        house.process.store.trouble(),
        shunned,
        check_lateness(lateness(house), UNREADY_LATENESS).err(),
    ];
    let faults: Vec<_> = faults.into_iter().flatten().collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}

fn lateness(house: &House) -> Option<Duration> {
    house.cards.lock().values().filter_map(|card| card.ticking_since).min().map(|since| since.elapsed())
}
