//! The body's plan: how it joins the track without ever jumping or passing its cap.

use core::mem;

use super::case::Manner;
use super::decision::{Acceptance, Style};
use super::method::Method;
use super::state::Judge;
use super::track::Track;
use crate::body::{OpenMove, PathPoint};
use crate::ground::Draper;
use crate::math::first_where;
use crate::motion::{Drive, Path, Profile, Ramp, Stride};
use crate::unit::Unit;
use crate::{Fixed, Instant, SPEED_MAX, Terrain};

/// The body's walk onto the track and along it.
pub(crate) struct Joining<'a> {
    track: &'a mut Track,
    corners: &'a [PathPoint],
    height_tolerance: u32,
    cap: Ramp,
    /// When the body aims to meet the track. `None` if it does not hurry.
    join_micros: Option<i64>,
    drive: Drive,
}

impl Judge {
    /// The highest speed of the body from now on: the legal speed plus the headroom for catching up.
    pub(super) fn cap(&self, unit: &Unit, manner: Manner) -> Ramp {
        self.cap_over(self.speed(unit), unit, manner)
    }

    fn cap_over(&self, speed: u32, unit: &Unit, manner: Manner) -> Ramp {
        let percent = manner.catch_up.map_or(100, |catch_up| catch_up.percent);
        let cap = (u64::from(speed) * u64::from(percent) / 100).min(SPEED_MAX.into()) as u32;
        let hindered = Fixed::from(unit.pacing.pace().speed - speed);
        let from = self.legal_speed(unit.now) - hindered + Fixed::from(cap - speed);
        Ramp::new(from.clamp(cap.into(), SPEED_MAX.into()), cap, self.legal.rate)
    }

    /// Keeps the parts of a style that only observers care about.
    pub(crate) fn take_style(&mut self, style: Style) {
        self.near_block = style.near_block;
        self.pass_through = style.pass_through.or(self.pass_through);
    }

    pub(crate) fn take_track(&mut self, now: Instant, accepted: &Acceptance) {
        self.settle(now, accepted.anchor.credit);
        self.is_track_stale = false;
        let path = mem::replace(&mut self.draft.path, mem::take(&mut self.track.path));
        self.track = Track {
            start: now,
            path,
            profile: accepted.profile,
            join: accepted.join,
            body_join: Fixed::ZERO,
            debt: Fixed::ZERO,
            brakes: accepted.brakes,
            kind: accepted.kind,
            hindrance: accepted.hindrance,
        };
        self.wading = accepted.wading;
    }

    /// The way onto the track that was just taken.
    pub(crate) fn joining(
        &mut self,
        unit: &Unit,
        accepted: &Acceptance,
        open: OpenMove,
        join_micros: i64,
    ) -> Joining<'_> {
        let manner = Method::of(&self.rules).manner();
        let speed = self.speed(unit).min(accepted.way_in.slow(unit, unit.pacing.pace().speed));
        // A body that is held back falls behind, so the next report must lay its way afresh.
        self.is_track_stale |= speed < self.speed(unit);
        let cap = self.cap_over(speed, unit, manner);
        Joining {
            track: &mut self.track,
            corners: &self.draft.corners,
            height_tolerance: self.rules.height_tolerance,
            cap,
            join_micros: (manner.catch_up.is_some() && cap.to > 0).then_some(join_micros),
            drive: open.drive(unit.pacing.pace(), unit.pacing.is_ramped()),
        }
    }
}

impl Joining<'_> {
    /// Extends `path`, which starts at the body, and returns its timing.
    pub(crate) fn lay(self, terrain: &dyn Terrain, path: &mut Path) -> Stride {
        let mut draper = Draper::new(terrain, self.height_tolerance);
        for &(point, waypoint) in self.corners.iter().take(Path::NODES_MAX / 4) {
            draper.push(path, point, waypoint);
        }
        self.track.body_join = path.length();
        let track = &*self.track;
        let ahead = match self.corners {
            [] => &track.path.between(-Fixed::DELTA, track.profile.length)[1..],
            _ => track.path.between(track.join, track.profile.length),
        };
        for node in ahead {
            path.push(node.point(), node.waypoint());
        }
        if track.profile.length < track.path.length() {
            path.push(track.end(), None);
        }
        self.time(path.length())
    }

    /// The body goes at one even pace until it meets the track: at the time aimed for, or as soon as the cap allows.
    fn time(&self, length: Fixed) -> Stride {
        let track = &*self.track;
        let client_at =
            |micros| (track.body_join + (track.profile.distance(micros) - track.join).max(Fixed::ZERO)).min(length);
        let is_met = |micros| client_at(micros) <= self.cap.distance(micros);
        let lead_micros = self.join_micros.and_then(|aim| {
            if is_met(aim) {
                return Some(aim);
            }
            let latest = self.cap.micros_to(length).max(aim);
            (latest <= Stride::LEAD_MICROS_MAX).then(|| first_where(aim, latest, is_met))
        });
        let origin = lead_micros.map_or(Fixed::ZERO, client_at);
        let lead_micros = lead_micros.unwrap_or(0);
        let speed = track.profile.speed(lead_micros).min(self.cap.speed(lead_micros));
        Stride { origin, lead_micros, profile: Profile::new(speed, self.drive, length - origin) }
    }
}
