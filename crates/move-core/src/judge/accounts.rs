//! Paying for claims, from the budget and from any reserves of the adaptive rule.

use alloc::boxed::Box;
use core::time::Duration;

use super::budget::BudgetSpeeds;
use super::echo::{Echo, span};
use super::pardon::Pardon;
use super::state::Judge;
use super::track::Kind;
use crate::math::{MICROS_PER_SECOND, narrow, saturate, wide};
use crate::moment::Moment;
use crate::time::micros;
use crate::unit::Unit;
use crate::{Adaptive, Cause, EventKind, Fixed, Instant, Rules, SPEED_MAX};

/// What is left after a claim, in microseconds. Without the adaptive rule, the reserves are 0.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Credit {
    pub(super) micros: i64,
    pub(super) reserves: [i64; 2],
}

impl Credit {
    /// By how much it cannot be paid for, if at all.
    pub(super) fn debt(self) -> Option<Duration> {
        let least = self.reserves.into_iter().fold(self.micros, i64::min);
        (least < 0).then(|| Duration::from_micros(least.unsigned_abs()))
    }
}

impl Judge {
    /// What is known of the echoes stays for as long as the rules are adaptive.
    pub(crate) fn set_rules(&mut self, now: Instant, rules: Rules) {
        let echo_every = |rules: &Rules| rules.adaptive.map(|adaptive| adaptive.echo_ms);
        if echo_every(&rules) != echo_every(&self.rules) {
            self.tell_status();
        }
        let known = self.echo.take();
        self.echo = rules.adaptive.map(|adaptive| known.unwrap_or_else(|| Box::new(Echo::new(now, &rules, &adaptive))));
        self.rules = rules;
    }

    fn adaptive(&self) -> Option<(&Echo, &Adaptive)> {
        Some((self.echo.as_deref()?, self.rules.adaptive.as_ref()?))
    }

    pub(crate) fn credit(&self) -> Duration {
        Duration::from_micros(self.least_of(self.balance()).max(0) as u64)
    }

    pub(crate) fn lateness(&self, now: Instant) -> Option<Duration> {
        self.echo.as_ref()?.lateness(now)
    }

    pub(crate) fn sees_until(&self) -> Instant {
        self.adaptive().map_or(Instant::MAX, |(echo, adaptive)| echo.sees_until(adaptive))
    }

    pub(super) fn lacks_echo(&self) -> bool {
        self.adaptive().is_some_and(|(echo, adaptive)| adaptive.requires_echo && echo.seen.is_none())
    }

    /// The longest that one of this client's requests can be on its way, and still be forgiven.
    pub(super) fn stall_max(&self) -> Duration {
        let echoing = self.adaptive().filter(|(echo, _)| echo.seen.is_some());
        echoing.map_or(self.rules.credit, |(_, adaptive)| self.rules.credit.max(span(adaptive.stall_ms)))
    }

    pub(super) fn balance(&self) -> Credit {
        Credit { micros: self.budget.credit_micros, reserves: self.echo.as_ref().map_or([0; 2], |echo| echo.reserves) }
    }

    pub(super) fn least_of(&self, credit: Credit) -> i64 {
        credit.reserves.into_iter().filter(|_| self.echo.is_some()).fold(credit.micros, i64::min)
    }

    /// The most credit that can be banked at the plain speed.
    pub(super) fn cap_micros(&self, now: Instant) -> i64 {
        let cap =
            self.adaptive().map_or(self.rules.credit, |(echo, adaptive)| echo.caps(now, &self.rules, adaptive)[0]);
        micros(cap) + Pardon::micros_at(self.budget.pardon, now)
    }

