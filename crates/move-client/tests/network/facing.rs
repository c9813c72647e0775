//! Strafing, walking backwards, and the host's units that keep a facing.

use move_client::ClientError;
use move_core::*;
use move_nav::Surface;
use move_scene::{Command, Unit};

use crate::world::*;

const NORTH: Heading = Heading(0);
const WEST: Heading = Heading(49_152);

fn strafer() -> Grants {
    with(Grants::athlete(), |grants| grants.strafe = Some(Strafe::new(75, 50).unwrap()))
}

fn watched(grants: Grants) -> World {
    let mut world = World::new(80);
    world.join(xz(1150, 650));
    world.command(grants).run(500);
    world
}

#[track_caller]
fn assert_about(heading: Heading, expected: Heading, degrees: u16) {
    assert!(heading.angle_to(expected) <= degrees * 182, "{heading:?} is not {expected:?}");
}

#[test]
fn all_ends_agree_on_the_speed_and_the_facing() {
    let cases =
        [(strafer(), EAST, 600), (strafer(), NORTH, 450), (strafer(), WEST, 300), (Grants::athlete(), WEST, 600)];
    for (grants, facing, speed) in cases {
        for is_steering in [false, true] {
            let mut world = watched(grants);
            world.client().keep_facing(HERO, facing).unwrap();
            match is_steering {
                true => world.client().steer(HERO, Some(EAST)).unwrap(),
                false => world.client().travel(HERO, xz(20_150, 150)).unwrap(),
            }
            let from = world.run(1000).server_position();
            world.run(3000);
            let seen = world.peers[1].client.pose(world.peers[0].hero).unwrap();
            assert!(from.distance(world.server_position()).dist((3 * speed).into()) < 30);
            assert_eq!(world.pose().speed, speed);
            assert_eq!([world.pose().facing, world.hero().facing(), seen.facing], [facing; 3]);

            world.client().jump(HERO).unwrap();
            let aloft = world.run(300).pose();
            assert_eq!((aloft.facing, world.hero().facing()), (facing, facing));
            assert!(aloft.speed.dist(speed.into()) < 10 && world.hero().velocity().x > 0);

            world.run(10_000).client().stop_facing(HERO).unwrap();
            assert_eq!(
                (world.run(1000).pose().speed, world.pose().facing, world.hero().facing()),
                (600.into(), EAST, EAST)
            );
            world.client().stop(HERO).unwrap();
            world.run(1000).assert_agree_and_unflagged();
        }
    }
}

#[test]
fn each_leg_of_a_route_has_its_own_speed() {
    let wall = grid(|column, row| if row == 10 && column < 20 { Surface::Wall } else { Surface::Ground });
    for (facing, speeds) in [(EAST, [600, 450, 300]), (WEST, [300, 450, 600])] {
        let mut world = World::on(wall.clone(), 80, Instant::ZERO);
        world.command(strafer()).run(500).client().keep_facing(HERO, facing).unwrap();
        world.client().travel(HERO, xz(150, 1950)).unwrap();
        let mut seen = Vec::new();
        while world.client().goal(HERO).is_some() {
            seen.push(world.pose().speed);
            world.run(10);
        }
        assert!(seen.iter().all(|speed| speeds.contains(&speed.to_num())), "{seen:?}");
        assert_eq!([seen[100], seen[seen.len() - 100]], [speeds[0], speeds[2]].map(Fixed::from));
        world.run(1000).assert_agree_and_unflagged();
    }
}

#[test]
fn a_player_circles_a_unit_that_it_faces() {
    let mut world = watched(strafer());
    let ogre = world.scene.spawn(Unit::at(xz(1150, 1150)).with_speed(100)).unwrap();
    assert_eq!(world.client().keep_facing(HERO, ogre), Err(ClientError::NotInView(ogre)));
    world.run(500).scene.travel(ogre, xz(2150, 1150)).unwrap();
    world.client().keep_facing(HERO, ogre).and(world.client().travel(HERO, xz(3150, 150))).unwrap();
    world.run(500);
    for _ in 0..160 {
        let truth = Heading::of(world.run(50).scene.unit(ogre).unwrap().position() - world.server_position()).unwrap();
        assert_about(world.pose().facing, truth, 6);
        assert_about(world.hero().facing(), truth, 10);
        assert_about(world.peers[1].client.pose(world.peers[0].hero).unwrap().facing, truth, 22);
    }
    world.assert_agree_and_unflagged();
    assert!(world.peers[0].sent.len() < 40, "{} requests", world.peers[0].sent.len());
    let facing = world.pose().facing;
    world.scene.despawn(ogre).unwrap();
    assert_about(world.run(1000).pose().facing, facing, 1);
}

#[test]
fn a_cheater_cannot_go_backwards_at_full_speed() {
    let backwards = |x: i32| with(Request::run([x, 0, 150], &[[20_000, 0, 150]]), |it| it.facing = Some(WEST));
    let turn = |x: i32| {
        with(backwards(x), |it| (it.path, it.gait, it.progress) = (Default::default(), Default::default(), true))
    };
    for turns_later in [false, true] {
        let mut world = watched(strafer());
        world.peers[0].is_asleep = true;
        world.cheat(&with(backwards(150), |it| it.facing = it.facing.filter(|_| !turns_later))).unwrap();
        world.run(100).cheat(&turn(210)).unwrap();
        assert_eq!((world.run(1000).hero().speed(), world.hero().facing()), (300.into(), WEST));
        world.command(Command::AddModifier { key: 1, modifier: Modifier::percent(-50), lasting: Some(ms(500)) });
        assert_eq!([world.hero().speed(), world.run(600).hero().speed()], [150, 300].map(Fixed::from));
        let refusal = world.run(8300).cheat(&backwards(150 + 6000)).unwrap_err();
        assert!(matches!(refusal, move_scene::SceneError::Move(MoveError::TooFast { .. })), "{refusal}");
    }
}

