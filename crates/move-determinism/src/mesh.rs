//! Building a navigation mesh, and every kind of question about it, as its doors open and shut.

use move_core::{LinkKind, Passage, Point, Step, Terrain, Trip};
use move_nav::{Area, MeshBuilder, MeshLink, MeshPolygon, NavMesh};
use move_scene::Digest;

const SIDE: i32 = 14;
const STOREY: i32 = 500;
const WATER: u16 = 1;
const DOOR: u16 = 2;
const QUESTIONS: u32 = 600;

/// Scatters a number below a bound, the same way everywhere.
type Scatter = fn(u32, u32) -> u32;

/// On a slanted, rolling floor, in tenths of a tile. It is rounded, so corners lie just off the edges beside them.
fn vertex(floor: i32, [across, down]: [i32; 2]) -> [i32; 3] {
    [(across * 283 - down * 97) / 10 - 900, floor * STOREY + across * down / 60, (across * 97 + down * 283) / 10 - 2000]
}

/// Two floors of tiles that are laid like bricks, with holes, water, doors and links.
fn mesh(scatter: Scatter) -> NavMesh {
    let mut builder = MeshBuilder::new();
    for tile in 0..2 * SIDE * SIDE {
        let (floor, row) = (tile / SIDE / SIDE, tile / SIDE % SIDE);
        let corner =
            |[across, down]: [i32; 2]| vertex(floor, [tile % SIDE * 10 + row % 3 * 3 + across, row * 10 + down]);
        let area = match scatter(tile as u32, 12) {
            0..3 => continue,
            3 => WATER,
            4 => DOOR,
            _ => 0,
        };
        builder.polygon(MeshPolygon::new([[0, 0], [10, 0], [10, 10], [0, 10]].map(corner)).with_area(area));
        if tile % 23 == 0 {
            let mut link = MeshLink::new(tile as u32, corner([5, 5]), vertex(1 - floor, [tile % 130, row * 10]));
            link.kind = if floor == 0 { LinkKind::Teleport } else { LinkKind::Jump };
            link.is_optional = true;
            builder.link(link);
        }
    }
    let mut mesh = builder.build().expect("it is sound");
    mesh.set_area(WATER, Area::WATER.with_cost_percent(350)).expect("it has water");
    mesh
}

/// Gives how many links the routes took.
pub(crate) fn add_mesh(digest: &mut Digest, scatter: Scatter) -> usize {
    let mut mesh = NavMesh::from_bytes(&mesh(scatter).to_bytes()).expect("it was just written");
    let mut links = 0;
    for question in 0..QUESTIONS {
        mesh.set_open(DOOR, question % 100 < 50).expect("it has doors");
        let spot = |number: u32| {
            let place = [1, 2].map(|axis| scatter(8 * question + number + axis, 10 * SIDE as u32) as i32);
            Point::from(vertex(scatter(8 * question + number, 2) as i32, place))
        };
        let (from, to) = (spot(0).toward(spot(4), 7.into()), spot(4));
        let mut trip = Trip::new(from, to, if question % 3 == 0 { Passage::Land } else { Passage::LandAndWater });
        trip.goes_near = true;
        let steps = mesh.plan(&trip).unwrap_or_default();
        links += steps.iter().filter(|step| matches!(step, Step::Cross(_))).count();
        let Trip { passage, .. } = trip;
        let answers = [mesh.obstacle(from, to, passage), mesh.nearest(to, passage), mesh.floor_below(to, passage)];
        let points = answers.map(Option::unwrap_or_default).into_iter().chain(steps.iter().map(|step| step.end()));
        let numbers = [mesh.ground_height(from), mesh.cost(from, &steps, passage)].map(Option::unwrap_or_default);
        points.flat_map(|at| [at.x, at.y, at.z]).chain(numbers).for_each(|number| digest.add(number.to_bits()));
        digest.add(mesh.fingerprint() as i64);
    }
    links
}

#[cfg(test)]
mod tests {
    use move_core::Rules;
    use move_scene::Scene;

    use super::*;

    #[test]
    fn a_saved_scene_keeps_its_mesh_and_doors() {
        let mut mesh = mesh(|number, bound| number % bound);
        mesh.set_open(DOOR, false).unwrap();
        let save = Scene::new(mesh.clone(), Rules::default()).save().unwrap();
        assert_eq!(Scene::<NavMesh>::restore(&save).unwrap().terrain(), &mesh);
    }
}
