use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use move_assets::{AssetError, AssetErrorKind, MapSettings, format_map, parse_map};

use crate::{assert_refused, saved_forms};

const YARD: &str = include_str!("files/yard.tmx");
const ENCODINGS: [&str; 6] = ["elements", "csv", "base64", "zlib", "gzip", "zstd"];

fn drawn(bytes: impl AsRef<[u8]>, options: &MapSettings) -> Result<String, AssetError> {
    Ok(format_map(&parse_map(bytes.as_ref(), options)?).lines().skip(4).collect::<Vec<_>>().join(" "))
}

/// The attributes of `<data>`, and its contents.
fn encode(encoding: &str, ids: &[u32]) -> (String, String) {
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match encoding {
        "elements" => {
            let element = |id: &u32| if *id == 0 { "\n<tile/>".to_owned() } else { format!("<tile gid='{id}'/>") };
            return (String::new(), ids.iter().map(element).collect());
        }
        "csv" => return ("encoding='csv'".into(), ids.iter().map(u32::to_string).collect::<Vec<_>>().join(",\n")),
        "base64" => return ("encoding='base64'".into(), BASE64_STANDARD.encode(bytes).replacen("A", "\n  A", 2)),
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        _ => zstd::stream::copy_encode(&bytes[..], &mut packed, 1).unwrap(),
    }
    (format!("encoding='base64' compression='{encoding}'"), BASE64_STANDARD.encode(packed))
}

fn map(infinite: u8, attributes: &str, data: &str) -> String {
    format!(
        "<map width='3' height='2' infinite='{infinite}'><layer name='COLLISION'><data {attributes}>{data}</data></layer></map>"
    )
}

fn finite(encoding: &str, ids: &[u32]) -> Result<String, AssetError> {
    let (attributes, data) = encode(encoding, ids);
    drawn(map(0, &attributes, &data), &MapSettings::default())
}

fn infinite(encoding: &str, x: i32, ids: [u32; 4]) -> Result<String, AssetError> {
    let (attributes, data) = encode(encoding, &ids);
    let chunk = format!("<chunk x='{x}' y='0' width='2' height='2'>{data}</chunk>");
    drawn(map(1, &attributes, &chunk), &MapSettings::default())
}

#[test]
fn a_map_needs_no_tileset_and_reads_the_same_however_it_is_saved() {
    for bytes in saved_forms(YARD) {
        assert_eq!(drawn(bytes, &MapSettings::default()).unwrap(), "@.... .@... ....@");
    }
}

#[test]
fn layers_are_chosen_by_name_and_walls_win_over_water() {
    let mut options = MapSettings::default();
    options.water_layer = Some("pond".into());
    assert_eq!(drawn(YARD, &options).unwrap(), "@..WW .@..W ....@");
    (options.collision_layer, options.water_layer) = ("POND".into(), None);
    assert_eq!(drawn(YARD, &options).unwrap(), "...@@ ....@ ....@");
    assert_eq!(drawn(YARD.replace("Pond", "collision"), &MapSettings::default()).unwrap(), "@..@@ .@..@ ....@");
}

#[test]
fn every_encoding_gives_the_same_cells() {
    for encoding in ENCODINGS {
        assert_eq!(finite(encoding, &[1, 0, 0, 0, 0xa000_0007, 9999]).unwrap(), "@.. .@@", "{encoding}");
        assert_eq!(infinite(encoding, 3, [0, 0, 5, 0]).unwrap(), ".... ...@");
        assert_eq!(infinite(encoding, -1, [0, 5, 0, 0]).unwrap(), "@.. ...");
        assert_eq!(infinite(encoding, -1, [5, 0, 0, 0]).unwrap(), "@... ....");
        assert_refused(finite(encoding, &[1; 5]), "line 1: layer \"COLLISION\" has 5 tiles, but 3 x 2 needs 6");
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let options = MapSettings::default();
    let bombs = ["zlib", "gzip", "zstd"].map(|encoding| finite(encoding, &vec![0; 1 << 20]));
    let others = [
        drawn(YARD.replacen("width=\"5\" height=\"3\"", "width='40000' height='40000'", 1), &options),
        drawn(format!("<map width='1' height='1'>{}", "<group>".repeat(100_000)), &options),
        drawn(map(1, "encoding='csv'", "<chunk x='0' y='0' width='99999' height='99999'/>"), &options),
        infinite("csv", i32::MAX, [0, 1, 0, 0]),
    ];
    for result in bombs.into_iter().chain(others) {
        assert_eq!(result.unwrap_err().kind(), AssetErrorKind::Limit);
    }
}

#[test]
fn faults_name_their_place() {
    for (old, new, message) in [
        ("Collision", "Walls", "the map has no layer named \"collision\"; it has \"Pond\", \"Logic\", \"Walls\""),
        ("402", "x", "line 13: layer \"Collision\" has \"x\" at (4, 2), which is not a tile id"),
        ("402", "4,0", "line 13: layer \"Collision\" has 16 tiles"),
        ("\"csv\"", "\"base64\"", "line 13: layer \"Collision\" is not valid base64"),
        ("\"csv\"", "\"rle\"", "line 13: encoding \"rle\""),
        ("\"Collision\" width=\"5\"", "\"Collision\" width=\"4\"", "line 12: the width of layer \"Collision\""),
        ("orthogonal", "hexagonal", "line 2: the orientation is \"hexagonal\""),
        ("infinite=\"0\"", "infinite=\"1\"", "line 5: the map is infinite"),
        ("</group>", "</grope>", "line 19: malformed XML"),
        ("</map>\n", "", "line 22: the file ends before </map>"),
        ("map", "tileset", "line 2: this is not a Tiled map"),
    ] {
        assert_refused(drawn(YARD.replace(old, new), &MapSettings::default()), message);
    }
    let corrupt = map(0, "encoding='base64' compression='zlib'", "AAAA");
    assert_refused(drawn(corrupt, &MapSettings::default()), "line 1: layer \"COLLISION\" cannot be inflated");
}
