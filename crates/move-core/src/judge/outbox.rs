//! What is waiting to be told to a unit's client.

use alloc::collections::VecDeque;

use crate::{Cause, Correction, Refusal};

/// Older refusals give way to newer ones. A client that earns more between two polls is not listening.
const REFUSALS_MAX: usize = 16;

/// Only the latest status and the latest correction matter, so each is kept once.
#[derive(Debug, Clone, Default)]
pub(super) struct Outbox {
    pub(super) refusals: VecDeque<Refusal>,
    pub(super) is_status_due: bool,
    pub(super) is_gait_due: bool,
    /// A correction is to be written once the command under way has changed the motion.
    pub(super) cause: Option<Cause>,
    /// That correction has the old revision, so requests that cross it are still judged.
    pub(super) is_next_leg: bool,
    pub(super) correction: Option<Correction>,
}

impl Outbox {
    pub(super) fn push_refusal(&mut self, refusal: Refusal) {
        if self.refusals.len() >= REFUSALS_MAX {
            self.refusals.pop_front();
        }
        self.refusals.push_back(refusal);
    }
}
