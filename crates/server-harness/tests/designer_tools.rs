//! The `map`, `route` and `speeds` commands, as a user runs them.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const YARD: &str = "../move-assets/tests/readers/files/yard.tmx";
const SPEEDS: &str = "../move-assets/examples/speeds.csv";

/// Standard output if the command succeeds, and standard error if not.
fn run(args: &[&str]) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_server-harness")).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn json_lines(args: &[&str]) -> Vec<Value> {
    run(args).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn scratch_file(name: &str, text: &str) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn map_warns_that_its_text_has_no_heights() {
    let heights = scratch_file("level.raw", "aaaaaaaa");
    let warnings = |flags: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_server-harness")).args(["map", YARD]).args(flags).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert!(warnings(&["--heights", &heights, "--white-height", "500"]).contains("this text has no heights"));
    assert_eq!(warnings(&[]), "");
}

#[test]
fn map_prints_either_format_or_the_town() {
    let text = run(&["map", YARD, "--water-layer", "pond"]).unwrap();
    assert_eq!(text, "type octile\nheight 3\nwidth 5\nmap\n@..WW\n.@..W\n....@\n");
    assert_eq!(run(&["map", &scratch_file("yard.map", &text)]), Ok(text));
    assert!(run(&["map"]).unwrap().starts_with("type octile\nheight 128\nwidth 128\n"));
    let error = run(&["map", YARD, "--collision-layer", "walls"]).unwrap_err();
    assert!(error.contains("yard.tmx: the map has no layer named \"walls\""), "{error}");
}

#[test]
fn route_answers_every_line_even_after_a_bad_one() {
    let problems = ["5 3 0 0 1 0 1", "5 3 1 0 9 9 1", "6 3 1 0 2 0 1", "5 3 x 0 2 0 1", "5 3 0 1 2 1 4"];
    let scen = scratch_file("yard.scen", &format!("version 1\n0 yard {}", problems.join("\n0 yard ")));
    let around = json!({"grid_length": 4.0, "path": [[50, 0, 150], [50, 0, 250], [250, 0, 250], [250, 0, 150]]});
    let expected = [
        json!({"error": "the start is on blocked ground"}),
        json!({"error": "the goal (9, 9) is outside the map of 5 x 3 cells"}),
        json!({"error": "the problem is for a map of 6 x 3 cells, not 5 x 3"}),
        json!({"error": "line 5: the start x is \"x\", but must be a whole number from 0 up"}),
        around.clone(),
    ];
    assert_eq!(json_lines(&["route", YARD, "--scen", &scen]), expected);
    assert_eq!(json_lines(&["route", YARD, "--from", "0,1", "--to", "2,1"]), [around]);
    assert!(run(&["route", YARD, "--from", "0,1"]).unwrap_err().contains("--to"));
}

#[test]
fn speeds_combines_ids_on_a_given_base() {
    let lines = json_lines(&["speeds", SPEEDS, "--base", "400", "--ids", "10,20", "--json"]);
    let gallop = lines.iter().find(|line| line["state"] == "gallop").unwrap();
    assert_eq!([&gallop["speed"], &gallop["acc"], &gallop["dec"]], [500, 1200, 1800]);
    assert!(run(&["speeds", SPEEDS, "--ids", "99"]).unwrap_err().contains("no id 99"));

    let own = scratch_file("own.csv", "编号;基础;备注\n7;-900;泥\n");
    let text = run(&["speeds", &own, "--header", "编号=id", "--header", "基础=A", "--header", "备注="]).unwrap();
    assert!(text.contains("comes to -300, so a unit keeps its old speed"), "{text}");
}
