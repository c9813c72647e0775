//! The factories of plain values.

use std::time::Duration;

use move_core::{Attributes, Follow, Grants, GroundChange, Modifier, Move, Point, Rules, Special, UnitId, Update};
use move_nav::NavMesh;
use move_scene::Unit;

use super::terrain_map::{opener, sized};
use crate::api;
use crate::convert::IntoApi;
use crate::failure::{Outcome, SurefootStatus};

pub(crate) fn attributes_from_speed(speed: i32) -> Outcome<Attributes> {
    Ok(Attributes::from_speed(speed))
}

pub(crate) fn modifier_percent(percent: i32) -> Outcome<Modifier> {
    Ok(Modifier::percent(percent))
}

pub(crate) fn rules_preset(name: String) -> Outcome<Rules> {
    Rules::preset(&name).ok_or_else(|| {
        SurefootStatus::BadArgument.because(format!("the presets are {}, and not {name:?}", Rules::PRESETS.join(", ")))
    })
}

pub(crate) fn level_read(
    file: Vec<u8>,
    grid: Option<api::GridSettings>,
    map: Option<move_assets::MapSettings>,
    named_files: Vec<api::NamedFile>,
) -> Outcome<api::Level> {
    let mut marks = move_assets::parse_level(&file, &sized(map, grid.as_ref()), opener(&named_files))?.marks;
    let origin = grid.map_or(Point::ZERO, |grid| Point::new(grid.origin_x(), 0, grid.origin_z()));
    for point in marks.iter_mut().flat_map(|mark| mark.points.iter_mut().chain([&mut mark.centre])) {
        *point = *point + origin;
    }
    Ok(api::Level { marks: marks.into_api() })
}

pub(crate) fn grants_athlete() -> Outcome<Grants> {
    Ok(Grants::athlete())
}

pub(crate) fn grants_trusting() -> Outcome<Grants> {
    Ok(Grants::trusting())
}

pub(crate) fn grants_aquatic() -> Outcome<Grants> {
    Ok(Grants::aquatic())
}

pub(crate) fn move_to(goal: Point) -> Outcome<Move> {
    Ok(Move::to(goal))
}

pub(crate) fn move_route_to(goal: Point) -> Outcome<Move> {
    Ok(Move::route_to(goal))
}

pub(crate) fn special_knockback(source: Point, distance: u32, duration: Duration) -> Outcome<Special> {
    Ok(Special::knockback(source, distance, duration))
}

pub(crate) fn follow_attack(target: UnitId, gap: u32) -> Outcome<Follow> {
    Ok(Follow::attack(target, gap))
}

pub(crate) fn follow_keep_range(target: UnitId, least: u32, most: u32) -> Outcome<Follow> {
    Ok(Follow::keep_range(target, least, most))
}

pub(crate) fn ground_change_door(area: u16, is_open: bool) -> Outcome<GroundChange> {
    Ok(NavMesh::door(area, is_open))
}

pub(crate) fn update_decode(bytes: Vec<u8>) -> Outcome<Update> {
    Ok(move_net::decode_update(&bytes)?)
}

pub(crate) fn unit_at(position: Point, speed: i32) -> Outcome<Unit> {
    Ok(Unit::at(position).with_speed(speed))
}
