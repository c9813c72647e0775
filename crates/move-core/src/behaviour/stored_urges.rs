//! A unit's urges as they are saved.

use super::charging::Charging;
use super::course::{Course, Stage};
use super::fleeing::{Fleeing, Flight};
use super::homing::Homing;
use super::lookout::Lookout;
use super::pack::Place;
use super::panic::Panicking;
use super::pursuit::Pursuit;
use super::urges::{Errand, Urges};
use crate::random::Pcg32;
use crate::route::Onward;
use crate::save::convert::motion::{load_point, store_point};
use crate::save::convert::require;
use crate::save::v2;
use crate::{Fixed, Instant, Move, PanicKind, Point, Step, Threat};

/// All but the routine.
pub(super) fn store_urges(urges: &Urges) -> v2::Behaviour {
    let Urges { onward, charge, panic, errand } = urges;
    let mut stored = v2::Behaviour {
        onward: onward.as_ref().map(store_onward),
        charge: charge.as_ref().map(store_charge),
        panic: panic.as_ref().map(store_panic),
        ..v2::Behaviour::default()
    };
    match errand {
        Some(Errand::Pursue(pursuit)) => stored.pursuit = Some(store_pursuit(pursuit)),
        Some(Errand::Flee(fleeing)) => stored.fleeing = Some(store_fleeing(fleeing)),
        Some(Errand::GoHome(Homing { home, due, is_lost })) => {
            stored.homing = Some(v2::Homing { home: store_point(*home), due: *due, is_lost: *is_lost });
        }
        None => {}
    }
    stored
}

pub(super) fn load_urges(stored: v2::Behaviour) -> Result<Urges, &'static str> {
    let errand = match (stored.pursuit, stored.fleeing, stored.homing) {
        (None, None, None) => None,
        (Some(pursuit), None, None) => Some(Errand::Pursue(load_pursuit(pursuit).ok_or("the pursuit")?)),
        (None, Some(fleeing), None) => Some(Errand::Flee(load_fleeing(fleeing).ok_or("the fleeing")?)),
        (None, None, Some(v2::Homing { home, due, is_lost })) => {
            Some(Errand::GoHome(Homing { home: load_point_in_range(home).ok_or("the home")?, due, is_lost }))
        }
        _ => return Err("the number of errands"),
    };
    let panic = stored.panic.map(|panic| load_panic(panic).ok_or("the panic")).transpose()?;
    require(stored.charge.as_ref().is_none_or(|charge| charge.speed_max >= 0), "the charge")?;
    let onward = stored.onward.map(|onward| load_onward(onward).ok_or("the rest of the route")).transpose()?;
    Ok(Urges { onward, charge: stored.charge.map(load_charge), panic, errand })
}

fn store_onward(onward: &Onward) -> v2::Onward {
    let Onward { ref steps, waypoints_before, brakes, keeps_attitude } = *onward;
    let store = |&step| match step {
        Step::Walk(to) => v2::Step::Walk(store_point(to)),
        Step::Cross(link) => v2::Step::Cross(link),
    };
    v2::Onward { steps: steps.iter().map(store).collect(), waypoints_before, brakes, keeps_attitude }
}

fn load_onward(stored: v2::Onward) -> Option<Onward> {
    let v2::Onward { steps, waypoints_before, brakes, keeps_attitude } = stored;
    let load = |step| match step {
        v2::Step::Walk(to) => load_point_in_range(to).map(Step::Walk),
        v2::Step::Cross(link) => link.is_in_range().then_some(Step::Cross(link)),
    };
    let is_sized = (1..=Move::POINTS_MAX + 1).contains(&steps.len());
    let steps = steps.into_iter().map(load).collect::<Option<_>>().filter(|_| is_sized)?;
    Some(Onward { steps, waypoints_before, brakes, keeps_attitude })
}

fn load_point_in_range(stored: v2::Position) -> Option<Point> {
    Some(load_point(stored)).filter(|point| point.is_in_range())
}

fn unless_earliest(at: Instant) -> Option<Instant> {
    (at > Instant::MIN).then_some(at)
}

