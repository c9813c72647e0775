use std::time::Duration;

use move_core::*;
use move_nav::{Cell, Surface};
use move_scene::*;

use crate::{field, player, runner, watch, xz};

fn notices(updates: &[Update]) -> Vec<(Role, Notice)> {
    updates.iter().flat_map(|update| update.notices.clone()).collect()
}

#[test]
fn a_handle_never_names_another_unit_or_client() {
    let mut scene = field();
    let (client, hero) = player(&mut scene, 50, 50);
    scene.travel(hero, xz(950, 50)).unwrap();
    scene.despawn(hero).and(scene.disconnect(client)).unwrap();
    assert!(matches!(
        scene.drain_events().last().unwrap().kind,
        EventKind::Stopped { reason: StopReason::Removed, .. }
    ));
    let (heir, successor) = player(&mut scene, 50, 50);
    assert_eq!((successor.slot, heir.slot, scene.unit_count()), (hero.slot, client.slot, 1));
    assert_eq!(scene.command(hero, Command::Stop), Err(SceneError::UnknownUnit(hero)));
    assert_eq!(scene.handle_request(client, &Request::stop(xz(50, 50))), Err(SceneError::UnknownClient(client)));
}

#[test]
fn a_client_commands_its_four_units_and_no_others() {
    let mut scene = field();
    let ((client, hero), (rival, _)) = (player(&mut scene, 50, 50), player(&mut scene, 50, 50));
    let mut units = vec![hero];
    for &role in &Role::ALL[1..] {
        units.push(runner(&mut scene, 50, 50));
        scene.give_control(client, role, units[role as usize]).unwrap();
    }
    let request = |role: Role| {
        let mut request = Request::run(xz(50, 50), &[xz(50, 100 + role.number())]);
        request.role = role;
        request
    };
    for &role in Role::ALL {
        scene.handle_request(client, &request(role)).unwrap();
    }
    assert_eq!(
        scene.handle_request(rival, &request(Role::Pet)),
        Err(MoveError::NotControlled { role: Role::Pet }.into())
    );
    assert!(
        notices(&watch(&mut scene, rival, 500))
            .contains(&(Role::Pet, Notice::Refused(RefusalCode::NOT_CONTROLLED.into())))
    );
    let ends: Vec<_> = units.iter().map(|&unit| scene.unit(unit).unwrap().position().round()[2]).collect();
    assert_eq!(ends, [100, 101, 102, 103]);

    scene.take_control(units[1]).and(scene.give_control(rival, Role::Cart, units[3])).unwrap();
    assert_eq!(
        notices(&watch(&mut scene, client, 50)),
        [(Role::Pet, Notice::Released), (Role::Cart, Notice::Released)]
    );
    assert_eq!(scene.unit(units[3]).unwrap().owner(), Some((rival, Role::Cart)));
}

#[test]
fn passengers_ride_along_and_get_off_when_the_seats_go() {
    let mut scene = field();
    let [cart, first, second] = [50, 150, 250].map(|x| runner(&mut scene, x, 50));
    assert_eq!(scene.board(first, cart), Err(SceneError::NoSeat { carrier: cart }));
    let mut vehicle = Mount::vehicle(3).with_seats(1);
    vehicle.speeds = None;
    scene.command(cart, vehicle).and(scene.board(first, cart)).and(scene.travel(cart, xz(9050, 50))).unwrap();
    assert_eq!(scene.board(second, cart), Err(SceneError::NoSeat { carrier: cart }));
    assert_eq!(scene.travel(first, xz(50, 950)), Err(MoveError::CannotMove { hold: Hold::Carried }.into()));
    scene.advance(Duration::from_secs(5));
    assert_eq!(scene.near(Point::new(3050, 0, 50), 1).collect::<Vec<_>>(), [cart, first]);
    assert_eq!(scene.unit(first).unwrap().speed_at(scene.now()), 600);
    assert_eq!(scene.unit(cart).unwrap().passengers().collect::<Vec<_>>(), [first]);
    scene.command(cart, Command::Dismount).unwrap();
    scene.advance(Duration::from_secs(1));
    let passenger = scene.unit(first).unwrap();
    assert_eq!((passenger.position().round(), passenger.carrier(), passenger.held_by()), (xz(3050, 50), None, None));
}

#[test]
fn a_pet_follows_round_a_wall_until_its_owner_is_gone() {
    let mut scene = field();
    scene.edit_terrain(|grid| (0..20).for_each(|row| _ = grid.set_surface(Cell::new(5, row), Surface::Wall).unwrap()));
    let (owner, pet) = (runner(&mut scene, 650, 50), runner(&mut scene, 450, 50));
    scene.command(pet, Follow::behind(owner, 200)).unwrap();
    scene.advance(Duration::from_secs(20));
    let at = scene.unit(pet).unwrap().position();
    assert!(at.x > 600 && at.is_within(201.into(), Point::new(650, 0, 50)), "{at}");
    scene.despawn(owner).unwrap();
    scene.advance(Duration::from_secs(1));
    assert_eq!(scene.drain_events().last().unwrap().kind, EventKind::LeaderLost);
}

