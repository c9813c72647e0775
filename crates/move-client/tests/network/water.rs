//! Wading out, riders in water, and creatures of the water.

use move_core::*;
use move_nav::Surface;
use move_scene::{Command, Scene};

use crate::world::*;

const NEAR_BANK: i32 = 1000;
const FAR_BANK: i32 = 7000;

fn by_the_river(grants: Grants) -> World {
    let river = grid(|column, _| if (10..70).contains(&column) { Surface::Water } else { Surface::Ground });
    let mut world = World::on(river, 80, Instant::ZERO);
    // What it was granted before is still excused for a time.
    world.command(grants).command(Command::Teleport(xz(900, 2000))).run(7000);
    world
}

fn knocked_in(depth: u32) -> World {
    let mut world = by_the_river(with(Grants::athlete(), |grants| grants.swim = false));
    world.command(Special::knockback(xz(0, 2000), 100 + depth, ms(200))).run(1000);
    world
}

#[test]
fn a_player_that_is_knocked_into_a_river_can_only_wade_out() {
    for depth in [10, 700] {
        let mut world = knocked_in(depth);
        assert!(world.client().travel(HERO, xz(FAR_BANK + 50, 2000)).is_err());
        world.client().steer(HERO, Some(EAST)).unwrap();
        world.run(15_000).assert_agree_and_unflagged();
        assert!(world.server_position().x <= NEAR_BANK + depth as i32 + 210, "{}", world.server_position());
        world.client().travel(HERO, xz(950, 150)).unwrap();
        world.run(8000).assert_agree_and_unflagged();
        assert_eq!(world.server_position(), xz(950, 150));
    }
}

#[test]
fn a_cheater_cannot_earn_more_water() {
    let tricks: [fn(&mut World); 5] = [
        |_| {},
        |world| _ = world.cheat(&Request::run([20_000, 0, 0], &[[20_050, 0, 50]])),
        |world| _ = world.command(Command::Hold(Hold::Root, Some(ms(50)))),
        |world| world.scene.reconnect(world.peers[0].id).unwrap(),
        |world| world.scene = Scene::restore(&world.scene.save().unwrap()).unwrap(),
    ];
    for (number, trick) in tricks.into_iter().enumerate() {
        for lie in [0, 9, -9, 400] {
            let mut world = knocked_in(10);
            world.peers[0].is_asleep = true;
            for round in 0..60 {
                let [x, y, z] = world.server_position().round();
                let claim = [x + lie * (round % 2), y, z];
                let step = [claim[0] + [90, 30, 6000][round as usize % 3], y, z];
                let mut request = Request::run(claim, &[step]);
                if round % 7 == 6 {
                    request.jump = Some(JumpRequest::new(request.path.remove(0), ms(200), 10));
                }
                let _ = world.cheat(&request);
                trick(world.run(50));
                world.run(if round % 4 == 0 { 0 } else { 400 });
            }
            let depth = world.server_position().x - Fixed::from(NEAR_BANK);
            assert!(depth > 20 && depth < 230, "trick {number} and a lie of {lie} got {depth} in");
        }
    }
}

fn swimming_then_mounted() -> World {
    let mut world = by_the_river(Grants::athlete());
    let mut table = SpeedTable::new();
    table.add_row(10, Modifier::percent(100)).unwrap();
    world.scene.set_speed_table(table).unwrap();
    world.command(with(Attributes::from_speed(600), |attributes| attributes.swim = Some(Terms::speed(400))));
    world.client().travel(HERO, xz(2500, 3950)).unwrap();
    world.run(2000).command(Mount::ride(10));
    world
}

#[test]
fn a_swimmer_that_is_mounted_wades_out_no_faster_than_it_swam() {
    let mut world = swimming_then_mounted();
    world.run(200).client().travel(HERO, xz(150, 150)).unwrap();
    let mut fastest_on_land = Fixed::ZERO;
    for _ in 0..200 {
        world.run(50);
        let hero = world.hero();
        if hero.position().x > NEAR_BANK {
            assert!(hero.speed() <= 500, "{} in the water", hero.speed());
        }
        fastest_on_land = fastest_on_land.max(world.pose().speed);
    }
    world.assert_agree_and_unflagged();
    assert_eq!((world.server_position(), fastest_on_land), (xz(150, 150), 1200.into()));
}

#[test]
fn a_rider_that_ignores_the_water_gains_nothing() {
    let mut world = swimming_then_mounted();
    world.peers[0].is_asleep = true;
    assert_eq!(world.run(500).hero().speed(), 400, "on the path that it had");
    let from = world.server_position().round();
    let mut gallop = Request::run(from, &[[from[0], 0, 50]]);
    gallop.gait.state = Some(State::Gallop);
    world.cheat(&gallop).unwrap();
    assert_eq!(world.run(1000).hero().speed(), 400);
    world.cheat(&Request::stop([from[0], 0, from[2] - 1500])).unwrap();
    assert!(world.run(500).hero().speed() <= 500, "while it catches up with a stop");
}

#[test]
fn a_creature_of_the_water_crawls_in_and_never_comes_out() {
    let mut world = by_the_river(with(Grants::aquatic(), |grants| grants.jump = Some(JumpLimits::default())));
    world.client().travel(HERO, xz(FAR_BANK + 500, 2000)).unwrap();
    world.run(15_000).assert_agree_and_unflagged();
    assert!(world.server_position().x > NEAR_BANK && world.server_position().x < FAR_BANK);

    world.client().steer(HERO, Some(Heading(45_000))).unwrap();
    for _ in 0..40 {
        world.run(200);
        let _ = world.client().jump(HERO);
        assert!(world.server_position().x > NEAR_BANK && world.pose().position.x > NEAR_BANK);
    }
    world.client().stop(HERO).unwrap();
    world.run(2000).assert_agree_and_unflagged();
    assert_eq!(world.pose().look.gait.attitude, Attitude::Swim);
    assert!(world.client().travel(HERO, xz(900, 500)).is_err());

    let at = world.server_position().round();
    let leap = with(Request::run(at, &[]), |it| it.jump = Some(JumpRequest::new([950, 0, at[2]], ms(900), 50)));
    for request in [Request::run(at, &[[900, 0, at[2]]]), leap] {
        let refusal = world.cheat(&request).unwrap_err();
        assert!(matches!(refusal, move_scene::SceneError::Move(MoveError::Blocked { .. })), "{refusal}");
    }
}

#[test]
fn a_swimmer_that_becomes_one_does_not_finish_its_way_ashore() {
    let mut world = by_the_river(Grants::athlete());
    world.command(Command::Teleport(xz(2000, 2000))).run(500).client().travel(HERO, xz(150, 2000)).unwrap();
    world.run(1000).command(Grants::aquatic()).run(5000).assert_agree_and_unflagged();
    assert!(world.server_position().x > NEAR_BANK);
}
