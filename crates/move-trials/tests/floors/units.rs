use move_nav::{AnyMap, Grid};

use crate::*;

fn scene() -> Scene<NavMesh> {
    Scene::new(courtyard(), Rules::default())
}

fn links_taken(events: &[EventKind]) -> usize {
    events.iter().filter(|kind| matches!(kind, EventKind::LinkTaken { id: 1 })).count()
}

#[test]
fn a_goal_straight_overhead_is_reached_by_the_ramp_and_on_the_ground_throughout() {
    let mut scene = scene();
    let unit = runner(&mut scene, UNDER_BRIDGE);
    assert!(scene.command(unit, Move::to([2800, 400, 1600])).is_err());
    scene.travel(unit, ON_BRIDGE).unwrap();
    for _ in 0..2000 {
        scene.advance(ms(10));
        let position = scene.unit(unit).unwrap().position();
        assert!(scene.terrain().ground_height(position).unwrap().dist(position.y) <= 40, "{position}");
    }
    assert_eq!(at(&scene, unit), ON_BRIDGE);
}

#[test]
fn a_route_takes_a_link_with_an_event_and_arrives_once() {
    let mut scene = scene();
    let unit = runner(&mut scene, EAST_TERRACE);
    scene.travel(unit, BELOW_DROP).unwrap();
    let mut events = wait(&mut scene, 800);
    assert_eq!(scene.unit(unit).unwrap().mode(), Mode::Jump);
    let mut scene = Scene::<NavMesh>::restore(&scene.save().unwrap()).unwrap();
    events.extend(wait(&mut scene, 1400));
    let arrivals: Vec<_> = events.iter().filter(|kind| matches!(kind, EventKind::Arrived { .. })).collect();
    assert_eq!(arrivals, [&EventKind::Arrived { mode: Mode::Normal, point: BELOW_DROP.into() }]);
    assert_eq!(links_taken(&events), 1);

    scene.travel(unit, EAST_TERRACE).unwrap();
    assert_eq!((links_taken(&wait(&mut scene, 30_000)), at(&scene, unit)), (0, EAST_TERRACE), "the drop is one-way");
}

#[test]
fn a_teleport_link_takes_no_time() {
    let mut settings = MeshSettings::default();
    settings.teleport_areas.extend([drop_area(&courtyard())]);
    let mut scene = Scene::new(courtyard_with(&settings), Rules::default());
    let unit = runner(&mut scene, DROP_START);
    scene.travel(unit, BELOW_DROP).unwrap();
    assert_eq!((links_taken(&wait(&mut scene, 0)), at(&scene, unit)), (1, DROP_END));
}

#[test]
fn whatever_ends_a_crossing_leaves_the_unit_on_the_mesh() {
    let mishaps: [Command; 3] = [
        Command::Hold(Hold::Death, None),
        Command::Hold(Hold::Root, Some(ms(100))),
        Special::knockback([4400, 0, 9000], 2000, ms(300)).into(),
    ];
    for mishap in mishaps {
        let mut scene = scene();
        let unit = runner(&mut scene, DROP_START);
        scene.travel(unit, BELOW_DROP).unwrap();
        scene.advance(ms(200));
        scene.command(unit, mishap).unwrap();
        scene.advance(ms(3000));
        let position = scene.unit(unit).unwrap().position();
        assert!(position.y == 0 && position.z <= 2700 && scene.terrain().is_clear(position, position, Passage::Land));
    }
}

#[test]
fn followers_patrols_and_ways_home_take_links_too() {
    let orders: [fn(UnitId) -> Command; 4] = [
        |prey| Follow::attack(prey, 50).into(),
        |prey| Follow::behind(prey, 50).into(),
        |_| Patrol::around([BELOW_DROP, EAST_TERRACE]).into(),
        |prey| Follow::chase(prey, 50).with_leash(BELOW_DROP, 100).into(),
    ];
    for order in orders {
        let mut scene = scene();
        let (prey, unit) = (runner(&mut scene, BELOW_DROP), runner(&mut scene, EAST_TERRACE));
        scene.command(unit, order(prey)).unwrap();
        let events = wait(&mut scene, 2150);
        assert_eq!((links_taken(&events), events.contains(&EventKind::RouteLost)), (1, false));
        assert!(
            scene.unit(unit).unwrap().position().is_within_ball(200.into(), BELOW_DROP.into()),
            "{:?}",
            order(prey)
        );
    }
}

