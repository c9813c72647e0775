//! Commands that give a unit something to do of its own accord.

use core::iter;

use super::Mover;
use super::change::Interrupts;
use crate::behaviour::{Behaviour, Company, Habits, Routine};
use crate::checks::check_range;
use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{Cause, Context, Flee, Follow, Instant, MoveError, Patrol, StopReason, Threat, UnitId, Wander};

impl Mover {
    /// Stops walking and following, and wanders from the next pause on. During a flight or a hold, it starts afterwards.
    ///
    /// # Errors
    /// If the centre is out of range.
    pub fn wander(&mut self, cx: &mut Context<'_>, wander: Wander) -> Result<(), MoveError> {
        let routine = Routine::wander(wander)?;
        self.start_routine(cx, routine);
        Ok(())
    }

    /// Stops walking and following, and patrols from the first point on. During a flight or a hold, it starts afterwards.
    ///
    /// # Errors
    /// If a point is out of range, or there are too few or too many.
    pub fn patrol(&mut self, cx: &mut Context<'_>, patrol: &Patrol) -> Result<(), MoveError> {
        let routine = Routine::patrol(patrol)?;
        self.start_routine(cx, routine);
        Ok(())
    }

    /// A walk stops for it, and a flight finishes first.
    fn start_routine(&mut self, cx: &mut Context<'_>, routine: Routine) {
        let stops = !self.unit.body.is_in_flight();
        self.change(cx, Interrupts { client: stops.then_some(Cause::Led), habits: Habits::End }, |mover, cx| {
            if stops {
                mover.unit.body.halt(cx, StopReason::Replaced);
            }
            mover.behaviour.start_routine(routine);
        });
    }

    /// Follows or chases another unit, until a normal move, a stop or death. Wandering or patrolling goes on after a
    /// leash or the leader's loss ends it. The order that it has already changes nothing, and a new one keeps its speed.
    ///
    /// A unit knows no others, so the host calls [`replan`](Self::replan) at each [`next_replan`](Self::next_replan).
    /// The first is due at once, and a walk goes on until then.
    ///
    /// # Errors
    /// If the leader is the unit itself, the leash's home is out of range, or it is to keep away by more than its gap.
    pub fn follow(&mut self, cx: &mut Context<'_>, follow: Follow) -> Result<(), MoveError> {
        follow.leash.map(|leash| check_range(leash.home)).transpose()?;
        if follow.leader == self.unit.id {
            return Err(MoveError::OutOfRange { what: "a leader that is the unit itself" });
        }
        if follow.keep_away.is_some_and(|least| least > follow.gap) {
            return Err(MoveError::OutOfRange { what: "a distance to keep away that is more than the gap" });
        }
        if self.following() != Some(follow) {
            self.start_errand(cx, |behaviour, unit| behaviour.start_pursuit(follow, unit));
        }
        Ok(())
    }

    /// Runs from a unit or a point, in the place of any following, and ends as following does. The order that it has
    /// already changes nothing. For a unit, the host calls [`replan`](Self::replan) as it does for a follower.
    ///
    /// # Errors
    /// If the threat is the unit itself, or a point that is out of range.
    pub fn flee(&mut self, cx: &mut Context<'_>, flee: Flee) -> Result<(), MoveError> {
        match flee.threat {
            Threat::Point(point) => drop(check_range(point)?),
            Threat::Unit(unit) if unit == self.unit.id => {
                return Err(MoveError::OutOfRange { what: "a threat that is the unit itself" });
            }
            Threat::Unit(_) => {}
        }
        if self.fleeing() != Some(flee) {
            self.start_errand(cx, |behaviour, unit| behaviour.start_fleeing(flee, unit));
        }
        Ok(())
    }

    fn start_errand(&mut self, cx: &mut Context<'_>, start: impl FnOnce(&mut Behaviour, &Unit)) {
        let client = (!self.unit.body.is_in_flight()).then_some(Cause::Led);
        self.change(cx, Interrupts { client, habits: Habits::Pause }, |mover, _| {
            start(&mut mover.behaviour, &mover.unit)
        });
    }

    /// Its order to follow or chase, if it has one.
    pub fn following(&self) -> Option<Follow> {
        self.behaviour.following()
    }

    /// Its order to flee, if it has one.
    pub fn fleeing(&self) -> Option<Flee> {
        self.behaviour.fleeing()
    }

    /// Whether it has given up a pursuit, and is not yet back at the home of its leash.
    pub fn is_going_home(&self) -> bool {
        self.behaviour.is_going_home()
    }

    /// The unit that it follows, flees from or charges at, and when its plan is next due to be looked at.
    #[inline]
    pub fn next_replan(&self) -> Option<(UnitId, Instant)> {
        self.behaviour.next_replan()
    }

    /// Says that the unit of [`next_replan`](Self::next_replan) got a new [`edition`](Self::edition) at `at`. That
    /// brings the next look forward, to within 20 ms. Without it, a chaser runs on until its period is over.
    pub fn leader_changed(&mut self, at: Instant) {
        self.behaviour.take_news(at.max(self.unit.now));
    }

    /// Looks at the plan, and changes it only if it would miss the gap. `None` says that the leader is gone.
    pub fn replan(&mut self, cx: &mut Context<'_>, leader: Option<&Self>) {
        self.replan_among(cx, leader, iter::empty());
    }

    /// The same for a follower that [spreads](Follow::spreads), which keeps off the places of `others`. They are read only
    /// when it picks a place, and at most [`PACK_MAX`](crate::PACK_MAX) that have one round the same leader count.
    pub fn replan_among<'a>(
        &mut self,
        cx: &mut Context<'_>,
        leader: Option<&Self>,
        others: impl IntoIterator<Item = &'a Self>,
    ) {
        let Some((leader_id, _)) = self.next_replan() else { return };
        let neighbours =
            &mut others.into_iter().filter_map(|other| other.behaviour.place_round(leader_id, &other.unit));
        let is_mutual = leader.and_then(Self::following).is_some_and(|theirs| theirs.leader == self.unit.id);
        let leader = leader.map(Self::timeline);
        self.act(cx, |mover, cx| {
            let speed_held_until = mover.speed_held_until();
            let own = Timeline { unit: &mover.unit, steady_until: mover.timer, speed_held_until };
            let plan = mover.behaviour.replan(cx, own, leader, Company { neighbours, is_mutual });
            mover.carry_out(cx, plan, leader);
        });
    }
}
