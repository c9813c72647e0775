//! The methods of judging, behind one interface. Nothing else reads [`Rules::classic`].

use alloc::vec::Vec;

use super::case::{Case, Manner};
use super::claim::Claim;
use super::compensation::Compensation;
use super::intent::Intent;
use super::{classic, credit};
use crate::body::PathPoint;
use crate::unit::Unit;
use crate::{Classic, MoveError, Rules};

#[derive(Clone, Copy)]
pub(super) enum Method<'a> {
    Credit(&'a Rules),
    Classic(&'a Classic),
}

impl<'a> Method<'a> {
    pub(super) fn of(rules: &'a Rules) -> Self {
        rules.classic.as_ref().map_or(Self::Credit(rules), Self::Classic)
    }

    pub(super) fn manner(self) -> Manner {
        match self {
            Self::Credit(rules) => credit::manner(rules),
            Self::Classic(rules) => classic::manner(rules),
        }
    }

    /// Finds where the new track starts, and fills `corners` with the body's way there.
    pub(super) fn locate(
        self,
        case: &Case<'_>,
        intent: Intent,
        corners: &mut Vec<PathPoint>,
    ) -> Result<Claim, MoveError> {
        match self {
            Self::Credit(_) => credit::locate(case, intent, corners),
            Self::Classic(rules) => classic::locate(rules, case, corners),
        }
    }

    /// Returns whether the change is held back until the client acknowledges it.
    pub(super) fn note_speed_change(self, compensation: &mut Compensation, unit: &Unit) -> bool {
        match self {
            Self::Credit(_) => false,
            Self::Classic(rules) => classic::note_speed_change(rules, compensation, unit),
        }
    }
}