    /// What would be left after a claim that costs this distance.
    pub(super) fn credit_after(&self, unit: &Unit, cost: Fixed) -> Credit {
        let now = unit.now;
        let speeds = self.budget_speeds(unit);
        let gain = self.budget.gain_micros(now, cost, speeds.plain, &self.rules);
        let Some((echo, adaptive)) = self.adaptive() else {
            let cap = self.budget.boosted(now, self.cap_micros(now), speeds);
            return Credit {
                micros: saturate((i128::from(self.budget.credit_micros) + gain).min(cap)),
                reserves: [0; 2],
            };
        };
        let cost_in_asked_gait = narrow(wide(cost) * 100 / i128::from(self.bent_percent(unit)));
        let lenient = self.budget.gain_micros(now, cost_in_asked_gait, speeds.plain, &self.rules);
        let gains = [lenient, if now > echo.sees_until(adaptive) { lenient } else { gain }, gain];
        let ([all, while_blind], walked) = (echo.surplus_at(now, adaptive), self.cost_of_resumed_walk(unit));
        let to_micros = |distance| wide(distance) * MICROS_PER_SECOND / wide(speeds.plain.into());
        let surpluses = [all, while_blind.saturating_sub(walked), -walked].map(to_micros);
        let balances = [self.budget.credit_micros, echo.reserves[0], echo.reserves[1]];
        let caps = self.adaptive_caps(unit, echo, adaptive);
        let [micros, sighted, stall] =
            [0, 1, 2].map(|it| saturate((i128::from(balances[it]) + gains[it] + surpluses[it]).min(caps[it])));
        Credit { micros, reserves: [sighted, stall] }
    }

    /// What is left when a reset ends a track that has cost this distance.
    pub(super) fn credit_after_reset(&self, unit: &Unit, cost: Fixed, cause: Cause) -> Credit {
        let (before, after) = (self.balance(), self.credit_after(unit, cost));
        let reserves = |choose: fn(i64, i64) -> i64| [0, 1].map(|it| choose(before.reserves[it], after.reserves[it]));
        match cause {
            _ if self.echo.is_none() => after,
            // The body goes on catching up, so what it is behind its client is not given back.
            Cause::Spawn if unit.body.is_walking() => Credit { reserves: reserves(i64::min), ..after },
            Cause::Spawn | Cause::PullBack => after,
            // The cost takes in all of a jump that has only begun, which so small a credit cannot bear.
            _ if self.track.kind == Kind::Landing => {
                Credit { micros: before.micros.max(after.micros), reserves: reserves(i64::max) }
            }
            _ => after,
        }
    }

    fn adaptive_caps(&self, unit: &Unit, echo: &Echo, adaptive: &Adaptive) -> [i128; 3] {
        let (now, speeds) = (unit.now, self.budget_speeds(unit));
        let believed = speeds.fastest.max(self.believed_speed(unit));
        let speeds = BudgetSpeeds { fastest: believed.saturating_mul(self.bent_percent(unit)) / 100, ..speeds };
        let pardon = Pardon::micros_at(self.budget.pardon, now);
        let caps = echo.caps(now, &self.rules, adaptive).map(|cap| micros(cap) + pardon);
        let [credit, sighted, stall] = caps.map(|cap| self.budget.boosted(now, cap, speeds));
        // A haste first uses up what the sighted reserve has to spare, since a cheater keeps what it gains.
        let spare = micros(self.rules.credit.saturating_sub(span(adaptive.sight_ms)));
        let lean = self.budget.boosted(now, caps[1] - spare, speeds).max(caps[1].into());
        [credit, if echo.seen.is_some() { lean } else { sighted }, stall]
    }

    /// After a reconnection, the client's walk goes on under the host's lead. Were that free, reconnecting would refill
    /// the reserves on the run.
    fn cost_of_resumed_walk(&self, unit: &Unit) -> Fixed {
        if self.track.kind != Kind::Led || self.reconnections == 0 {
            return Fixed::ZERO;
        }
        self.budget.earned(unit.now.min(unit.body.motion().end)).max(Fixed::ZERO)
    }

    /// The most that a client can take its speed to be while it has yet to hear of a change. Otherwise 0.
    fn believed_speed(&self, unit: &Unit) -> u32 {
        let Some((percent, _)) = self.echo.as_ref().and_then(|echo| echo.unheard) else { return 0 };
        (u64::from(self.budget_speeds(unit).plain) * u64::from(percent) / 100).min(SPEED_MAX.into()) as u32
    }

    /// How much faster a gait can be that it has yet to hear the end of, than the one to which its requests are bent.
    fn bent_percent(&self, unit: &Unit) -> u32 {
        if self.echo.as_ref().is_none_or(|echo| echo.unheard.is_none()) {
            return 100;
        }
        let (allowance, grace) = (unit.pacing.allowance(), self.grace.at(unit.now));
        let plain = |gait| unit.pacing.speeds().plain_speed(gait).filter(|&plain| plain > 0);
        let withdrawn = grace.gaits.iter().filter(|&gait| !allowance.allows(gait));
        withdrawn
            .filter_map(|gait| Some((100 * plain(gait)?).div_ceil(plain(allowance.nearest(gait))?)))
            .fold(100, u32::max)
    }

