//! One rule at a time.

use move_core::{Fixed, LinkKind, Passage, Point, RouteError, Step, Terrain, Trip};
use move_nav::{Area, EdgeRule, MeshBuilder, MeshError, MeshLink, MeshPolygon, NavMesh};

use super::{LAND, assert_sound, builder_of, mesh_of, rectangle};

const POND: u16 = 1;
pub(crate) const DOOR: u16 = 2;
const PORTAL: u16 = 9;

/// Ground with a pond to the south. A ramp leads from its west side up to a bridge, which has a door in it, a drop at
/// its end, and a portal.
pub(crate) fn yard() -> NavMesh {
    let mut builder = builder_of([
        rectangle([0, 0], [1000, 1000], 0),
        rectangle([0, 1000], [1000, 1500], 0).with_area(POND),
        rectangle([-800, 0], [0, 200], 0),
        MeshPolygon::new([[-800, 0, 200], [-600, 0, 200], [-600, 300, 600], [-800, 300, 600]]),
        rectangle([-800, 600], [400, 800], 300),
        rectangle([400, 600], [500, 800], 300).with_area(DOOR),
        rectangle([500, 600], [900, 800], 300),
    ]);
    let mut portal = MeshLink::new(2, [100, 0, 100], [700, 300, 700]);
    portal.kind = LinkKind::Teleport;
    portal.is_two_way = true;
    portal.area = PORTAL;
    builder.link(MeshLink::new(1, [905, 310, 700], [950, 0, 700])).link(portal);
    let mut mesh = builder.build().unwrap();
    mesh.set_areas([(POND, Area::WATER), (PORTAL, Area::GROUND.with_open(false))]).unwrap();
    mesh
}

fn at(x: i32, y: i32, z: i32) -> Point {
    Point::new(x, y, z)
}

#[test]
fn a_mesh_can_be_shared_between_threads() {
    let mesh = yard();
    let height = std::thread::scope(|scope| scope.spawn(|| mesh.ground_height(at(-700, 0, 400))).join().unwrap());
    assert_eq!(height.unwrap(), 150);
}

#[test]
fn a_point_is_on_the_floor_nearest_to_its_y_however_far() {
    let mesh = yard();
    for (y, floor) in [(-9_000_000, 0), (150, 0), (151, 300), (9_000_000, 300)] {
        assert_eq!(mesh.ground_height(at(200, y, 700)).unwrap(), floor);
    }
    assert_eq!(mesh.obstacle(at(200, 0, 100), at(200, 300, 700), LAND), Some(at(200, 0, 700)));
    assert_eq!(mesh.follow_floor(at(-700, 0, 100), at(-700, -50, 700), LAND), Ok(at(-700, 300, 700)));
    assert_eq!(mesh.bounds(), [at(-800, 0, 0), at(1000, 300, 1500)]);
    assert_eq!(mesh.ground_detail().unwrap(), 50);
    assert_eq!(mesh_of([rectangle([0, 0], [9, 9], 70)]).ground_detail(), None);
}

#[test]
fn a_point_just_off_a_bridge_belongs_to_it_and_is_blocked() {
    let mesh = yard();
    assert_eq!(mesh.ground_height(at(200, 300, 598)).unwrap(), 300);
    assert!(!mesh.is_clear(at(200, 300, 598), at(200, 300, 598), LAND));
    assert_eq!(mesh.ground_height(at(200, 300, 597)).unwrap(), 0);
    assert!(mesh.is_clear(at(200, 0, 598), at(200, 0, 700), LAND));
    assert!(mesh.is_water(at(200, 0, 1502)));
    assert_eq!(mesh.ground_height(at(200, 0, 1503)), None);
}

#[test]
fn a_point_just_past_a_step_is_not_held_by_the_upper_side() {
    let mesh = mesh_of([rectangle([0, 0], [100, 100], 60), rectangle([100, 0], [200, 100], 0)]);
    assert!(mesh.is_clear(at(50, 60, 50), at(101, 60, 50), LAND));
    assert_eq!(mesh.ground_height(at(101, 60, 50)).unwrap(), 0);
}