#[test]
fn a_door_cuts_the_paths_through_it() {
    let mut scene = field();
    let [cut, spared] = [50, 150].map(|z| runner(&mut scene, 50, z));
    scene.travel(cut, xz(1950, 50)).and(scene.travel(spared, xz(1950, 150))).unwrap();
    scene.edit_terrain(|grid| grid.set_surface(Cell::new(10, 0), Surface::Wall)).unwrap();
    scene.advance(Duration::from_secs(9));
    let mut positions = Vec::new();
    scene.positions(&mut positions);
    assert_eq!(positions, [Point::new(999, 0, 50), Point::new(1950, 0, 150)]);
}

#[test]
fn a_new_speed_table_applies_to_all_or_to_none() {
    let table = |percent| {
        let mut table = SpeedTable::new();
        table.add_row(1, Modifier::percent(percent)).map(|()| table).unwrap()
    };
    let mut scene = field();
    scene.set_speed_table(table(-50)).unwrap();
    let unit = scene.spawn(Unit::at(xz(50, 50)).with_speed(600).with_gait_speeds(1)).unwrap();
    assert_eq!(scene.set_speed_table(SpeedTable::new()), Err(SpeedError::UnknownId { id: 1 }.into()));
    assert_eq!(scene.unit(unit).unwrap().pace().speed, 300);
    scene.set_speed_table(table(50)).unwrap();
    assert_eq!(scene.unit(unit).unwrap().pace().speed, 900);
}

#[test]
fn a_moving_unit_goes_on_in_a_scene_with_another_clock() {
    let (mut here, mut there) = (field(), field());
    let unit = runner(&mut here, 50, 50);
    here.travel(unit, xz(9050, 50)).unwrap();
    here.advance(Duration::from_secs(1));
    there.advance(Duration::from_secs(86_400));
    let unit = there.adopt(here.extract(unit).unwrap(), 7).unwrap();
    there.advance(Duration::from_secs(1));
    assert_eq!((there.unit(unit).unwrap().position().round(), here.unit_count()), (xz(1250, 50), 0));
}

#[test]
fn a_resting_player_is_told_when_its_slow_expires() {
    let mut scene = field();
    let (client, hero) = player(&mut scene, 50, 50);
    let (modifier, lasting) = (Modifier::percent(-50), Some(Duration::from_secs(1)));
    scene.command(hero, Command::AddModifier { key: 1, modifier, lasting }).unwrap();
    watch(&mut scene, client, 950);
    let told = notices(&watch(&mut scene, client, 50));
    assert!(matches!(&told[..], [(_, Notice::Status(status))] if status.gaits[0].speed == Some(600)), "{told:?}");
}

#[test]
fn a_passenger_is_not_trapped_where_it_got_on_and_wanders_again_afterwards() {
    let mut scene = field();
    let ([cart, passenger], mut vehicle) = ([250, 50].map(|x| runner(&mut scene, x, 50)), Mount::vehicle(3));
    (vehicle.speeds, vehicle.seats) = (None, 1);
    scene.command(passenger, Wander::new(xz(950, 950), 500, 1)).and(scene.command(cart, vehicle)).unwrap();
    scene.board(passenger, cart).and(scene.travel(cart, xz(9050, 50))).unwrap();
    scene.advance(Duration::from_secs(1));
    scene.edit_terrain(|grid| grid.set_surface(Cell::new(0, 0), Surface::Wall)).unwrap();
    assert!(scene.drain_events().all(|event| event.kind != EventKind::Trapped));
    let copy = scene.unit(passenger).unwrap().to_mover();
    assert_eq!((copy.position().round(), copy.held_by()), (xz(850, 50), None));
    scene.alight(passenger).unwrap();
    assert_eq!(scene.unit(passenger).unwrap().mode(), Mode::Wander);
}

#[test]
fn a_copy_of_a_unit_is_as_of_the_scenes_clock() {
    let mut scene = field();
    let unit = runner(&mut scene, 50, 50);
    scene.travel(unit, xz(9050, 50)).unwrap();
    scene.advance(Duration::from_secs(2));
    let copy = scene.unit(unit).unwrap().to_mover();
    assert_eq!((copy.now(), copy.position().round()), (scene.now(), xz(1250, 50)));
}

#[test]
fn a_passenger_that_gets_off_during_a_jump_is_not_left_in_the_air() {
    let (mut scene, mut vehicle) = (Scene::new(OpenGround, Rules::default()), Mount::vehicle(3).with_seats(1));
    let [cart, passenger] = [(); 2].map(|()| scene.spawn(Unit::at(xz(0, 0))).unwrap());
    vehicle.speeds = None;
    scene.command(cart, vehicle).and(scene.board(passenger, cart)).unwrap();
    scene.command(cart, Jump::new(xz(600, 0), Duration::from_secs(1), 100)).unwrap();
    scene.advance(Duration::from_millis(500));
    scene.alight(passenger).unwrap();
    assert_eq!([cart, passenger].map(|unit| scene.unit(unit).unwrap().position().round()), [[300, 100, 0], xz(300, 0)]);
}
