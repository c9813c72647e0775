//! Detour's files, and the compact form.

use std::path::Path;

use move_assets::move_core::{LinkKind, Passage, Point, Terrain};
use move_assets::move_nav::{Area, NavMesh};
use move_assets::{AssetErrorKind, FILE_BYTES_MAX, MeshSettings, is_mesh, parse_mesh};

use crate::assert_refused;
use crate::detour_writer::{FORMS, Form, WATER_FLAG, level};

const SHORE: Point = Point::new(350, 0, 300);
const POOL: Point = Point::new(500, -50, 300);

fn with(change: impl FnOnce(&mut MeshSettings)) -> NavMesh {
    let mut settings = MeshSettings::default();
    change(&mut settings);
    parse_mesh(&level(Form::References32, false), &settings).unwrap()
}

fn files() -> impl Iterator<Item = Vec<u8>> {
    FORMS.into_iter().flat_map(|form| [false, true].map(|is_big_endian| level(form, is_big_endian)))
}

#[test]
fn every_form_gives_the_same_mesh() {
    let mesh = with(|_| ());
    assert_eq!(mesh.ground_height(Point::new(200, 0, 200)).unwrap(), 100);
    assert!(mesh.is_clear(SHORE, POOL, Passage::Land));
    assert!(!mesh.is_clear(Point::new(350, 0, 100), Point::new(500, -50, 250), Passage::Land));
    let links: Vec<_> = mesh.links().map(|(link, area)| (link.id, link.from.round(), link.kind, area)).collect();
    assert_eq!(links, [(1234, [100, 10, 20], LinkKind::Jump, 5), (1234, [700, -50, 500], LinkKind::Jump, 5)]);
    for file in files().chain([mesh.to_bytes()]) {
        let read = parse_mesh(&file, &MeshSettings::default()).unwrap();
        assert_eq!((&read, read.fingerprint()), (&mesh, mesh.fingerprint()));
        assert!(is_mesh("", &file));
    }
}

#[test]
fn settings_say_what_the_file_does_not() {
    let wet = with(|settings| settings.areas.extend([(1, Area::WATER), (60, Area::WATER)]));
    assert!(wet.is_water(POOL) && !wet.is_water(SHORE));
    assert!(
        with(|settings| settings.teleport_areas.extend([5])).links().all(|(link, _)| link.kind == LinkKind::Teleport)
    );
    assert_eq!(with(|settings| settings.scale = 10.0).bounds(), [Point::new(0, -5, 0), Point::new(80, 10, 60)]);
    assert!(with(|settings| settings.mirror = true).is_clear(
        Point::new(-350, 0, 300),
        Point::new(-500, 0, 300),
        Passage::Land
    ));
    assert!(!with(|settings| settings.step_height = Some(49)).is_clear(SHORE, POOL, Passage::Land));
    let dry = with(|settings| settings.excluded_flags = WATER_FLAG);
    assert_eq!((dry.ground_height(POOL), dry.links().len()), (None, 0));
}

#[test]
fn a_file_that_is_cut_anywhere_says_so() {
    for file in files() {
        for length in 4..file.len() {
            let error = parse_mesh(&file[..length], &MeshSettings::default()).unwrap_err();
            assert!(error.to_string().contains("cut short"), "{error}");
        }
    }
}

#[test]
fn a_file_with_any_byte_changed_is_refused_or_gives_a_sound_mesh() {
    for file in [level(Form::References64, false), level(FORMS[4], true)] {
        for (at, byte) in (0..file.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))) {
            let mut changed = file.clone();
            changed[at] = byte;
            if let Ok(mesh) = parse_mesh(&changed, &MeshSettings::default()) {
                assert_eq!(NavMesh::from_bytes(&mesh.to_bytes()), Ok(mesh));
            }
        }
    }
}

#[test]
fn what_is_no_mesh_is_refused_by_name() {
    let parse = |bytes: &[u8]| parse_mesh(bytes, &MeshSettings::default());
    assert_refused(parse(b"TEST\x01\0\0\0"), "this is a tile cache");
    assert_refused(parse(b"VAND\x07\0\0\0"), "this is one bare Detour tile");
    assert_refused(parse(b"[gd_resource type=\"NavigationMesh\"]"), "this is a Godot resource");
    assert_refused(parse(b"type octile\n"), "this is not a navigation mesh");
    assert_refused(parse(b""), "the file is empty");
    assert_eq!(parse(&vec![0; FILE_BYTES_MAX + 1]).unwrap_err().kind(), AssetErrorKind::Limit);
    let mut settings = MeshSettings::default();
    settings.scale = f64::NAN;
    assert_refused(parse_mesh(&level(Form::References32, false), &settings), "the scale is NaN");

    assert!(is_mesh("cache", b"TEST") && is_mesh("Level.OBJ", b"") && is_mesh("", b"# by hand\nv 0 0 0"));
    assert!(!is_mesh("town.map", b"type octile\n") && !is_mesh("town.tmx", b"<?xml"));
}

#[test]
#[ignore = "writes the fuzzer's seeds"]
fn write_the_seeds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs/assets");
    let seeds = [
        ("detour-32.bin", level(Form::References32, false)),
        ("detour-64.bin", level(Form::References64, false)),
        ("recast4j.bin", level(FORMS[4], true)),
        ("compact.sfnm", with(|_| ()).to_bytes()),
        ("ledge.obj", crate::obj::LEDGE.into()),
    ];
    for (name, bytes) in seeds {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
}
