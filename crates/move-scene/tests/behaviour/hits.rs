use std::time::Duration;

use move_core::{HISTORY, Heading, Instant};
use move_nav::{Cell, Surface};
use move_scene::{Command, Hit, RANGE_MAX, SceneError, Unit};

use crate::{field, runner, xz};

const EAST: Heading = Heading(16_384);

#[test]
fn the_nearest_come_first_and_borders_count() {
    let mut scene = field();
    let [far, near, tied, _outside, caster] =
        [(800, 900), (510, 500), (490, 500), (1001, 500), (500, 500)].map(|(x, z)| runner(&mut scene, x, z));
    assert_eq!(scene.hits(Hit::circle(xz(500, 500), 500).except(caster)).unwrap(), [near, tied, far]);
}

#[test]
fn a_cone_has_sides_and_a_body_may_reach_into_it() {
    let mut scene = field();
    let mut spawn = |x, z| scene.spawn(Unit::at(xz(x, z)).with_radius(40)).unwrap();
    let [ahead, beside, behind, _clear] = [spawn(700, 690), spawn(700, 750), spawn(470, 500), spawn(700, 760)];
    let sweep = Hit::cone(xz(500, 500), EAST, 400, 90);
    assert_eq!(scene.hits(sweep).unwrap(), [ahead]);
    assert_eq!(scene.hits(sweep.edge_to_edge()).unwrap(), [behind, ahead, beside]);
}

#[test]
fn a_line_has_square_ends() {
    let mut scene = field();
    let [corner, _behind, _beyond, _beside] =
        [(900, 550), (499, 500), (901, 500), (700, 551)].map(|(x, z)| runner(&mut scene, x, z));
    assert_eq!(scene.hits(Hit::line(xz(500, 500), xz(900, 500), 100)).unwrap(), [corner]);
}

#[test]
fn walls_groups_and_heights_leave_units_out() {
    let mut scene = field();
    scene.edit_terrain(|grid| {
        grid.set_surface(Cell::new(6, 5), Surface::Wall).unwrap();
        grid.set_surface(Cell::new(4, 5), Surface::Water).unwrap();
    });
    let hidden = scene.spawn(Unit::at(xz(750, 550)).with_groups(1)).unwrap();
    let bird = scene.spawn(Unit::at([340, 300, 550])).unwrap();
    let blast = Hit::circle(xz(550, 550), 300);
    assert_eq!(scene.hits(blast).unwrap(), [hidden, bird]);
    assert_eq!(scene.hits(blast.in_sight()).unwrap(), [bird]);
    assert_eq!(scene.hits(blast.for_groups(1)).unwrap(), [hidden]);
    assert_eq!(scene.hits(blast.between_heights(0, 200)).unwrap(), [hidden]);
}

#[test]
fn a_unit_that_has_teleported_away_is_hit_where_it_was_seen() {
    let mut scene = field();
    let mage = runner(&mut scene, 500, 500);
    let blast = Hit::circle(xz(500, 500), 50);
    assert_eq!(scene.hits(blast).unwrap(), [mage]);
    scene.advance(5 * HISTORY);
    scene.command(mage, Command::Teleport(xz(19_000, 19_000).into())).unwrap();
    scene.advance(Duration::from_millis(100));
    let delay = Duration::from_millis(45);
    assert_eq!(scene.hits(blast.at(scene.seen_at(Duration::from_millis(112), delay))).unwrap(), [mage]);
    assert_eq!(scene.hits(blast.at(scene.seen_at(Duration::from_millis(110), delay))).unwrap(), []);
    scene.despawn(mage).unwrap();
    assert_eq!(scene.hits(blast.at(scene.seen_at(HISTORY, delay))).unwrap(), []);
}

#[test]
fn no_round_trip_rewinds_more_than_a_second() {
    let scene = field();
    assert_eq!(scene.seen_at(Duration::MAX, Duration::MAX), Instant::from_millis(-1000));
}

#[test]
fn a_bad_hit_check_is_refused() {
    let mut scene = field();
    let spot = xz(500, 500);
    let mut refusal = |hit| scene.hits(hit).unwrap_err();
    for at in [1, -1_000_001].map(Instant::from_micros) {
        assert_eq!(refusal(Hit::circle(spot, 9).at(at)), SceneError::OutOfHistory { at, now: Instant::ZERO });
    }
    assert_eq!(refusal(Hit::cone(spot, EAST, 9, 361)), SceneError::TooLarge { what: "the angle", limit: 360 });
    assert_eq!(refusal(Hit::line(spot, spot, 9)), SceneError::BadShape { why: "its two ends are on one spot" });
    assert_eq!(refusal(Hit::circle(spot, u32::MAX)), SceneError::TooLarge { what: "the radius", limit: RANGE_MAX });
    assert_eq!(refusal(Hit::circle(spot, 9).for_groups(0)), SceneError::NoGroups);
}
