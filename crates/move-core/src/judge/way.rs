//! Whether a request's path is walkable: walls, water and height.

use super::case::Case;
use super::claim::Anchor;
use super::intent::{Action, Intent};
use crate::checks::check_leg;
use crate::ground::{Draper, first_contact};
use crate::moment::Moment;
use crate::motion::Path;
use crate::{Attitude, Fixed, MoveError, Passage, Point, Terrain};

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
    if !terrain.is_clear(claimed, to, passage) {
        return None;
    }
    let elbows = [claimed, Point { x: anchor.x, ..claimed }, Point { z: anchor.z, ..claimed }];
    let is_clear =
        |&elbow: &Point| terrain.is_clear(anchor, elbow, passage) && terrain.is_clear(elbow, claimed, passage);
    elbows.into_iter().find(is_clear).map(|elbow| [elbow, claimed])
}

impl Case<'_> {
    /// Extends `path`, which starts at the anchor, to the new track. Returns how far along it the unit may go.
    pub(super) fn lay_track(
        &self,
        cx: &mut Moment<'_>,
        intent: &mut Intent,
        anchor: Anchor,
        path: &mut Path,
    ) -> Result<Fixed, MoveError> {
        let passage = self.passage_from(anchor.point);
        let fault = match intent.action {
            Action::Stop => None,
            Action::Walk => self.lay_points(passage, path),
            Action::Continue => {
                path.extend(&self.track().path, anchor.along.unwrap_or(Fixed::MAX), Fixed::MAX);
                let contact = first_contact(self.terrain, path, Fixed::ZERO, passage);
                contact.map(|contact| MoveError::Blocked { leg: 0, at: contact.point })
            }
            Action::Jump(jump) => match intent.link {
                // The claim is at the link, but its y may be a lie.
                Some(link) => check_leg(self.terrain, 0, anchor.point, link.from, Passage::LandAndWater).err(),
                None => self.check_flight(anchor.point, self.on_own_floor(anchor.point, jump.to), passage).err(),
            },
        };
        if let Some(error) = fault {
            self.enforcement.refuse(cx, error)?;
        }
        match intent.action {
            Action::Jump(_) => Ok(Fixed::ZERO),
            _ => self.fit_to_ground(cx, self.claimed_beside(anchor.point), intent, path),
        }
    }

    /// Water can be jumped over, but not landed in without leave.
    fn check_flight(&self, from: Point, to: Point, landing: Passage) -> Result<(), MoveError> {
        let over = if landing == Passage::Water { landing } else { Passage::LandAndWater };
        if let Err(error) = check_leg(self.terrain, 0, from, to, over) {
            via_claim(self.terrain, from, self.claimed_beside(from), to, over).ok_or(error)?;
        }
        check_leg(self.terrain, 0, to, to, landing)
    }

    /// Returns the first fault.
    fn lay_points(&self, passage: Passage, path: &mut Path) -> Option<MoveError> {
        let terrain = self.terrain;
        let claimed = self.claimed_beside(path.start());
        let mut draper = Draper::new(terrain, self.judge.rules.height_tolerance);
        let mut fault = None;
        if !self.manner.checks_legs {
            fault = check_leg(terrain, 0, claimed, claimed, passage).err();
        }
        for (leg, &to) in self.request.path.iter().enumerate() {
            let to = if terrain.has_floors() { self.on_own_floor(path.end(), to) } else { to.into() };
            let checked = match self.manner.checks_legs {
                true => check_leg(terrain, leg, path.end(), to, passage),
                false if leg + 1 == self.request.path.len() => check_leg(terrain, leg, to, to, passage),
                false => Ok(()),
            };
            let may_be_graze = checked.is_err() && leg == 0;
            match may_be_graze.then(|| via_claim(terrain, path.end(), claimed, to, passage)).flatten() {
                Some(detour) => detour.into_iter().for_each(|point| draper.push(path, point, None)),
                None => fault = fault.or(checked.err()),
            }
            if self.enforcement.forbids(|| fault.is_some()) {
                break;
            }
            draper.push(path, to, Some(leg as u16));
        }
        if let Some(length) = draper.gave_up_at {
            path.cut(length);
        }
        fault
    }

    /// How far along `path` the unit may go in its attitude. One that is wrong through no fault of the client's is
    /// changed to the one that suits.
    pub(super) fn fit_to_ground(
        &self,
        cx: &mut Moment<'_>,
        claimed: Point,
        intent: &mut Intent,
        path: &Path,
    ) -> Result<Fixed, MoveError> {
        match self.open_length(cx, claimed, *intent, path) {
            Err(MoveError::WrongGround { .. }) if self.may_miss_shore() => {
                let attitude = if self.terrain.is_water(claimed) { Attitude::Swim } else { Attitude::Stand };
                intent.gait = self.unit.pacing.allowance().nearest(intent.gait.with(attitude));
                self.open_length(cx, claimed, *intent, path)
            }
            outcome => outcome,
        }
    }

    /// A path may cross the waterline, as old clients send whole routes. The unit goes on only a little past it, until a
    /// request changes its attitude.
    fn open_length(
        &self,
        cx: &mut Moment<'_>,
        claimed: Point,
        intent: Intent,
        path: &Path,
    ) -> Result<Fixed, MoveError> {
        let length = path.length();
        let shore = Fixed::from(self.judge.rules.shore);
        if self.unit.pacing.grants().water_only {
            return Ok(self.enforcement.limit(length, || self.length_into_water(path, shore)));
        }
        if !self.must_suit_ground(intent) {
            return Ok(length);
        }
        let swims = intent.gait.attitude == Attitude::Swim;
        let ground = if swims { Passage::Water } else { Passage::Land };
        if self.terrain.has_floors() && intent.action == Action::Walk && self.own_line_keeps_to(ground, path.start()) {
            return Ok(length);
        }
        let suits = |distance: Fixed| self.terrain.is_water(path.point_at(distance)) == swims;
        let mut from = if suits(shore) { shore } else { Fixed::ZERO };
        if !suits(from) && self.terrain.is_water(claimed) != swims {
            self.enforcement.refuse(cx, MoveError::WrongGround { at: claimed })?;
            return Ok(length);
        }
        for _ in 0..DIPS_MAX {
            from = first_contact(self.terrain, path, from, ground).map_or(length, |contact| contact.distance + shore);
            if from >= length || !suits(from) {
                break;
            }
        }
        Ok(self.enforcement.limit(length, || from.min(length)))
    }

    /// A mesh's routes run along the very shore, which is open to walkers and swimmers both.
    /// The anchor may lie a fraction beyond it, so the line from the claim decides.
    fn own_line_keeps_to(&self, ground: Passage, anchor: Point) -> bool {
        let step = |from, &to: &[i32; 3]| self.terrain.follow_floor(from, to.into(), ground);
        self.is_claim_rounded_from(anchor)
            && self.request.path.iter().try_fold(self.claimed_beside(anchor), step).is_ok()
    }

    /// A stranded creature of the water may touch it, but not come out again once it is `shore` in.
    fn length_into_water(&self, path: &Path, shore: Fixed) -> Fixed {
        let is_stranded = self.passage_from(path.start()) != Passage::Water;
        let Some(entry) = first_contact(self.terrain, path, Fixed::ZERO, Passage::Land).filter(|_| is_stranded) else {
            return path.length();
        };
        let afloat = (entry.distance + shore).min(path.length());
        first_contact(self.terrain, path, afloat, Passage::Water).map_or(path.length(), |exit| exit.short().max(afloat))
    }

    fn must_suit_ground(&self, intent: Intent) -> bool {
        let allowance = self.unit.pacing.allowance();
        let keeps_attitude_at_rest = intent.action == Action::Stop && intent.gait.attitude == allowance.gait.attitude;
        let rides = allowance.mount.is_some() || matches!(intent.gait.attitude, Attitude::Ride | Attitude::Vehicle);
        allowance.grants.swim && !allowance.grants.any_attitude && !rides && !keeps_attitude_at_rest
    }
}
