//! A scene's task: it waits for whatever comes next, until the scene ends or has another owner.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{Instant as Moment, sleep_until};

use super::errands::{self, Outcome};
use super::journal::{self, Effect, Setback};
use super::ledger::Order;
use super::owner::Owner;
use super::record::Record;
use crate::broker::{Address, ProcessId};
use crate::house::Message;
use crate::letters::{Item, Letter, Note};
use crate::log::{self, Base, Phase};

/// How often a scene that may not act looks whether it may again.
const HALTED_PAUSE: Duration = Duration::from_millis(100);

enum Next {
    Progress(Result<(), Setback>),
    Outcome(Outcome),
    Message(Message),
}

enum Ending {
    Deposed,
    Released,
    Closed,
}

impl Owner {
    pub(super) async fn run(self: Box<Self>, inbox: &mut mpsc::Receiver<Message>) {
        let house = self.house.clone();
        let scene = self.scene;
        let Some((mut owner, ending)) = self.serve(inbox).await else {
            // The coordinator has it restored.
            return tracing::error!(scene, "the scene's task panicked");
        };
        let outcome = match ending {
            Ending::Deposed => None,
            Ending::Released => owner.release().await,
            Ending::Closed => owner.end().await,
        };
        if outcome.is_none() {
            tracing::warn!(scene, "another node has taken the scene, so this one drops it");
            house.process.meters.scenes_lost.inc();
        }
        let mut cast = owner.cast;
        house.process.in_turn(&house.turns.ticks, move || cast.drop_world()).await;
    }

    async fn serve(mut self: Box<Self>, inbox: &mut mpsc::Receiver<Message>) -> Option<(Box<Self>, Ending)> {
        let house = self.house.clone();
        let clock = &house.process.clock;
        loop {
            if self.journal.is_sound() && self.next_tick() <= clock.now() {
                self = self.tick_on_thread().await?;
            }
            let is_sound = self.journal.is_sound();
            let mut deadline = Moment::now() + HALTED_PAUSE;
            if is_sound {
                self.carry_out_effects();
                if self.is_over() {
                    return Some((self, Ending::Closed));
                }
                if !self.underway.is_empty() && self.next_offers <= Moment::now() {
                    self.make_offers();
                }
                deadline = clock.moment_of(self.next_tick());
                deadline = if self.underway.is_empty() { deadline } else { deadline.min(self.next_offers) };
            }
            deadline = self.journal.write().map_or(deadline, |due| due.min(deadline));

            let next = tokio::select! {
                biased;
                progress = self.journal.progress() => Next::Progress(progress),
                Some(outcome) = self.errands.next(), if is_sound => Next::Outcome(outcome),
                Some(message) = inbox.recv() => Next::Message(message),
                () = sleep_until(deadline) => continue,
            };
            let mut ending = self.take(next);
            // All that waits, or a scene whose every tick overruns would take one message in each.
            for _ in 0..inbox.len() + self.errands.len() {
                let Some(next) = ending.is_none().then(|| self.ready(inbox)).flatten() else { break };
                ending = self.take(next);
            }
            if let Some(ending) = ending {
                return Some((self, ending));
            }
        }
    }

    fn ready(&mut self, inbox: &mut mpsc::Receiver<Message>) -> Option<Next> {
        let outcome = self.journal.is_sound().then(|| self.errands.next().now_or_never()).flatten().flatten();
        outcome.map(Next::Outcome).or_else(|| inbox.try_recv().ok().map(Next::Message))
    }

    fn take(&mut self, next: Next) -> Option<Ending> {
        match next {
            Next::Progress(Err(Setback::Deposed)) => return Some(Ending::Deposed),
            Next::Progress(Err(Setback::Panicked)) => {
                tracing::error!(scene = self.scene, "the scene's checkpoint panicked, so it is closed");
                self.wants_to_close = true;
            }
            Next::Outcome(outcome) => self.take_outcome(outcome),
            Next::Message(Message::Release) => return Some(Ending::Released),
            // Their senders try again, and nothing piles up meanwhile.
            Next::Message(Message::Note(sender, note)) if self.journal.is_sound() => self.take_note(sender, note),
            Next::Progress(Ok(())) | Next::Message(_) => {}
        }
        None
    }

