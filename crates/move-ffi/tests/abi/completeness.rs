//! Every command, event, setting and method of the Rust API is in the schema, from which each binding is generated.
//!
//! It reads the crates' source as rustfmt lays it out. `offered.txt` lists what has another name, or is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::trial::SCHEMA;

const CRATES: [&str; 7] = ["assets", "client", "core", "nav", "net", "scene", "server"];
/// Stored layouts and generated code have types of the same names.
const PRIVATE_FOLDERS: [&str; 3] = ["generated", "save", "stored"];
/// The types whose methods count. For the others it is their fields and variants.
const OBJECTS: [&str; 14] = [
    "client::Client",
    "client::Session",
    "nav::Grid",
    "nav::NavMesh",
    "scene::Hit",
    "scene::Replay",
    "scene::Scene",
    "scene::UnitRef",
    "scene::Watch",
    "scene::Zone",
    "server::Connection",
    "server::Hub",
    "server::Post",
    "server::Stage",
];

/// Each member, as `("scene::Command", "Walk")`.
type Members = BTreeSet<(String, String)>;

fn word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

fn read_file(name: &str, exports: &str, text: &str, members: &mut Members) {
    // The type that is open, the indent of its members, and whether those are methods.
    let mut open: Option<(String, usize, bool)> = None;
    let mut in_enum_macro = false;
    let mut previous = "";
    for line in text.lines().take_while(|&line| line != "#[cfg(test)]") {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let implemented = line.strip_prefix("impl").filter(|rest| !rest.contains(" for "));
        let declared = ["pub struct ", "pub enum "].iter().find_map(|start| line.strip_prefix(start));
        if ["wire_enum! {", "open_enum! {"].contains(&line) {
            in_enum_macro = true;
        } else if in_enum_macro && indent == 4 && code.ends_with(" {") {
            open = Some((word(code).to_owned(), 8, false));
        } else if let Some(rest) = declared.filter(|rest| rest.ends_with('{')) {
            open = Some((word(rest).to_owned(), 4, false));
        } else if let Some(rest) = implemented {
            let mut names = rest.split(' ').map(word);
            open =
                names.find(|it| OBJECTS.contains(&format!("{name}::{it}").as_str())).map(|it| (it.to_owned(), 4, true));
        } else if line == "as_the_mover_says! {" {
            open = Some(("UnitRef".to_owned(), 4, true));
        } else if line == "}" {
            (open, in_enum_macro) = (None, false);
        } else if let Some((kind, depth, are_methods)) = &open
            && indent == *depth
            && previous != "#[doc(hidden)]"
            && exports.split(|letter: char| !letter.is_alphanumeric()).any(|export| export == kind)
        {
            let member = match are_methods {
                true if code.contains(" -> ") && code.ends_with(';') => Some(code),
                true => code.strip_prefix("pub fn ").or(code.strip_prefix("pub const fn ")),
                false => code.strip_prefix("pub ").or(code.starts_with(char::is_uppercase).then_some(code)),
            };
            members.extend(member.map(|member| (format!("{name}::{kind}"), word(member).to_owned())));
        }
        previous = code;
    }
}

fn read_folder(name: &str, exports: &str, folder: &Path, members: &mut Members) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_file() {
            read_file(name, exports, &fs::read_to_string(path).unwrap(), members);
        } else if !PRIVATE_FOLDERS.iter().any(|private| path.ends_with(private)) {
            read_folder(name, exports, &path, members);
        }
    }
}

fn rust_api() -> Members {
    let mut members = Members::new();
    for name in CRATES {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../move-{name}/src"));
        read_folder(name, &fs::read_to_string(source.join("lib.rs")).unwrap(), &source, &mut members);
    }
    members
}

fn is_in_schema(owner: &str, member: &str) -> bool {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let mut methods = SCHEMA.methods.iter().filter(|method| method.service.trim_end_matches("Factory") == owner);
    SCHEMA.members_of(owner).iter().any(|it| plain(it.name) == plain(member))
        || methods.any(|method| plain(method.name.split_once('.').unwrap().1) == plain(member))
}