#[test]
fn the_hosts_unit_keeps_a_heading_through_its_moves_until_that_is_cleared() {
    let mut world = World::new(80);
    let guard = world.scene.spawn(Unit::at(xz(550, 550)).with_speed(300)).unwrap();
    world.scene.command(guard, Facing::Heading(WEST)).unwrap();
    let facings =
        |world: &World| [world.scene.unit(guard).unwrap().facing(), world.peers[0].client.pose(guard).unwrap().facing];
    let orders: [Command; 4] = [
        Patrol::around([xz(550, 750), xz(750, 750)]).into(),
        Special::leap(xz(950, 550), ms(900), 50).into(),
        Command::Face(NORTH),
        Move::to(xz(2950, 550)).into(),
    ];
    for order in orders {
        world.scene.command(guard, order).unwrap();
        assert_eq!([facings(world.run(500)), facings(world.run(500))], [[WEST; 2]; 2]);
    }
    world.scene.command(guard, Command::StopFacing).unwrap();
    facings(world.run(500)).into_iter().for_each(|facing| assert_about(facing, EAST, 10));
}

#[test]
fn the_hosts_unit_keeps_facing_another_with_no_news_and_no_wake_ups() {
    let mut world = World::new(80);
    let [archer, deer] =
        [xz(550, 550), xz(2050, 1550)].map(|at| world.scene.spawn(Unit::at(at).with_speed(300)).unwrap());
    assert!(world.scene.command(archer, Facing::Unit(archer)).is_err());
    assert!(world.scene.command(world.peers[0].hero, Facing::Unit(deer)).is_err());
    world.scene.command(archer, Facing::Unit(deer)).unwrap();
    world.scene.travel(archer, xz(2350, 550)).and(world.scene.travel(deer, xz(250, 1550))).unwrap();
    world.run(500).peers[0].reads = |update| assert_eq!(update.changed, []);
    let truth = |world: &World| {
        let [from, to] = [archer, deer].map(|unit| world.scene.unit(unit).unwrap().position());
        Heading::of(to - from).unwrap()
    };
    for _ in 0..100 {
        world.run(50);
        let unit = world.scene.unit(archer).unwrap();
        assert_eq!((unit.facing(), Some(unit.next_wake())), (truth(&world), unit.arrival()));
        assert_about(world.peers[0].client.pose(archer).unwrap().facing, truth(&world), 3);
    }
    world.peers[0].reads = |_| {};
    let (last, from) = (truth(world.run(1000)), world.scene.unit(archer).unwrap().position());
    world.scene.command(archer, Special::dash(300, ms(100))).unwrap();
    assert!(world.run(200).scene.unit(archer).unwrap().position().is_within(1.into(), from + last.step(300.into())));
    world.scene.travel(archer, xz(2350, 150)).unwrap();
    let last = truth(world.run(3000));
    world.scene.command(archer, Command::Hold(Hold::Death, None)).and(world.scene.travel(deer, xz(250, 150))).unwrap();
    assert_eq!(world.run(2000).scene.unit(archer).unwrap().facing(), last);
    assert_eq!(world.peers[0].client.pose(archer).unwrap().facing, last);
}

#[test]
fn a_save_keeps_the_facings_and_what_they_cost() {
    let mut world = watched(strafer());
    let [archer, guard] = [550, 950].map(|x| world.scene.spawn(Unit::at(xz(x, 550)).with_speed(300)).unwrap());
    world
        .scene
        .command(archer, Facing::Unit(world.peers[0].hero))
        .and(world.scene.command(guard, Facing::Heading(WEST)))
        .unwrap();
    world.client().keep_facing(HERO, WEST).and(world.client().travel(HERO, xz(20_150, 150))).unwrap();
    let restored = move_scene::Scene::restore(&world.run(1000).scene.save().unwrap()).unwrap();
    let [live, restored] = [world.scene.clone(), restored].map(|mut scene: move_scene::Scene<move_nav::Grid>| {
        scene
            .command(
                world.peers[0].hero,
                Command::AddModifier { key: 1, modifier: Modifier::percent(100), lasting: None },
            )
            .unwrap();
        scene.travel(guard, xz(2950, 550)).unwrap();
        scene.advance(ms(1000));
        scene.units().map(|unit| (unit.position(), unit.facing(), unit.speed())).collect::<Vec<_>>()
    });
    assert_eq!(live, restored);
    assert_eq!((restored[0].2, restored[3].1), (600.into(), WEST));
}

#[test]
fn a_cheater_cannot_claim_forwards_and_have_its_unit_catch_up_backwards() {
    let turned = |request: Request| with(request, |it| it.facing = Some(WEST));
    let claim = [1650, 0, 150];
    let tricks = [
        vec![turned(Request::stop(claim))],
        vec![turned(Request::run(claim, &[[150, 0, 150]]))],
        vec![Request::stop(claim), turned(with(Request::default(), |it| (it.position, it.progress) = (claim, true)))],
    ];
    for trick in tricks {
        let mut world = watched(strafer());
        world.peers[0].is_asleep = true;
        world.run(3000).cheat(&Request::run([150, 0, 150], &[[20_000, 0, 150]])).unwrap();
        trick.iter().for_each(|request| _ = world.cheat(request).unwrap());
        world.run(1000);
        assert_eq!(world.hero().facing(), WEST);
        assert!(world.server_position().x <= 150 + 376, "{}", world.server_position());
    }
}
