//! The scenario's zones, watches and hit checks.

use std::time::Duration;

use move_core::{Heading, Modifier, Point, UnitId, WatchId, ZoneId};
use move_nav::Grid;
use move_scene::{Digest, Hit, Scene, Watch, Zone};

/// In ticks.
const ADD_EVERY: u32 = 30;
/// How many of the latest zones and watches stay.
const KEPT: u64 = 12;

fn zone(turn: u32, at: Point) -> Zone {
    let star = (0..10).map(|corner| at + Heading(corner * 6553).step((700 >> (corner % 2)).into()));
    match turn % 4 {
        0 => Zone::circle(at, 450).with_modifier(Modifier::percent(-35)),
        1 => Zone::polygon(star).edge_to_edge(),
        2 => Zone::rectangle(at - Point::new(5, 0, 900), at + Point::new(5, 0, 900)).for_groups(0b01),
        _ => Zone::circle(at, 900).between_heights(150, 260),
    }
}

/// Before time passes. What the scene refuses is part of the run too.
pub(crate) fn play(scene: &mut Scene<Grid>, tick: u32, digest: &mut Digest) {
    let turn = tick / ADD_EVERY;
    let count = scene.unit_count() as u32;
    let unit = UnitId::new(turn * 5 % count);
    let found = scene.unit(unit).expect("no unit is removed");
    let at = found.position();
    let hit = match tick % 3 {
        0 => Hit::circle(at, 700).in_sight(),
        1 => Hit::cone(at, found.facing(), 1200, 100).edge_to_edge(),
        _ => Hit::line(at, at + found.facing().step(1500.into()), 300),
    };
    let seen = scene.seen_at(Duration::from_millis((tick % 400).into()), Duration::from_millis(45));
    scene.hits(hit.at(seen).except(unit)).into_iter().flatten().for_each(|unit| digest.add(unit.slot.into()));
    if !tick.is_multiple_of(ADD_EVERY) {
        return;
    }
    let _ = scene.set_groups(unit, turn % 4);
    let _ = scene.add_zone(zone(turn, at));
    let other = UnitId::new((unit.slot + 1) % count);
    let watch = if turn.is_multiple_of(2) { Watch::groups(0b11, 800) } else { Watch::unit(other, 1100).edge_to_edge() };
    let _ = scene.add_watch(unit, watch);
    if let Some(old) = (2 * u64::from(turn)).checked_sub(KEPT) {
        let _ = scene.remove_zone(ZoneId(old));
        let _ = scene.remove_watch(WatchId(old + 1));
    }
}
