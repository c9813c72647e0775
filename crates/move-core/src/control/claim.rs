//! Whether a claimed position is believable, and where the new track starts.

use alloc::vec::Vec;
use core::time::Duration;

use super::intent::{Action, Intent};
use super::{Corner, Kind, Verdict};
use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::time::micros;
use crate::{Context, Fixed, HISTORY, MoveError, Mover, Passage, Point, Request, Terrain};

/// Where the new track starts. It is on the old one and not at the claim, or the slack could be farmed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Anchor {
    pub(super) point: Point,
    pub(super) speed: Fixed,
    /// The distance along the old track, if it was found there.
    pub(super) along: Option<Fixed>,
    pub(super) credit_micros: i64,
    /// Only when observing: the claim was not believed, so the body is put there.
    pub(super) is_placed: bool,
}

impl Mover {
    /// Finds the anchor, and fills `corners` with the body's way to it. `Err` inside is a request that needs no more.
    pub(super) fn believe(
        &self,
        cx: &mut Context<'_>,
        request: &Request,
        intent: Intent,
        corners: &mut Vec<Corner>,
    ) -> Result<Result<Anchor, Verdict>, MoveError> {
        let error = match self.locate(cx.terrain, request, intent, corners) {
            Ok(Ok(_)) if self.is_in_flight() => None,
            Err(error) => Some(error),
            found => return found,
        };
        error.map(|error| self.object(cx, error)).transpose()?;
        corners.clear();
        let (point, speed) = (Point::from(request.position).on_ground(cx.terrain), self.motion.momentum(self.now));
        let along =
            (self.ctl().track.kind == Kind::Walk).then(|| self.ctl().track.path.locate(point, Fixed::MAX, None).0);
        Ok(Ok(Anchor { point, speed, along, credit_micros: 0, is_placed: true }))
    }

    fn locate(
        &self,
        terrain: &dyn Terrain,
        request: &Request,
        intent: Intent,
        corners: &mut Vec<Corner>,
    ) -> Result<Result<Anchor, Verdict>, MoveError> {
        let (control, claimed, now) = (self.ctl(), Point::from(request.position), self.now);
        let (track, slack) = (&control.track, Fixed::from(control.rules.slack));
        if control.rules.classic.is_some() {
            return self.locate_classically(terrain, request, corners);
        }
        if track.kind == Kind::Led && now < self.motion.end + control.rules.credit {
            return self.locate_near_body(terrain, claimed, corners).map(Ok);
        }
        let expected = track.profile.distance(now.micros_since(track.start));
        let is_continuing = intent.action == Action::Continue;
        let (along, distance) = track.path.locate(claimed, track.profile.length, is_continuing.then_some(expected));
        if distance > slack {
            let error = MoveError::OffTrack { claimed, distance, allowed: slack };
            return self.locate_after_reset(terrain, request, corners).ok_or(error);
        }
        if is_continuing && intent.is_report && !control.is_track_stale && along <= expected + slack {
            return Ok(Err(Verdict::Ignored));
        }
        let credit_micros = self.pay(claimed, track.cost_of(along))?;
        track.retrace(&self.motion, now, along, corners);
        let (point, speed) = (track.path.point_at(along), track.speed_at(along));
        Ok(Ok(Anchor { point, speed, along: Some(along), credit_micros, is_placed: false }))
    }

    fn pay(&self, claimed: Point, cost: Fixed) -> Result<i64, MoveError> {
        let control = self.ctl();
        match control.budget.credit_after(self.now, cost, self.budget_speeds(), &control.rules) {
            credit @ 0.. => Ok(credit),
            debt => {
                let (early, credit) = (Duration::from_micros(debt.unsigned_abs()), self.credit().unwrap_or_default());
                Err(MoveError::TooFast { claimed, early, credit })
            }
        }
    }

    /// Whether a client that sends no revision may not have heard of the last reset yet.
    pub(super) fn may_have_crossed_reset(&self, request: &Request) -> bool {
        request.revision.is_none() && self.now < self.ctl().reset_lasts
    }

    pub(super) fn is_at_reset_point(&self, request: &Request) -> bool {
        self.ctl().reset_point.is_within(self.ctl().rules.slack.into(), request.position.into())
    }

