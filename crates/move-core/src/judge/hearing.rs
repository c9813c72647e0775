//! Taking a client's echoes, and what they say of its lateness and its sight.

use alloc::boxed::Box;
use core::time::Duration;

use super::echo::{Echo, longest_stall, span};
use super::state::Judge;
use super::track::Kind;
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{Adaptive, EventKind, Instant, Rules};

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

    pub(super) fn adaptive(&self) -> Option<(&Echo, &Adaptive)> {
        Some((self.echo.as_deref()?, self.rules.adaptive.as_ref()?))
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
        echoing.map_or(self.rules.credit, |(_, adaptive)| longest_stall(&self.rules, adaptive))
    }

    /// Takes the echo of a message whose turn it is. One that waits counts only then, so that a client cannot keep both
    /// its sight and old requests.
    pub(crate) fn hear_echo(&mut self, cx: &mut Moment<'_>, seen: Option<Instant>) {
        let Some((echo, adaptive)) = self.echo.as_mut().zip(self.rules.adaptive.as_ref()) else { return };
        if echo.hear(cx.now, seen, adaptive) {
            cx.emit(EventKind::StaysLate { lateness: echo.lateness(cx.now).unwrap_or_default() });
        }
        // What was withdrawn has been heard of, so only requests that wait can still need it.
        if echo.seen > Some(self.grace.until - 2 * longest_stall(&self.rules, adaptive)) {
            self.grace.until = self.grace.until.min(cx.now + 2 * self.rules.credit);
        }
    }

    /// Takes an echo that comes with no request to judge. A blind client's must not overtake the requests that wait,
    /// since they need the credit for its lateness.
    pub(crate) fn hear_bare_echo(&mut self, cx: &mut Moment<'_>, unit: &Unit, seen: Option<Instant>) {
        let is_blind = cx.now > self.sees_until();
        let limit = self.newest_echo_before_landing().filter(|&limit| seen > Some(limit));
        if let Some(echo) = self.echo.as_mut().filter(|_| is_blind || limit.is_some()) {
            echo.deferred = echo.deferred.max(seen.filter(|&seen| seen <= cx.now));
        }
        if !is_blind {
            self.hear_echo(cx, limit.or(seen));
        }
        self.end_turn(cx, unit);
    }

    /// After a stall, requests can wait for seconds while the body makes for a jump, and they too need the credit for that.
    /// Half the margin pays for the short waits of a good link, which so cost no sight.
    fn newest_echo_before_landing(&self) -> Option<Instant> {
        let oldest = self.queue.requests.front().filter(|_| self.track.kind == Kind::Landing)?;
        Some(oldest.seen? + span(self.rules.adaptive?.margin_ms) / 2)
    }

    /// After each message, once it has been paid for.
    pub(crate) fn end_turn(&mut self, cx: &mut Moment<'_>, unit: &Unit) {
        let Some(echo) = self.echo.as_mut().filter(|_| self.queue.request_count() == 0) else { return };
        if let Some(seen) = echo.deferred.take() {
            self.hear_echo(cx, Some(seen));
        }
        self.cut_idle_credit(unit);
    }
}