fn store_pursuit(pursuit: &Pursuit) -> v2::Pursuit {
    let Pursuit { follow, lookout, course: Course { stage, goal }, place, picks_from, is_caught_up } = *pursuit;
    let store_place = |Place { centre, at, ring }| v2::Place { centre: store_point(centre), at: store_point(at), ring };
    v2::Pursuit {
        follow,
        due: lookout.due,
        goal: store_point(goal),
        is_caught_up,
        is_lost: stage == Stage::Lost,
        stage: match stage {
            Stage::Lost | Stage::Closing => None,
            Stage::New => Some(v2::PursuitStage::New),
            Stage::Resting => Some(v2::PursuitStage::Resting),
            Stage::Intercepting => Some(v2::PursuitStage::Intercepting),
            Stage::Pacing => Some(v2::PursuitStage::Pacing),
            Stage::BackingAway => Some(v2::PursuitStage::BackingAway),
            Stage::Spreading => Some(v2::PursuitStage::Spreading),
        },
        looked: unless_earliest(lookout.last),
        looked_before: unless_earliest(lookout.last_but_one),
        place: place.map(store_place),
        picks_from: unless_earliest(picks_from),
    }
}

fn load_pursuit(stored: v2::Pursuit) -> Option<Pursuit> {
    let stage = match stored.stage {
        None if stored.is_lost => Stage::Lost,
        None => Stage::Closing,
        Some(v2::PursuitStage::New) => Stage::New,
        Some(v2::PursuitStage::Resting) => Stage::Resting,
        Some(v2::PursuitStage::Intercepting) => Stage::Intercepting,
        Some(v2::PursuitStage::Pacing) => Stage::Pacing,
        Some(v2::PursuitStage::BackingAway) => Stage::BackingAway,
        Some(v2::PursuitStage::Spreading) => Stage::Spreading,
    };
    let place = match stored.place {
        Some(v2::Place { centre, at, ring }) => Some(Place { centre: load_point(centre), at: load_point(at), ring })
            .filter(|place| place.is_sound())?
            .into(),
        None => None,
    };
    let pursuit = Pursuit {
        follow: stored.follow,
        lookout: Lookout {
            due: stored.due,
            last: stored.looked.unwrap_or(Instant::MIN),
            last_but_one: stored.looked_before.unwrap_or(Instant::MIN),
        },
        course: Course { stage, goal: load_point(stored.goal) },
        place,
        picks_from: stored.picks_from.unwrap_or(Instant::MIN),
        is_caught_up: stored.is_caught_up,
    };
    stored.follow.leash.is_none_or(|leash| leash.home.is_in_range()).then_some(pursuit)
}

fn store_fleeing(fleeing: &Fleeing) -> v2::Fleeing {
    let Fleeing { flee, lookout, stage } = *fleeing;
    let stage = match stage {
        Flight::New => v2::FleeingStage::New,
        Flight::Running => v2::FleeingStage::Running,
        Flight::Cornered => v2::FleeingStage::Cornered,
        Flight::Safe => v2::FleeingStage::Safe,
    };
    v2::Fleeing { flee, due: lookout.due, looked: lookout.last, looked_before: lookout.last_but_one, stage }
}

fn load_fleeing(stored: v2::Fleeing) -> Option<Fleeing> {
    let stage = match stored.stage {
        v2::FleeingStage::New => Flight::New,
        v2::FleeingStage::Running => Flight::Running,
        v2::FleeingStage::Cornered => Flight::Cornered,
        v2::FleeingStage::Safe => Flight::Safe,
    };
    let is_out_of_range = matches!(stored.flee.threat, Threat::Point(point) if !point.is_in_range());
    let lookout = Lookout { due: stored.due, last: stored.looked, last_but_one: stored.looked_before };
    (!is_out_of_range).then_some(Fleeing { flee: stored.flee, lookout, stage })
}

fn store_panic(panicking: &Panicking) -> v2::Panicking {
    let Panicking { kind, origin, random: Pcg32 { state, increment }, due } = *panicking;
    v2::Panicking { kind, origin: store_point(origin), random: [state, increment], due }
}

fn load_panic(stored: v2::Panicking) -> Option<Panicking> {
    let v2::Panicking { kind, origin, random: [state, increment], due } = stored;
    let is_out_of_range = matches!(kind, PanicKind::Fear { source } if !source.is_in_range());
    let origin = load_point_in_range(origin).filter(|_| !is_out_of_range)?;
    Some(Panicking { kind, origin, random: Pcg32 { state, increment }, due })
}

fn store_charge(charging: &Charging) -> v2::Charging {
    let Charging { charge, lookout, lands, speed_max } = *charging;
    v2::Charging { charge, due: lookout.due, looked: lookout.last, lands, speed_max: speed_max.to_bits() }
}

fn load_charge(stored: v2::Charging) -> Charging {
    let v2::Charging { charge, due, looked, lands, speed_max } = stored;
    // A charge foresees nothing, so its earlier looks do not matter.
    let lookout = Lookout { due, last: looked, last_but_one: Instant::MIN };
    Charging { charge, lookout, lands, speed_max: Fixed::from_bits(speed_max) }
}
