//! Whether what the judge finds has any effect. Nothing else reads [`Rules::observe_only`].

use alloc::boxed::Box;

use crate::moment::Moment;
use crate::{EventKind, MoveError, Rules};

/// Every refusal, limit and guard goes through this, so an observing judge declines them all in one way.
#[derive(Debug, Clone, Copy)]
pub(super) enum Enforcement {
    Enforcing,
    Observing,
}

impl Enforcement {
    pub(super) fn of(rules: &Rules) -> Self {
        if rules.observe_only { Self::Observing } else { Self::Enforcing }
    }

    /// Refuses the request, or only reports that it would.
    pub(super) fn refuse(self, cx: &mut Moment<'_>, error: MoveError) -> Result<(), MoveError> {
        match self {
            Self::Enforcing => return Err(error),
            Self::Observing => cx.emit(EventKind::WouldRefuse(Box::new(error))),
        }
        Ok(())
    }

    /// What is allowed, or what was asked for.
    pub(super) fn limit<T>(self, asked: T, allowed: impl FnOnce() -> T) -> T {
        match self {
            Self::Enforcing => allowed(),
            Self::Observing => asked,
        }
    }

    /// Whether a rule stands in the way. None does while observing, and nothing is reported.
    pub(super) fn forbids(self, is_broken: impl FnOnce() -> bool) -> bool {
        self.limit(false, is_broken)
    }
}
