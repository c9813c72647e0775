//! Starting a walk, and changing one that is under way.

use core::mem;

use super::{Body, Ground, OpenMove};
use crate::ground::{Contact, Draper, first_contact};
use crate::moment::Moment;
use crate::motion::{Drive, Motion, Path, Profile, Stride, Timing};
use crate::route::Onward;
use crate::{Fixed, Instant, Point, StopReason, Terrain};

/// How far a path that the host lays on the ground may stray from it.
const HEIGHT_TOLERANCE: u32 = 25;

/// A point to walk through, with its place in the path that was asked for if it has one.
pub(crate) type PathPoint = (Point, Option<u16>);

/// Each point with its place in the list.
pub(crate) fn numbered(points: impl IntoIterator<Item = Point>) -> impl Iterator<Item = PathPoint> {
    points.into_iter().enumerate().map(|(index, point)| (point, Some(index as u16)))
}

/// A walk that the host or a behaviour asks for.
pub(crate) struct WalkPlan<P> {
    pub(crate) points: P,
    pub(crate) open: OpenMove,
    /// The first speed.
    pub(crate) speed: Fixed,
    /// How far along the path it already is.
    pub(crate) head_start: Fixed,
    /// It ends this far along the path, if that is before the last point.
    pub(crate) length: Fixed,
    pub(crate) follows_ground: bool,
    /// A walk under way stays the same move.
    pub(crate) continues: bool,
    /// The host has chosen the attitude, so water does not change it.
    pub(crate) keeps_attitude: bool,
    /// It ends at a link.
    pub(crate) onward: Option<Onward>,
}

impl<P> WalkPlan<P> {
    /// A new move on the ground, through all the points.
    pub(crate) fn new(points: P, open: OpenMove, speed: Fixed) -> Self {
        Self {
            points,
            open,
            speed,
            head_start: Fixed::ZERO,
            length: Fixed::MAX,
            follows_ground: true,
            continues: false,
            keeps_attitude: false,
            onward: None,
        }
    }
}

impl Body {
    pub(crate) fn walk(&mut self, cx: &mut Moment<'_>, plan: WalkPlan<impl Iterator<Item = PathPoint>>, drive: Drive) {
        let mut draper = Draper::new(cx.terrain, HEIGHT_TOLERANCE);
        let room = plan.points.size_hint().0;
        self.take_off_speed = Fixed::ZERO;
        self.walk_as_laid(cx, plan.open, plan.continues, room, |path| {
            for (point, waypoint) in plan.points {
                if plan.follows_ground { draper.push(path, point, waypoint) } else { path.push(point, waypoint) }
            }
            path.cut(plan.length);
            let origin = plan.head_start.min(path.length());
            Stride::new(origin, Profile::new(plan.speed, drive, path.length() - origin))
        });
    }

    /// Starts a walk. `lay` extends a path that starts here and has `room` for more points, and returns its timing.
    pub(crate) fn walk_as_laid(
        &mut self,
        cx: &mut Moment<'_>,
        open: OpenMove,
        continues: bool,
        room: usize,
        lay: impl FnOnce(&mut Path) -> Stride,
    ) {
        let from = self.position(cx.now);
        let facing = self.motion.facing(cx.now);
        let mut path = self.history.file(&mut self.motion, cx.now, false).restart(from, room);
        let stride = lay(&mut path);
        self.begin(cx, Motion::new(cx.now, path, Timing::Walk(stride), facing), open, continues);
    }

    /// Anchors the walk under way here and now, and goes on under `drive`.
    pub(crate) fn redrive(&mut self, now: Instant, drive: Drive) {
        if self.motion.heeds(now, drive) {
            if self.motion.start < now {
                self.history.file_copy(&self.motion, now);
            }
            self.motion.redrive(now, drive, None);
            self.set_wakes(now);
            self.mark_changed();
        }
    }

    /// The walk under way no longer changes the attitude at waterlines.
    pub(crate) fn keep_attitude(&mut self) {
        if let Some(open) = self.open.as_mut().filter(|open| open.ground == Ground::Amphibious) {
            open.ground = Ground::Open;
        }
    }

    /// Changes the limit of the walk under way. It takes effect with the next drive.
    pub(crate) fn limit_speed(&mut self, limit: u32) {
        if let Some(open) = self.open.as_mut().filter(|open| !open.is_flight()) {
            open.speed_limit = limit;
        }
    }

    /// Whether walls bind it. They do not during a move that skips the check.
    pub(crate) fn heeds_walls(&self) -> bool {
        self.open.is_none_or(|open| open.ground != Ground::Unchecked) && !self.is_over_gap()
    }

    /// How far along its path it can go, if a wall is across the rest.
    pub(crate) fn length_to_wall(&self, terrain: &dyn Terrain, now: Instant) -> Option<Fixed> {
        let passage = self.open?.ground.passage().filter(|_| !self.is_over_gap())?;
        let covered = self.motion.distance(now);
        if self.is_in_flight() && terrain.has_floors() {
            let from = self.ground_below(terrain, now);
            let contact = terrain.follow_floor(from, self.motion.path.end(), passage).err()?;
            return Some(covered + Contact { distance: from.distance(contact), point: contact }.short());
        }
        let contact = first_contact(terrain, &self.motion.path, covered, passage)?;
        Some(contact.short().max(covered))
    }

    /// Ends the move under way at `length` along its path, as blocked. A walk goes there under `drive`.
    pub(crate) fn cut_short(&mut self, terrain: &dyn Terrain, now: Instant, length: Fixed, drive: Drive) {
        self.open = self.open.map(|open| OpenMove { ends_as: Some(StopReason::Blocked), ..open });
        self.history.file_copy(&self.motion, now);
        if let Timing::Flight(arc) = self.motion.timing {
            let from = self.motion.path.start();
            let to = self.motion.path.point_at(length);
            let to = Point { y: to.y - arc.lift_left(length, self.motion.path.length()), ..to };
            let to = to.on_floor_from(terrain, self.motion.footing(self.motion.start));
            let timing = Timing::Flight(arc.cut(length, self.motion.path.length()));
            let mut path = mem::take(&mut self.motion.path).restart(from, 1);
            path.push(to, None);
            let cut = Motion::new(self.motion.start, path, timing, self.motion.facing);
            self.motion = Motion { keeps_facing: self.motion.keeps_facing, ..cut }.keeping(self.motion.kept_facing);
        } else {
            self.motion.redrive(now, drive, Some(length));
        }
        self.set_wakes(now);
        self.mark_changed();
    }
}