    /// A claim is accepted, or the host has taken over.
    pub(super) fn settle(&mut self, now: Instant, credit: Credit) {
        self.budget.restart(now, credit.micros);
        self.echo.iter_mut().for_each(|echo| echo.restart(now, credit.reserves));
    }

    pub(super) fn set_earning_speed(&mut self, unit: &Unit, speed: u32) {
        self.budget.set_speed(unit.now, speed);
        let Some(adaptive) = self.rules.adaptive else { return };
        // A unit that earns nothing has been reset, so what its client thinks no longer matters.
        let believed = if speed > 0 { self.track.hindrance.slow(unit, self.believed_speed(unit)) } else { 0 };
        let plain = self.budget_speeds(unit).plain;
        if let Some(echo) = &mut self.echo {
            echo.set_surplus_speed(unit.now, believed.saturating_sub(speed), &adaptive);
            echo.set_plain(unit.now, plain, self.budget.earned(unit.now), &adaptive);
        }
    }

    /// Leaves it the first credit, beyond the way that the body has gone.
    pub(crate) fn clear_credit(&mut self, unit: &Unit) {
        let cost = self.track.cost_of(self.track.body_along(unit.body.motion(), unit.now));
        let gain = self.budget.gain_micros(unit.now, cost, self.budget_speeds(unit).plain, &self.rules);
        let most = i128::from(micros(self.rules.first_credit.min(self.rules.credit))) - gain;
        self.budget.credit_micros = self.budget.credit_micros.min(saturate(most));
    }

    /// Takes the echo of a message whose turn it is. One that waits counts only then, so that a client cannot keep both
    /// its sight and old requests.
    pub(crate) fn hear_echo(&mut self, cx: &mut Moment<'_>, seen: Option<Instant>) {
        let Some((echo, adaptive)) = self.echo.as_mut().zip(self.rules.adaptive.as_ref()) else { return };
        if echo.hear(cx.now, seen, adaptive) {
            cx.emit(EventKind::StaysLate { lateness: echo.lateness(cx.now).unwrap_or_default() });
        }
        // What was withdrawn has been heard of, so only requests that wait can still need it.
        if echo.seen > Some(self.grace.until - 2 * span(adaptive.stall_ms).max(self.rules.credit)) {
            self.grace.until = self.grace.until.min(cx.now + 2 * self.rules.credit);
        }
    }

    /// Takes an echo that comes with no request to judge. A blind client's must not overtake the requests that wait,
    /// since they need the credit for its lateness.
    pub(crate) fn hear_bare_echo(&mut self, cx: &mut Moment<'_>, unit: &Unit, seen: Option<Instant>) {
        let is_blind = cx.now > self.sees_until();
        match &mut self.echo {
            Some(echo) if is_blind => echo.deferred = echo.deferred.max(seen.filter(|&seen| seen <= cx.now)),
            _ => self.hear_echo(cx, seen),
        }
        self.end_turn(cx, unit);
    }

    /// After each message, once it has been paid for.
    pub(crate) fn end_turn(&mut self, cx: &mut Moment<'_>, unit: &Unit) {
        let Some(echo) = self.echo.as_mut().filter(|_| self.queue.request_count() == 0) else { return };
        if let Some(seen) = echo.deferred.take() {
            self.hear_echo(cx, Some(seen));
        }
        self.cut_idle_credit(unit);
    }

    /// A claim cuts the credit to what the lateness allows. Without this, a client could keep a stall's worth for later.
    fn cut_idle_credit(&mut self, unit: &Unit) {
        let Some((echo, adaptive)) = self.adaptive() else { return };
        if echo.seen.is_some() {
            let [credit, sighted, _] = self.adaptive_caps(unit, echo, adaptive).map(saturate);
            self.budget.credit_micros = self.budget.credit_micros.min(credit);
            self.echo.iter_mut().for_each(|echo| echo.reserves[0] = echo.reserves[0].min(sighted));
        }
    }
}
