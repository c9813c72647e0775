//! Working out what hinders a new track.

use super::case::Case;
use super::claim::Anchor;
use super::hindrance::Hindrance;
use super::intent::{Action, Intent};
use crate::motion::{Node, Path};
use crate::{Heading, Passage, Point};

impl Case<'_> {
    /// It goes by the request's own whole-unit points, so that the client can work out the very same.
    pub(super) fn hindrance(&self, intent: Intent, anchor: Anchor, path: &Path) -> Hindrance {
        let claimed = self.claimed();
        let points = match &intent.action {
            Action::Stop => return Hindrance::NONE,
            Action::Continue => {
                let before = self.track().hindrance;
                let turned = self.request.facing.map(|facing| self.percent_along(facing, path));
                return Hindrance { percent: turned.unwrap_or(before.percent), ..before };
            }
            Action::Walk => &self.request.path[..],
            Action::Jump(jump) => core::slice::from_ref(&jump.to),
        };
        let ahead = || points.iter().map(|&point| Point::from(point));
        let mut percent = 100;
        if let Some((strafe, facing)) = self.unit.pacing.grants().strafe.zip(self.request.facing) {
            // A claim that is further from its anchor could disguise which way a short leg goes.
            let start = if self.is_claim_rounded_from(anchor.point) { claimed } else { anchor.point };
            percent = strafe.percent_along(facing, [start].into_iter().chain(ahead())) as u8;
        }
        let is_dry = |(from, to)| self.terrain.is_clear(from, to, Passage::Land);
        let is_wet = match intent.action {
            _ if self.unit.pacing.wading_speed().is_none() => false,
            Action::Jump(_) => !is_dry((claimed, claimed)),
            _ => ![claimed].into_iter().chain(ahead()).zip(ahead()).all(is_dry),
        };
        self.enforcement.limit(Hindrance::NONE, || Hindrance { percent, is_wet })
    }

    /// What hinders the body on its way to `join`. Otherwise a client could claim a stretch with one facing, and have
    /// the body cover it with another.
    pub(super) fn hindrance_to(&self, join: Point, anchor: Anchor, facing: Option<Heading>) -> Hindrance {
        let here = self.unit.position();
        if here.is_within(self.slack(), join) {
            return Hindrance::NONE;
        }
        let turned = facing.map(|facing| Hindrance::of_body(self.unit, facing, [here, join].into_iter()));
        let is_wet = self.unit.pacing.wading_speed().is_some() && self.terrain.is_water(anchor.point);
        self.enforcement.limit(Hindrance::NONE, || Hindrance { is_wet, ..turned.unwrap_or(Hindrance::NONE) })
    }

    fn percent_along(&self, facing: Heading, path: &Path) -> u8 {
        let strafe = self.unit.pacing.grants().strafe.filter(|_| self.enforcement.forbids(|| true));
        strafe.map_or(100, |strafe| strafe.percent_along(facing, path.nodes().iter().map(Node::point)) as u8)
    }
}
