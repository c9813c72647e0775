//! A Tiled map with its marks.

use crate::api::{self, Nothing};
use crate::typed::{call, point};

#[test]
fn the_grid_and_the_marks_of_a_map_with_negative_tiles_lie_together() {
    let map = "<map width='1' height='1' tilewidth='8' tileheight='8' infinite='1'><layer name='collision'>\
               <data encoding='csv'><chunk x='-2' y='0' width='1' height='1'>1</chunk></data></layer>\
               <objectgroup><object template='well.tx' x='-4' y='4'/></objectgroup></map>";
    let template =
        api::NamedFile { path: "well.tx".into(), file: b"<template><object name='well'/></template>".into() };
    let grid = api::GridSettings { cell_size: Some(50), origin_x: Some(1000), ..Default::default() };
    let arguments =
        api::GridFileArguments { file: map.into(), grid: Some(grid), map: None, named_files: vec![template] };
    let terrain = call::<api::TerrainMapAnswer>(0, "TerrainMapFactory.FromGridFile", arguments.clone()).terrain_map;
    assert_eq!(call::<api::Bounds>(terrain, "TerrainMap.Bounds", Nothing {}).least, point(900, 0));
    let marks = call::<api::Level>(0, "LevelFactory.Read", arguments).marks;
    assert_eq!((marks[0].name.as_str(), marks[0].centre), ("well", point(975, 25)));
}
