//! What doctests cannot check: the tutorial's output, examples that are data, and links.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use action_system::{ActionData, Node, Runner};
use move_core::{Passage, Point, Terrain};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap().replace("\r\n", "\n")
}

fn blocks(text: &str, language: &str) -> Vec<String> {
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

fn step(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tutorial"));
    command.env("STEP", name).stderr(Stdio::inherit());
    command
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn each_step_of_the_tutorial_prints_what_its_page_says() {
    let [walk, slow, predict, server, client] = &blocks(&read("docs/tutorial.md"), "text")[..] else {
        panic!("the tutorial has five outputs")
    };
    for (name, said) in [("walk", walk), ("slow", slow), ("predict", predict)] {
        assert_eq!(&printed(&mut step(name)), said);
    }

    let mut process = step("server").arg("127.0.0.1:0").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map_while(Result::ok);
    let first = lines.next().unwrap_or_default();
    let address = first.trim_start_matches("listening on ");
    let walked = printed(step("client").arg(address));
    let second = if &walked == client { lines.next().unwrap_or_default() } else { String::new() };
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(&walked, client);
    assert_eq!(&format!("{}\n{second}\n", first.replace(address, "127.0.0.1:7600")), server);
}

#[test]
fn the_action_in_json_plays() {
    let [json] = &blocks(&read("docs/actions.md"), "json")[..] else { panic!("the page has one") };
    let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
    runner.run(0, serde_json::from_str::<ActionData>(json).unwrap().build().unwrap()).unwrap();
    runner.advance(Duration::from_millis(1500), &mut nodes).unwrap();
    assert_eq!((nodes[0].position, nodes[0].scale, nodes[0].visible), ([200., 100.], [2., 2.], false));
}

#[test]
fn the_map_the_mesh_and_the_speed_table_load() {
    let maps = read("docs/maps.md");
    let grid = move_assets::parse_map_text(&blocks(&maps, "text")[0], &Default::default()).unwrap();
    assert!(grid.is_water(Point::new(450, 0, 50)));
    let table = move_assets::parse_speed_table(blocks(&maps, "csv")[0].as_bytes(), &Default::default()).unwrap();
    assert_eq!([10, 20].map(|id| table.rows(id).unwrap().len()), [2, 1]);

    let obj = &blocks(&read("docs/meshes.md"), "text")[0];
    let mesh = move_assets::parse_mesh(obj.as_bytes(), &Default::default()).unwrap();
    let link = mesh.link(Point::new(800, 0, 800), Point::new(100, 0, 100), Passage::LandAndWater);
    assert_eq!((mesh.is_water(Point::new(400, 0, 400)), link.map(|link| link.id)), (true, Some(7)));
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn manual() -> impl Iterator<Item = PathBuf> {
    files_in("docs").filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

#[test]
fn every_page_is_in_both_readmes_and_its_rust_is_run() {
    for page in manual() {
        let name = format!("docs/{}", page.file_name().unwrap().display());
        for readme in ["README.md", "README.zh-CN.md"] {
            assert!(read(readme).contains(&name), "{readme} lacks {name}");
        }
        let is_run =
            ["src/lib.rs", "build.rs"].iter().any(|file| read(format!("crates/manual/{file}")).contains(&name));
        assert!(is_run || blocks(&read(&page), "rust").is_empty(), "no test runs the Rust in {name}");
    }
}

/// As GitHub names a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let readmes = files_in("crates").chain(files_in("crates/move-ffi")).map(|folder| folder.join("README.md"));
    let tops = ["README.md", "README.zh-CN.md"].map(|name| root().join(name));
    let mut broken = Vec::new();
    for page in manual().chain(readmes.filter(|path| path.exists())).chain(tops) {
        let prose: String = read(&page).split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains(':')) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
