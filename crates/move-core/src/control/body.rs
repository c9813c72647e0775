//! The body's plan: how it joins the track without ever jumping or passing its cap.

use alloc::vec::Vec;

use super::claim::Anchor;
use super::{Corner, Kind, Track};
use crate::ground::Draper;
use crate::math::{MICROS_PER_SECOND, first_where, narrow, saturate, wide};
use crate::motion::{Drive, FLIGHT_MICROS_MAX, Motion, Path, Profile, Ramp, Stride, Timing};
use crate::mover::{OpenMove, check_leg};
use crate::time::micros;
use crate::{
    Attitude, Context, Fixed, Gait, JumpRequest, MoveError, Mover, Passage, Point, SPEED_MAX, StopReason, Terrain,
};

/// The most corners between a body and its track.
const CORNERS_MAX: usize = 256;
/// How many corners ahead a short cut is looked for, besides the last.
const LOOKAHEAD_MAX: usize = 16;
const TAKE_OFF_WAIT_MICROS_MAX: i64 = 500_000;

#[derive(Debug, Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct PendingJump {
    to: Point,
    micros: i64,
    height: i32,
    take_off_speed: Fixed,
}

impl PendingJump {
    #[cfg(feature = "save")]
    pub(super) fn is_sound(self) -> bool {
        self.to.is_in_range()
            && (0..=FLIGHT_MICROS_MAX).contains(&self.micros)
            && (Fixed::ZERO..=SPEED_MAX.into()).contains(&self.take_off_speed)
    }
}

/// The microseconds that `distance` takes at `speed`, rounded up.
fn micros_at(distance: Fixed, speed: u32) -> i64 {
    let speed = wide(speed.max(1).into());
    saturate((wide(distance) * MICROS_PER_SECOND + speed - 1) / speed).min(FLIGHT_MICROS_MAX)
}

fn own_ground(gait: Gait) -> Passage {
    if gait.attitude == Attitude::Swim { Passage::Water } else { Passage::Land }
}

impl Mover {
    /// The highest speed of the body from now on: the legal speed plus the headroom for catching up.
    fn cap(&self) -> Ramp {
        let control = self.ctl();
        let percent = if control.rules.classic.is_some() { 100 } else { control.rules.catch_up_percent };
        let cap = (u64::from(self.pace.speed) * u64::from(percent) / 100).min(SPEED_MAX.into()) as u32;
        let from = control.legal_speed(self.now) + Fixed::from(cap - self.pace.speed);
        Ramp::new(from.clamp(cap.into(), SPEED_MAX.into()), cap, control.legal.rate)
    }

    /// Where the body joins a track, and when it aims to.
    pub(super) fn join_on(&self, profile: &Profile) -> (Fixed, i64) {
        let rules = &self.ctl().rules;
        let micros =
            if rules.classic.is_some() { 0 } else { micros(rules.join).min(profile.micros_to(profile.length)) };
        (if micros < profile.micros_to(profile.length) { profile.distance(micros) } else { profile.length }, micros)
    }

    /// Drops the corners that can be seen past, and checks the legs that are left. A door may have closed since.
    pub(super) fn shorten(
        &self,
        terrain: &dyn Terrain,
        gait: Gait,
        corners: &mut Vec<Corner>,
    ) -> Result<(), MoveError> {
        let rules = &self.ctl().rules;
        if rules.classic.is_some() {
            return Ok(());
        }
        let (mut from, mut next, mut kept) = (self.position(), 0, 0);
        while next < corners.len() {
            let last = corners.len() - 1;
            let near = (next + 1..last).take(LOOKAHEAD_MAX).rev();
            let mut farther = (next < last).then_some(last).into_iter().chain(near);
            match farther.find(|&far| terrain.is_clear(from, corners[far].0, own_ground(gait))) {
                Some(far) => next = far,
                None if rules.observe_only => {}
                None => check_leg(terrain, 0, from, corners[next].0, Passage::LandAndWater)?,
            }
            (from, corners[kept]) = (corners[next].0, corners[next]);
            (next, kept) = (next + 1, kept + 1);
        }
        corners.truncate(kept);
        if kept > CORNERS_MAX && !rules.observe_only { Err(MoveError::Backlog { limit: CORNERS_MAX }) } else { Ok(()) }
    }

