use move_assets::{AssetErrorKind, FILE_BYTES_MAX, MapSettings, format_map, parse_map, parse_problems, read_map};
use move_nav::Cell;

use crate::{assert_refused, saved_forms};

const YARD: &str = include_str!("files/yard.map");

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    let reordered = YARD.replace("type octile\nheight 3\nwidth 5", "Width\t5\nHEIGHT  3");
    for bytes in saved_forms(YARD).into_iter().chain([reordered.into(), YARD.to_lowercase().into()]) {
        let grid = parse_map(&bytes, &MapSettings::default()).unwrap();
        assert_eq!(format_map(&grid), "type octile\nheight 3\nwidth 5\nmap\n@..WW\n.@..W\n....@\n");
    }
}

#[test]
fn faults_name_their_place() {
    for (old, new, message) in [
        (".T..W", ".T.xW", "line 6, column 4: 'x' is not a map letter"),
        (".T..W", ".T..W.", "line 6: the row has 6 cells, but the header says width 5"),
        ("height 3", "height 4", "line 7: the map ends after 3 rows"),
        ("height 3", "height 2", "line 7: the map has more rows"),
        ("height 3", "height -3", "line 2: the height is \"-3\""),
        ("height 3", "height 0", "line 3: a map of 5 x 0 cells is out of range"),
        ("height 3\n", "", "line 3: the header has no height"),
        ("height 3", "width 3", "line 3: the header gives the width twice"),
        ("octile", "hex", "line 1: the type is \"hex\""),
        ("map\n", "", "line 4: expected `type octile`"),
        (YARD, " \n", "the file is empty"),
        ("type", "t\0y\0p\0e\0", "this is not text, or is UTF-16 with no byte order mark"),
    ] {
        assert_refused(parse_map(YARD.replace(old, new).as_bytes(), &MapSettings::default()), message);
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let huge = ["height 32000\nwidth 32000\nmap\n".into(), "height 99999999999\n".into(), vec![0; FILE_BYTES_MAX + 1]];
    for bytes in huge {
        assert_eq!(parse_map(&bytes, &MapSettings::default()).unwrap_err().kind(), AssetErrorKind::Limit);
    }
}

#[test]
fn errors_name_the_file() {
    assert_eq!(read_map("tests/readers/files/yard.map", &MapSettings::default()).unwrap().columns(), 5);
    assert_refused(read_map("Cargo.toml", &MapSettings::default()), "Cargo.toml: line 1: expected");
    let missing = read_map("missing.map", &MapSettings::default());
    assert_eq!(missing.clone().unwrap_err().kind(), AssetErrorKind::Io(std::io::ErrorKind::NotFound));
    assert_refused(missing, "missing.map: ");
}

#[test]
fn a_bad_problem_spoils_only_its_own_line() {
    let text = "version 1.0\n0\tmy maps/yard.map\t5\t3\t1\t0\t3\t2\t3.41\n\n0 yard.map 5 3 -1 0 3 2 1\n0 yard.map\n";
    let [good, negative, short] = parse_problems(text.as_bytes()).unwrap().try_into().unwrap();
    let good = good.unwrap();
    assert_eq!((good.columns, good.rows, good.start, good.goal), (5, 3, Cell::new(1, 0), Cell::new(3, 2)));
    assert_eq!(good.grid_length, 3.41);
    assert_refused(negative, "line 4: the start x is \"-1\"");
    assert_refused(short, "line 5: expected 9 fields");
    for bytes in saved_forms(text) {
        assert_eq!(parse_problems(&bytes).unwrap()[0], Ok(good));
    }
    assert_refused(parse_problems(YARD.as_bytes()), "line 1: expected `version 1`");
}
