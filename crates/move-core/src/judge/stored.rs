//! A judge as it is saved.

use super::budget::Budget;
use super::compensation::Compensation;
use super::echo::{Echo, Reserves};
use super::grace::{GaitSet, Grace};
use super::hindrance::Hindrance;
use super::outbox::Outbox;
use super::pardon::{PAUSE_MAX, Pardon};
use super::queue::{PendingJump, Queue};
use super::state::{Draft, Judge};
use super::track::{self, Track};
use super::work::Workload;
use crate::motion::FLIGHT_MICROS_MAX;
use crate::save::convert::motion::{
    load_path, load_point, load_profile, load_ramp, store_path, store_point, store_profile, store_ramp,
};
use crate::save::v2;
use crate::{Fixed, SPEED_MAX};

/// The most that the rules let wait, and a stop.
const WAITING_MAX: usize = 4096 + 1;

impl Judge {
    pub(crate) fn store(&self) -> v2::Judge {
        let Self {
            rules,
            borrows_rules,
            revision,
            route_epoch,
            reconnections,
            wading,
            ref track,
            is_track_stale,
            budget,
            ref echo,
            legal,
            legal_since,
            ref queue,
            workload,
            grace,
            reset_point,
            reset_lasts,
            compensation: Compensation { distance: compensation, lasts: compensation_lasts, speed_held_until },
            near_block,
            pass_through,
            ref outbox,
            draft: _,
        } = *self;
        v2::Judge {
            rules,
            borrows_rules,
            revision,
            route_epoch,
            reconnections,
            wading,
            track: store_track(track),
            is_track_stale,
            budget: store_budget(budget),
            echo: echo.as_deref().copied().map(store_echo),
            legal: store_ramp(legal),
            legal_since,
            queue: store_queue(queue),
            work_paid_at: workload.paid_at,
            grace: store_grace(grace),
            reset_point: store_point(reset_point),
            reset_lasts,
            compensation: compensation.to_bits(),
            compensation_lasts,
            speed_held_until,
            near_block,
            pass_through,
            outbox: store_outbox(outbox),
        }
    }

    pub(crate) fn load(stored: v2::Judge) -> Option<Self> {
        let judge = Self {
            rules: stored.rules,
            borrows_rules: stored.borrows_rules,
            revision: stored.revision,
            route_epoch: stored.route_epoch,
            reconnections: stored.reconnections,
            wading: stored.wading,
            track: load_track(stored.track)?,
            is_track_stale: stored.is_track_stale,
            budget: load_budget(stored.budget),
            echo: stored.echo.map(|echo| load_echo(echo).into()),
            legal: load_ramp(stored.legal)?,
            legal_since: stored.legal_since,
            queue: load_queue(stored.queue),
            workload: Workload { paid_at: stored.work_paid_at },
            grace: load_grace(stored.grace),
            reset_point: load_point(stored.reset_point),
            reset_lasts: stored.reset_lasts,
            compensation: Compensation {
                distance: Fixed::from_bits(stored.compensation),
                lasts: stored.compensation_lasts,
                speed_held_until: stored.speed_held_until,
            },
            near_block: stored.near_block,
            pass_through: stored.pass_through,
            outbox: load_outbox(stored.outbox),
            draft: Draft::default(),
        };
        judge.is_sound().then_some(judge)
    }

    fn is_sound(&self) -> bool {
        let Self { track, queue, .. } = self;
        self.rules.validate().is_ok()
            && track.profile.is_sound(track.path.length())
            && (Fixed::ZERO..=track.path.length()).contains(&track.join)
            && track.body_join >= 0
            && self.budget.pardon.is_none_or(|pardon| pardon.span <= PAUSE_MAX)
            && self.echo.is_some() == self.rules.adaptive.is_some()
            && self.echo.as_ref().is_none_or(|echo| echo.surplus_speed <= SPEED_MAX)
            && self.reset_point.is_in_range()
            && queue.requests.len() <= WAITING_MAX
            && queue.requests.iter().all(|request| request.validate().is_ok())
            && queue.jump.is_none_or(is_jump_sound)
    }
}

fn is_jump_sound(jump: PendingJump) -> bool {
    jump.to.is_in_range()
        && jump.link.is_none_or(|link| link.is_in_range())
        && (0..=FLIGHT_MICROS_MAX).contains(&jump.micros)
        && (Fixed::ZERO..=SPEED_MAX.into()).contains(&jump.take_off_speed)
}

fn store_track(track: &Track) -> v2::Track {
    let Track { start, ref path, profile, join, body_join, debt, brakes, kind, hindrance } = *track;
    v2::Track {
        start,
        path: store_path(path),
        profile: store_profile(profile),
        join: join.to_bits(),
        body_join: body_join.to_bits(),
        debt: debt.to_bits(),
        brakes,
        slowed_percent: 100 - hindrance.percent,
        is_wet: hindrance.is_wet,
        kind: match kind {
            track::Kind::Walk => v2::TrackKind::Walk,
            track::Kind::Rest => v2::TrackKind::Rest,
            track::Kind::Landing => v2::TrackKind::Landing,
            track::Kind::Led => v2::TrackKind::Led,
        },
    }
}

