//! One client's view, and its share of the news of one publication.

use std::mem;
use std::ops::Range;
use std::sync::OnceLock;

use move_core::{Instant, Notice, RefusalCode, Role, UnitId};

use crate::spot::Spot;

pub(crate) const ROLES: usize = Role::ALL.len();

/// What a client is told of a unit. One with a new tag both leaves and enters, so it lies between the two.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Gone,
    Left,
    Retagged,
    Entered,
    Changed,
}

pub(crate) const KINDS: usize = Kind::Changed as usize + 1;

/// A client's part of a desk's list of slots.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Hand {
    pub(crate) desk: u8,
    pub(crate) start: usize,
    /// For each kind, counted from `start`.
    pub(crate) ends: [u32; KINDS],
}

impl Hand {
    #[inline]
    pub(crate) fn range(&self, first: Kind, last: Kind) -> Range<usize> {
        let from = (first as usize).checked_sub(1).map_or(0, |before| self.ends[before]);
        self.start + from as usize..self.start + self.ends[last as usize] as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    pub(crate) band: u32,
    pub(crate) number: u8,
}

#[derive(Debug, Clone)]
pub(crate) struct Observer {
    pub(crate) seat: Option<Seat>,
    /// Where its eye was when its seat was last checked.
    pub(crate) seated_at: Spot,
    /// Its view cannot wait for its band's turn.
    pub(crate) is_stale: bool,
    /// Copied out of its band when the host asks.
    pub(crate) visible: OnceLock<Vec<u32>>,
    pub(crate) notices: Vec<(Role, Notice)>,
    pub(crate) hand: Hand,
    /// No publication before the last had anything for it.
    pub(crate) is_new: bool,
    /// Only while one of its units is under the adaptive rule. The next five matter only then.
    pub(crate) heartbeat_ms: Option<u32>,
    /// It has its sight at least until then, so its units need not be asked. An echo only puts that off.
    pub(crate) sees_until: Instant,
    pub(crate) is_blind: bool,
    pub(crate) has_recovered: bool,
    pub(crate) has_heartbeat: bool,
    pub(crate) told_at: Instant,
    /// Roles whose unit changed, and roles that were asked for in vain. The client gets only the outcome.
    changed_roles: [bool; ROLES],
    refused_roles: [bool; ROLES],
}

impl Default for Observer {
    fn default() -> Self {
        Self {
            seat: None,
            seated_at: Spot::default(),
            is_stale: true,
            visible: OnceLock::new(),
            notices: Vec::new(),
            hand: Hand::default(),
            is_new: true,
            heartbeat_ms: None,
            sees_until: Instant::MIN,
            is_blind: false,
            has_recovered: false,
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
        self.is_stale = true;
        self.rules_changed();
    }

    pub(crate) fn rules_changed(&mut self) {
        self.sees_until = Instant::MIN;
    }

    pub(crate) fn role_refused(&mut self, role: Role) {
        self.refused_roles[role as usize] = true;
    }

    /// `last` is the instant of the publication before.
    pub(crate) fn begin(&mut self, units: &[Option<UnitId>; ROLES], last: Instant) {
        if self.has_news() {
            (self.is_new, self.told_at) = (false, last);
        }
        self.has_heartbeat = false;
        self.notices.clear();
        self.hand = Hand::default();
        self.visible.take();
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
        self.hand.ends[KINDS - 1] > 0 || !self.notices.is_empty() || self.has_heartbeat
    }
}
