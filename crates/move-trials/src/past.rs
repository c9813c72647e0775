//! That what a scene says of the last second stays as it was said.

use std::time::Duration;

use move_core::{Follow, HISTORY, Heading, Hold, Instant, Mount, Move, Point, SpeedTable, UnitId};
use move_nav::Heights;
use move_scene::{Command, Scene, UnitRef};

use crate::yard::Yard;

const UNITS: usize = 3;
const MOUNT_SPEEDS: u32 = 1;

fn answer(unit: UnitRef<'_>, at: Instant) -> (Point, Point, Heading) {
    (unit.position_at(at), unit.velocity_at(at), unit.facing_at(at))
}

/// Units turn, ride on each other, are thrown about and are saved, and no answer about the past changes.
///
/// # Panics
/// If one does.
pub fn past_never_changes(bytes: &[u8]) {
    let mut yard = Yard::new(bytes, Heights::Level);
    let mut table = SpeedTable::new();
    table.add_row(MOUNT_SPEEDS, move_core::Modifier::percent(50)).unwrap();
    yard.scene.set_speed_table(table).unwrap();
    let mut units = [(); UNITS].map(|()| yard.spawn(600));
    let mut said = Vec::new();
    for _ in 0..40 {
        upset(&mut yard, &mut units);
        let now = yard.scene.now();
        said.retain(|&(unit, at, _)| at >= now - HISTORY && units.contains(&unit));
        for &(unit, at, then) in &said {
            assert_eq!(answer(yard.unit(unit), at), then, "{unit} at {at}, asked at {now}");
        }
        // An instant is past only once no command can come at it.
        let span = yard.span() / yard.dice.pick(&[1, 4, 40, 1_000_000_000]);
        if span >= Duration::from_micros(1) {
            said.extend(units.map(|unit| (unit, now, answer(yard.unit(unit), now))));
            yard.wait(span);
        }
    }
}

fn upset(yard: &mut Yard<'_>, units: &mut [UnitId; UNITS]) {
    let index = yard.dice.below(UNITS as u32) as usize;
    let unit = units[index];
    let other = units[(index + 1 + yard.dice.below(UNITS as u32 - 1) as usize) % UNITS];
    let spot = yard.spot();
    match yard.dice.below(14) {
        0..=2 => yard.order(unit, Move::route_to(spot)),
        3 | 4 => {
            let heading = Heading(yard.dice.any());
            yard.order(unit, Command::Face(heading));
        }
        5 | 6 => {
            yard.order(other, Mount::vehicle(MOUNT_SPEEDS).with_seats(2));
            trace!("{}: {unit} boards {other}", yard.scene.now());
            let _ = yard.scene.board(unit, other);
        }
        7 => yard.order(unit, Command::Release(Hold::Carried)),
        8 => yard.order(unit, Command::Hold(Hold::Death, Some(Duration::ZERO))),
        9 => yard.order(unit, Command::Teleport(spot)),
        10 => yard.order(unit, Follow::attack(other, 30)),
        11 => {
            yard.scene.despawn(unit).unwrap();
            units[index] = yard.spawn(500);
        }
        12 => yard.scene = Scene::restore(&yard.scene.save().unwrap()).unwrap(),
        _ => drop(yard.mishap(unit, other)),
    }
}
