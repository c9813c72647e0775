//! A unit without whatever steers it. Behaviours and the judge read this, and change none of it.

use crate::body::{Body, Ground, OpenMove, PathPoint, WalkPlan};
use crate::holds::Holds;
use crate::moment::Moment;
use crate::motion::Drive;
use crate::pacing::Pacing;
use crate::waterline::find_waterlines;
use crate::{Attitude, EventKind, Fixed, Gait, Instant, Mode, MoveError, Pace, Passage, Point, Terrain, Trip, UnitId};

#[derive(Debug, Clone)]
// What passing a waypoint touches comes first.
#[repr(C)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    pub(crate) now: Instant,
    pub(crate) body: Body,
    pub(crate) pacing: Pacing,
    pub(crate) holds: Holds,
}

impl Unit {
    pub(crate) fn position(&self) -> Point {
        self.body.position(self.now)
    }

    /// The speed that a change of plan carries on from.
    pub(crate) fn momentum(&self) -> Fixed {
        self.body.motion().momentum(self.now)
    }

    pub(crate) fn check_landed(&self) -> Result<(), MoveError> {
        match self.body.open_move().map(|open| open.mode) {
            Some(Mode::Special) => Err(MoveError::SpecialInProgress),
            Some(Mode::Jump) => Err(MoveError::JumpInProgress),
            _ => Ok(()),
        }
    }

    pub(crate) fn may_move(&self) -> Result<(), MoveError> {
        self.check_landed()?;
        self.holds.first().map_or(Ok(()), |hold| Err(MoveError::CannotMove { hold }))
    }

    /// What binds its moves. A creature of the water that is stranded moves like any other unit.
    pub(crate) fn ground(&self, terrain: &dyn Terrain) -> Ground {
        let is_in_water = || terrain.is_clear(self.position(), self.position(), Passage::Water);
        if self.pacing.grants().water_only && is_in_water() { Ground::Water } else { Ground::Open }
    }

    /// The ground that the host's routes use: land, and water too for a unit that swims, may swim or is in it.
    pub(crate) fn passage_as(&self, terrain: &dyn Terrain, attitude: Attitude) -> Passage {
        if self.ground(terrain) == Ground::Water {
            return Passage::Water;
        }
        let at = self.position();
        let may_swim = attitude == Attitude::Swim || (self.pacing.grants().swim && self.pacing.mount().is_none());
        if may_swim || !terrain.is_clear(at, at, Passage::Land) { Passage::LandAndWater } else { Passage::Land }
    }

    /// The same in the attitude that it has.
    pub(crate) fn passage(&self, terrain: &dyn Terrain) -> Passage {
        self.passage_as(terrain, self.pacing.gait().attitude)
    }

    /// A trip for a body of its width.
    pub(crate) fn trip(&self, from: Point, to: Point, passage: Passage) -> Trip {
        Trip { radius: self.body.radius(), ..Trip::new(from, to, passage) }
    }

    /// What the move under way would aim for at `pace`.
    pub(crate) fn drive_at(&self, pace: Pace) -> Drive {
        self.body.open_move().unwrap_or(OpenMove::new(Mode::Normal)).drive(pace, self.pacing.is_ramped())
    }

    pub(crate) fn drive(&self) -> Drive {
        self.drive_at(self.pacing.pace())
    }

    pub(crate) fn walk(&mut self, cx: &mut Moment<'_>, plan: WalkPlan<impl Iterator<Item = PathPoint>>) {
        let drive = plan.open.drive(self.pacing.pace(), self.pacing.is_ramped());
        self.body.walk(cx, plan, drive);
        self.find_waterlines(cx.terrain);
    }

    fn is_walk_amphibious(&self) -> bool {
        self.body.open_move().is_some_and(|open| open.ground == Ground::Amphibious)
    }

    /// The distances along the walk under way at which the gait will change, furthest first.
    pub(crate) fn waterlines(&self) -> &[Fixed] {
        if self.is_walk_amphibious() { self.pacing.waterlines() } else { &[] }
    }

    pub(crate) fn next_waterline(&self) -> Instant {
        self.waterlines().last().map_or(Instant::MAX, |&distance| self.body.motion().reach_distance(distance))
    }

    pub(crate) fn find_waterlines(&mut self, terrain: &dyn Terrain) {
        if self.is_walk_amphibious() {
            let motion = self.body.motion();
            let is_wet = self.pacing.gait().attitude == Attitude::Swim;
            find_waterlines(terrain, &motion.path, motion.distance(self.now), is_wet, self.pacing.waterlines_mut());
        }
    }

    /// Makes a change that may alter the pace. A walk under way then goes on at the new one.
    pub(crate) fn change_pace(&mut self, change: impl FnOnce(&mut Self)) {
        let old = self.drive();
        change(self);
        let new = self.drive();
        if new != old {
            self.body.redrive(self.now, new);
        }
    }

    /// Takes a gait, and says so. The pace is left as it is.
    pub(crate) fn show_gait(&mut self, cx: &mut Moment<'_>, new: Gait) {
        let old = self.pacing.gait();
        if old != new {
            self.pacing.set_gait(new);
            self.body.mark_changed();
            cx.emit(EventKind::GaitChanged { old, new });
        }
    }
}