/// What is missing from the schema, and the entries of `offered` that nothing needs.
fn faults(members: &Members, offered: &str) -> Vec<String> {
    let mut entries = BTreeMap::new();
    for line in offered.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let renamed = line.split_once(" = ").map(|(names, targets)| (names, Some(targets)));
        let (names, targets) = line.split_once(" -- ").map(|(names, _)| (names, None)).or(renamed).unwrap();
        match names.split_once('.') {
            Some((kind, names)) => entries.extend(names.split(',').map(|name| (format!("{kind}.{name}"), targets))),
            None => entries.extend(names.split(' ').map(|kind| (kind.to_owned(), targets))),
        }
    }
    let mut unused: BTreeSet<_> = entries.keys().cloned().collect();
    let mut faults = Vec::new();
    for (kind, member) in members {
        let entry = entries.get_key_value(&format!("{kind}.{member}")).or(entries.get_key_value(kind));
        let is_in = |target: &str| match target.split_once('.') {
            Some((owner, other_name)) => is_in_schema(owner, other_name),
            None => is_in_schema(target, member),
        };
        let is_offered = match entry {
            Some((name, targets)) => {
                unused.remove(name);
                targets.is_none_or(|targets| targets.split(' ').any(is_in))
            }
            None => is_in(kind.split_once("::").unwrap().1),
        };
        faults.extend((!is_offered).then(|| format!("{kind}.{member} is in no binding")));
    }
    faults.extend(unused.iter().map(|name| format!("offered.txt has no use for {name}")));
    faults
}

#[test]
fn the_schema_has_all_of_the_rust_api() {
    let faults = faults(&rust_api(), include_str!("../offered.txt"));
    assert!(faults.is_empty(), "add these to the .proto files, or say why not in offered.txt:\n{}", faults.join("\n"));
}

#[test]
fn a_new_command_event_setting_or_method_is_noticed() {
    let planted = [
        ("scene", "pub enum Command {\n    /// Flies.\n    Fly(Point),\n}\n", "scene::Command.Fly"),
        ("core", "pub enum EventKind {\n    Tripped {\n        at: Point,\n    },\n}\n", "core::EventKind.Tripped"),
        ("core", "pub struct Rules {\n    pub mercy: u32,\n    hidden: u32,\n}\n", "core::Rules.mercy"),
        ("core", "wire_enum! {\n    Role {\n        Spy = 4, \"spy\";\n    }\n}\n", "core::Role.Spy"),
        ("scene", "impl<T: Terrain> Scene<T> {\n    pub fn flood(&mut self) {\n    }\n}\n", "scene::Scene.flood"),
    ];
    let api = rust_api();
    for (name, source, member) in planted {
        let mut members = api.clone();
        read_file(name, "Command, EventKind, Role, Rules, Scene", source, &mut members);
        assert_eq!(faults(&members, include_str!("../offered.txt")), [format!("{member} is in no binding")]);
    }
}

#[test]
fn the_schemas_numbers_are_those_of_the_wire_and_of_the_header() {
    let named = |kind| SCHEMA.members_of(kind).iter().map(|it| (it.name.to_owned(), it.number)).collect::<Vec<_>>();
    let codes = move_core::RefusalCode::ALL.iter().map(|code| (code.name().to_owned(), u32::from(code.0)));
    assert_eq!(named("RefusalCode")[1..], codes.collect::<Vec<_>>());
    let statuses = include_str!("../../include/surefoot.h").lines().filter_map(|line| {
        let (name, number) = line.trim().strip_prefix("SUREFOOT_STATUS_")?.split_once(" = ")?;
        Some((name.to_lowercase(), number.trim_end_matches(',').parse().unwrap()))
    });
    assert_eq!(named("ErrorCode"), statuses.collect::<Vec<_>>());
}
