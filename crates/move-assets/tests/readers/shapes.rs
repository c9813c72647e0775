//! Tiled's objects, tilesets and templates. Tiles are 32 pixels wide.

use std::io;

use move_assets::{AssetError, AssetErrorKind, Level, MapSettings, MarkKind, format_map, parse_level, read_level};
use move_core::{Passage, Point, Terrain};
use move_nav::Grid;

use crate::assert_refused;

const TILESET: &str = "<tileset tilewidth='32' tileheight='32'>
    <tile id='0'><objectgroup><object x='0' y='0' width='16' height='16'/><object x='0' y='0' width='32' height='8'/></objectgroup></tile>
    <tile id='1'><properties><property name='Solid' type='bool' value='true'/></properties></tile>
    <tile id='2'><properties><property name='solid' type='bool' value='false'/><property name='wet' value='1'/></properties></tile>
    <tile id='3'><objectgroup><object x='16' y='0' width='16' height='16'/></objectgroup></tile></tileset>";

fn rows(grid: &Grid) -> String {
    format_map(grid).lines().skip(4).collect::<Vec<_>>().join(" ")
}

fn level(head: &str, body: &str, change: impl FnOnce(&mut MapSettings)) -> Result<Level, AssetError> {
    let mut settings = MapSettings::default();
    change(&mut settings);
    let open = |path: &str| match path {
        "art/tiles.tsx" => Ok(TILESET.into()),
        "art/top.tsj" => Ok(br#"{"tilewidth":64,"tileheight":32,"objectalignment":"topleft"}"#.into()),
        "art/cart.tx" => {
            Ok(b"<template><tileset firstgid='1' source='top.tsj'/><object gid='1' type='cart'/></template>".into())
        }
        "art/bad.tsx" => Ok(b"<tileset>\n<tile/></tileset>".into()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    parse_level(format!("<map tilewidth='32' tileheight='32' {head}>{body}</map>").as_bytes(), &settings, open)
}

fn walls(objects: &str) -> Result<String, AssetError> {
    let body =
        format!("<tileset firstgid='1' source='absent.tsx'/><objectgroup name='collision'>{objects}</objectgroup>");
    Ok(rows(&level("width='4' height='4'", &body, |_| {})?.grid))
}

#[test]
fn a_cell_is_covered_if_a_shape_reaches_into_it() {
    for (object, expected) in [
        ("x='30.5' y='33' width='35' height='32'/", ".... .@.. .... ...."),
        ("x='28' y='32' width='40' height='32'/", ".... @@@. .... ...."),
        ("x='-500' y='96' width='1e6' height='1e6' visible='0'/", ".... .... .... @@@@"),
        ("x='63' y='0' width='2' height='96'/", "..@. ..@. ..@. ...."),
        ("x='96' y='32' width='64' height='32' rotation='90'/", ".... ..@. ..@. ...."),
        ("x='64' y='0' width='90.51' height='90.51' rotation='45'/", ".@@. @@@@ @@@@ .@@."),
        ("x='16' y='16' width='96' height='96'><ellipse/></object", "@@@@ @@@@ @@@@ @@@@"),
        ("x='24' y='24' width='80' height='80'><ellipse/></object", ".@@. @@@@ @@@@ .@@."),
        ("x='0' y='32' width='128' height='32'><capsule/></object", ".... @@@@ .... ...."),
        ("><polygon points='0,0 128,0 0,128'/></object", "@@@@ @@@. @@.. @..."),
        ("><polyline points='0,0 128,128'/></object", "@... .@.. ..@. ...@"),
        ("x='16' y='16'><polyline points='0,0 96,0 96,96'/></object", "@@@@ ...@ ...@ ...@"),
        ("x='32' y='32'><polyline points='0,0 64,0 64,64'/></object", ".... .@@@ ...@ ...."),
        ("gid='5' x='32' y='64' width='64' height='32'/", ".... .@@. .... ...."),
        ("gid='2147483653' x='32' y='64' rotation='90'/", ".... .... .@.. ...."),
        ("template='art/cart.tx' x='32' y='64'/", ".... .... .@@. ...."),
        ("x='40' y='40'><point/></object", ".... .... .... ...."),
        ("x='40' y='40' width='50' height='20'><text>to do</text></object", ".... .... .... ...."),
    ] {
        assert_eq!(walls(&format!("<object {object}>")).unwrap(), expected, "{object}");
    }
}

#[test]
fn no_line_across_a_map_leaves_a_gap() {
    for (top, bottom) in (40..90).flat_map(|top| (40..90).step_by(3).map(move |bottom| (top, bottom))) {
        let line = format!(
            "<objectgroup name='collision'><object><polyline points='{top},0 64,64 {bottom},128'/></object></objectgroup>"
        );
        let grid = level("width='4' height='4'", &line, |_| {}).unwrap().grid;
        assert!(!grid.is_reachable(Point::new(50, 0, 50), Point::new(350, 0, 50), Passage::Land), "{top} {bottom}");
    }
}

#[test]
fn groups_pass_their_name_and_offset_on_and_a_layer_may_name_itself() {
    let body = "<group name='Collision' offsetx='32'><group offsety='32'>
        <objectgroup name='houses'><object width='32' height='32'/></objectgroup>
        <layer name='rocks' offsety='3'><data encoding='csv'>0,1,1,0,0,0</data></layer></group>
        <objectgroup name='water'><object width='64' height='64'/></objectgroup></group>";
    let level = level("width='3' height='2'", body, |it| it.water_layer = Some("water".into()));
    assert_eq!(rows(&level.unwrap().grid), ".WW .@@");
}

#[test]
fn an_infinite_map_holds_all_its_ground_and_keeps_its_coordinates() {
    let body = "<layer name='ground'><data encoding='csv'><chunk x='-2' y='-1' width='5' height='1'>0,1,0,0,1</chunk></data></layer>
        <objectgroup name='collision'><object name='rock' x='-16' y='-32' width='16' height='16'/></objectgroup>";
    let Level { grid, marks, .. } =
        level("width='1' height='1' infinite='1'", body, |it| (it.cells_per_tile, it.cell_size) = (2, 30)).unwrap();
    assert_eq!((rows(&grid).as_str(), grid.origin()), (".@...... ........ ........ ........", Point::new(-60, 0, -60)));
    assert!(!grid.is_clear(marks[0].centre, marks[0].centre, Passage::Land));
}

#[test]
fn tiles_say_what_they_are_by_a_shape_or_a_property() {
    let drawn = |tileset: &str, ids: &str, change: fn(&mut MapSettings)| {
        let body = format!("{tileset}<layer name='art'><data encoding='csv'>{ids}</data></layer>");
        level("width='4' height='1'", &body, change).map(|level| rows(&level.grid))
    };
    let shapes = |it: &mut MapSettings| (it.tile_shapes, it.cells_per_tile) = (true, 2);
    let properties =
        |it: &mut MapSettings| (it.wall_property, it.water_property) = (Some("solid".into()), Some("wet".into()));
    for tileset in
        ["<tileset firstgid='11' source='art/tiles.tsx'/>".to_owned(), TILESET.replacen(' ', " firstgid='11' ", 1)]
    {
        assert_eq!(drawn(&tileset, "11,12,13,14", properties).unwrap(), ".@W.");
        assert_eq!(drawn(&tileset, "11,12,13,14", shapes).unwrap(), "@@.....@ ........");
        // Flipped across, down, diagonally, and turned to the right.
        let flipped = [8, 4, 2, 10].map(|bits: u32| (bits << 28 | 14).to_string()).join(",");
        assert_eq!(drawn(&tileset, &flipped, shapes).unwrap(), "@....... ...@@..@");
    }
    for (tileset, change, message) in [
        ("absent.tsx", shapes as fn(&mut MapSettings), "line 1: the tileset \"absent.tsx\": entity not found"),
        ("art/bad.tsx", shapes, "line 1: the tileset \"art/bad.tsx\": line 2: the tile has no id"),
        ("art/tiles.tsx", |it| it.wall_property = Some("soild".into()), "the property \"soild\" is true for no tile"),
    ] {
        assert_refused(drawn(&format!("<tileset firstgid='1' source='{tileset}'/>"), "1,1,1,1", change), message);
    }
}

#[test]
fn objects_on_an_isometric_map_lie_on_its_tiles() {
    let map = "<map orientation='isometric' width='3' height='3' tilewidth='64' tileheight='32'>
        <objectgroup name='collision'><object x='32' y='0' width='64' height='32'/><object gid='1' x='32' y='96' width='64' height='90'/></objectgroup>
        <objectgroup name='collision' offsetx='32' offsety='16'><object x='32' y='64' width='32' height='32'/></objectgroup></map>";
    assert_eq!(rows(&move_assets::parse_map(map.as_bytes(), &MapSettings::default()).unwrap()), ".@@ ... @.@");
}

/// Tiled 1.8 wrote the JSON from the XML.
#[test]
fn a_map_and_its_marks_are_the_same_in_xml_and_json() {
    let mut settings = MapSettings::default();
    settings.water_layer = Some("water".into());
    settings.wall_property = Some("solid".into());
    settings.tile_shapes = true;
    let [xml, json] =
        ["tmx", "tmj"].map(|form| read_level(format!("tests/readers/files/farm.{form}"), &settings).unwrap());
    assert_eq!(xml, json);
    assert_eq!(rows(&xml.grid), "@...@@ .@.... ..@... WW..@@");
    let marks: Vec<_> =
        xml.marks.iter().map(|it| (&*it.name, &*it.class, &*it.layer, it.kind, it.centre.round())).collect();
    let expected = [
        ("start", "", "marks", MarkKind::Point, [50, 0, 250]),
        ("guard & dog", "patrol", "marks", MarkKind::Line, [400, 0, 200]),
        ("", "trap", "marks", MarkKind::Area, [350, 0, 50]),
    ];
    assert_eq!(marks, expected);
    assert_eq!(xml.marks[1].points, [[300, 0, 150], [500, 0, 150], [500, 0, 250]].map(Point::from));
    assert_eq!(xml.marks[2].properties, [("damage".into(), "7".into()), ("note".into(), "two\nlines".into())].into());
}

#[test]
fn faults_and_limits_name_their_place() {
    for (object, message) in [
        ("\n<object x='1,5'/>", "line 2: the x of the object is \"1,5\""),
        ("<object x='NaN'/>", "line 1: the x of the object is \"NaN\""),
        ("<object template='absent.tx'/>", "line 1: the template \"absent.tx\": entity not found"),
        ("<object><polygon points='0,0 1'/></object>", "line 1: \"1\" is not a point"),
    ] {
        assert_refused(walls(object), message);
    }
    let json = |text: &str| move_assets::parse_map(text.as_bytes(), &MapSettings::default());
    assert_refused(json("{\n\"width\": 1,\n}"), "line 3: malformed JSON");
    assert_refused(json("{\"type\":\"tileset\"}"), "line 1: this is not a Tiled map, but a \"tileset\"");
    let layer = r#"{"type":"tilelayer","name":"collision","data":[1,-1]}"#;
    assert_refused(
        json(&format!("{{\"width\":2,\"height\":1,\"layers\":[\n\n{layer}]}}")),
        "line 3: layer \"collision\" has \"-1\" at (1, 0)",
    );

    let zigzag = format!(
        "<objectgroup name='collision'><object><polyline points='{}'/></object></objectgroup>",
        "5,0 5,1e6 ".repeat(9000)
    );
    let too_much = [
        json(&format!("{}{}", "{\"layers\":[".repeat(10_000), "]}".repeat(10_000))).map(drop),
        level("width='4096' height='4096'", "<objectgroup name='collision'/>", |it| it.cells_per_tile = 2).map(drop),
        level("width='1' height='4096'", &zigzag, |_| {}).map(drop),
    ];
    too_much.into_iter().for_each(|result| assert_eq!(result.unwrap_err().kind(), AssetErrorKind::Limit));
}
