//! Poses in floats, for platforms on which wide integers are slow. They follow `pose.rs`, and are only ever drawn.

use std::f64::consts::TAU;

use move_core::{FlightKind, Heading, Instant, Look, Role, Sketch, Trajectory, UnitId};

use crate::pose::{Blend, Pose, TURN_HALF};

const TURN_HALF_MICROS: f64 = TURN_HALF.as_micros() as f64;

/// A [`Pose`] in floats.
#[derive(Debug, Clone, Copy, PartialEq)]
#[expect(missing_docs, reason = "they are a pose's")]
pub struct SketchedPose {
    pub unit: UnitId,
    pub tag: u32,
    pub position: [f64; 3],
    /// In radians, from 0 up to 2π.
    pub facing: f64,
    pub speed: f64,
    pub flight: Option<FlightKind>,
    pub look: Look,
    /// Which of the client's own units it is, if any.
    pub role: Option<Role>,
}

impl SketchedPose {
    pub(crate) fn of_own(Pose { unit, tag, position, facing, speed, flight, look }: Pose, role: Role) -> Self {
        let (position, facing, speed) = (position.to_f64(), facing.to_radians(), speed.to_num());
        Self { unit, tag, position, facing, speed, flight, look, role: Some(role) }
    }
}

/// The two clocks of a frame.
pub(crate) struct Clocks {
    now: f64,
    shown: f64,
}

impl Clocks {
    pub(crate) fn new(now: Instant, shown: Instant) -> Self {
        Self { now: Sketch::instant(now), shown: Sketch::instant(shown) }
    }
}

/// One movement of another unit, with its blend, until the next one is shown.
#[derive(Debug, Clone)]
pub(crate) struct Stretch {
    sketch: Sketch,
    flight: Option<FlightKind>,
    rounds_corners: bool,
    until: f64,
    offset: [f64; 3],
    turn: f64,
    blend_span: f64,
    blend_end: f64,
    /// The leg that it was last on, and that leg's heading. An arctangent costs more than the rest of a pose.
    leg: (usize, f64),
}

impl Stretch {
    pub(crate) fn new(
        trajectory: &Trajectory,
        flight: Option<FlightKind>,
        rounds_corners: bool,
        blend: &Blend,
        until: Instant,
    ) -> Self {
        let (sketch, blend_span) = (trajectory.sketch(), blend.span.as_secs_f64() * 1e6);
        Self {
            flight,
            rounds_corners,
            until: Sketch::instant(until),
            offset: blend.offset.to_f64(),
            turn: f64::from(blend.turn) * Heading(1).to_radians(),
            blend_span,
            blend_end: Sketch::instant(blend.start) + blend_span,
            leg: (0, sketch.facing),
            sketch,
        }
    }

    pub(crate) fn is_shown(&self, clocks: &Clocks) -> bool {
        clocks.shown < self.until
    }

    pub(crate) fn pose(&mut self, clocks: &Clocks, unit: UnitId, tag: u32, look: Look) -> SketchedPose {
        let at = clocks.shown;
        let (distance, speed) = self.sketch.distance_and_speed(at);
        let leg = self.sketch.leg_at(distance);
        let mut position = self.sketch.position(at, distance, leg);
        let mut facing = self.facing(at, leg);
        let left = self.blend_end - clocks.now;
        if left > 0.0 && self.blend_span > 0.0 {
            let share = if left < self.blend_span { (left / self.blend_span).powi(2) } else { 1.0 };
            position = [0, 1, 2].map(|axis| position[axis] + self.offset[axis] * share);
            facing = within_turn(facing + self.turn * share);
        }
        let flight = self.flight.filter(|_| self.sketch.ends_after(at));
        SketchedPose { unit, tag, position, facing, speed, flight, look, role: None }
    }

    fn facing(&mut self, at: f64, leg: usize) -> f64 {
        let sketch = &self.sketch;
        if sketch.keeps_facing || leg == 0 {
            return sketch.facing;
        }
        if self.rounds_corners {
            let (before, after) = (at - TURN_HALF_MICROS, at + TURN_HALF_MICROS);
            let (from, to) = (sketch.distance_and_speed(before).0, sketch.distance_and_speed(after).0);
            let place = |at, distance| sketch.position(at, distance, sketch.leg_at(distance));
            if !sketch.leg_holds(leg, from, to)
                && let Some(chord) = heading_of(place(before, from), place(after, to))
            {
                return chord;
            }
        }
        if self.leg.0 != leg {
            let [from, to] = sketch.leg_ends(leg);
            self.leg = (leg, heading_of(from, to).unwrap_or(sketch.facing));
        }
        self.leg.1
    }
}

/// The way from one point to another, if they are apart over the ground.
pub(crate) fn heading_of(from: [f64; 3], to: [f64; 3]) -> Option<f64> {
    let (x, z) = (to[0] - from[0], to[2] - from[2]);
    (x != 0.0 || z != 0.0).then(|| within_turn(x.atan2(z)))
}

/// For an angle that is less than a turn outside.
fn within_turn(angle: f64) -> f64 {
    let angle = if angle < 0.0 { angle + TAU } else { angle };
    if angle >= TAU { angle - TAU } else { angle }
}
