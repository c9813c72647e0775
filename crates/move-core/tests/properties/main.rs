//! What holds for one unit under any script.

mod integral;
mod script;
mod yard;

use std::time::Duration;

use move_core::{Context, Event, EventKind, HISTORY, Instant, Mode, Movement, Trajectory};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use script::{Play, Script, Step, any_step, directed_step, host_step, script, span};
use yard::Frame;

fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    config
}

/// Plays the steps on both, and checks after each step and each wait that nothing can tell them apart.
fn check_twins(
    script: &Script,
    [mut plain, mut twin]: [Play; 2],
    mut wait: impl FnMut(&mut Play, Duration),
) -> Result<(), TestCaseError> {
    for (step, span) in &script.steps {
        let [expected, found] = [&mut plain, &mut twin].map(|play| play.apply(step).map_err(|error| error.code()));
        prop_assert_eq!(expected, found);
        prop_assert_eq!(plain.sample(), twin.sample());
        plain.wait(*span);
        wait(&mut twin, *span);
        prop_assert_eq!(plain.sample(), twin.sample());
        prop_assert_eq!(plain.unit.look(), twin.unit.look());
        prop_assert_eq!(plain.unit.credit(), twin.unit.credit());
        prop_assert_eq!(own_events(&mut plain), own_events(&mut twin));
    }
    Ok(())
}

/// Takes the events, in the script's own space and time.
fn own_events(play: &mut Play) -> Vec<(Duration, Result<EventKind, u16>)> {
    let frame = play.yard.frame;
    let unplace = |Event { at, mut kind, .. }| {
        match &mut kind {
            EventKind::LegStarted { target: point }
            | EventKind::WaypointReached { point, .. }
            | EventKind::Arrived { point, .. }
            | EventKind::Stopped { point, .. } => *point = frame.unplace(*point),
            EventKind::Refused(error) => return (at.since(frame.start), Err(error.code().0)),
            EventKind::PulledBack(pull_back) => return (at.since(frame.start), Err(pull_back.cause.code().0)),
            _ => {}
        }
        (at.since(frame.start), Ok(kind))
    };
    play.events.drain(..).map(unplace).collect()
}

fn twins(script: &Script, frame: Frame) -> [Play; 2] {
    [Play::new(script, Frame::default()), Play::new(script, frame)]
}

fn frame() -> impl Strategy<Value = Frame> {
    let offset = [0; 3].map(|_| prop_oneof![Just(0), -1000..1000, -999_000_000..999_000_000]);
    (offset, any::<[bool; 2]>(), -(1_i64 << 60)..1 << 60).prop_map(|(offset, [mirrors_x, mirrors_z], start)| Frame {
        offset,
        mirrors_x,
        mirrors_z,
        start: Instant::from_micros(start),
    })
}

