//! Ground that was cut up at random, turned, and rounded to whole units must be whole again.

use move_core::{Point, Terrain, Trip};
use move_nav::{MeshBuilder, MeshPolygon, NavMesh};
use proptest::collection::vec;
use proptest::prelude::*;

use super::{LAND, assert_sound, config};

const SIDE: f64 = 2000.0;

/// Cuts one of the boxes so far in two, for each cut.
fn boxes(cuts: &[(usize, bool, f64)], width_min: f64) -> Vec<[[f64; 2]; 2]> {
    let mut boxes = vec![[[0.0; 2], [SIDE; 2]]];
    for &(which, is_along_x, share) in cuts {
        let (which, axis) = (which % boxes.len(), usize::from(is_along_x));
        let [low, high] = boxes[which];
        let at = low[axis] + (high[axis] - low[axis]) * share;
        if at - low[axis] >= width_min && high[axis] - at >= width_min {
            boxes[which][1][axis] = at;
            let mut rest = [low, high];
            rest[0][axis] = at;
            boxes.push(rest);
        }
    }
    boxes
}

/// Turned, and on a slope.
fn placed([x, z]: [f64; 2], angle: f64) -> [i32; 3] {
    [x * angle.cos() - z * angle.sin(), 0.3 * x, x * angle.sin() + z * angle.cos()].map(|at| at.round() as i32)
}

fn cut_up(boxes: &[[[f64; 2]; 2]], angle: f64, as_triangles: bool) -> NavMesh {
    let mut builder = MeshBuilder::new();
    for &[low, high] in boxes {
        let [a, b, c, d] = [low, [high[0], low[1]], high, [low[0], high[1]]].map(|corner| placed(corner, angle));
        if as_triangles {
            builder.polygon(MeshPolygon::new([a, b, c])).polygon(MeshPolygon::new([a, c, d]));
        } else {
            builder.polygon(MeshPolygon::new([a, b, c, d]));
        }
    }
    builder.build().unwrap()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn t_junctions_on_slanted_edges_leave_no_crack(
        cuts in vec((0..1000_usize, any::<bool>(), 0.0..1.0), 0..60),
        angle in prop_oneof![1 => Just(0.0), 5 => 0.0..6.3],
        as_triangles: bool,
        legs in vec([[10.0..SIDE - 10.0, 10.0..SIDE - 10.0], [10.0..SIDE - 10.0, 10.0..SIDE - 10.0]], 40),
    ) {
        let mesh = cut_up(&boxes(&cuts, 4.0), angle, as_triangles);
        prop_assert_eq!(NavMesh::from_bytes(&mesh.to_bytes()), Ok(mesh.clone()));
        for [from, to] in legs.into_iter().map(|ends| ends.map(|end| Point::from(placed(end, angle)))) {
            prop_assert_eq!(mesh.obstacle(from, to, LAND), None, "{} to {}", from, to);
            prop_assert!(mesh.ground_height(from).unwrap().dist(from.y) <= 3);
        }
    }

    #[test]
    fn any_heap_of_polygons_gives_an_error_or_a_mesh_with_clear_routes(
        polygons in vec(vec([-12..12, 0..3, -12..12], 3..6), 1..14),
        scale in prop::sample::select(vec![1, 3, 50, 80_000_000]),
        trips in vec([[-12..12, 0..3, -12..12], [-12..12, 0..3, -12..12]], 20),
    ) {
        let mut builder = MeshBuilder::new();
        let scaled = |vertex: [i32; 3]| vertex.map(|at| at * scale);
        for corners in polygons {
            let mut tried = builder.clone();
            if tried.polygon(MeshPolygon::new(corners.into_iter().map(scaled))).build().is_ok() {
                builder = tried;
            }
        }
        let Ok(mesh) = builder.build() else { return Ok(()) };
        prop_assert_eq!(NavMesh::from_bytes(&mesh.to_bytes()), Ok(mesh.clone()));
        for [from, to] in trips.into_iter().map(|ends| ends.map(scaled)) {
            let mut trip = Trip::new(mesh.nearest(from.into(), LAND).unwrap(), to, LAND);
            trip.goes_near = true;
            if let Ok(steps) = mesh.plan(&trip) {
                assert_sound(&mesh, &trip, &steps);
            }
        }
    }
}
