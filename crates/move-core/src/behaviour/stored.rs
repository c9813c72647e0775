//! A unit's behaviour as it is saved.

use alloc::boxed::Box;

use super::Behaviour;
use super::patrol::Patrolling;
use super::routine::{Kind, Phase, Routine};
use super::stored_urges::{load_urges, store_urges};
use super::wander::Wandering;
use crate::random::Pcg32;
use crate::save::convert::motion::{load_point, store_point};
use crate::save::convert::require;
use crate::save::v2;
use crate::{Instant, Patrol};

impl Behaviour {
    pub(crate) fn store(&self) -> v2::Behaviour {
        let Self { urges, routine } = self;
        let stored = urges.as_deref().map(store_urges).unwrap_or_default();
        v2::Behaviour { routine: routine.as_deref().map(store_routine), ..stored }
    }

    pub(crate) fn load(mut stored: v2::Behaviour) -> Result<Self, &'static str> {
        let routine = stored.routine.take().map(load_routine);
        require(routine.as_ref().is_none_or(is_routine_sound), "the routine")?;
        let urges = Some(load_urges(stored)?).filter(|urges| !urges.is_empty());
        Ok(Self { urges: urges.map(Box::new), routine: routine.map(Box::new) })
    }
}

fn is_routine_sound(routine: &Routine) -> bool {
    match &routine.kind {
        Kind::Wander(wandering) => {
            wandering.centre.is_in_range() && (0..=wandering.pause_micros_max).contains(&wandering.pause_micros_min)
        }
        Kind::Patrol(Patrolling { stops, next, pause_micros }) => {
            usize::from(*next) < stops.len()
                && stops.len() <= 2 * Patrol::POINTS_MAX
                && stops.iter().all(|(point, _)| point.is_in_range())
                && *pause_micros >= 0
        }
    }
}

fn store_routine(routine: &Routine) -> v2::Routine {
    let Routine { ref kind, phase, resume_micros, failures, rests_until } = *routine;
    let kind = match *kind {
        Kind::Wander(Wandering { centre, radius, pause_micros_min, pause_micros_max, ref random }) => {
            let pause_micros = [pause_micros_min, pause_micros_max];
            v2::RoutineKind::Wander {
                centre: store_point(centre),
                radius,
                pause_micros,
                random: [random.state, random.increment],
            }
        }
        Kind::Patrol(Patrolling { ref stops, next, pause_micros }) => {
            let stops = stops.iter().map(|&(point, index)| (store_point(point), index)).collect();
            v2::RoutineKind::Patrol { stops, next, pause_micros }
        }
    };
    let phase = match phase {
        Phase::Due(at) => v2::Phase::Due(at),
        Phase::Rolling(at) => v2::Phase::Rolling(at),
        Phase::Walking => v2::Phase::Walking,
        Phase::Aside(micros) => v2::Phase::Aside(micros),
    };
    v2::Routine {
        kind,
        phase,
        resume_micros: (resume_micros >= 0).then_some(resume_micros),
        failures,
        rests_until: (rests_until > Instant::MIN).then_some(rests_until),
    }
}

fn load_routine(stored: v2::Routine) -> Routine {
    let kind = match stored.kind {
        v2::RoutineKind::Wander { centre, radius, pause_micros, random: [state, increment] } => {
            let random = Pcg32 { state, increment };
            let [pause_micros_min, pause_micros_max] = pause_micros;
            Kind::Wander(Wandering { centre: load_point(centre), radius, pause_micros_min, pause_micros_max, random })
        }
        v2::RoutineKind::Patrol { stops, next, pause_micros } => {
            let stops = stops.into_iter().map(|(point, index)| (load_point(point), index)).collect();
            Kind::Patrol(Patrolling { stops, next, pause_micros })
        }
    };
    let phase = match stored.phase {
        v2::Phase::Due(at) => Phase::Due(at),
        v2::Phase::Rolling(at) => Phase::Rolling(at),
        v2::Phase::Walking => Phase::Walking,
        v2::Phase::Aside(micros) => Phase::Aside(micros),
    };
    Routine {
        kind,
        phase,
        resume_micros: stored.resume_micros.unwrap_or(-1),
        failures: stored.failures,
        rests_until: stored.rests_until.unwrap_or(Instant::MIN),
    }
}
