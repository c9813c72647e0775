//! `battle` and `battle-p99`: 2,000 monsters after 500 moving players, among 1,000 zones. The rival plays the same fight
//! on the same scene, but polls it each tick with `near` and `travel`.
//!
//! A run has a state that cannot be repeated tick by tick, so it times its own ticks instead of using criterion.

mod field;
mod polled;
mod solved;

use std::time::{Duration, Instant};

use field::{Field, MONSTERS, TICK};
use move_nav::Grid;
use move_scene::Scene;
use polled::Polled;
use solved::Solved;

const WARM_UP_TICKS: u32 = 100;
const TICKS: u32 = 400;

/// What a game would act on.
#[derive(Debug, Clone, Copy, Default)]
struct Score {
    /// Summed over the ticks: the monsters that have a target, and those that have it in reach.
    hunting: usize,
    striking: usize,
    zone_entries: usize,
}

/// One side's monsters and zones.
trait Game {
    fn new(field: &Field, scene: &mut Scene<Grid>) -> Self;

    /// After time has passed.
    fn react(&mut self, field: &Field, scene: &mut Scene<Grid>, score: &mut Score);
}

struct Run {
    /// Sorted.
    ticks: Vec<Duration>,
    score: Score,
}

impl Run {
    fn of<G: Game>(field: &Field) -> Self {
        let mut scene = field.scene.clone();
        let mut game = G::new(field, &mut scene);
        let mut run = Self { ticks: Vec::new(), score: Score::default() };
        for tick in 0..WARM_UP_TICKS + TICKS {
            let start = Instant::now();
            field.move_players(&mut scene, tick);
            scene.advance(TICK);
            game.react(field, &mut scene, &mut run.score);
            run.ticks.extend((tick >= WARM_UP_TICKS).then(|| start.elapsed()));
        }
        run.ticks.sort();
        run
    }

    fn mean_nanos(&self) -> u128 {
        self.ticks.iter().sum::<Duration>().as_nanos() / self.ticks.len() as u128
    }

    fn p99_nanos(&self) -> u128 {
        self.ticks[self.ticks.len() * 99 / 100].as_nanos()
    }
}

fn main() {
    let field = Field::new();
    // The sides take turns, and the best of three counts, since another process only ever adds time.
    let (ours, rivals): (Vec<_>, Vec<_>) =
        (0..3).map(|_| (Run::of::<Solved>(&field), Run::of::<Polled>(&field))).unzip();
    let [ours, rival] = [ours, rivals].map(|runs| runs.into_iter().min_by_key(Run::mean_nanos).unwrap());
    eprintln!("ours: {:?}\nrival: {:?}", ours.score, rival.score);

    // The paths differ, as a chaser aims ahead, so the two fights are alike but not the same.
    let is_alike = |ours: usize, rival: usize| ours.abs_diff(rival) <= rival / 10;
    assert!(ours.score.hunting > MONSTERS * (WARM_UP_TICKS + TICKS) as usize * 9 / 10);
    assert!(is_alike(ours.score.hunting, rival.score.hunting));
    assert!(is_alike(ours.score.zone_entries, rival.score.zone_entries));
    assert!(ours.score.striking >= rival.score.striking * 9 / 10);
    println!(r#"{{"name":"battle","ours":{},"rival":{}}}"#, ours.mean_nanos(), rival.mean_nanos());
    println!(r#"{{"name":"battle-p99","ours":{},"rival":{}}}"#, ours.p99_nanos(), rival.p99_nanos());
}