#[test]
fn a_unit_in_a_door_that_shuts_is_blocked_there_and_not_on_the_floor_below() {
    let mut mesh = yard();
    let in_door = at(450, 300, 700);
    assert_eq!(mesh.set_open(DOOR, false), Ok(true));
    assert_eq!(mesh.area_at(in_door), Some(DOOR));
    assert_eq!(mesh.ground_height(in_door).unwrap(), 300);
    assert_eq!(mesh.route(in_door, at(0, 300, 700), LAND), Err(RouteError::StartBlocked));
    assert_eq!(mesh.floor_below(in_door, LAND), None);
    assert_eq!(mesh.nearest(at(420, 300, 700), LAND), Some(at(398, 300, 700)));
}

#[test]
fn a_thrown_unit_lands_on_the_highest_floor_under_it() {
    let mesh = yard();
    assert_eq!(mesh.floor_below(at(200, 900, 700), LAND), Some(at(200, 300, 700)));
    assert_eq!(mesh.floor_below(at(200, 299, 700), LAND), Some(at(200, 0, 700)));
    assert_eq!(mesh.floor_below(at(200, -1, 700), LAND), None);
    assert_eq!(mesh.floor_below(at(200, 300, 1200), LAND), None);
    assert_eq!(mesh.floor_below(at(200, 300, 1200), Passage::LandAndWater), Some(at(200, 0, 1200)));
}

#[test]
fn a_link_is_taken_only_where_it_is_on_its_floor_and_that_way() {
    let mut mesh = yard();
    let (top, foot) = (at(898, 300, 700), at(950, 0, 700));
    let drop = mesh.link(top + at(1, 20, 0), foot, LAND).unwrap();
    assert_eq!((drop.id, drop.from, drop.to, drop.kind), (1, top, foot, LinkKind::Jump));
    for [from, to] in [[foot, top], [top - at(2, 0, 0), foot], [at(898, 0, 700), foot], [top, foot + at(1, 0, 1)]] {
        assert_eq!(mesh.link(from, to, LAND), None);
    }

    let trip = Trip::new(at(800, 300, 700), at(800, 0, 700), LAND);
    let steps = mesh.plan(&trip).unwrap();
    assert_eq!(steps, [Step::Walk(top), Step::Cross(drop), Step::Walk(trip.to)]);
    assert_eq!(mesh.cost(trip.from, &steps, LAND).unwrap(), 98 + 52 + 150);
    assert!(mesh.route(trip.from, trip.to, LAND).unwrap().iter().any(|point| point.x < -590));

    assert_eq!(mesh.link(at(700, 300, 700), at(100, 0, 100), LAND), None);
    mesh.set_open(PORTAL, true).unwrap();
    assert_eq!(mesh.link(at(700, 300, 700), at(100, 0, 100), LAND).unwrap().kind, LinkKind::Teleport);
}

#[test]
fn a_route_keeps_off_the_corners_so_that_all_of_it_can_be_rounded() {
    let mesh = yard();
    let trip = Trip::new(at(500, 0, 900), at(600, 300, 700), LAND);
    let steps = mesh.plan(&trip).unwrap();
    assert_sound(&mesh, &trip, &steps);
    assert_eq!(steps.len(), 4);
    let mut from = trip.from;
    for to in steps.iter().map(|step| step.end()) {
        for distance in 0..from.distance(to).to_num() {
            let stop = Point::from(from.toward(to, Fixed::from_num::<i32>(distance)).round());
            assert!(mesh.is_clear(stop, to, LAND), "{stop}");
        }
        from = to;
    }
}

#[test]
fn a_route_goes_round_dear_ground_when_that_is_cheaper() {
    let strips = [[0, 0], [0, 400], [0, 600]].into_iter().zip([[1000, 400], [300, 600], [1000, 1000]]);
    let swamp = rectangle([300, 400], [1000, 600], 0).with_area(4);
    let mut mesh = mesh_of(strips.map(|(low, high)| rectangle(low, high, 0)).chain([swamp]));
    let trip = Trip::new(at(600, 0, 300), at(600, 0, 700), LAND);
    mesh.set_area(4, Area::GROUND.with_cost_percent(150)).unwrap();
    assert_eq!(mesh.cost(trip.from, &mesh.plan(&trip).unwrap(), LAND).unwrap(), 500);
    mesh.set_area(4, Area::GROUND.with_cost_percent(1000)).unwrap();
    assert!((830..860).contains(&mesh.cost(trip.from, &mesh.plan(&trip).unwrap(), LAND).unwrap().to_num::<i32>()));
}

