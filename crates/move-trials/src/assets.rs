//! Raw bytes into the readers of maps, meshes, height maps, route problems and speed tables.

use move_assets::{
    AssetError, AssetErrorKind, Headers, MapSettings, MeshSettings, RawSettings, format_map, is_mesh, parse_heights,
    parse_level, parse_map, parse_map_with, parse_mesh, parse_problems, parse_raw_heights, parse_speed_table,
};
use move_core::{Attributes, Breakdown, Gait, Passage, Point, Terrain, Trip};
use move_nav::{Cell, Grid, Heights, NavMesh};

use crate::tally;

/// Larger maps are read, but not written back or searched, which would take most of the time.
const CELLS_MAX: u32 = 4096;

/// Checks that each reader gives an error or something sound: a map that reads back equal and has clear routes.
pub fn assets(bytes: &[u8]) {
    const KINDS: [&str; 5] = ["map", "mesh", "heights", "problems", "speed_table"];
    tally::expect(KINDS.into_iter().chain(["level", "raw_heights", "opened", "limit", "invalid"]));
    // Any bytes of a fitting length are a RAW file, so those do not count.
    let opened_count =
        || tally::counts().iter().filter(|(name, _)| KINDS.contains(name)).map(|(_, count)| count).sum::<u64>();
    let before = opened_count();
    try_readers(bytes);
    if opened_count() > before {
        tally::count("opened");
    }
}

/// The settings follow from the words in the file.
fn settings_for(bytes: &[u8]) -> MapSettings {
    let if_named = |name: &str| bytes.windows(name.len()).any(|word| word == name.as_bytes()).then(|| name.to_owned());
    let mut settings = MapSettings::default();
    settings.water_layer = if_named("water");
    settings.wall_property = if_named("solid");
    settings.tile_shapes = settings.wall_property.is_some();
    settings.cells_per_tile = 1 + bytes.len() as u32 % 3;
    settings
}

fn named_file(path: &str) -> std::io::Result<Vec<u8>> {
    match path.rsplit('.').next() {
        Some("tsx") => {
            Ok(b"<tileset tilewidth='8' tileheight='40' objectalignment='top'><tile id='0' type='a'/></tileset>".into())
        }
        Some("tx") => {
            Ok(b"<template><tileset firstgid='1' source='b.tsx'/><object gid='1' name='c'/></template>".into())
        }
        _ => Err(std::io::ErrorKind::NotFound.into()),
    }
}

fn try_readers(bytes: &[u8]) {
    let options = settings_for(bytes);
    if let Some(grid) = counted("map", parse_map_with(bytes, &options, named_file)) {
        check_map(&grid);
        if let Some(level) = counted("level", parse_level(bytes, &options, named_file)) {
            assert!(level.grid == grid && level.marks.iter().all(|mark| !mark.points.is_empty()));
        }
    }
    if let Some(map) = counted("raw_heights", parse_raw_heights(bytes, -500, 900, RawSettings::default())) {
        assert!(map.samples().iter().all(|height| (-500..=900).contains(height)));
    }
    if let Some(mesh) = counted("mesh", parse_mesh(bytes, &MeshSettings::default())) {
        assert!(is_mesh("", bytes));
        check_mesh(&mesh);
    }
    if let Some(map) = counted("heights", parse_heights(&with_png_resealed(bytes), -500, 1_000_000_000)) {
        let grid = Grid::new(3, 3).expect("that is a size").with_heights(Heights::Map(map));
        let height = grid.ground_height(Point::new(123, 0, 299)).expect("the map has heights");
        assert!((-500..=1_000_000_000).contains(&height.to_num::<i64>()), "a height of {height}");
    }
    counted("problems", parse_problems(bytes));
    if let Some(table) = counted("speed_table", parse_speed_table(bytes, &Headers::default())) {
        for rows in table.ids().map(|id| table.rows(id).expect("the id is listed")) {
            let speed = Breakdown::of(Attributes::from_speed(600), rows, Gait::default()).speed;
            assert!(speed.is_none_or(|speed| (1..=move_core::SPEED_MAX).contains(&speed)));
        }
    }
}

fn counted<T>(what: &'static str, result: Result<T, AssetError>) -> Option<T> {
    if let Err(error) = &result {
        trace!("as {what}: {error}");
    }
    tally::count(match result.as_ref().map_err(AssetError::kind) {
        Ok(_) => what,
        Err(AssetErrorKind::Limit) => "limit",
        Err(_) => "invalid",
    });
    result.ok()
}

fn check_map(grid: &Grid) {
    if grid.columns() * grid.rows() > CELLS_MAX {
        return;
    }
    let read_back = parse_map(format_map(grid).as_bytes(), &MapSettings::default()).expect("it was just written");
    let [x, _, z] = grid.origin().round();
    assert_eq!(read_back.with_origin(x, z).as_ref(), Ok(grid));
    let [from, to] = [Cell::new(0, 0), Cell::new(grid.columns() - 1, grid.rows() - 1)].map(|cell| grid.centre(cell));
    let route = grid.route(from, to, Passage::Land);
    assert_eq!(route.is_ok(), grid.is_reachable(from, to, Passage::Land));
    let route = route.unwrap_or_default();
    assert!([from].iter().chain(&route).zip(&route).all(|(&from, &to)| grid.is_clear(from, to, Passage::Land)));
}

fn check_mesh(mesh: &NavMesh) {
    let copy = NavMesh::from_bytes(&mesh.to_bytes()).expect("it was just written");
    assert_eq!((&copy, copy.fingerprint()), (mesh, mesh.fingerprint()));
    let corners = mesh.polygons().flat_map(|polygon| polygon.corners().take(2)).take(8);
    let points: Vec<Point> =
        corners.chain(mesh.links().map(|(link, _)| link.to).take(2)).chain(mesh.bounds()).collect();
    for (&from, &to) in points.iter().zip(points.iter().rev()) {
        let mut trip = Trip::new(mesh.nearest(from, Passage::Land).unwrap_or(from), to, Passage::LandAndWater);
        assert_eq!(mesh.obstacle(trip.from, to, trip.passage).is_none(), mesh.is_clear(trip.from, to, trip.passage));
        assert!(mesh.is_reachable(&trip) || mesh.plan(&trip).is_err());
        trip.goes_near = true;
        let steps = mesh.plan(&trip).unwrap_or_default();
        assert!(mesh.cost(trip.from, &steps, trip.passage).is_some(), "{steps:?} from {} is not clear", trip.from);
    }
}

/// Puts the checksum of each whole chunk right, so that a changed header gets as far as the reader.
fn with_png_resealed(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let mut rest = bytes.get_mut(8..).unwrap_or_default();
    while let Some((length, after)) = rest.split_first_chunk_mut()
        && let Some((chunk, after)) = after.split_at_mut_checked(u32::from_be_bytes(*length).saturating_add(4) as usize)
        && let Some((checksum, after)) = after.split_first_chunk_mut()
    {
        *checksum = crc32fast::hash(chunk).to_be_bytes();
        rest = after;
    }
    bytes
}
