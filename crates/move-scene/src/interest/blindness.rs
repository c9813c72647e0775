//! Clients under the adaptive rule: their heartbeats, and the sightings that a late one goes without.
//!
//! A blind client keeps the units that it had, so an honest one's world stands still and does not empty.

use std::time::Duration;

use move_core::{Context, Instant, Notice};

use super::retain::keep_in_front;
use super::state::Interest;
use crate::clients::{Client, Clients};
use crate::observer::Part;
use crate::units::Units;

impl Interest {
    /// Before the sweeps.
    pub(super) fn withhold(&mut self, now: Instant, units: &Units, clients: &mut Clients) {
        let asks_for_echo = |(_, notice): &(_, Notice)| matches!(notice, Notice::Status(it) if it.echo_every.is_some());
        self.echoing.clear();
        for (Client { units: own, observer, .. }, slot) in clients.slots.iter_mut().zip(0..) {
            if !observer.echoes && !observer.notices.iter().any(asks_for_echo) {
                continue;
            }
            let movers = || own.iter().flatten().filter_map(|unit| units.movers[unit.slot as usize].as_ref());
            let heartbeat_ms = movers().filter_map(|mover| Some(mover.rules()?.adaptive?.heartbeat_ms)).min();
            let is_blind = movers().any(|mover| now > mover.sees_until());
            observer.echoes = heartbeat_ms.is_some();
            observer.has_heartbeat = is_blind != observer.is_blind
                || heartbeat_ms.is_some_and(|ms| now.since(observer.told_at) >= Duration::from_millis(ms.into()));
            let has_recovered = std::mem::replace(&mut observer.is_blind, is_blind) && !is_blind;
            if is_blind {
                let Part { start, end } = observer.changed;
                let is_own = |slot| own.iter().flatten().any(|unit| unit.slot == slot);
                observer.changed.end = start + keep_in_front(&mut self.lists.changed[start..end], is_own);
                observer.next_sweep = Instant::MAX;
            } else if has_recovered {
                // The sweep then drops those that have left.
                let start = self.lists.changed.len();
                self.lists.changed.extend(&observer.visible);
                observer.changed = Part { start, end: self.lists.changed.len() };
                observer.next_sweep = Instant::MIN;
            }
            self.echoing.push((slot, has_recovered));
        }
    }

    /// After the sweeps.
    pub(super) fn catch_up(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        for place in 0..self.echoing.len() {
            let (client, has_recovered) = self.echoing[place];
            let observer = &mut clients.slots[client as usize].observer;
            if observer.has_news() {
                observer.told_at = now;
            }
            for place in (observer.changed.start..observer.changed.end).filter(|_| has_recovered) {
                let slot = self.lists.changed[place] as usize;
                if !self.board.is_fit_to_enter(slot, now) {
                    self.post(cx, now, units, slot);
                }
            }
        }
    }
}
