//! Finding a straight leg that leads away from a threat.

use crate::{Fixed, Heading, Passage, Point, Terrain};

/// A sixteenth of a circle.
const TURN: u16 = 4096;
/// How many turns to either side of straight away are tried. More than a quarter circle gets a unit out of a corner.
const TURNS_MAX: u16 = 6;
/// A leg that gains less is not worth taking.
const GAIN_MIN: Fixed = Fixed::lit("1");
/// How far short of a wall a leg ends.
const WALL_GAP: Fixed = Fixed::lit("2");

/// As much of a leg as is open. `None` if that is next to nothing.
pub(super) fn open_leg(terrain: &dyn Terrain, passage: Passage, from: Point, to: Point) -> Option<Point> {
    let to = to.clamp_to_range();
    let contact = match terrain.follow_floor(from, to, passage) {
        Ok(end) => return Some(end),
        Err(contact) => contact,
    };
    let length = from.distance(contact) - WALL_GAP;
    whole_leg(terrain, passage, from, from.toward(to, length)).filter(|_| length >= WALL_GAP)
}

/// The end of a leg on the floor that it keeps to, if all of it is open.
pub(super) fn whole_leg(terrain: &dyn Terrain, passage: Passage, from: Point, to: Point) -> Option<Point> {
    to.is_in_range().then(|| terrain.follow_floor(from, to, passage).ok()).flatten()
}

/// The heading away from a threat. From the very same spot, it is backwards for a unit with this facing.
pub(super) fn away_from(threat: Point, from: Point, facing: Heading) -> Heading {
    Heading::of(from - threat).unwrap_or(Heading(facing.0.wrapping_add(1 << 15)))
}

/// The end of the leg of at most `length`, from those that suit, that gets furthest from the threat.
pub(super) fn step_away(
    terrain: &dyn Terrain,
    passage: Passage,
    from: Point,
    (threat, facing): (Point, Heading),
    length: Fixed,
    suits: impl Fn(Point) -> bool,
) -> Option<Point> {
    let away = away_from(threat, from, facing);
    let length = length.max(2 * GAIN_MIN);
    if let Some(straight) = whole_leg(terrain, passage, from, from + away.step(length)).filter(|&end| suits(end)) {
        return Some(straight);
    }
    let turns = (0..=TURNS_MAX).flat_map(|count| [count * TURN, (count * TURN).wrapping_neg()]).skip(1);
    let ends = turns
        .filter_map(|turn| open_leg(terrain, passage, from, from + Heading(away.0.wrapping_add(turn)).step(length)));
    let to_beat = from.distance(threat).saturating_add(GAIN_MIN);
    ends.filter(|&end| end.distance(threat) >= to_beat && suits(end)).max_by_key(|end| end.distance_squared(threat))
}