proptest! {
    #![proptest_config(config(512))]

    #[test]
    fn any_slicing_of_time_gives_the_same_bits_and_events(script in script(any_step()), ticks in vec(span(100), 1..8)) {
        let mut ticks = ticks.into_iter().chain([Duration::from_millis(7)]).cycle();
        check_twins(&script, twins(&script, Frame::default()), |play, span| {
            let end = play.unit.now() + span;
            play.wait(Duration::ZERO);
            while play.unit.now() < end {
                play.advance_to(end.min(play.unit.now() + ticks.next().unwrap()));
            }
        })?;
    }

    #[test]
    fn a_shifted_or_mirrored_script_gives_the_shifted_or_mirrored_run(script in script(directed_step()), frame in frame()) {
        check_twins(&script, twins(&script, frame), Play::wait)?;
    }

    #[cfg(feature = "save")]
    #[test]
    fn a_restored_save_continues_identically(script in script(any_step())) {
        check_twins(&script, twins(&script, Frame::default()), |play, span| {
            let end = play.unit.now() + span;
            for until in [end - span / 2, end] {
                let bytes = play.unit.save();
                play.unit = move_core::Mover::restore(&bytes).unwrap();
                assert_eq!(play.unit.save(), bytes);
                play.advance_to(until);
            }
        })?;
    }

    #[test]
    fn every_move_ends_once_and_the_events_tell_the_state(script in script(any_step())) {
        let mut play = Play::new(&script, Frame::default());
        let (mut open, mut mode, mut gait, mut last) = (None, Mode::Normal, play.unit.gait(), Instant::ZERO);
        for (step, span) in &script.steps {
            let _ = play.apply(step);
            play.wait(*span);
            for event in play.events.drain(..) {
                prop_assert!((std::mem::replace(&mut last, event.at)..=play.unit.now()).contains(&event.at));
                match event.kind {
                    EventKind::MoveAccepted { mode: new } => prop_assert_eq!((open.replace(new), new), (None, mode)),
                    EventKind::Arrived { mode, .. } => prop_assert_eq!(open.take(), Some(mode)),
                    EventKind::Stopped { .. } => prop_assert!(open.take().is_some()),
                    EventKind::Started | EventKind::LegStarted { .. } | EventKind::WaypointReached { .. } => {
                        prop_assert!(open.is_some());
                    }
                    EventKind::ModeChanged { old, new } => prop_assert_eq!(std::mem::replace(&mut mode, new), old),
                    EventKind::GaitChanged { old, new } => prop_assert_eq!(std::mem::replace(&mut gait, new), old),
                    _ => {}
                }
            }
            prop_assert_eq!((open.is_some(), mode, gait), (play.unit.is_moving(), play.unit.mode(), play.unit.gait()));
        }
        play.unit.remove(&mut Context::new(&play.yard, &mut play.events));
        prop_assert_eq!(play.events.len(), usize::from(open.is_some()));
    }

    #[test]
    fn asking_about_the_future_equals_stepping_there(script in script(host_step())) {
        let mut play = Play::new(&script, Frame::default());
        for (step, span) in &script.steps {
            let _ = play.apply(step);
            let (then, arrival) = (play.unit.now() + *span, play.unit.arrival());
            let foreseen = play.sample_at(then);
            play.events.clear();
            play.wait(*span);
            let ends = |event: &&Event| matches!(event.kind, EventKind::Arrived { .. } | EventKind::Stopped { .. });
            // A patrol's next round is a new move, which is not foreseen.
            let mut this_move = play.events.iter().take_while(|event| !matches!(event.kind, EventKind::MoveAccepted { .. }));
            prop_assert_eq!(this_move.clone().find(ends).map(|event| event.at), arrival.filter(|&at| at <= then));
            if this_move.by_ref().count() == play.events.len() {
                prop_assert_eq!(foreseen, play.sample());
            }
        }
    }

    #[test]
    fn an_answer_about_the_last_second_never_changes(script in script(any_step())) {
        let (mut play, mut trail) = (Play::new(&script, Frame::default()), Vec::new());
        let answers = |unit: &move_core::Mover, at| {
            (unit.position_at(at), unit.footing_at(at), unit.facing_at(at), unit.velocity_at(at), unit.distance_left_at(at))
        };
        for (step, span) in &script.steps {
            let _ = play.apply(step);
            // A follower's first look is part of this instant.
            play.wait(Duration::ZERO);
            trail.retain(|&(at, _)| at >= play.unit.now() - HISTORY);
            for &(at, answer) in &trail {
                prop_assert_eq!(answers(&play.unit, at), answer, "at {}", at);
            }
            for _ in (0..3).filter(|_| span.as_micros() >= 3) {
                prop_assert_eq!(play.unit.position_at(play.unit.now()), play.unit.position());
                trail.push((play.unit.now(), answers(&play.unit, play.unit.now())));
                play.wait(*span / 3);
            }
        }
    }

    #[test]
    fn what_observers_are_told_stays_near_the_unit(script in script(host_step())) {
        let (mut play, mut movement) = (Play::new(&script, Frame::default()), Movement::default());
        // An expiry is told when it happens, and not ahead.
        for (step, span) in script.steps.iter().filter(|(step, _)| !matches!(step, Step::Modify { lasting: Some(_), .. })) {
            let _ = play.apply(step);
            play.wait(*span / 2);
            prop_assert!(play.unit.tell_movement(&mut movement));
            let then = play.unit.now() + *span / 2 + Duration::from_millis(1);
            // Instants are told in whole milliseconds, and speeds in whole units per second.
            let near = [then - Duration::from_millis(1), then + Duration::from_millis(1)].map(|at| play.unit.position_at(at));
            let allowed = near[0].distance(near[1]) + move_core::Fixed::from(3);
            let (told, truth) = (Trajectory::new(&movement).position_at(then), play.unit.position_at(then));
            prop_assert!(told.is_within(allowed, truth), "{told} for {truth} at {then}: {movement:?}");
        }
    }
}
