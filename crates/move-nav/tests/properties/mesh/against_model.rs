//! Borders, corners, ties, doors, links and stacked floors, against the model.

use move_core::{Fixed, Passage, Point, RouteError, Terrain, Trip};
use proptest::collection::vec;
use proptest::prelude::*;

use super::model::{Set, Triangle, View, WATER, model, spot};
use super::{assert_sound, config};

/// The side of a cell, from so small that there is no room to keep off a wall.
const ANY_SIZE: &[i32] = &[1, 2, 4, 40, 400, 1_000_000];
const ROOMY: &[i32] = &[100, 400];

fn passage() -> impl Strategy<Value = Passage> {
    prop_oneof![4 => Just(Passage::Land), 2 => Just(Passage::LandAndWater), 1 => Just(Passage::Water)]
}

/// The open ground at a point, unless walls pinch it there or it has no floor at its own height.
fn only_piece(view: &View, point: Point) -> Option<Set> {
    let mut pieces = view.pieces_at(point);
    pieces.pop_first().filter(|_| pieces.is_empty())
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// From a point that is not over it, or else in height alone.
fn distance_to(triangle: &Triangle, point: Point, is_over: bool) -> f64 {
    let [a, b, c] = triangle.corners.map(|corner| corner.map(f64::from));
    let at = point.to_f64();
    let to_edge = |[from, to]: [[f64; 3]; 2]| {
        let along: f64 = (0..3).map(|axis| (at[axis] - from[axis]) * (to[axis] - from[axis])).sum();
        let share = (along / distance(from, to).powi(2)).clamp(0.0, 1.0);
        distance([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share), at)
    };
    if is_over {
        (at[1] - a[1]).abs()
    } else {
        [[a, b], [b, c], [c, a]].map(to_edge).into_iter().fold(f64::MAX, f64::min)
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_leg_goes_as_far_as_the_model_says(model in model(ANY_SIZE, 0), passage in passage(), legs in vec([spot(), spot()], 24)) {
        let (mesh, view) = (model.mesh(), model.view(passage));
        for [from, to] in legs.into_iter().map(|ends| ends.map(|end| model.point(end))) {
            if view.under(from).count() > 0 {
                prop_assert_eq!(mesh.is_clear(from, from, passage), !view.pieces_at(from).is_empty(), "{}", from);
                prop_assert_eq!(mesh.ground_height(from + Point::new(0, 140, 0)), Some(from.y));
                prop_assert_eq!(mesh.is_clear(from, from, Passage::Water), mesh.is_water(from));
                prop_assert_eq!(mesh.is_water(from), view.under(from).any(|at| view.triangles[at].area == WATER));
            }
            let Some(start) = only_piece(&view, from) else { continue };
            let followed = mesh.follow_floor(from, to, passage);
            match view.walk(&start, from, to) {
                Ok(end) => {
                    prop_assert_eq!(followed, Ok(Point { y: from.y, ..to }), "from {}", from);
                    if let Some(goal) = only_piece(&view, to) {
                        let obstacle = followed.ok().filter(|_| goal != end);
                        prop_assert_eq!(mesh.obstacle(from, to, passage), obstacle, "{} to {}", from, to);
                    }
                }
                Err(share) => {
                    let (a, b) = (from.to_f64(), to.to_f64());
                    let border = [a[0] + (b[0] - a[0]) * share, a[1], a[2] + (b[2] - a[2]) * share];
                    prop_assert!(followed.is_err_and(|at| distance(at.to_f64(), border) < 0.001), "{} to {}: {:?}", from, to, followed);
                    prop_assert_eq!(mesh.obstacle(from, to, passage), followed.err());
                }
            }
        }
    }

    #[test]
    fn there_is_a_clear_route_wherever_the_model_has_a_way(
        model in model(ANY_SIZE, 0),
        passage in passage(),
        trips in vec(([spot(), spot()], prop::option::of([-30_000..30_000_i64, -30_000..30_000])), 24),
    ) {
        let (mesh, view) = (model.mesh(), model.view(passage));
        for (ends, fraction) in trips {
            let [x, z] = fraction.unwrap_or_default().map(Fixed::from_bits);
            let [from, to] = [ends[0], (ends[0].0, ends[1].1, ends[1].2)].map(|end| model.point(end) + Point { x, y: Fixed::ZERO, z });
            let trip = Trip::new(from, to, passage);
            let plan = mesh.plan(&trip);
            prop_assert_eq!(plan.is_ok(), mesh.is_reachable(&trip), "{} to {}: {:?}", from, to, plan);
            if let Some((start, goal)) = only_piece(&view, from).zip(only_piece(&view, to)) {
                let expected = view.reach(&start, false).is_disjoint(&goal).then_some(RouteError::Unreachable);
                prop_assert_eq!(plan.as_ref().err().copied(), expected, "{} to {}", from, to);
            }
            if let Ok(steps) = plan {
                assert_sound(&mesh, &trip, &steps);
                prop_assert_eq!(steps.last().map(|step| step.end()), Some(to));
            }
        }
    }

    #[test]
    fn reach_follows_doors_and_one_way_links_with_no_search(
        mut model in model(ROOMY, 6),
        passage in passage(),
        trips in vec(([spot(), spot()], any::<bool>(), any::<[bool; 2]>()), 16),
    ) {
        let mut mesh = model.mesh();
        for (ends, takes_links, doors_open) in trips {
            model.doors_open = doors_open;
            model.set_areas(&mut mesh);
            let view = model.view(passage);
            let [from, to] = ends.map(|end| model.point(end));
            let Some((start, goal)) = only_piece(&view, from).zip(only_piece(&view, to)) else { continue };
            let mut trip = Trip::new(from, to, passage);
            trip.takes_links = takes_links;
            if view.reach(&start, takes_links).is_disjoint(&goal) {
                prop_assert_eq!(mesh.clone().with_search_limit(0).plan(&trip), Err(RouteError::Unreachable));
            } else {
                assert_sound(&mesh, &trip, &mesh.plan(&trip).unwrap());
            }
        }
    }

    #[test]
    fn a_route_that_cannot_arrive_ends_nearest(
        model in model(&[400], 3),
        passage in passage(),
        trips in vec(([spot(), spot()], -200..200), 12),
    ) {
        let (mesh, view) = (model.mesh(), model.view(passage));
        for (ends, lift) in trips {
            let (from, to) = (model.point(ends[0]), model.point(ends[1]) + Point::new(0, lift, 0));
            let Some(start) = only_piece(&view, from) else { continue };
            let mut trip = Trip::new(from, to, passage);
            trip.goes_near = true;
            let steps = mesh.plan(&trip).unwrap();
            assert_sound(&mesh, &trip, &steps);
            let gaps = view.reach(&start, true).into_iter().map(|at| {
                let floor = Point { y: view.triangles[at].corners[0][1].into(), ..to };
                distance_to(&view.triangles[at], to, view.under(floor).any(|under| under == at))
            });
            let gap = distance(steps[steps.len() - 1].end().to_f64(), to.to_f64());
            let least = gaps.fold(f64::MAX, f64::min);
            prop_assert!(gap <= least + model.tip_length(), "{} to {}: {:?} ends {} off, not {}", from, to, steps, gap, least);
        }
    }

    #[test]
    fn a_unit_that_stops_in_mid_leg_can_go_on(model in model(ANY_SIZE, 0), ends in [spot(), spot()], shares in vec(0..1000_i64, 8)) {
        let mesh = model.mesh();
        let [from, to] = [ends[0], (ends[0].0, ends[1].1, ends[1].2)].map(|end| model.point(end).on_ground(&mesh));
        let route = mesh.route(from, to, Passage::Land).unwrap_or_default();
        for (&start, &end) in [from].iter().chain(&route).zip(&route) {
            for &share in &shares {
                let stop = start.toward(end, start.distance(end) * share / 1000);
                let is_pinched = model.view(Passage::Land).pieces_at(stop).len() > 1;
                let is_clear = mesh.follow_floor(start, stop, Passage::Land).is_ok() && mesh.is_clear(stop, end, Passage::Land);
                prop_assert!(is_pinched || is_clear, "at {} between {} and {}", stop, start, end);
                let onward = mesh.route(stop, to, Passage::Land);
                prop_assert!(is_pinched || onward.is_ok(), "{:?} at {} of {} {:?}", onward, stop, from, route);
            }
        }
    }
}
