//! Sliding along a wall that runs at any angle.

use move_core::{Fixed, Heading, Passage, Point, Terrain};

use super::stairs::is_pushed_along;

/// How far to either side of the stick the wall is felt for: a sixteenth of a circle.
const FEELER_TURN: u16 = 4096;
const FEELER_REACH: Fixed = Fixed::lit("100");
/// A slide that rounding has taken into its wall is tried again this much off it: about 2°.
const TILT: u16 = 364;

/// The ways along the wall just ahead that the stick pushes, the nearest to the stick first.
///
/// Two points of contact give the wall's slant. In a corner, the two sides of the stick feel different walls.
pub(super) fn slides_along_wall(terrain: &dyn Terrain, at: Point, stick: Heading, passage: Passage) -> Vec<Heading> {
    let feel = |turn: u16| {
        let way = Heading(stick.0.wrapping_add(turn));
        terrain.follow_floor(at, at + way.step(FEELER_REACH), passage).err()
    };
    let Some(ahead) = feel(0) else { return Vec::new() };
    let sides = [FEELER_TURN, FEELER_TURN.wrapping_neg()].into_iter().filter_map(feel);
    let slants = sides.filter_map(|side| Heading::of(side - ahead));
    let mut slides: Vec<_> = slants.flat_map(|slant| [slant, Heading(slant.0 ^ (1 << 15))]).collect();
    slides.retain(|&slide| is_pushed_along(stick, slide));
    slides.sort_by_key(|slide| slide.angle_to(stick));
    let tilted = |slide: Heading| {
        let off_the_wall = if stick.turn_to(slide) < 0 { TILT.wrapping_neg() } else { TILT };
        [0, 1, 4].map(|count: u16| Heading(slide.0.wrapping_add(off_the_wall.wrapping_mul(count))))
    };
    slides.into_iter().flat_map(tilted).collect()
}
