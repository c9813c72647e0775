//! Meshes in Wavefront OBJ.

use move_assets::move_core::{LinkKind, Passage, Point, Terrain};
use move_assets::move_nav::{Area, NavMesh};
use move_assets::{AssetError, MeshSettings, parse_mesh};

use crate::{assert_refused, saved_forms};

/// Ground, a ford that meets it at T-junctions, and a ledge with a link.
pub(crate) const LEDGE: &str = "\
v 0 0 0
v 4 0 0
v 4 0 4
v 0 0 4
f 1 2 3
f 1 3 4
g area_1 water cost_250
v 4 0 1.5
v 6 -0.5 1.5
v 6 -0.5 3
v 4 0 3
f 5 6 7 8
g ledge
v 0 3 0
v 2 3 0
v 0 3 2
f 9 10 11
g link_7 two_way teleport area_5 shut
l 9 3
";

fn parse(text: &str) -> Result<NavMesh, AssetError> {
    parse_mesh(text.as_bytes(), &MeshSettings::default())
}

#[test]
fn names_mark_areas_and_links() {
    let mesh = parse(LEDGE).unwrap();
    let areas = [(0, Area::GROUND), (1, Area::WATER.with_cost_percent(250)), (5, Area::GROUND.with_open(false))];
    assert_eq!(mesh.areas().collect::<Vec<_>>(), areas);
    assert!(mesh.is_clear(Point::new(10, 0, 200), Point::new(590, -50, 200), Passage::LandAndWater));
    assert_eq!(mesh.area_at(Point::new(50, 300, 50)), Some(0));
    let links: Vec<_> = mesh.links().map(|(link, area)| (link.id, link.from.round(), link.kind, area)).collect();
    assert_eq!(links, [(7, [398, 0, 398], LinkKind::Teleport, 5), (7, [2, 300, 2], LinkKind::Teleport, 5)]);

    let mut settings = MeshSettings::default();
    settings.areas.insert(1, Area::GROUND);
    assert_eq!(parse_mesh(LEDGE.as_bytes(), &settings).unwrap().area(1), Some(Area::GROUND));
}

#[test]
fn every_way_of_writing_it_gives_the_same_mesh() {
    let mesh = parse(LEDGE).unwrap();
    let spellings = [
        LEDGE.replace("v ", "v  "),
        LEDGE.replace(' ', "\t"),
        LEDGE.replace('.', ","),
        LEDGE.replace("f 1 2 3", "vn 0 1 0\nvt 0 0\ns off\nf 1/1/1 2//1 3/1 # a note\nl 1 2"),
        LEDGE.replace("f 9 10 11", "f -3 -2 -1"),
        LEDGE.replace("v 4 0 4", "v +4.0E+00 -0 4e0 1.0 0.5 0.5"),
        LEDGE.replace("g area_1 water cost_250", "o Ford_Area_1_Water_Cost_250.001").replace("g ledge", "o Ledge"),
        LEDGE.replace("g area_1", "usemtl area_1").replace("g ledge", "usemtl stone"),
        format!("# Exported\nmtllib level.mtl\n{LEDGE}"),
        format!("{}{LEDGE}", "# A long licence.\n".repeat(9000)),
    ];
    for file in saved_forms(LEDGE).into_iter().chain(spellings.map(String::into_bytes)) {
        assert_eq!(
            parse_mesh(&file, &MeshSettings::default()).as_ref(),
            Ok(&mesh),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let changed = |old, new| parse(&LEDGE.replace(old, new));
    assert_refused(changed("v 4 0 0", "v 4 0"), "line 2: a vertex must have three coordinates");
    assert_refused(changed("v 4 0 0", "v 4 nan 0"), "line 2: \"nan\" is not a number");
    assert_refused(changed("v 4 0 0", "v 4e30 0 0"), "at a scale of 100, the vertex [4e30, 0.0, 0.0] is not within");
    assert_refused(changed("f 1 2 3", "f 0 1 2"), "line 5: there is no vertex 0");
    assert_refused(changed("f 1 2 3", "f 1 2"), "line 5: the face has 2 corners");
    assert_refused(changed("f 1 2 3", "f 1 3 2 4"), "line 5: the face crosses itself");
    assert_refused(changed("f 1 2 3", "curv 0 1"), "line 5: \"curv\" is not a statement");
    assert_refused(changed("area_1", "area_70000"), "line 7: \"70000\" is too large");
    assert_refused(changed("cost_250", "cost_5"), "a cost of 5% is out of range");
    assert_refused(changed("l 9 3", "l 9 3 4"), "line 19: a link must have two vertices");
    assert_refused(
        changed("l 9 3", "v 9 9 9\nl 9 12"),
        "link 7 has no floor within reach of its end at [900, 900, 900]",
    );
    assert_refused(parse("v 0 0 0\n"), "the file has no faces");
    assert_refused(changed("f 9 10 11", "f 1 2 10 9"), "32% of this is walls");
}
