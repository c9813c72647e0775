//! A saved party opens whole.

use std::time::Duration;

use move_core::{Follow, Mount, OpenGround, Role, Rules};
use move_scene::{Party, Scene, Unit};

use crate::{read, write_if_missing};

/// A rider on its way, with a passenger and a pet. A wolf chases it.
fn town() -> (Scene<OpenGround>, Party) {
    let mut scene = Scene::new(OpenGround, Rules::default());
    let [hero, passenger, pet, wolf] =
        [1, 2, 3, 4].map(|tag| scene.spawn(Unit::at([0, 0, 0]).with_speed(600).with_tag(tag)).unwrap());
    let client = scene.connect().unwrap();
    let mut table = move_core::SpeedTable::new();
    table.add_row(0, move_core::Modifier::percent(50)).unwrap();
    scene.set_speed_table(table).unwrap();
    scene.command(hero, Mount::ride(0).with_seats(1)).unwrap();
    scene.board(passenger, hero).unwrap();
    scene.set_groups(pet, 6).unwrap();
    scene.command(pet, Follow::behind(hero, 100)).unwrap();
    scene.command(wolf, Follow::chase(hero, 100)).unwrap();
    scene.give_control(client, Role::Hero, hero).unwrap();
    scene.handle_request(client, &move_core::Request::run([0, 0, 0], &[[3000, 0, 0]])).unwrap();
    scene.advance(Duration::from_secs(1));
    let party = scene.extract_party(client).unwrap();
    (scene, party)
}

#[test]
fn a_party_goes_on_together_and_its_enemies_stay() {
    let (town, today) = town();
    assert_eq!(town.units().map(|unit| unit.tag()).collect::<Vec<_>>(), [4]);
    for party in [today, Party::restore(&read("riders.party")).unwrap()] {
        let mut cave = Scene::starting_at(town.now(), OpenGround, Rules::default());
        let client = cave.connect().unwrap();
        let units = cave.adopt_party(client, party).unwrap();
        cave.advance(Duration::from_secs(20));
        let [hero, pet, passenger] = [0, 1, 2].map(|place| cave.unit(units[place]).unwrap());
        assert_eq!((hero.position().round(), hero.owner()), ([3000, 0, 0], Some((client, Role::Hero))));
        assert_eq!((passenger.tag(), passenger.carrier()), (2, Some(hero.id())));
        assert_eq!((pet.tag(), pet.groups()), (3, 6));
        assert!(pet.position().is_within(200.into(), hero.position()), "{}", pet.position());
    }
}

#[test]
fn a_damaged_party_is_refused() {
    let save = read("riders.party");
    for place in 0..save.len() {
        let mut damaged = save.clone();
        damaged[place] ^= 4;
        assert!(Party::restore(&damaged).is_err() && Party::restore(&save[..place]).is_err(), "{place}");
    }
}

#[test]
#[ignore = "it writes the fixture if that is missing"]
fn write_party() {
    write_if_missing("riders.party", town().1.save());
}
