//! What a scene has to tell each gateway that is in touch with it.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use tokio::time::Instant as Moment;

use crate::atlas::SILENCE_MAX;
use crate::broker::{Address, ProcessId};
use crate::letters::{Item, Letter, News};
use crate::mail::Mail;
use crate::traveller::Link;

/// With nothing to tell it still writes this often, so that a gateway soon notices news that was lost.
const QUIET_MAX: Duration = Duration::from_millis(250);

struct Line {
    items: Vec<(u64, Item)>,
    previous: u64,
    heard_at: Moment,
    sent_at: Moment,
}

#[derive(Default)]
pub(super) struct Lines {
    lines: BTreeMap<ProcessId, Line>,
    news_count: u64,
}

impl Lines {
    pub(super) fn hear(&mut self, gateway: ProcessId) {
        let now = Moment::now();
        let new = || Line { items: Vec::new(), previous: 0, heard_at: now, sent_at: now };
        self.lines.entry(gateway).or_insert_with(new).heard_at = now;
    }

    /// It is dropped if the gateway is not in touch.
    pub(super) fn tell(&mut self, link: Link, item: Item) {
        self.lines.entry(link.gateway).and_modify(|line| line.items.push((link.connection, item)));
    }

    /// Returns the gateways that have fallen silent.
    pub(super) fn drop_the_silent(&mut self) -> Vec<ProcessId> {
        let silent = self.lines.extract_if(.., |_, line| line.heard_at.elapsed() >= SILENCE_MAX);
        silent.map(|(gateway, _)| gateway).collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(super) fn send(&mut self, mail: &Mail, scene: u32, epoch: u64) {
        let now = Moment::now();
        for (&gateway, line) in &mut self.lines {
            if line.items.is_empty() && now < line.sent_at + QUIET_MAX {
                continue;
            }
            self.news_count += 1;
            line.sent_at = now;
            let previous = mem::replace(&mut line.previous, self.news_count);
            let news = News { scene, epoch, number: self.news_count, previous, items: mem::take(&mut line.items) };
            mail.post(Address::Process(gateway), &Letter::News(news));
        }
    }
}
