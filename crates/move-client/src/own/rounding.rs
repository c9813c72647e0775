//! Whole-unit points that keep clear of walls.

use move_core::{Fixed, Heading, Passage, Point, Terrain};

/// How far short of a wall a leg ends, and the shortest leg worth sending.
pub(super) const WALL_GAP: Fixed = Fixed::lit("8");

/// The whole-unit point to claim for `at`. A walk that the server told is rounded, so it can cut into a corner.
pub(super) fn free_point(terrain: &dyn Terrain, at: Point, passage: Passage) -> [i32; 3] {
    let nearest = Point::from(at.round_on(terrain, passage));
    let mut around = [0, -1, 1].into_iter().flat_map(|x| [0, -1, 1].map(|z| nearest + Point::new(x, 0, z)));
    around.find(|&point| terrain.is_clear(point, point, passage)).unwrap_or(nearest).round()
}

/// The whole-unit point next to `at` from which `to` can be seen, as a rounded one may graze a corner.
pub(super) fn round_towards(terrain: &dyn Terrain, at: Point, to: Point, passage: Passage) -> [i32; 3] {
    let nearest = free_point(terrain, at, passage);
    if terrain.is_clear(nearest.into(), to, passage) {
        return nearest;
    }
    let corners =
        [at.x.floor(), at.x.ceil()].into_iter().flat_map(|x| [at.z.floor(), at.z.ceil()].map(|z| Point { x, z, ..at }));
    corners.into_iter().find(|&corner| terrain.is_clear(corner, to, passage)).map_or(nearest, Point::round)
}

/// The whole-unit end of a clear leg of up to `length`, if there is room for one.
pub(super) fn cast(terrain: &dyn Terrain, from: Point, way: Heading, length: Fixed, passage: Passage) -> Option<Point> {
    let ahead = from + way.step(length + WALL_GAP);
    let contact = terrain.follow_floor(from, ahead, passage).err();
    let length = contact.map_or(length, |contact| from.distance(contact) - WALL_GAP);
    let end = from + way.step(length);
    (length >= WALL_GAP && end.is_in_range())
        .then(|| Point::from(round_towards(terrain, end.on_floor_from(terrain, from), from, passage)))
        .filter(|&end| terrain.is_clear(from, end, passage))
}