    /// Sends the body through `corners` to the point at `join` on the control's track, and on along it.
    pub(super) fn plan_body(
        &mut self,
        cx: &mut Context<'_>,
        corners: &[Corner],
        join_micros: i64,
        open: OpenMove,
        continues: bool,
    ) {
        let (from, facing, cap) = (self.position(), self.motion.facing(self.now), self.cap());
        let mut path = self.retire(false).restart(from, 0);
        let control = self.ctl();
        let (track, mut draper) = (&control.track, Draper::new(cx.terrain, control.rules.height_tolerance));
        corners.iter().take(Path::NODES_MAX / 4).for_each(|&(point, waypoint)| draper.push(&mut path, point, waypoint));
        let (body_join, profile) = (path.length(), track.profile);
        let after_join = if corners.is_empty() { -Fixed::DELTA } else { track.join };
        for node in track.path.between(after_join, profile.length).iter().skip(corners.is_empty().into()) {
            path.push(node.point(), node.waypoint());
        }
        if profile.length < track.path.length() {
            path.push(track.end(), None);
        }

        // The body goes at one even pace until it meets the track: at the time aimed for, or as soon as the cap allows.
        let planned =
            |micros| (body_join + (profile.distance(micros) - track.join).max(Fixed::ZERO)).min(path.length());
        let lead_micros = if control.rules.classic.is_some() || cap.to == 0 {
            None
        } else if planned(join_micros) <= cap.distance(join_micros) {
            Some(join_micros)
        } else {
            let latest = cap.micros_to(path.length()).max(join_micros);
            let is_met = |micros| planned(micros) <= cap.distance(micros);
            (latest <= Stride::LEAD_MICROS_MAX).then(|| first_where(join_micros, latest, is_met))
        };
        let origin = lead_micros.map_or(Fixed::ZERO, planned);
        let lead_micros = lead_micros.unwrap_or(0);
        let speed = profile.speed(lead_micros).min(cap.speed(lead_micros));
        let profile = Profile::new(speed, Drive::new(self.pace, self.is_ramped, open.brakes), path.length() - origin);
        self.ctl_mut().track.body_join = body_join;
        self.begin(
            cx,
            Motion::new(self.now, path, Timing::Walk(Stride { origin, lead_micros, profile }), facing),
            open,
            continues,
        );
    }

    /// Starts a client's jump. Returns the landing's track.
    ///
    /// One that is faster than running is stretched in time, not refused: a slow may have crossed it on its way.
    pub(super) fn plan_jump(
        &mut self,
        terrain: &dyn Terrain,
        jump: JumpRequest,
        anchor: Anchor,
        buffer: Path,
    ) -> Track {
        let to = Point::from(jump.to).on_ground(terrain).clamp_to_range();
        let distance = anchor.point.distance(to);
        let asked = micros(jump.duration).min(FLIGHT_MICROS_MAX);
        let micros =
            if self.ctl().rules.observe_only { asked } else { asked.max(micros_at(distance, self.pace.speed)) };
        let height = jump.height.min(crate::COORDINATE_MAX as u32) as i32;
        self.ctl_mut().queue.jump = Some(PendingJump { to, micros, height, take_off_speed: anchor.speed });
        let debt = distance.max(narrow(wide(self.pace.speed.into()) * i128::from(asked) / MICROS_PER_SECOND));
        Track { debt, ..Track::rest(self.now, buffer, to, Fixed::MAX, Kind::Landing) }
    }

    /// Whether the body is near enough to the take-off point to jump from where it is.
    pub(super) fn may_jump_from_here(&self, terrain: &dyn Terrain, anchor: Point, to: Point) -> bool {
        let (here, near) = (self.position(), self.cap().distance(micros(self.ctl().rules.join)));
        here.is_within(near, anchor)
            && (self.ctl().rules.observe_only || terrain.is_clear(here, to, Passage::LandAndWater))
    }

    /// After a stall the body can be past the take-off point, or far short of it. Going there to jump would keep later
    /// requests waiting for longer than the credit covers, so a jump over walkable ground is then walked.
    pub(super) fn landing_to_walk_to(
        &self,
        terrain: &dyn Terrain,
        anchor: Anchor,
        jump: JumpRequest,
        gait: Gait,
    ) -> Option<Point> {
        let is_past = anchor.along? < self.ctl().track.body_along(&self.motion, self.now);
        let is_far = !self.position().is_within(self.cap().distance(TAKE_OFF_WAIT_MICROS_MAX), anchor.point);
        let to = Point::from(jump.to).on_ground(terrain).clamp_to_range();
        ((is_past || is_far) && terrain.is_clear(anchor.point, to, own_ground(gait))).then_some(to)
    }

    /// The body is on its way to the landing point on foot.
    pub(super) fn skip_jump(&mut self) {
        if let Some(jump) = self.ctl_mut().queue.jump.take() {
            self.take_off_speed = jump.take_off_speed;
            self.ctl_mut().track.body_join = self.motion.path.length();
        }
    }

    /// Takes off, if a jump is pending and the body has got to its take-off point.
    pub(super) fn start_pending_jump(&mut self, cx: &mut Context<'_>) {
        if self.open.is_none() {
            self.start_jump(cx);
        }
    }

    pub(super) fn start_jump(&mut self, cx: &mut Context<'_>) {
        let Some(jump) = self.ctl_mut().queue.jump.take() else { return };
        let (here, is_observing) = (self.position(), self.ctl().rules.observe_only);
        if !is_observing && !cx.terrain.is_clear(here, jump.to, Passage::LandAndWater) {
            // A door closed while the body made for the take-off point.
            self.take_over(crate::Cause::Terrain);
            self.halt(cx, StopReason::Blocked);
            self.sync_control(cx);
            return;
        }
        let fastest = if is_observing { 0 } else { micros_at(here.distance(jump.to), self.cap().to) };
        self.take_off(cx, jump.to, jump.micros.max(fastest), jump.height, jump.take_off_speed);
        self.ctl_mut().track.body_join = self.motion.path.length();
    }
}