    /// For such a client, a claim at the reset point starts again there, and any other is taken to be an old one.
    fn locate_after_reset(
        &self,
        terrain: &dyn Terrain,
        request: &Request,
        corners: &mut Vec<Corner>,
    ) -> Option<Result<Anchor, Verdict>> {
        if !self.may_have_crossed_reset(request) {
            return None;
        }
        if !self.is_at_reset_point(request) {
            return Some(Err(Verdict::Dropped));
        }
        let (point, credit_micros) = (self.ctl().reset_point, self.ctl().budget.credit_micros);
        self.approach(terrain, point, corners).ok()?;
        Some(Ok(Anchor { point, speed: Fixed::ZERO, along: None, credit_micros, is_placed: false }))
    }

    /// The client shows a unit that the host leads a little late, so its claim is near the body but on no track.
    fn locate_near_body(
        &self,
        terrain: &dyn Terrain,
        claimed: Point,
        corners: &mut Vec<Corner>,
    ) -> Result<Anchor, MoveError> {
        let (rules, here) = (&self.ctl().rules, self.position());
        let reach = narrow(wide(self.legal_speed()) * i128::from(micros(rules.credit)) / MICROS_PER_SECOND);
        let (distance, allowed) = (here.distance(claimed), reach + Fixed::from(rules.slack));
        if distance > allowed {
            return Err(MoveError::OffTrack { claimed, distance, allowed });
        }
        let point = claimed.on_ground(terrain);
        let length = self.approach(terrain, point, corners)?;
        let (speed, credit_micros) = (self.motion.momentum(self.now), self.pay(claimed, length)?);
        Ok(Anchor { point, speed, along: None, credit_micros, is_placed: false })
    }

    fn locate_classically(
        &self,
        terrain: &dyn Terrain,
        request: &Request,
        corners: &mut Vec<Corner>,
    ) -> Result<Result<Anchor, Verdict>, MoveError> {
        let (control, claimed) = (self.ctl(), Point::from(request.position));
        let classic = control.rules.classic.unwrap_or_default();
        let compensation = if self.now < control.compensation_lasts { control.compensation } else { Fixed::ZERO };
        let offset = claimed - self.position();
        let (distance, allowed) =
            (offset.x.abs() + offset.z.abs(), compensation.saturating_add(classic.tolerance.into()));
        if distance > allowed {
            return self.locate_after_reset(terrain, request, corners).ok_or(MoveError::TooFar {
                claimed,
                distance,
                allowed,
            });
        }
        let point = claimed.on_ground(terrain);
        if !classic.ends_only {
            self.approach(terrain, point, corners)?;
        }
        let (speed, credit_micros) = (self.motion.momentum(self.now), control.budget.credit_micros);
        Ok(Ok(Anchor { point, speed, along: None, credit_micros, is_placed: false }))
    }

    /// The corners of a way from the body to a point that is on no track. Returns its length.
    fn approach(&self, terrain: &dyn Terrain, to: Point, corners: &mut Vec<Corner>) -> Result<Fixed, MoveError> {
        // A client sees its unit late, so it may still be in water that the host has led the unit through.
        let (from, path) = (self.position(), &self.motion.path);
        let passed = || {
            [
                self.position_at(self.now - HISTORY),
                path.point_at(path.locate(to, self.motion.distance(self.now), None).0),
            ]
        };
        let wet =
            (self.ctl().track.kind == Kind::Led).then(passed).into_iter().flatten().find(|&at| terrain.is_water(at));
        let passage = self.clients_passage(terrain, wet.unwrap_or(from));
        if terrain.is_clear(from, to, passage) {
            return Ok(from.distance(to));
        }
        let blocked = || MoveError::Blocked { leg: 0, at: terrain.obstacle(from, to, passage).unwrap_or(to) };
        let route = terrain
            .route(from, to, passage)
            .ok()
            .filter(|route| route.len() <= Request::POINTS_MAX)
            .ok_or_else(blocked)?;
        corners.extend(route.iter().map(|&corner| (corner, None)));
        Ok([from]
            .iter()
            .chain(&route)
            .zip(&route)
            .fold(Fixed::ZERO, |sum, (from, &to)| sum.saturating_add(from.distance(to))))
    }

    /// The ground that the client's paths may touch. A unit that was put in water may always wade out.
    pub(super) fn clients_passage(&self, terrain: &dyn Terrain, at: Point) -> Passage {
        if self.may_enter_water() || !terrain.is_clear(at, at, Passage::Land) {
            Passage::LandAndWater
        } else {
            Passage::Land
        }
    }
}
