//! Sliding along a wall that runs at a slant, which a grid draws as a staircase.

use move_core::{Fixed, Heading, Passage, Point, Terrain};

use super::rounding::{WALL_GAP, cast};

/// The highest and the deepest step that counts as part of a slanting wall.
pub(super) const STEP_MAX: Fixed = Fixed::lit("400");
/// How far apart the top of a step is looked for.
const PROBE: Fixed = Fixed::lit("16");
const QUARTER: u16 = 1 << 14;

/// From the notch at `at`, the way over a step to the next notch: along the riser, and then along the tread.
///
/// The two notches give the slant of the wall. As on a straight one, the stick must have a quarter of its push that way.
pub(super) fn over_step(terrain: &dyn Terrain, at: Point, stick: Heading, passage: Passage) -> Option<[Point; 2]> {
    let axes = (0..4).map(|quarter| Heading(quarter * QUARTER)).filter(|axis| axis.angle_to(stick) < QUARTER);
    let sides = |axis: Heading| [QUARTER, 3 * QUARTER].map(|turn| (axis, Heading(axis.0.wrapping_add(turn))));
    axes.flat_map(sides).find_map(|(ahead, aside)| {
        let contact = |from: Point, way: Heading, reach: Fixed| terrain.obstacle(from, from + way.step(reach), passage);
        let riser = contact(at, ahead, 3 * WALL_GAP)?;
        // Without a tread behind it, this is the end of a straight wall and no staircase.
        let tread = contact(at, Heading(aside.0.wrapping_add(2 * QUARTER)), STEP_MAX)?;
        let notch = riser + (tread - at);
        let offsets = (1..).map(|probe| PROBE * probe).take_while(|&offset| offset + at.distance(tread) <= STEP_MAX);
        let tops = offsets.map(|offset| Point::from((at + aside.step(offset)).on_ground(terrain).round()));
        tops.take_while(|&top| top.is_in_range() && terrain.is_clear(at, top, passage)).find_map(|top| {
            let end = cast(terrain, top, ahead, STEP_MAX, passage)?;
            let slant = Heading::of(end + ahead.step(WALL_GAP) - notch)?;
            let is_past_riser = top.distance(end) > at.distance(riser);
            (is_past_riser && is_pushed_along(stick, slant)).then_some([top, end])
        })
    })
}

/// Whether a quarter or more of the stick's push goes this way.
pub(super) fn is_pushed_along(stick: Heading, way: Heading) -> bool {
    Heading(stick.angle_to(way)).step(Fixed::ONE).z * 4 >= 1
}

/// Drops the points that can be seen past, so that the unit glides by the steps and does not go into each notch.
pub(super) fn smooth(terrain: &dyn Terrain, mut from: Point, points: &[[i32; 3]], passage: Passage) -> Vec<[i32; 3]> {
    let mut kept = Vec::new();
    let mut rest = points;
    while !rest.is_empty() {
        let next = rest.iter().rposition(|&point| terrain.is_clear(from, point.into(), passage)).unwrap_or(0);
        kept.push(rest[next]);
        from = rest[next].into();
        rest = &rest[next + 1..];
    }
    kept
}
