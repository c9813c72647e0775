//! Whether a request's path is walkable: walls, water and height.

use super::claim::Anchor;
use super::intent::{Action, Intent};
use crate::ground::{Draper, first_contact};
use crate::motion::Path;
use crate::mover::check_leg;
use crate::{Attitude, Context, Fixed, MoveError, Mover, Passage, Point, Request, Terrain};

/// A path that dips into the wrong ground more often than this is open only that far.
const DIPS_MAX: usize = 64;

/// The anchor may be a little off the client's own line, and so graze a corner that the client does not.
/// The way is then through the claim, with an elbow if the corner is between the two.
pub(super) fn via_claim(
    terrain: &dyn Terrain,
    anchor: Point,
    claimed: Point,
    to: Point,
    passage: Passage,
) -> Option<[Point; 2]> {
    let elbows = [claimed, Point { x: anchor.x, ..claimed }, Point { z: anchor.z, ..claimed }];
    let is_clear =
        |&elbow: &Point| terrain.is_clear(anchor, elbow, passage) && terrain.is_clear(elbow, claimed, passage);
    terrain.is_clear(claimed, to, passage).then(|| elbows.into_iter().find(is_clear))?.map(|elbow| [elbow, claimed])
}

impl Mover {
    /// Lays the new track's path from the anchor. Returns how far along it the unit may go in the gait asked for.
    ///
    /// An attitude that is wrong through no fault of the client's is changed to the one that suits.
    pub(super) fn lay_track(
        &self,
        cx: &mut Context<'_>,
        request: &Request,
        intent: &mut Intent,
        anchor: Anchor,
        path: &mut Path,
    ) -> Result<Fixed, MoveError> {
        match self.lay_track_as_asked(cx, request, *intent, anchor, path) {
            Err(MoveError::WrongGround { at }) if self.may_miss_shore() => {
                let attitude = if cx.terrain.is_water(at) { Attitude::Swim } else { Attitude::Stand };
                intent.gait = self.grants().nearest(intent.gait.with(attitude), self.mount);
                self.open_length(cx, at, *intent, path)
            }
            outcome => outcome,
        }
    }

    fn lay_track_as_asked(
        &self,
        cx: &mut Context<'_>,
        request: &Request,
        intent: Intent,
        anchor: Anchor,
        path: &mut Path,
    ) -> Result<Fixed, MoveError> {
        let (terrain, claimed) = (cx.terrain, Point::from(request.position));
        let passage = self.clients_passage(terrain, anchor.point);
        match intent.action {
            Action::Stop => {}
            Action::Walk => self.lay_points(cx, request, passage, path)?,
            Action::Continue => {
                path.extend(&self.ctl().track.path, anchor.along.unwrap_or(Fixed::MAX), Fixed::MAX);
                if let Some(contact) = first_contact(terrain, path, Fixed::ZERO, passage) {
                    self.object(cx, MoveError::Blocked { leg: 0, at: contact.point })?;
                }
            }
            Action::Jump(jump) => {
                // Water can be jumped over, but not landed in without leave.
                let to = Point::from(jump.to);
                let flight = check_leg(terrain, 0, anchor.point, to, Passage::LandAndWater).or_else(|error| {
                    via_claim(terrain, anchor.point, claimed, to, Passage::LandAndWater).map(drop).ok_or(error)
                });
                flight.and(check_leg(terrain, 0, to, to, passage)).or_else(|error| self.object(cx, error))?;
                return Ok(Fixed::ZERO);
            }
        }
        self.open_length(cx, claimed, intent, path)
    }

    fn lay_points(
        &self,
        cx: &mut Context<'_>,
        request: &Request,
        passage: Passage,
        path: &mut Path,
    ) -> Result<(), MoveError> {
        let (terrain, rules, claimed) = (cx.terrain, &self.ctl().rules, Point::from(request.position));
        let ends_only = rules.classic.is_some_and(|classic| classic.ends_only);
        let (mut draper, mut fault) = (Draper::new(terrain, rules.height_tolerance), None);
        if ends_only {
            fault = check_leg(terrain, 0, claimed, claimed, passage).err();
        }
        for (leg, to) in request.path.iter().map(|&point| Point::from(point)).enumerate() {
            let checked = match ends_only {
                true if leg + 1 < request.path.len() => Ok(()),
                true => check_leg(terrain, leg, to, to, passage),
                false => check_leg(terrain, leg, path.end(), to, passage),
            };
            match (checked.is_err() && leg == 0).then(|| via_claim(terrain, path.end(), claimed, to, passage)).flatten()
            {
                Some(detour) => detour.into_iter().for_each(|point| draper.push(path, point, None)),
                None => fault = fault.or(checked.err()),
            }
            if fault.is_some() && !rules.observe_only {
                break;
            }
            draper.push(path, to, Some(leg as u16));
        }
        if let Some(length) = draper.gave_up_at {
            path.cut(length);
        }
        fault.map_or(Ok(()), |error| self.object(cx, error))
    }

    /// A path may cross the waterline, as old clients send whole routes. The unit goes on only a little past it, until a
    /// request changes its attitude.
    fn open_length(
        &self,
        cx: &mut Context<'_>,
        claimed: Point,
        intent: Intent,
        path: &Path,
    ) -> Result<Fixed, MoveError> {
        let (terrain, grants, rules) = (cx.terrain, self.grants(), &self.ctl().rules);
        let (length, shore, swims) = (path.length(), Fixed::from(rules.shore), intent.gait.attitude == Attitude::Swim);
        let keeps_attitude_at_rest = intent.action == Action::Stop && intent.gait.attitude == self.gait.attitude;
        let rides = self.mount.is_some() || matches!(intent.gait.attitude, Attitude::Ride | Attitude::Vehicle);
        if grants.any_attitude || !grants.swim || rides || keeps_attitude_at_rest {
            return Ok(length);
        }
        let suits = |distance: Fixed| terrain.is_water(path.point_at(distance)) == swims;
        let mut from = if suits(shore) { shore } else { Fixed::ZERO };
        if !suits(from) && terrain.is_water(claimed) != swims {
            self.object(cx, MoveError::WrongGround { at: claimed })?;
            return Ok(length);
        }
        for _ in 0..DIPS_MAX {
            let contact = first_contact(terrain, path, from, if swims { Passage::Water } else { Passage::Land });
            from = contact.map_or(length, |contact| contact.distance + shore);
            if from >= length || !suits(from) {
                break;
            }
        }
        Ok(if rules.observe_only { length } else { from.min(length) })
    }
}
