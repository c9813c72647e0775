//! Jumps and special moves.

use core::time::Duration;

use super::{Body, Ground, OpenMove};
use crate::checks::{check_leg, check_range};
use crate::ground::Contact;
use crate::math::{narrow, wide};
use crate::moment::Moment;
use crate::motion::{Arc, FLIGHT_MICROS_MAX, Motion, Timing};
use crate::time::micros;
use crate::{
    Aim, Easing, EventKind, Fixed, FlightKind, Instant, Jump, Link, LinkKind, Mode, MoveError, Passage, Point, Special,
    StopReason, Terrain,
};

/// A floor that is less far down is behind a wall, and not below a ledge.
const LEDGE_MIN: Fixed = Fixed::lit("50");

/// A flight from wherever the body is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FlightPlan {
    to: Point,
    arc: Arc,
    open: OpenMove,
    /// The speed that the first move after it may resume.
    take_off_speed: Fixed,
    /// The flight under way stays the same move.
    continues: bool,
    /// The id of the link that it crosses.
    link: Option<u32>,
}

impl FlightPlan {
    fn new(to: Point, arc: Arc, mode: Mode) -> Self {
        Self { to, arc, open: OpenMove::new(mode), take_off_speed: Fixed::ZERO, continues: false, link: None }
    }

    pub(crate) fn jump(to: Point, micros: i64, height: i32, take_off_speed: Fixed) -> Self {
        Self { take_off_speed, ..Self::new(to, Arc::new(FlightKind::Jump, Easing::Linear, height, micros), Mode::Jump) }
    }

    /// It takes `micros` if that is longer than the link asks for at this speed.
    pub(crate) fn across(link: Link, speed: u32, at_least_micros: i64) -> Self {
        let flight = link.flight(speed);
        let kind = if link.kind == LinkKind::Teleport { FlightKind::Blink } else { FlightKind::Jump };
        let arc = Arc::new(kind, Easing::Linear, flight.height, micros(flight.duration).max(at_least_micros));
        let mut plan = Self::new(link.to, Arc { is_over_gap: true, ..arc }, Mode::Jump);
        plan.open.ends_as = Some(StopReason::Link);
        plan.link = Some(link.id);
        plan
    }

    /// Goes on over the edge at `contact`, if there is a lower floor to land on.
    fn falling(mut self, terrain: &dyn Terrain, from: Point, contact: Point, passage: Passage) -> Option<Self> {
        let landing = terrain.floor_below(Point { y: contact.y - LEDGE_MIN, ..self.to }, passage)?;
        // The arc that is still at the height of the start as it passes the edge, within reason.
        let drop = wide(from.y - landing.y).max(0);
        let beyond = wide(contact.distance(landing)).max(1);
        let height = narrow((drop * wide(from.distance(landing)) / (4 * beyond)).min(drop));
        self.to = landing;
        self.arc.height = self.arc.height.saturating_add(height.saturating_to_num());
        self.arc.is_over_gap = true;
        Some(self)
    }

    pub(crate) fn continuing(self) -> Self {
        Self { continues: true, ..self }
    }
}

fn check_duration(duration: Duration) -> Result<i64, MoveError> {
    Some(micros(duration))
        .filter(|&micros| micros <= FLIGHT_MICROS_MAX)
        .ok_or(MoveError::OutOfRange { what: "the duration" })
}

impl Body {
    pub(crate) fn plan_jump(
        &self,
        terrain: &dyn Terrain,
        now: Instant,
        jump: Jump,
        ground: Ground,
    ) -> Result<FlightPlan, MoveError> {
        let to = check_range(jump.to)?;
        let micros = check_duration(jump.duration)?;
        check_leg(terrain, 0, self.position(now), to, ground.passage().unwrap_or(Passage::LandAndWater))?;
        let mut plan = FlightPlan::jump(to, micros, jump.height, self.motion.momentum(now));
        plan.open.ground = ground;
        Ok(plan)
    }

