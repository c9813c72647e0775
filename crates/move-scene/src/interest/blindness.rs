//! Clients under the adaptive rule: their heartbeats, and the sightings that a late one goes without.
//!
//! A blind client keeps the units that it had, so an honest one's world stands still and does not empty.

use std::time::Duration;

use move_core::{Instant, Notice};

use crate::clients::Client;
use crate::units::Units;

impl Client {
    /// After its notices have been handed out, and before it is seated.
    #[inline]
    pub(super) fn check_sight(&mut self, now: Instant, units: &Units) {
        let asks_for_echo = |(_, notice): &(_, Notice)| matches!(notice, Notice::Status(it) if it.echo_every.is_some());
        if self.observer.heartbeat_ms.is_none() && !self.observer.notices.iter().any(asks_for_echo) {
            return;
        }
        let is_blind = now > self.observer.sees_until && self.ask_units(now, units);
        let observer = &mut self.observer;
        let is_due = |millis: u32| now >= observer.told_at + Duration::from_millis(millis.into());
        observer.has_heartbeat = is_blind != observer.is_blind || observer.heartbeat_ms.is_some_and(is_due);
        if is_blind != observer.is_blind {
            (observer.is_blind, observer.has_recovered, observer.is_stale) = (is_blind, !is_blind, true);
        }
    }

    /// Brings what it knows of its units' rules and echoes up to date. Returns whether it is blind.
    fn ask_units(&mut self, now: Instant, units: &Units) -> bool {
        let movers = self.units.iter().flatten().filter_map(|unit| units.movers[unit.slot as usize].as_ref());
        let adaptive = movers.filter_map(|mover| Some((mover.rules()?.adaptive?.heartbeat_ms, mover.sees_until())));
        let (mut heartbeat_ms, mut sees_until, mut has_echoed) = (None, Instant::MAX, true);
        for (millis, until) in adaptive {
            heartbeat_ms = Some(heartbeat_ms.map_or(millis, |least: u32| least.min(millis)));
            sees_until = sees_until.min(until);
            has_echoed &= until < Instant::MAX;
        }
        self.observer.heartbeat_ms = heartbeat_ms;
        // A unit's first echo brings its instant forward.
        self.observer.sees_until = if has_echoed && heartbeat_ms.is_some() { sees_until } else { Instant::MIN };
        now > sees_until
    }
}
