//! The compact form, serde, and fingerprints.

use move_core::{Passage, Point, Terrain, Trip};
use move_nav::{Area, MeshError, NavMesh};
use proptest::collection::vec;
use proptest::prelude::*;

use super::examples::{DOOR, yard};
use super::model::{model, spot};
use super::{assert_sound, config};

#[test]
fn the_fingerprint_is_pinned_and_follows_the_areas_but_not_the_search_limit() {
    let mesh = yard();
    assert_eq!(format!("{:016x}", mesh.fingerprint()), "ad9e36eda50570ec");
    assert_eq!(mesh.clone().with_search_limit(5).fingerprint(), mesh.fingerprint());
    for area in [Area::WATER, Area::GROUND.with_open(false), Area::GROUND.with_cost_percent(101)] {
        let mut changed = mesh.clone();
        let old = changed.set_area(DOOR, area).unwrap();
        assert_ne!(changed.fingerprint(), mesh.fingerprint());
        changed.set_area(DOOR, old).unwrap();
        assert_eq!(changed.fingerprint(), mesh.fingerprint());
    }
}

#[test]
fn other_bytes_are_refused_by_cause() {
    let bytes = yard().to_bytes();
    for length in 4..bytes.len() {
        assert_eq!(NavMesh::from_bytes(&bytes[..length]), Err(MeshError::Damaged { cause: "it is cut short" }));
    }
    assert_eq!(NavMesh::from_bytes(b"MSET"), Err(MeshError::NotCompact));
    assert_eq!(NavMesh::from_bytes(b"SFNM\x02\0"), Err(MeshError::UnknownVersion { version: 2 }));
    assert!(matches!(NavMesh::from_bytes(b"SFNM\x01\0\x32\xff\xff\xff\xff\x0f"), Err(MeshError::TooMany { .. })));
    assert!(NavMesh::from_bytes(&[&bytes[..], &[0]].concat()).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn serde_keeps_the_doors_and_the_limit() {
    let mut mesh = yard().with_search_limit(77);
    mesh.set_open(DOOR, false).unwrap();
    assert_eq!(postcard::from_bytes::<NavMesh>(&postcard::to_allocvec(&mesh).unwrap()).unwrap(), mesh);
    assert_eq!(serde_json::from_str::<NavMesh>(&serde_json::to_string(&mesh).unwrap()).unwrap(), mesh);
    assert!(serde_json::from_str::<NavMesh>("[83, 70, 78, 77, 1, 0]").unwrap_err().to_string().contains("cut short"));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn changed_bytes_are_refused_or_give_a_mesh_that_is_safe_to_use(
        model in model(&[4, 400], 3),
        changes in vec((any::<usize>(), 0..8), 40),
        ends in [spot(), spot()],
    ) {
        let mesh = model.mesh();
        let bytes = mesh.to_bytes();
        let copy = NavMesh::from_bytes(&bytes).unwrap();
        prop_assert_eq!((&copy, copy.fingerprint()), (&mesh, mesh.fingerprint()));
        for (at, bit) in changes {
            let mut changed = bytes.clone();
            changed[at % bytes.len()] ^= 1_u8 << bit;
            let Ok(mesh) = NavMesh::from_bytes(&changed) else { continue };
            let [from, to]: [Point; 2] = ends.map(|end| model.point(end));
            let mut trip = Trip::new(from, to, Passage::LandAndWater);
            trip.goes_near = true;
            trip.takes_links = false;
            if let Ok(steps) = mesh.plan(&trip) {
                assert_sound(&mesh, &trip, &steps);
            }
        }
    }
}