    pub(crate) fn plan_special(
        &self,
        terrain: &dyn Terrain,
        now: Instant,
        special: Special,
        ground: Ground,
    ) -> Result<FlightPlan, MoveError> {
        // From mid-air, the move is aimed and cut along the ground below.
        let from = self.ground_below(terrain, now).clamp_to_range();
        let micros = check_duration(special.duration)?;
        let to = self.aim(terrain, now, from, special.aim)?;
        let mut plan =
            FlightPlan::new(to, Arc::new(special.kind, special.easing, special.height, micros), Mode::Special);
        plan.open.ground = ground;
        plan.arc.is_over_gap = self.is_over_gap();
        let passage = ground.passage().unwrap_or(Passage::LandAndWater);
        if let Some(point) = terrain.obstacle(from, to, passage) {
            if let Some(fall) = special.falls.then(|| plan.falling(terrain, from, point, passage)).flatten() {
                return Ok(fall);
            }
            let length = from.distance(to);
            let short = Contact { distance: from.distance(point), point }.short();
            let end = from.toward(to, short.min(length)).on_floor_near(terrain, point.y);
            let end = if terrain.is_clear(from, end, passage) { end } else { from };
            // A blink has no line to stop on in mid-air.
            plan.to = if micros == 0 { Point { y: to.y, ..end } } else { end }.on_floor_near(terrain, end.y);
            plan.arc = plan.arc.cut(from.distance(end), length);
            plan.open.ends_as = Some(StopReason::Blocked);
        }
        Ok(plan)
    }

    fn footing(&self, now: Instant) -> Point {
        if self.is_in_flight() { self.motion.footing(now) } else { self.position(now) }
    }

    pub(super) fn is_over_gap(&self) -> bool {
        matches!(self.motion.timing, Timing::Flight(arc) if arc.is_over_gap) && self.is_in_flight()
    }

    /// Where it is, or in a flight the ground that it is over. A straight flight can pass under the top of a ramp.
    pub(crate) fn ground_below(&self, terrain: &dyn Terrain, now: Instant) -> Point {
        if !self.is_in_flight() {
            return self.position(now);
        }
        self.motion.footing(now).on_floor_from(terrain, self.motion.footing(self.motion.start))
    }

    fn aim(&self, terrain: &dyn Terrain, now: Instant, from: Point, aim: Aim) -> Result<Point, MoveError> {
        let ahead = |distance: Fixed| from + self.motion.facing(now).step(distance);
        let to = match aim {
            Aim::To(to) => return check_range(to),
            Aim::Ahead(distance) => ahead(distance.into()),
            Aim::AwayFrom { source, distance } if from.distance(check_range(source)?) == 0 => {
                ahead(-Fixed::from(distance))
            }
            Aim::AwayFrom { source, distance } => from.toward(source, -Fixed::from(distance)),
            Aim::Near { target, gap } => {
                from.toward(check_range(target)?, (from.distance(target) - Fixed::from(gap)).max(Fixed::ZERO))
            }
        };
        Ok(check_range(Point { y: from.y, ..to })?.on_floor_from(terrain, from).clamp_to_range())
    }

    pub(crate) fn fly(&mut self, cx: &mut Moment<'_>, plan: FlightPlan) {
        let from = self.position(cx.now);
        let facing = self.motion.facing(cx.now);
        let lift = from.clamp_to_range().y - self.footing(cx.now).clamp_to_range().y;
        let mut path = self.history.file(&mut self.motion, cx.now, plan.arc.micros == 0).restart(from, 1);
        path.push(plan.to, None);
        let mut motion = Motion::new(cx.now, path, Timing::Flight(Arc { lift, ..plan.arc }), facing);
        motion.keeps_facing = matches!(plan.arc.kind, FlightKind::Knockback | FlightKind::Pull);
        self.take_off_speed = plan.take_off_speed;
        plan.link.into_iter().for_each(|id| cx.emit(EventKind::LinkTaken { id }));
        self.begin(cx, motion, plan.open, plan.continues);
    }
}