#[test]
fn a_chaser_under_its_target_has_not_caught_up() {
    let mut scene = scene();
    let (prey, wolf) = (runner(&mut scene, ON_BRIDGE), runner(&mut scene, UNDER_BRIDGE));
    scene.command(wolf, Follow::attack(prey, 100)).unwrap();
    assert!(!wait(&mut scene, 3000).contains(&EventKind::CaughtUp));
    assert!(wait(&mut scene, 20_000).contains(&EventKind::CaughtUp));
    assert_eq!(at(&scene, wolf)[1], 400);
}

#[test]
fn a_leash_counts_height_and_home_is_on_its_own_floor() {
    let mut scene = scene();
    let (prey, wolf) = (runner(&mut scene, [2800, 400, 1600]), runner(&mut scene, ON_BRIDGE));
    scene.command(wolf, Follow::chase(prey, 50).with_leash(UNDER_BRIDGE, 300)).unwrap();
    assert!(wait(&mut scene, 20_000).contains(&EventKind::LeashBroken));
    assert_eq!(at(&scene, wolf), UNDER_BRIDGE);
}

#[test]
fn a_wanderer_goes_back_to_its_floor_and_stays_there() {
    let mut scene = scene();
    let unit = runner(&mut scene, UNDER_BRIDGE);
    scene.command(unit, Wander::new(ON_BRIDGE, 600, 1)).unwrap();
    scene.advance(ms(30_000));
    let legs = (0..100).map(|_| (wait(&mut scene, 1000).contains(&EventKind::Started), at(&scene, unit)[1]));
    assert!(legs.inspect(|&(_, height)| assert_eq!(height, 400)).filter(|&(has_started, _)| has_started).count() > 5);
}

#[test]
fn a_knockback_stops_at_a_ledge_unless_it_may_carry_the_unit_off() {
    let knockback = Special::knockback([2700, 400, 0], 600, ms(500));
    for (special, end) in [(knockback, [2700, 400, 1899]), (knockback.off_ledges(), [2700, 0, 2200])] {
        let mut scene = scene();
        let unit = runner(&mut scene, ON_BRIDGE);
        scene.command(unit, special).unwrap();
        scene.advance(ms(240));
        assert!(at(&scene, unit)[1] >= 400, "it is still over the bridge");
        scene.advance(ms(1000));
        assert_eq!(at(&scene, unit), end);
    }
}

#[test]
fn near_watches_hits_and_sight_can_leave_out_other_floors() {
    let mut scene = scene();
    let [hero, beside, above] = [UNDER_BRIDGE, [2750, 0, 1600], ON_BRIDGE].map(|at| runner(&mut scene, at));
    let centre = Point::from(UNDER_BRIDGE);
    assert_eq!(scene.near(centre, 100).count(), 3);
    assert_eq!(scene.near_within_height(centre, 100, 200).collect::<Vec<_>>(), [hero, beside]);
    assert_eq!(scene.hits(Hit::circle(centre, 100).in_sight()).unwrap(), [hero, beside]);

    let watch = scene.add_watch(hero, Watch::unit(above, 100).within_height(200)).unwrap();
    let client = scene.connect().unwrap();
    scene.give_control(client, Role::Hero, hero).unwrap();
    let mut sight = scene.sight();
    sight.height = Some(200);
    sight.margin = 50;
    scene.set_sight(sight).unwrap();
    for (place, is_near) in [(ON_BRIDGE, false), ([2700, 0, 1650], true), (ON_BRIDGE, false)] {
        scene.command(above, Command::Teleport(place.into())).unwrap();
        scene.advance(ms(600));
        scene.publish().for_each(drop);
        assert_eq!(scene.units_in_range(watch).unwrap().count(), usize::from(is_near));
        assert_eq!(scene.visible(client).contains(&above.slot), is_near);
    }
}

