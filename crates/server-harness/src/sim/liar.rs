//! The cheats that know the adaptive rule: what they echo, and how they spend what that earns them.

use std::time::Duration;

use move_core::{Instant, Rules};

use super::stepper::Stepper;

/// For an echo to reach the server and count, over a link of 75 ± 25 ms, from the time in the last update.
const ECHO_TRIP: Duration = Duration::from_millis(290);
const STALE_ECHO_EVERY: Duration = Duration::from_millis(20);
/// Just within what a body can catch up at.
const SPEED_UP: f32 = 1.24;
/// The shares of what it reckons that it can gain which a cheater takes, by its greed. Jitter needs some of it.
const SHARES: [f32; 4] = [0.7, 0.8, 0.9, 0.96];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lie {
    Stale,
    Blind,
    Farm,
    Blink,
}

#[derive(Debug)]
pub(super) struct Liar {
    /// `None` echoes honestly.
    lie: Option<Lie>,
    rules: Rules,
    start: Instant,
    share: f32,
    /// The last update's time, and when it came.
    heard: Option<(Instant, Instant)>,
    usual_speed: f32,
    speed: f32,
    /// The speed before it last fell, and when it did.
    fall: Option<(f32, Instant)>,
    /// Its lead over a client that does as it is told, in seconds.
    lead: f32,
}

impl Liar {
    pub(super) fn new(lie: Option<Lie>, greed: usize, rules: &Rules, start: Instant) -> Self {
        Self {
            lie,
            rules: *rules,
            start,
            share: SHARES[greed],
            heard: None,
            usual_speed: 0.0,
            speed: 0.0,
            fall: None,
            lead: 0.0,
        }
    }

    pub(super) fn receive(&mut self, now: Instant, sent: Instant, stepper: &Stepper) {
        self.heard = Some((sent, now));
        let speed = stepper.pace().speed.unwrap_or(0) as f32;
        if self.usual_speed == 0.0 {
            self.usual_speed = speed;
        }
        if speed != self.speed {
            self.fall = (speed < self.speed).then_some((self.speed, now));
            self.speed = speed;
        }
    }

    /// How much older than the truth an echo can be, with its sight kept.
    fn leeway(&self) -> Duration {
        let sight = self.rules.adaptive.map_or(0, |adaptive| adaptive.sight_ms);
        Duration::from_millis(sight.into()).saturating_sub(ECHO_TRIP)
    }

    fn is_blinking(&self) -> bool {
        self.lie == Some(Lie::Blink) && self.speed < self.usual_speed
    }

    pub(super) fn choose_echo(&mut self, now: Instant, stepper: &mut Stepper) {
        let Some((sent, came_at)) = self.heard.filter(|_| stepper.echo_every.is_some()) else { return };
        let chosen = match self.lie {
            None => sent,
            Some(Lie::Blind) => stepper.seen.unwrap_or(sent),
            _ if self.is_blinking() => stepper.seen.unwrap_or(sent),
            Some(_) => sent + now.since(came_at) - self.leeway(),
        };
        stepper.seen = stepper.seen.max(Some(chosen));
    }

    pub(super) fn send_echo(&self, stepper: &mut Stepper) {
        let Some(every) = stepper.echo_every else { return };
        stepper.echo_after(if self.lie.is_some() { STALE_ECHO_EVERY } else { every });
    }

    /// The rate of its clock for the frame that ends now.
    pub(super) fn speed_up(&mut self, now: Instant, stepper: &Stepper) -> f32 {
        let Some(lie) = self.lie.filter(|_| now > self.start && !stepper.path.is_empty() && self.speed > 0.0) else {
            return 1.0;
        };
        let drift = now.since(self.start).as_secs_f32() * self.rules.drift_ppm as f32 / 1e6;
        let credit = self.rules.credit.as_secs_f32();
        let longest = self.rules.adaptive.map_or(credit, |adaptive| adaptive.stall_ms as f32 / 1000.0);
        let rested = self.start.since(Instant::ZERO).as_secs_f32();
        let unheard_speed =
            self.fall.filter(|&(_, at)| self.is_blinking() || now.since(at) < self.leeway()).map(|(speed, _)| speed);
        let (rate, most) = match (lie, unheard_speed) {
            // It takes that to be free.
            (Lie::Farm, Some(speed)) => return speed / self.speed,
            (Lie::Blink, Some(speed)) if self.is_blinking() => (1.0 + (speed / self.speed - 1.0) * self.share, longest),
            (Lie::Blind, _) => (SPEED_UP, longest.min(rested)),
            (Lie::Blink, _) => (1.0, 0.0),
            (Lie::Farm, _) => (SPEED_UP, credit / 2.0),
            (Lie::Stale, _) => (SPEED_UP, credit),
        };
        if self.lead >= (most + drift) * self.share {
            return 1.0;
        }
        self.lead += (rate - 1.0) * now.since(stepper.stepped_at).as_secs_f32() * stepper.speed / self.usual_speed;
        rate
    }
}
