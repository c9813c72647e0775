use std::time::Duration;

use clap::ValueEnum;
use move_core::Rules;
use move_nav::AnyMap;
use server_harness::maps;
use server_harness::sim::{Cheat, LinkModel, LinkTrace, Report, Simulation};

fn link(delay: u64, jitter: u64, loss: f64, stall: u64) -> LinkModel {
    let [delay, jitter, stall] = [delay, jitter, stall].map(Duration::from_millis);
    LinkModel { delay, jitter, loss, stall, ..LinkModel::default() }
}

/// Half a player-hour in the town.
fn run(link: LinkModel, change: impl FnOnce(&mut Simulation)) -> Report {
    let mut simulation =
        Simulation { link, bots: 12, duration: Duration::from_secs(150), ..Simulation::new(maps::load(None).unwrap()) };
    change(&mut simulation);
    let report = simulation.run().unwrap();
    assert!(report.requests > 500 && (report.samples_in_walls == 0 || simulation.unguarded), "{report:?}");
    report
}

fn courtyard() -> AnyMap {
    move_assets::parse_mesh(include_bytes!("../../assets/courtyard.obj"), &Default::default()).unwrap().into()
}

#[test]
fn on_a_mesh_nobody_is_pulled_back_or_leaves_it() {
    let report = run(link(75, 25, 0.0, 0), |simulation| (simulation.map, simulation.effects) = (courtyard(), true));
    assert_eq!((report.pull_backs, report.samples_in_walls), (0, 0), "{report:?}");
}

fn each_kind_of_player(check: impl Fn(bool, bool)) {
    [false, true].into_iter().for_each(|effects| [false, true].into_iter().for_each(|legacy| check(effects, legacy)));
}

#[test]
fn on_a_good_link_nobody_is_pulled_back_and_everything_is_close() {
    each_kind_of_player(|effects, legacy| {
        let report =
            run(link(75, 25, 0.0, 0), |simulation| (simulation.effects, simulation.legacy) = (effects, legacy));
        assert!(
            report.pull_backs == 0 && report.trail_p99 <= if effects { 200.0 } else { 150.0 },
            "{:?}",
            report.examples
        );
        assert!(report.updates_per_unit_second <= 1.5, "{}", report.updates_per_unit_second);
        assert!(legacy || report.refusals.is_empty(), "{:?}", report.refusals);
        assert!(legacy || effects || report.observer_error_p99.unwrap() <= 80.0, "{:?}", report.observer_error_p99);
    });
}

#[test]
fn losses_and_stalls_pull_back_under_classic_but_not_by_default() {
    for link in [link(150, 75, 0.02, 0), link(75, 25, 0.0, 2000)] {
        each_kind_of_player(|effects, legacy| {
            let [default, classic] = [Rules::default(), Rules::classic()].map(|rules| {
                run(link.clone(), |simulation| {
                    (simulation.rules, simulation.effects, simulation.legacy) = (rules, effects, legacy)
                })
            });
            assert!(
                default.pull_backs == 0 && classic.pull_backs >= 5,
                "{:?}, {}",
                default.examples,
                classic.pull_backs
            );
        });
    }
}

#[test]
fn outages_of_four_seconds_need_the_mobile_preset() {
    let chances: String = (1..=40_000)
        .step_by(5)
        .filter(|millis| !(20_000..24_000).contains(millis))
        .map(|millis| format!("{millis}\n"))
        .collect();
    let link = LinkModel { up: Some(LinkTrace::parse(&chances).unwrap()), ..link(30, 0, 0.0, 0) };
    let [mobile, default] = [Rules::mobile(), Rules::default()]
        .map(|rules| run(link.clone(), |simulation| simulation.rules = rules).pull_backs);
    assert!(mobile == 0 && default >= 5, "{mobile} and {default}");
    assert_eq!(LinkTrace::parse("5\n4").unwrap_err().to_string(), "line 2 goes back in time");
}

#[test]
fn every_cheat_pays_without_its_guard_and_none_with_it() {
    for &cheat in Cheat::value_variants() {
        let [guarded, unguarded] = [false, true].map(|unguarded| {
            let report = run(link(75, 25, 0.0, 0), |simulation| {
                (simulation.bots, simulation.cheat, simulation.unguarded) = (4, Some(cheat), unguarded);
                if cheat == Cheat::Floor {
                    simulation.map = courtyard();
                }
            });
            (report.gain_seconds.unwrap(), report.speed_ratio_max.unwrap(), report.samples_in_walls)
        });
        assert!(guarded.0 <= 3.7 && guarded.1 <= 1.26, "{cheat:?}: {guarded:?}");
        let pays = match cheat {
            Cheat::Wall => unguarded.2 > 0,
            Cheat::Hold | Cheat::Bank => unguarded.1 > 2.0,
            _ => unguarded.0 > 8.0,
        };
        assert!(pays, "{cheat:?}: {unguarded:?}");
    }
}

#[test]
fn the_adaptive_rule_forgives_long_stalls_and_gives_a_cheater_little() {
    let adaptive = |simulation: &mut Simulation| (simulation.rules, simulation.effects) = (Rules::adaptive(), true);
    let [good, stalled] = [0, 10_000].map(|stall| run(link(75, 25, 0.0, stall), adaptive));
    assert_eq!((good.pull_backs, good.flagged, good.blind_share), (0, 0, 0.0), "{good:?}");
    assert!(stalled.pull_backs == 0 && stalled.flagged == 0 && stalled.blind_share > 0.05, "{stalled:?}");
    for (cheat, gains, flagged) in
        [(Cheat::Clock, 0.3..0.7, 0), (Cheat::Stale, 0.8..1.4, 0), (Cheat::Blind, 8.0..15.0, 4)]
    {
        let report = run(link(75, 25, 0.0, 0), |simulation| {
            (simulation.rules, simulation.bots, simulation.cheat) = (Rules::adaptive(), 4, Some(cheat));
        });
        assert!(gains.contains(&report.gain_seconds.unwrap()) && report.flagged == flagged, "{cheat:?}: {report:?}");
        assert!(report.flagged_by_seconds.is_none_or(|seconds| seconds <= 20.0), "{report:?}");
    }
}

#[test]
fn one_seed_gives_one_run() {
    let [first, again, other] = [1, 1, 2]
        .map(|seed| run(link(75, 25, 0.01, 0), |simulation| (simulation.bots, simulation.seed) = (4, seed)).paths);
    assert!(first == again && first != other);
}
