//! One client's view, and the news of one publication.

use std::mem;

use move_core::{Instant, Notice, RefusalCode, Role, UnitId};

use super::{Spot, Watchers};
use crate::client::{Clients, ROLES};

/// A client's part of one of the [`Lists`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Part {
    pub(super) start: usize,
    pub(super) end: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Observer {
    pub(super) next_sweep: Instant,
    pub(super) swept_from: Spot,
    pub(super) visible: Vec<u32>,
    /// Units in view that were removed since the last publication.
    pub(super) gone: Vec<u32>,
    pub(super) notices: Vec<(Role, Notice)>,
    pub(super) left: Part,
    pub(super) entered: Part,
    pub(super) changed: Part,
    /// Roles whose unit changed, and roles that were asked for in vain. The client gets only the outcome.
    changed_roles: [bool; ROLES],
    refused_roles: [bool; ROLES],
}

impl Default for Observer {
    fn default() -> Self {
        let (swept_from, visible, gone, notices, [left, entered, changed], changed_roles, refused_roles) =
            Default::default();
        let (next_sweep, left): (_, Part) = (Instant::MIN, left);
        Self { next_sweep, swept_from, visible, gone, notices, left, entered, changed, changed_roles, refused_roles }
    }
}

impl Observer {
    pub(crate) fn role_changed(&mut self, role: Role) {
        (self.changed_roles[role as usize], self.next_sweep) = (true, Instant::MIN);
    }

    pub(crate) fn role_refused(&mut self, role: Role) {
        self.refused_roles[role as usize] = true;
    }

    /// A unit in view was removed.
    pub(super) fn lose(&mut self, slot: u32) {
        if let Some(place) = self.visible.iter().position(|&seen| seen == slot) {
            self.gone.push(self.visible.swap_remove(place));
        }
    }

    pub(super) fn begin(&mut self, units: &[Option<UnitId>; ROLES]) {
        self.notices.clear();
        (self.left, self.entered) = Default::default();
        if self.changed_roles != [false; ROLES] || self.refused_roles != [false; ROLES] {
            for (place, &role) in Role::ALL.iter().enumerate() {
                if mem::take(&mut self.refused_roles[place]) {
                    self.notices.push((role, Notice::Refused(RefusalCode::NOT_CONTROLLED.into())));
                }
                if mem::take(&mut self.changed_roles[place]) {
                    self.notices.push((role, units[place].map_or(Notice::Released, Notice::Spawned)));
                }
            }
        }
    }

    pub(super) fn has_news(&self) -> bool {
        [self.changed, self.entered, self.left].iter().any(|part| part.start < part.end) || !self.notices.is_empty()
    }
}

/// The slots that all clients are told of in one publication. Three shared lists stay in the cache, and thousands do not.
#[derive(Debug, Clone, Default)]
pub(super) struct Lists {
    pub(super) left: Vec<u32>,
    pub(super) entered: Vec<u32>,
    pub(super) changed: Vec<u32>,
    /// Scratch, by client.
    cursors: Vec<usize>,
}

impl Lists {
    /// Starts afresh, and gives each client those of the `changed` units that it sees, in their order.
    pub(super) fn begin(&mut self, changed: &[u32], watchers: &mut Watchers, clients: &mut Clients) {
        self.left.clear();
        self.entered.clear();
        self.cursors.clear();
        self.cursors.resize(clients.slots.len(), 0);
        for &slot in changed {
            watchers.of(slot as usize).iter().for_each(|&client| self.cursors[client as usize] += 1);
        }
        let mut start = 0;
        for (client, cursor) in clients.slots.iter_mut().zip(&mut self.cursors) {
            client.observer.changed = Part { start, end: start + mem::replace(cursor, start) };
            start = client.observer.changed.end;
        }
        self.changed.resize(start, 0);
        for &slot in changed {
            for &client in watchers.of(slot as usize) {
                let cursor = &mut self.cursors[client as usize];
                self.changed[*cursor] = slot;
                *cursor += 1;
            }
        }
    }

    /// The units that left, entered and changed.
    pub(super) fn of(&self, observer: &Observer) -> [&[u32]; 3] {
        [(&self.left, observer.left), (&self.entered, observer.entered), (&self.changed, observer.changed)]
            .map(|(list, part)| &list[part.start..part.end])
    }
}
