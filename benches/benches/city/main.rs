//! A city, from request bytes to update bytes: `city-cpu`, `city-bytes`, `city-p50`, `city-p99`, `city-threads`,
//! `city-adaptive`, `replicon`, `growth`, `crowd`, `crowd-bytes`, `java-city` and `java-garbage`.
//!
//! A run has a state that cannot be repeated tick by tick, so these rows time their own ticks instead of using criterion.

mod java;
#[cfg(feature = "bevy")]
mod replicon;
mod snapshots;
mod threads;
mod town;

use std::hint::black_box;
use std::time::{Duration, Instant};

use move_core::Rules;
use move_nav::Grid;
use move_net::UpdateEncoder;
use move_scene::Scene;
use snapshots::Snapshots;
use town::{Sender, TICK, Town, WARM_UP_TICKS};

#[derive(Default)]
struct Updates {
    encoder: UpdateEncoder,
    bytes: Vec<u8>,
}

impl Sender for Updates {
    fn send(&mut self, scene: &mut Scene<Grid>) -> usize {
        let (mut encoder, mut total) = (self.encoder.tick(), 0);
        for (_, view) in scene.publish() {
            self.bytes.clear();
            encoder.write_frame(&view, &mut self.bytes);
            total += black_box(&self.bytes).len();
        }
        total
    }
}

struct Run {
    /// Sorted.
    ticks: Vec<Duration>,
    bytes_per_observer_second: f64,
}

impl Run {
    fn of(town: &Town, sender: &mut impl Sender) -> Self {
        let (mut scene, mut ticks, mut bytes) = (town.scene.clone(), Vec::new(), 0);
        for tick in 0..town.tick_count() {
            let start = Instant::now();
            town.play(&mut scene, tick);
            let sent = sender.send(&mut scene);
            if tick >= WARM_UP_TICKS {
                ticks.push(start.elapsed());
                bytes += sent;
            }
        }
        town.assert_same_end(&scene);
        ticks.sort();
        let observer_seconds = (town.players * ticks.len()) as f64 * TICK.as_secs_f64();
        Self { ticks, bytes_per_observer_second: bytes as f64 / observer_seconds }
    }

    /// The run with the lowest mean out of three, since another process only ever adds time.
    fn best<S: Sender>(town: &Town, sender: impl Fn() -> S) -> Self {
        (0..3).map(|_| Self::of(town, &mut sender())).reduce(Self::better).unwrap()
    }

    fn better(self, other: Self) -> Self {
        if self.mean_nanos() <= other.mean_nanos() { self } else { other }
    }

    fn mean_nanos(&self) -> u128 {
        self.ticks.iter().sum::<Duration>().as_nanos() / self.ticks.len() as u128
    }

    fn percentile_nanos(&self, percent: usize) -> u128 {
        self.ticks[(self.ticks.len() - 1) * percent / 100].as_nanos()
    }
}

fn is_wanted(names: &[&str]) -> bool {
    std::env::args()
        .filter(|word| word.starts_with('^'))
        .all(|word| names.iter().any(|name| word == format!("^{name}/")))
}

fn main() {
    let tenth = || Town::record(162, 500, 2000);
    if is_wanted(&["city-cpu", "city-bytes", "city-p50", "city-p99", "growth"]) {
        let city = Town::record(512, 5000, 20_000);
        // In turns, so that a machine whose speed drifts treats all alike.
        let (small, updates) = (tenth(), |town| Run::of(town, &mut Updates::default()));
        let turns = (0..3).map(|_| (updates(&city), Run::of(&city, &mut Snapshots::new(&city)), updates(&small)));
        let (ours, rival, small) = turns.reduce(|a, b| (a.0.better(b.0), a.1.better(b.1), a.2.better(b.2))).unwrap();
        println!(r#"{{"name":"city-cpu","ours":{},"rival":{}}}"#, ours.mean_nanos(), rival.mean_nanos());
        let bytes = [&ours, &rival].map(|run| run.bytes_per_observer_second);
        println!(r#"{{"name":"city-bytes","ours":{:.0},"rival":{:.0},"unit":"B/s"}}"#, bytes[0], bytes[1]);
        for percent in [50, 99] {
            println!(r#"{{"name":"city-p{percent}","ours":{}}}"#, ours.percentile_nanos(percent));
        }
        let linear = 10 * small.mean_nanos();
        println!(r#"{{"name":"growth","ours":{},"rival":{linear}}}"#, ours.mean_nanos());
    }
    if is_wanted(&["java-city", "java-garbage"]) {
        let mut city = Town::record(512, 5000, 20_000);
        // Java starts from a save. So must Rust, since restoring lays the units out afresh in memory.
        city.scene = Scene::restore(&city.scene.save().unwrap()).unwrap();
        let mut java = java::Java::start(&city);
        let turns: Vec<_> = (0..5).map(|_| (java.run(&city), Run::of(&city, &mut Updates::default()))).collect();
        let ours = turns.iter().map(|(java, _)| java.mean_nanos).min().unwrap();
        let rival = turns.iter().map(|(_, rust)| rust.mean_nanos()).min().unwrap();
        println!(r#"{{"name":"java-city","ours":{ours},"rival":{rival}}}"#);
        let garbage = turns.iter().map(|(java, _)| java.garbage_per_tick).fold(0.0, f64::max);
        println!(r#"{{"name":"java-garbage","ours":{garbage},"unit":"B"}}"#);
    }
    if is_wanted(&["city-adaptive"]) {
        let cities = [Rules::adaptive(), Rules::default()].map(|rules| Town::record_under(rules, 512, 5000, 20_000));
        let turns = (0..5).map(|_| cities.each_ref().map(|city| Run::of(city, &mut Updates::default()).mean_nanos()));
        let [ours, rival] = turns.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap();
        println!(r#"{{"name":"city-adaptive","ours":{ours},"rival":{rival}}}"#);
    }
    if is_wanted(&["city-threads"]) {
        let city = Town::record(512, 5000, 20_000);
        let turns =
            (0..3).map(|_| (threads::on_two(|sender| Run::of(&city, sender)), Run::of(&city, &mut Updates::default())));
        let (ours, rival) = turns.reduce(|a, b| (a.0.better(b.0), a.1.better(b.1))).unwrap();
        assert_eq!(ours.bytes_per_observer_second, rival.bytes_per_observer_second);
        println!(r#"{{"name":"city-threads","ours":{},"rival":{}}}"#, ours.mean_nanos(), rival.mean_nanos());
    }
    if is_wanted(&["crowd-bytes"]) {
        const PLAYERS: usize = 1000;
        let mut crowd = Town::record(8, PLAYERS, 0);
        let [rival, ours] = [None, Some(100)].map(|cap| {
            let mut sight = crowd.scene.sight();
            sight.cap = cap;
            crowd.scene.set_sight(sight).unwrap();
            Run::of(&crowd, &mut Updates::default()).bytes_per_observer_second * PLAYERS as f64
        });
        println!(r#"{{"name":"crowd-bytes","ours":{ours:.0},"rival":{rival:.0},"unit":"B/s"}}"#);
    }
    if is_wanted(&["crowd"]) {
        println!(r#"{{"name":"crowd","ours":{}}}"#, Run::best(&Town::record(8, 500, 0), Updates::default).mean_nanos());
    }
    #[cfg(feature = "bevy")]
    if is_wanted(&["replicon"]) {
        let town = tenth();
        let (ours, rival) = (Run::best(&town, Updates::default).mean_nanos(), replicon::mean_tick(&town).as_nanos());
        println!(r#"{{"name":"replicon","ours":{ours},"rival":{rival}}}"#);
    }
}
