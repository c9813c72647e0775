//! The mesh: by example, and against slow, plain models.

mod against_model;
mod examples;
mod model;
mod seams;
mod stored;

use move_core::{Passage, Point, Step, Terrain, Trip};
use move_nav::{MeshBuilder, MeshPolygon, NavMesh};

use crate::config;

const LAND: Passage = Passage::Land;

fn rectangle([west, north]: [i32; 2], [east, south]: [i32; 2], y: i32) -> MeshPolygon {
    MeshPolygon::new([[west, y, north], [east, y, north], [east, y, south], [west, y, south]])
}

fn builder_of(polygons: impl IntoIterator<Item = MeshPolygon>) -> MeshBuilder {
    let mut builder = MeshBuilder::new();
    for polygon in polygons {
        builder.polygon(polygon);
    }
    builder
}

fn mesh_of(polygons: impl IntoIterator<Item = MeshPolygon>) -> NavMesh {
    builder_of(polygons).build().unwrap()
}

fn rounded(point: Point) -> Point {
    point.round().into()
}

/// Every step can be taken, also as the wire has it, and every point on the way is whole and on the ground.
#[track_caller]
fn assert_sound(mesh: &NavMesh, trip: &Trip, steps: &[Step]) {
    let Trip { from, passage, .. } = *trip;
    let can_round =
        |point| mesh.is_clear(point, rounded(point), passage) && mesh.is_clear(rounded(point), point, passage);
    let mut here = from;
    for (index, step) in steps.iter().enumerate() {
        let next = step.end();
        match *step {
            Step::Walk(_) => assert!(mesh.is_clear(here, next, passage), "{here} to {next} of {steps:?}"),
            Step::Cross(link) => assert_eq!(mesh.link(here, next, passage).map(|it| it.to), Some(link.to)),
        }
        if matches!(step, Step::Walk(_)) && can_round(here) && can_round(next) {
            assert!(mesh.is_clear(rounded(here), rounded(next), passage), "rounded, {here} to {next} of {steps:?}");
        }
        if index + 1 < steps.len() {
            assert_eq!(next, rounded(next));
            assert!(mesh.ground_height(next).unwrap().dist(next.y) <= 1, "{next} is off the ground");
        }
        here = next;
    }
    assert!(mesh.cost(from, steps, passage).is_some());
}