#[test]
fn a_search_stops_at_its_limit_and_a_goal_in_sight_needs_none() {
    let mesh = yard().with_search_limit(2);
    assert_eq!(mesh.route(at(500, 0, 900), at(600, 300, 700), LAND), Err(RouteError::SearchLimit));
    assert_eq!(mesh.with_search_limit(0).route(at(900, 0, 100), at(-700, 0, 100), LAND).unwrap().len(), 1);
}

#[test]
fn heights_come_from_the_detail_and_so_does_the_choice_of_floor() {
    let [a, b, c, d] = [[0, 0, 0], [400, 0, 0], [400, 0, 400], [0, 0, 400]];
    let peak = [200, 400, 200];
    let hill = MeshPolygon::new([a, b, c, d]).with_detail([[a, b, peak], [b, c, peak], [c, d, peak], [a, a, d]]);
    let mesh = mesh_of([hill, rectangle([150, 150], [250, 250], 100)]);
    assert_eq!(mesh.ground_height(at(200, 0, 50)).unwrap(), 100);
    assert_eq!(mesh.ground_height(at(200, 0, 200)).unwrap(), 100);
    assert_eq!(mesh.ground_height(at(200, 300, 200)).unwrap(), 400);
    // One triangle is missing, so the nearest edge stands in.
    assert_eq!(mesh.ground_height(at(90, 0, 110)).unwrap(), 200);
}

#[test]
fn edges_are_joined_by_their_rules() {
    let joins = |rule, heights: [i32; 2]| {
        let slope = MeshPolygon::new([[100, heights[0], 20], [200, 0, 20], [200, 0, 80], [100, heights[1], 80]]);
        let mesh = mesh_of([rectangle([0, 0], [100, 100], 0).with_edges([rule; 4]), slope.with_edges([rule; 4])]);
        mesh.is_clear(at(50, 0, 50), at(190, 0, 50), LAND)
    };
    assert!(joins(EdgeRule::Level, [90, -90]) && !joins(EdgeRule::Level, [0, 91]));
    assert!(joins(EdgeRule::Seam, [0, 500]) && joins(EdgeRule::Seam, [-500, 500]) && !joins(EdgeRule::Seam, [91, 91]));
    assert!(!joins(EdgeRule::Wall, [0, 0]));
}

#[test]
fn a_route_goes_round_the_tip_of_a_wall_with_no_thickness() {
    let wall = MeshPolygon::new([[0, 0, 0], [0, 0, 100], [100, 0, 100], [100, 0, 0]]);
    let wall = wall.with_edges([EdgeRule::Level, EdgeRule::Level, EdgeRule::Wall]);
    let mesh = mesh_of([wall, rectangle([100, 0], [200, 100], 0), rectangle([0, 100], [200, 200], 0)]);
    assert_eq!(mesh.route(at(90, 0, 10), at(110, 0, 10), LAND).unwrap(), [at(100, 0, 104), at(110, 0, 10)]);
}

#[test]
fn a_route_winds_down_a_stair_to_a_corner_that_lies_under_others() {
    let way = |flight: i32, out: i32| [[out, out], [-out, out], [-out, -out], [out, -out]][flight as usize % 4];
    let corner = |flight: i32, out: i32| [way(flight, out)[0], 100 * flight, way(flight, out)[1]];
    let flight = |at| MeshPolygon::new([corner(at, 50), corner(at, 300), corner(at + 1, 300), corner(at + 1, 50)]);
    let mesh = mesh_of((0..12).map(flight));
    let trip = Trip::new(corner(12, 50), corner(0, 50), LAND);
    let steps = mesh.plan(&trip).unwrap();
    assert_sound(&mesh, &trip, &steps);
    assert_eq!(steps.len(), 12);
}

#[test]
fn what_is_left_of_a_leg_that_touches_a_corner_is_clear() {
    let mesh = mesh_of([rectangle([0, 0], [900, 300], 0), rectangle([0, 300], [400, 900], 0)]);
    let (from, to) = (at(400 + 3 * 71, 0, 300 - 3 * 37), at(400 - 2 * 71, 0, 300 + 2 * 37));
    for distance in 0..400 {
        let stop = from.toward(to, distance.into());
        assert!(mesh.is_clear(from, stop, LAND) && mesh.is_clear(stop, to, LAND), "{stop}");
    }
    assert!(!mesh.is_clear(Point { z: from.z + Fixed::ONE / 16, ..from }, to, LAND));
}