#[test]
fn a_door_cuts_a_route_and_a_recording_stores_only_the_change() {
    let mut scene = scene();
    let unit = runner(&mut scene, OUTSIDE_GARDEN);
    scene.start_recording(Keep::All).unwrap();
    scene.travel(unit, GARDEN).unwrap();
    let mut recording = scene.take_recording();
    scene.change_ground([NavMesh::door(DOOR, false)]).unwrap();
    let change = scene.take_recording();
    assert!(change.len() < 100, "{}", change.len());
    scene.advance(ms(3000));
    assert_eq!(at(&scene, unit), [4199, 0, 4600]);

    recording.extend(change.into_iter().chain(scene.stop_recording()));
    let mut replay = Replay::<NavMesh>::open(&recording).unwrap();
    assert_eq!(replay.find_map(Result::err), None);
    assert_eq!(at(replay.scene(), unit), [4199, 0, 4600]);
    let restored = Scene::restore_on(courtyard(), &scene.save_without_terrain()).unwrap();
    assert!(!restored.terrain().area(DOOR).unwrap().is_open);
}

#[test]
fn a_bad_change_is_an_error_and_undoes_those_before_it() {
    let mut scene = scene();
    let unknown = NavMesh::door(77, false);
    assert_eq!(scene.change_ground([NavMesh::door(DOOR, false), unknown]), Err(SceneError::UnknownGround(unknown)));
    let too_many = std::iter::repeat(NavMesh::door(DOOR, false));
    assert!(matches!(scene.change_ground(too_many), Err(SceneError::Full { .. })));
    assert_eq!(scene.terrain(), &courtyard());
}

#[test]
fn either_kind_of_map_is_saved_as_itself() {
    for map in [AnyMap::from(courtyard()), Grid::new(7, 9).unwrap().with_origin(-300, 50).unwrap().into()] {
        let save = Scene::new(map.clone(), Rules::default()).save().unwrap();
        assert_eq!(Scene::<AnyMap>::restore(&save).unwrap().terrain(), &map);
        assert_eq!(Scene::<Grid>::restore(&save).is_ok(), matches!(map, AnyMap::Grid(_)));
    }
}

#[test]
fn a_wide_unit_takes_the_wide_gap_and_the_narrow_one_if_there_is_no_other() {
    use move_nav::{Cell, Surface};
    for (has_wide_gap, furthest_row) in [(true, 14..18), (false, 2..3)] {
        let is_gap = |row| row == 2 || (has_wide_gap && (14..18).contains(&row));
        let surface = |cell: Cell| if cell.column == 10 && !is_gap(cell.row) { Surface::Wall } else { Surface::Ground };
        let mut scene = Scene::new(Grid::from_fn(20, 20, surface).unwrap(), Rules::default());
        let giant = scene.spawn(Unit::at([450, 0, 250]).with_speed(600).with_radius(120)).unwrap();
        scene.travel(giant, [1650, 0, 250]).unwrap();
        let row = scene.unit(giant).unwrap().path().map(|point| point.round()[2] / 100).max().unwrap();
        assert!(furthest_row.contains(&row), "{row}");
    }
}

/// The file is never written again. It was saved 800 ms into the route of the test of links above.
#[test]
fn a_save_from_the_middle_of_a_link_plays_on() {
    let mut scene = Scene::<NavMesh>::restore(include_bytes!("mid-link-v2.save")).unwrap();
    assert_eq!(scene.unit(UnitId::new(0)).unwrap().mode(), Mode::Jump);
    assert!(wait(&mut scene, 1400).contains(&EventKind::Arrived { mode: Mode::Normal, point: BELOW_DROP.into() }));
}