fn load_track(stored: v2::Track) -> Option<Track> {
    Some(Track {
        start: stored.start,
        path: load_path(&stored.path)?,
        profile: load_profile(stored.profile)?,
        join: Fixed::from_bits(stored.join),
        body_join: Fixed::from_bits(stored.body_join),
        debt: Fixed::from_bits(stored.debt),
        brakes: stored.brakes,
        hindrance: Hindrance { percent: 100_u8.checked_sub(stored.slowed_percent)?, is_wet: stored.is_wet },
        kind: match stored.kind {
            v2::TrackKind::Walk => track::Kind::Walk,
            v2::TrackKind::Rest => track::Kind::Rest,
            v2::TrackKind::Landing => track::Kind::Landing,
            v2::TrackKind::Led => track::Kind::Led,
        },
    })
}

fn store_budget(budget: Budget) -> v2::Budget {
    let Budget { credit_micros, earned, since, speed, boost_percent, boost_lasts, pardon } = budget;
    let pardon = pardon.map(|Pardon { span, until }| v2::Pardon { span, until });
    v2::Budget { credit_micros, earned: earned.to_bits(), since, speed, boost_percent, boost_lasts, pardon }
}

fn load_budget(stored: v2::Budget) -> Budget {
    let v2::Budget { credit_micros, earned, since, speed, boost_percent, boost_lasts, pardon } = stored;
    let pardon = pardon.map(|v2::Pardon { span, until }| Pardon { span, until });
    Budget { credit_micros, earned: Fixed::from_bits(earned), since, speed, boost_percent, boost_lasts, pardon }
}

fn store_echo(echo: Echo) -> v2::Echo {
    let Echo {
        seen,
        deferred,
        reserves,
        unheard,
        surplus_speed,
        surplus,
        since,
        plain,
        heard_at,
        peaks,
        peaks_since,
        suspicion,
        is_flagged,
    } = echo;
    let (reserves, surplus) = ([reserves.sighted, reserves.stall], surplus.map(Fixed::to_bits));
    v2::Echo {
        seen,
        deferred,
        reserves,
        unheard,
        surplus_speed,
        surplus,
        since,
        plain,
        heard_at,
        peaks,
        peaks_since,
        suspicion,
        is_flagged,
    }
}

fn load_echo(stored: v2::Echo) -> Echo {
    let v2::Echo {
        seen,
        deferred,
        reserves,
        unheard,
        surplus_speed,
        surplus,
        since,
        plain,
        heard_at,
        peaks,
        peaks_since,
        suspicion,
        is_flagged,
    } = stored;
    let (reserves, surplus) = (Reserves { sighted: reserves[0], stall: reserves[1] }, surplus.map(Fixed::from_bits));
    Echo {
        seen,
        deferred,
        reserves,
        unheard,
        surplus_speed,
        surplus,
        since,
        plain,
        heard_at,
        peaks,
        peaks_since,
        suspicion,
        is_flagged,
    }
}

fn store_queue(queue: &Queue) -> v2::Queue {
    let Queue { ref requests, jump, gait, ref gait_changes } = *queue;
    v2::Queue {
        requests: requests.iter().map(Into::into).collect(),
        jump: jump.map(|PendingJump { to, micros, height, take_off_speed, link }| v2::PendingJump {
            to: store_point(to),
            micros,
            height,
            take_off_speed: take_off_speed.to_bits(),
            link,
        }),
        gait,
        gait_changes: gait_changes.iter().copied().collect(),
    }
}

fn load_queue(stored: v2::Queue) -> Queue {
    Queue {
        requests: stored.requests.into_iter().map(Into::into).collect(),
        jump: stored.jump.map(|jump| PendingJump {
            to: load_point(jump.to),
            micros: jump.micros,
            height: jump.height,
            take_off_speed: Fixed::from_bits(jump.take_off_speed),
            link: jump.link,
        }),
        gait: stored.gait,
        gait_changes: stored.gait_changes.into(),
    }
}

fn store_grace(grace: Grace) -> v2::Grace {
    let Grace { until, gaits: GaitSet(gaits), may_skip_ramp, may_miss_shore, jump } = grace;
    v2::Grace { until, gaits, may_skip_ramp, may_miss_shore, jump }
}

fn load_grace(stored: v2::Grace) -> Grace {
    let v2::Grace { until, gaits, may_skip_ramp, may_miss_shore, jump } = stored;
    Grace { until, gaits: GaitSet(gaits), may_skip_ramp, may_miss_shore, jump }
}

fn store_outbox(outbox: &Outbox) -> v2::Outbox {
    let Outbox { refusals, is_status_due, is_gait_due, cause, is_next_leg: _, correction } = outbox.clone();
    v2::Outbox { refusals: refusals.into(), is_status_due, is_gait_due, cause, correction }
}

fn load_outbox(stored: v2::Outbox) -> Outbox {
    let v2::Outbox { refusals, is_status_due, is_gait_due, cause, correction } = stored;
    Outbox { refusals: refusals.into(), is_status_due, is_gait_due, cause, is_next_leg: false, correction }
}