#[test]
fn sides_that_rounded_apart_and_flat_or_flipped_slivers_leave_no_wall() {
    let (from, to) = (at(50, 0, 50), at(150, 0, 50));
    for west in [99, 101] {
        assert!(
            mesh_of([rectangle([0, 0], [100, 100], 0), rectangle([west, 0], [200, 100], 0)]).is_clear(from, to, LAND)
        );
    }
    assert!(!mesh_of([rectangle([0, 0], [100, 100], 0), rectangle([102, 0], [200, 100], 0)]).is_clear(from, to, LAND));
    for x in [99, 100, 101] {
        let sliver = MeshPolygon::new([[100, 0, 0], [x, 0, 40], [100, 0, 100]]);
        let east = MeshPolygon::new([[100, 0, 0], [200, 0, 0], [200, 0, 100], [100, 0, 100], [x, 0, 40]]);
        let mesh = mesh_of([sliver, rectangle([0, 0], [100, 100], 0), east]);
        assert!((90..110).all(|x| mesh.is_clear(at(x, 0, 40), to, LAND) && mesh.is_clear(at(x, 0, 40), from, LAND)));
    }
}

#[test]
fn one_long_edge_joins_thousands_of_short_ones() {
    let corner = |step: i32, out: i32| [step * 70, 0, (step * 2347 + 50) / 100 + out];
    let teeth = (0..3000).map(|at| MeshPolygon::new([corner(at, 0), corner(at + 1, 0), corner(at, 100)]));
    let mesh = mesh_of(teeth.chain([MeshPolygon::new([corner(0, 0), corner(1500, -90_000), corner(3000, 0)])]));
    for tooth in 0..3000 {
        assert!(mesh.is_reachable(&Trip::new(corner(1500, -500), Point::from(corner(tooth, 50)) + at(5, 0, 0), LAND)));
    }
}

#[test]
fn points_of_any_size_are_answered() {
    let mesh = yard();
    let ends = [Fixed::MIN, Fixed::from_num(500), Fixed::MAX];
    for far in ends.into_iter().flat_map(|x| ends.into_iter().flat_map(move |y| ends.map(|z| Point { x, y, z }))) {
        let is_inside = far.x == 500 && far.z == 500;
        assert_eq!(mesh.obstacle(at(500, 0, 400), far, LAND).is_none(), is_inside);
        assert_eq!(mesh.is_clear(far, at(500, 0, 400), LAND), is_inside);
        assert!(mesh.route_near(at(500, 0, 400), far, LAND).is_ok() && mesh.nearest(far, LAND).is_some());
        assert!(mesh.link(far, far, LAND).is_none() && !mesh.is_water(far));
        assert_eq!(mesh.floor_below(far, LAND).is_some(), is_inside && far.y > 0);
    }
}

#[test]
fn bad_input_is_refused_by_cause_and_changes_nothing() {
    let error = |polygon| builder_of([rectangle([0, 0], [9, 9], 0), polygon]).build().unwrap_err();
    assert_eq!(MeshBuilder::new().build(), Err(MeshError::Empty));
    assert_eq!(error(MeshPolygon::new([[0; 3]; 2])), MeshError::PolygonSize { polygon: 1 });
    assert_eq!(error(rectangle([0, 0], [9, i32::MIN], 0)), MeshError::OutOfRange { polygon: 1 });
    let bow_tie = MeshPolygon::new([[0, 0, 0], [90, 0, 90], [90, 0, 0], [0, 0, 90]]);
    assert_eq!(error(bow_tie), MeshError::Crossed { polygon: 1 });
    assert_eq!(builder_of(vec![rectangle([0, 0], [9, 9], 0); 20_000]).build(), Err(MeshError::Tangled));

    let mut link = MeshLink::new(7, [5, 0, 5], [5, 91, 5]);
    let build = |link| builder_of([rectangle([0, 0], [9, 9], 0)]).link(link).build();
    assert_eq!(build(link), Err(MeshError::LooseLink { id: 7, at: [5, 91, 5] }));
    link.is_optional = true;
    assert_eq!(build(link).unwrap().links().len(), 0);

    let mut mesh = yard();
    assert_eq!(mesh.set_areas([(DOOR, Area::WATER), (77, Area::WATER)]), Err(MeshError::NoArea { area: 77 }));
    assert_eq!(mesh.set_area(DOOR, Area::WATER.with_cost_percent(99)), Err(MeshError::Cost { percent: 99 }));
    assert_eq!(mesh, yard());
}
