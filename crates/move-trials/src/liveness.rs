//! That good things happen: after any mishaps, a unit that is left alone finishes what it set out to do.

use std::time::Duration;

use move_core::{EventKind, Fixed, Flee, Follow, Hold, Move, Passage, Patrol, Terrain, Wander};
use move_nav::{HeightMap, Heights};
use move_scene::Command;

use crate::yard::Yard;

/// Time for every mishap to end, and then to cross the map many times.
const LEFT_ALONE: Duration = Duration::from_secs(120);

/// A chaser that is faster than its target gets to the gap, while the target goes on running.
///
/// # Panics
/// If it does not.
pub fn chaser_arrives(bytes: &[u8]) {
    let mut yard = Yard::new(bytes, Heights::Level);
    let speed = 200 + yard.dice.below(500);
    let prey = yard.spawn(speed);
    let percent = 120 + yard.dice.below(100);
    let wolf = yard.spawn(speed * percent / 100);
    let gap = 10 + yard.dice.below(200);
    let follow = yard.dice.pick(&[Follow::chase(prey, gap), Follow::attack(prey, gap)]);
    let round = [(); 3].map(|()| yard.spot());
    yard.order(prey, Patrol::around(round));
    yard.order(wolf, follow);
    for _ in 0..yard.dice.below(12) {
        let victim = yard.dice.pick(&[wolf, prey]);
        yard.mishap(victim, if victim == wolf { prey } else { wolf });
    }
    let radii = if follow.edge_to_edge { yard.unit(wolf).radius() + yard.unit(prey).radius() } else { 0 };
    let is_within = |yard: &Yard<'_>, slack: u32| {
        let [from, to] = [wolf, prey].map(|unit| yard.unit(unit).position());
        from.is_within((gap + radii + slack).into(), to) && yard.scene.terrain().is_clear(from, to, Passage::Land)
    };
    yard.wait(Duration::from_secs(2));
    let step = Duration::from_millis(50);
    let has_arrived = (0..LEFT_ALONE.as_millis() / step.as_millis())
        .any(|_| yard.wait(step).contains(&EventKind::CaughtUp) || is_within(&yard, 1));
    assert!(has_arrived, "the chaser never got to its gap");
    yard.order(prey, Command::Stop);
    yard.wait(LEFT_ALONE);
    assert!(is_within(&yard, 1) && !yard.unit(wolf).is_moving(), "it rests at {}", yard.unit(wolf).position());
}

/// A unit that has given up a pursuit gets home once it is left alone.
///
/// # Panics
/// If it does not.
pub fn gets_home(bytes: &[u8]) {
    let mut yard = Yard::new(bytes, Heights::Level);
    let [prey, wolf, bystander] = [500, 600, 0].map(|speed| yard.spawn(speed));
    let home = yard.spot();
    let follow = yard.dice.pick(&[Follow::chase(prey, 50), Follow::behind(prey, 100), Follow::attack(prey, 20)]);
    let radius = yard.dice.below(3000);
    yard.order(wolf, follow.with_leash(home, radius));
    let mishaps = 1 + yard.dice.below(12);
    let last_with_prey = yard.dice.below(mishaps);
    for number in 0..mishaps {
        yard.mishap(wolf, bystander);
        if number == last_with_prey {
            yard.scene.despawn(prey).unwrap();
        }
        // Once it is home, a mishap is no longer an interruption.
        if yard.unit(wolf).following().is_none() && !yard.unit(wolf).is_going_home() {
            break;
        }
    }
    yard.wait(LEFT_ALONE);
    assert_eq!((yard.unit(wolf).position(), yard.unit(wolf).is_going_home()), (home, false));
}

/// Whatever throws it about, a unit at rest is on the ground.
///
/// # Panics
/// If it is not.
pub fn rests_on_ground(bytes: &[u8]) {
    let ridges = |place: i32, period: i32| 50 * (place % period - period / 2).abs();
    let heights: Vec<_> = (0..25 * 25).map(|sample| ridges(sample % 25, 12) + ridges(sample / 25, 8)).collect();
    let hills = HeightMap::new(25, 25, heights).unwrap();
    // A walk strays 25 from hills, and by what they rise between two probes: under 25 more on these.
    for (heights, tolerance) in [(Heights::Unknown, Fixed::lit("0.001")), (Heights::Map(hills), Fixed::lit("50"))] {
        let mut yard = Yard::new(bytes, heights);
        let units = [600, 700].map(|speed| yard.spawn(speed));
        for _ in 0..16 {
            let [unit, other] = yard.dice.pick(&[units, [units[1], units[0]]]);
            let spot = yard.spot();
            match yard.dice.below(12) {
                0 => yard.order(unit, Move::route_to(spot)),
                1 => yard.order(unit, Follow::attack(other, 30)),
                2 => yard.order(unit, Follow::behind(other, 100)),
                3 => yard.order(unit, Flee::from(other, 600)),
                4 => yard.order(unit, Wander::new(spot, 400, 1)),
                5 => yard.order(unit, Command::Hold(Hold::Death, Some(Duration::ZERO))),
                _ => {}
            }
            yard.mishap(unit, other);
            for unit in yard.scene.units().filter(|unit| !unit.is_moving()) {
                let at = unit.position();
                let ground = yard.scene.terrain().ground_height(at).unwrap_or(Fixed::ZERO);
                assert!(at.y.dist(ground) <= tolerance, "{} rests at {at}, and the ground is at {ground}", unit.id());
            }
        }
    }
}