    async fn tick_on_thread(mut self: Box<Self>) -> Option<Box<Self>> {
        let house = self.house.clone();
        let scene = self.scene;
        let _hold = house.process.mail.hold();
        house.edit_card(scene, |card| card.ticking_since = Some(Moment::now()));
        let tick = move || {
            self.tick();
            self
        };
        let owner = house.process.in_turn(&house.turns.ticks, tick).await;
        house.edit_card(scene, |card| card.ticking_since = None);
        owner
    }

    fn take_note(&mut self, sender: ProcessId, note: Note) {
        match note {
            Note::Traffic(traffic) => self.take_traffic(sender, traffic),
            Note::Offer { from, due, travellers } => self.consider(Some(from), due, travellers),
            Note::Taken(hops) => hops.into_iter().for_each(|(player, hop)| self.settle(player, hop)),
            Note::Close { birth } => self.wants_to_close |= birth == self.birth,
            Note::Kick { player, goodbye } => self.send_away(player, goodbye.into()),
        }
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Claimed { from, due, travellers } => self.take_claims(from, due, travellers),
            Outcome::Inquired(traveller, finding) => self.take_finding(traveller, finding),
            Outcome::SeenOff { player, hop } => self.settle(player, hop),
            Outcome::Obeyed { scene, has_closed } => {
                self.orders_underway.remove(&scene);
                self.record(Record::Obeyed { scene, has_closed });
                // It may have been closed since it was opened.
                self.journal.then(Effect::Order(scene));
            }
        }
    }

    fn carry_out_effects(&mut self) {
        let mut answers: BTreeMap<u32, Vec<(u64, u64)>> = BTreeMap::new();
        while let Some(effect) = self.journal.next_effect() {
            match effect {
                Effect::Logged(link, offset) => self.lines.tell(link, Item::Logged(offset)),
                Effect::Taken { from, player, hop } => answers.entry(from).or_default().push((player, hop)),
                Effect::Leave { player, hop } => self.start_leaver(player, hop),
                Effect::Order(scene) => self.start_order(scene),
            }
        }
        for (scene, hops) in answers {
            self.house.process.tell_scene(scene, Note::Taken(hops));
        }
    }

    fn start_order(&mut self, scene: u32) {
        let Some(Order { plan, closes }) = self.ledger.orders.get(&scene).cloned() else { return };
        let process = self.house.process.clone();
        let errand = async move {
            if let Some(plan) = plan {
                errands::open_scene(&process, scene, plan).await;
            }
            if closes {
                errands::close_scene(&process, scene).await;
            }
            Outcome::Obeyed { scene, has_closed: closes }
        };
        if self.orders_underway.insert(scene) {
            self.errands.push(errand.boxed());
        }
    }

    fn is_over(&self) -> bool {
        let ledger = &self.ledger;
        let is_idle = self.arriving.is_empty() && !self.journal.has_effects();
        ledger.is_closing && ledger.leavers.is_empty() && ledger.orders.is_empty() && is_idle
    }

    /// Leaves the scene to another node, with a checkpoint that needs no replay.
    async fn release(&mut self) -> Option<()> {
        let house = self.house.clone();
        let process = &house.process;
        let mut pen = self.journal.finish().await?;
        let snapshot = self.missing.is_empty().then(|| self.snapshot()).flatten();
        if let Some(snapshot) = snapshot
            && let Ok(pieces) = journal::store(&house, self.scene, snapshot).await
        {
            pen.entry.base = Base { pieces, covers: pen.entry.sequence };
        }
        pen.entry.owner = None;
        let pen = pen.append(&[]).await?;
        house.edit_card(self.scene, |card| card.holding = None);
        process.find_owner(self.scene, Some(process.id));
        log::trim(&process.store, self.scene, &pen.entry.base).await;
        Some(())
    }

    async fn end(&mut self) -> Option<()> {
        let house = self.house.clone();
        let process = &house.process;
        let mut pen = self.journal.finish().await?;
        // It marks how far the checkpoints are to be erased.
        pen.entry.base.pieces = log::write_checkpoint(process, self.scene, Vec::new()).await;
        pen.entry.phase = Phase::Ended;
        let pen = pen.append(&[]).await?;
        house.edit_card(self.scene, |card| card.holding = None);
        process.mail.post(Address::Everyone, &Letter::Ended { scene: self.scene });
        log::erase(&process.store, self.scene, &pen.entry).await;
        Some(())
    }
}
