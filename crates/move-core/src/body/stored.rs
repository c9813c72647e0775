//! A body as it is saved.

use alloc::vec::Vec;

use super::history::{Earlier, History, PAST_MAX};
use super::{Body, Ground, OpenMove};
use crate::motion::{Motion, Timing};
use crate::save::convert::motion::{load_motion, store_motion};
use crate::save::convert::require;
use crate::save::v2;
use crate::{Fixed, Instant, Mode, SPEED_MAX};

impl Body {
    pub(crate) fn store(&self) -> v2::Body {
        let Self {
            node_wake: _,
            motion_wake: _,
            next_node,
            edition: _,
            ref motion,
            ref history,
            take_off_speed,
            open,
            mode: _,
            radius,
        } = *self;
        v2::Body {
            motion: store_motion(motion),
            next_node,
            open: open.map(store_open_move),
            take_off_speed: take_off_speed.to_bits(),
            past: history.past.iter().map(|earlier| store_motion(&earlier.motion)).collect(),
            past_until: history.past.iter().map(|earlier| earlier.until).collect(),
            radius,
        }
    }

    pub(crate) fn load(stored: v2::Body, now: Instant, edition: u32, mode: Mode) -> Result<Self, &'static str> {
        let motion = load_motion(stored.motion).ok_or("the motion")?;
        let history = load_history(stored.past, stored.past_until, &motion).ok_or("the history")?;
        let mut body = Self {
            node_wake: Instant::MAX,
            motion_wake: Instant::MAX,
            next_node: stored.next_node,
            edition,
            motion,
            history,
            take_off_speed: Fixed::from_bits(stored.take_off_speed),
            open: stored.open.map(load_open_move),
            mode,
            radius: stored.radius,
        };
        require(body.is_move_sound(now), "the motion")?;
        require((Fixed::ZERO..=SPEED_MAX.into()).contains(&body.take_off_speed), "the take-off speed")?;
        body.set_wakes(now);
        Ok(body)
    }

    /// Whether the move under way, if any, agrees with the motion and the clock.
    fn is_move_sound(&self, now: Instant) -> bool {
        let motion = &self.motion;
        let next_node = self.next_node as usize;
        let nodes = motion.path.nodes().len();
        let Some(open) = self.open else { return motion.end <= now && next_node == nodes };
        let fits_timing = match motion.timing {
            Timing::Rest => false,
            Timing::Walk(_) => !open.is_flight(),
            Timing::Flight(_) => open.is_flight(),
        };
        fits_timing && motion.start <= now && motion.next_node(now) == next_node && next_node < nodes
    }
}

fn load_history(motions: Vec<v2::Motion>, mut ends: Vec<Instant>, current: &Motion) -> Option<History> {
    if ends.is_empty() && !motions.is_empty() {
        // Version 1 has no ends. A motion held until the latest start so far, as a cut flight keeps its own.
        let starts = motions.iter().skip(1).map(|next| next.start).chain([current.start]);
        ends = starts.collect();
        (1..ends.len()).for_each(|index| ends[index] = ends[index].max(ends[index - 1]));
    }
    if motions.len() > PAST_MAX || ends.len() != motions.len() || !ends.is_sorted() {
        return None;
    }
    let load = |(motion, until)| Some(Earlier { motion: load_motion(motion)?, until });
    Some(History { past: motions.into_iter().zip(ends).map(load).collect::<Option<_>>()? })
}

fn store_open_move(open: OpenMove) -> v2::OpenMove {
    let OpenMove { mode, ends_as, ground, brakes, speed_limit } = open;
    v2::OpenMove {
        mode,
        ends_as,
        checks_terrain: ground != Ground::Unchecked,
        brakes,
        speed_limit,
        is_amphibious: ground == Ground::Amphibious,
        keeps_to_water: ground == Ground::Water,
    }
}

fn load_open_move(stored: v2::OpenMove) -> OpenMove {
    let ground = match stored {
        v2::OpenMove { checks_terrain: false, .. } => Ground::Unchecked,
        v2::OpenMove { is_amphibious: true, .. } => Ground::Amphibious,
        v2::OpenMove { keeps_to_water: true, .. } => Ground::Water,
        _ => Ground::Open,
    };
    let v2::OpenMove { mode, ends_as, brakes, speed_limit, .. } = stored;
    OpenMove { mode, ends_as, ground, brakes, speed_limit }
}
