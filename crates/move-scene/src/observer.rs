//! One client's view, and its share of the news of one publication.

use std::mem;

use move_core::{Instant, Notice, RefusalCode, Role, UnitId};

use crate::spot::Spot;

pub(crate) const ROLES: usize = Role::ALL.len();

/// A client's part of a list that all clients share.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Part {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Observer {
    pub(crate) next_sweep: Instant,
    pub(crate) swept_from: Spot,
    pub(crate) visible: Vec<u32>,
    /// Units in view that were removed since the last publication.
    pub(crate) gone: Vec<u32>,
    pub(crate) notices: Vec<(Role, Notice)>,
    pub(crate) left: Part,
    pub(crate) entered: Part,
    pub(crate) changed: Part,
    /// No publication before the last had anything for it.
    pub(crate) is_new: bool,
    /// One of its units is under the adaptive rule. The next three matter only then.
    pub(crate) echoes: bool,
    pub(crate) is_blind: bool,
    pub(crate) has_heartbeat: bool,
    pub(crate) told_at: Instant,
    /// Roles whose unit changed, and roles that were asked for in vain. The client gets only the outcome.
    changed_roles: [bool; ROLES],
    refused_roles: [bool; ROLES],
}

impl Default for Observer {
    fn default() -> Self {
        Self {
            next_sweep: Instant::MIN,
            swept_from: Spot::default(),
            visible: Vec::new(),
            gone: Vec::new(),
            notices: Vec::new(),
            left: Part::default(),
            entered: Part::default(),
            changed: Part::default(),
            is_new: true,
            echoes: false,
            is_blind: false,
            has_heartbeat: false,
            told_at: Instant::MIN,
            changed_roles: [false; ROLES],
            refused_roles: [false; ROLES],
        }
    }
}

impl Observer {
    pub(crate) fn role_changed(&mut self, role: Role) {
        self.changed_roles[role as usize] = true;
        self.next_sweep = Instant::MIN;
    }

    pub(crate) fn role_refused(&mut self, role: Role) {
        self.refused_roles[role as usize] = true;
    }

    /// A unit in view was removed.
    pub(crate) fn lose(&mut self, slot: u32) {
        if let Some(place) = self.visible.iter().position(|&seen| seen == slot) {
            self.gone.push(self.visible.swap_remove(place));
        }
    }

    pub(crate) fn begin(&mut self, units: &[Option<UnitId>; ROLES]) {
        self.is_new = self.is_new && !self.has_news();
        self.has_heartbeat = false;
        self.notices.clear();
        self.left = Part::default();
        self.entered = Part::default();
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

    pub(crate) fn has_news(&self) -> bool {
        [self.changed, self.entered, self.left].iter().any(|part| part.start < part.end)
            || !self.notices.is_empty()
            || self.has_heartbeat
    }
}
