use move_core::{Heading, Modifier, Move, Request, Wander};
use move_scene::Command;

use crate::{TICK, field, player, runner, xz};

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut scene = field();
    let players: Vec<_> = (0..20).map(|row| (player(&mut scene, 1000, 1000 + 50 * row).0, 1000 + 50 * row)).collect();
    for seed in 0..200 {
        let (walker, wanderer) = (runner(&mut scene, 1100, 1100), runner(&mut scene, 1500, 1500));
        scene.command(walker, Move::along((0..2000).map(|point| xz(1100 + point % 2 * (300 + seed), 1100)))).unwrap();
        scene.command(wanderer, Wander::new(xz(1500, 1500), 400, seed as u64)).unwrap();
    }
    // Buffers grow to the busiest tick so far, so the busiest comes first: every unit changes and wakes at once.
    let units: Vec<_> = scene.units().map(|unit| unit.id()).collect();
    for _ in 0..2 {
        for &unit in &units {
            let (modifier, lasting) = (Modifier::percent(10), Some(TICK / 2));
            scene.command(unit, Command::AddModifier { key: 1, modifier, lasting }).unwrap();
            scene.command(unit, Command::Face(Heading(1))).unwrap();
        }
        scene.advance(TICK);
        scene.publish().for_each(drop);
    }
    let (mut positions, mut counts) = (Vec::new(), [0; 2]);
    let mut play = |ticks: std::ops::Range<i32>| {
        for tick in ticks {
            // Each player runs 600 out and back, and speaks four times a second.
            let (out, phase) = (tick % 40 < 20, tick % 20);
            for &(client, z) in players.iter().filter(|_| phase % 5 == 0) {
                let (from, to) = if out { (1000 + 30 * phase, 1600) } else { (1600 - 30 * phase, 1000) };
                scene.handle_request(client, &Request::run(xz(from, z), &[xz(to, z)])).unwrap();
            }
            scene.advance(TICK);
            scene.positions(&mut positions);
            counts[0] += scene.drain_events().count();
            counts[1] += scene.publish().map(|(_, view)| view.changed.len()).sum::<usize>();
        }
    };
    play(0..4000);
    assert_eq!(allocation_counter::measure(|| play(4000..4400)).count_total, 0);
    assert!(counts.iter().all(|&count| count > 100_000), "{counts:?}");
}

#[test]
fn an_npc_on_a_short_path_takes_under_512_bytes() {
    const UNITS: i32 = 1 << 14;
    let mut scene = field();
    let held = allocation_counter::measure(|| {
        for x in 1..=UNITS {
            let npc = runner(&mut scene, x, 50);
            scene.command(npc, Move::along([xz(x, 500), xz(x + 500, 500)])).unwrap();
            scene.drain_events().for_each(drop);
        }
    });
    assert!(held.bytes_current < 512 * i64::from(UNITS), "{} bytes each", held.bytes_current / i64::from(UNITS));
}
