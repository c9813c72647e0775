//! The fixtures hold every kind of thing that can be stored.

use std::collections::BTreeSet;

use cbor4ii::core::Value;
use move_core::{Easing, FlightKind, Hold, Mode, Rules, Source};
use move_nav::{Grid, Heights, Surface};
use move_scene::{Command, Scene};
use serde::de::DeserializeOwned;

use crate::{VERSIONS, contents, decode, entries, frames, read, stems};

/// Adds `outer.inner` for each field or variant, and the name around it. Fields that hold nothing do not count.
fn collect_names(outer: &str, value: &Value, names: &mut BTreeSet<String>) {
    match value {
        Value::Text(variant) => drop(names.insert(format!("{outer}.{variant}"))),
        Value::Array(items) => items.iter().for_each(|item| collect_names(outer, item, names)),
        Value::Bytes(bytes) if outer == "save" => collect_names("save", &contents(bytes), names),
        Value::Bytes(bytes) => collect_names("terrain", &decode(bytes), names),
        Value::Map(fields) => {
            for (key, value) in fields {
                let Value::Text(name) = key else { continue };
                if *value != Value::Null {
                    names.insert(format!("{outer}.{name}"));
                    collect_names(name, value, names);
                }
            }
        }
        _ => {}
    }
}

/// In the saves of a version, as they are written again today.
fn names_in_saves(version: u16) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for name in stems(&format!("-v{version}.save")) {
        let scene = Scene::<Grid>::restore(&read(&format!("{name}-v{version}.save"))).unwrap();
        collect_names("save", &contents(&scene.save().unwrap()), &mut names);
    }
    names
}

/// The variants that the type has today, which serde lists when it meets another.
fn variants<T: DeserializeOwned>() -> Vec<String> {
    let error = serde_json::from_str::<T>("\"?\"").err().unwrap().to_string();
    let variants: Vec<_> = error.split('`').skip(3).step_by(2).map(str::to_owned).collect();
    assert!(variants.len() > 1, "{error}");
    variants
}

fn assert_holds(names: &BTreeSet<String>, outer: &str, inner: impl IntoIterator<Item = impl std::fmt::Display>) {
    let missing: Vec<_> =
        inner.into_iter().map(|inner| format!("{outer}.{inner}")).filter(|name| !names.contains(name)).collect();
    assert!(missing.is_empty(), "no fixture holds {missing:?}");
}

/// What a unit or a scene keeps to itself. Most of these are stored only when they are in use.
const PRIVATE_STATE: &[(&str, &str)] = &[
    ("save", "edition mode holds behaviour grants judge free_units free_clients"),
    ("units", "generation unit"),
    ("unit", "tag carrier"),
    ("clients", "generation client"),
    ("body", "open take_off_speed past"),
    ("motion", "facing keeps_facing"),
    ("timing", "rest walk flight"),
    ("walk", "origin lead_micros"),
    ("profile", "ramp length brake"),
    ("ramp", "from to rate"),
    ("flight", "easing height"),
    ("open", "mode ends_as brakes"),
    ("pace", "effects gait mount"),
    ("own", "plain full"),
    ("effects", "id"),
    ("holds", "active specials_during"),
    ("kind", "wander patrol walk rest landing led"),
    ("phase", "due rolling walking aside"),
    ("routine", "resume_micros failures"),
    ("pursuit", "is_caught_up is_lost"),
    ("follow", "leash"),
    ("judge", "is_track_stale queue grace compensation speed_held_until near_block pass_through outbox"),
    ("track", "join body_join debt"),
    ("budget", "earned boost_percent"),
    ("queue", "requests jump gait gait_changes"),
    ("requests", "path attitude state speed_type accelerate acknowledge pass_through resume_speed revision"),
    ("requests", "progress brake jump facing"),
    ("grace", "may_skip_ramp may_miss_shore jump"),
    ("outbox", "refusals is_status_due is_gait_due correction"),
    ("refusals", "hold"),
    ("course", "rest walk flight"),
];

#[test]
fn the_saves_of_every_version_hold_every_private_state() {
    for version in VERSIONS {
        let names = names_in_saves(version);
        for (outer, inner) in PRIVATE_STATE {
            assert_holds(&names, outer, inner.split(' '));
        }
    }
}

/// This fails for a new variant until a script uses it.
#[test]
fn the_saves_hold_every_mode_hold_preset_and_kind_of_ground() {
    let names = VERSIONS.into_iter().flat_map(names_in_saves).collect();
    // The normal mode and the linear easing are what is meant when none is stored.
    assert_holds(&names, "mode", variants::<Mode>().into_iter().filter(|mode| mode != "normal"));
    assert_holds(&names, "easing", variants::<Easing>().into_iter().filter(|easing| easing != "linear"));
    assert_holds(&names, "hold", variants::<Hold>());
    assert_holds(&names, "kind", variants::<FlightKind>());
    assert_holds(&names, "source", variants::<Source>());
    assert_holds(&names, "heights", variants::<Heights>());
    assert_holds(&names, "runs", variants::<Surface>());

    let restore = |name| Scene::<Grid>::restore(&read(&format!("{name}-v2.save"))).unwrap();
    let scenes: Vec<_> = stems("-v2.save").into_iter().map(restore).collect();
    for preset in Rules::PRESETS {
        assert!(scenes.iter().any(|scene| Some(*scene.rules()) == Rules::preset(preset)), "{preset}");
    }
    assert!(scenes.iter().flat_map(Scene::units).any(|unit| unit.rules().is_some_and(|rules| rules.observe_only)));
}

/// This fails for a new command until a script uses it.
#[test]
fn the_recordings_of_version_2_hold_every_input_and_command() {
    let mut names = BTreeSet::new();
    for name in stems("-v2.rec") {
        entries(&read(&format!("{name}-v2.rec"))).iter().for_each(|entry| collect_names("entry", entry, &mut names));
    }
    let inputs = "start check request command spawn despawn extract adopt connect disconnect reconnect give_control \
                  take_control board set_speed_table set_terrain set_groups add_zone remove_zone add_watch remove_watch \
                  change_ground forgive";
    assert_holds(&names, "input", inputs.split(' '));
    assert_holds(&names, "command", variants::<Command>());
}

#[test]
fn the_recordings_of_version_1_hold_every_input_and_command() {
    const COMMAND: u32 = 3;
    let mut inputs = BTreeSet::new();
    let mut commands = BTreeSet::new();
    for name in stems("-v1.rec") {
        for frame in frames(&read(&format!("{name}-v1.rec"))) {
            // An instant, a digest and the input's place. A command has a unit's id, and then its own place.
            let ((_, _, input), rest) = postcard::take_from_bytes::<(i64, u32, u32)>(&frame[8..]).unwrap();
            inputs.insert(input);
            if input == COMMAND {
                commands.insert(postcard::from_bytes::<(u32, u32, u32)>(rest).unwrap().2);
            }
        }
    }
    assert_eq!(inputs, (0..16).collect());
    assert_eq!(commands, (0..23).collect());
}
