//! A cheater races under the adaptive rule. It chooses what it echoes, and claims the furthest point that is believed.

use std::time::Duration;

use move_core::{
    Attributes, Context, Fixed, Instant, Modifier, Mover, Notice, OpenGround, Request, Rules, UnitId, Verdict,
};

use crate::dice::Dice;
use crate::race::furthest_believed;

const SPEED: f64 = 600.0;
const HASTE_PERCENT: i32 = 50;
const STEP: Duration = Duration::from_millis(50);
/// Each trick is repeated, so that a small gain adds up.
const ROUNDS_MAX: u32 = 8;
const PATH_LENGTH: i32 = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Echo {
    Fresh,
    /// As old as keeps its sight through the next step.
    Stale,
    Frozen,
}

#[derive(Debug, Clone, Copy)]
enum Act {
    Rest,
    Race,
    /// Runs without a claim, so that any credit stays.
    Coast,
    Reconnect,
    PulledBack,
    /// The host changes its speed by this many percent.
    Effect(i32),
}

#[derive(Debug, Clone, Copy)]
struct Trick {
    act: Act,
    echo: Echo,
    steps: u32,
}

struct Race {
    unit: Mover,
    rules: Rules,
    revision: u32,
    claimed: i32,
    /// How far a unit would be that always ran at the speed in force.
    due: f64,
    /// The least that the body has been ahead of that.
    lead_min: f64,
    /// Its fastest speed so far, over the plain one.
    haste: f64,
    blind_seconds: f64,
    gain_max: f64,
}

/// Checks that the ground which a cheater makes up is at most the credit, plus what it has paid for in blindness, and
/// never more than the longest stall. Returns the most that it made up before it was ever blind or hasted, in seconds.
/// The first step chooses whether it may go blind, and each of the others a few tricks.
pub fn liar<'a>(mut steps: impl Iterator<Item = &'a [u8]>) -> f64 {
    let dice = &mut Dice::new(steps.next().unwrap_or_default());
    let echoes: &[Echo] = dice.pick(&[&[Echo::Stale, Echo::Fresh][..], &[Echo::Stale, Echo::Fresh, Echo::Frozen]]);
    let effects: &[i32] = dice.pick(&[&[0, -50, -90][..], &[0, -50, HASTE_PERCENT]]);
    let mut events = Vec::new();
    let cx = &mut Context::new(&OpenGround, &mut events);
    let attributes = Attributes::from_speed(SPEED as i32).with_ramps(0, 0);
    let unit = Mover::new(UnitId::new(0), Instant::ZERO, [0; 3], attributes).expect("that is in range");
    let (rules, due, lead_min, blind_seconds, gain_max) = (Rules::adaptive(), 0.0, 0.0, 0.0, 0.0);
    let mut race = Race { unit, rules, revision: 0, claimed: 0, due, lead_min, haste: 1.0, blind_seconds, gain_max };
    race.play(cx, Trick { act: Act::Reconnect, echo: Echo::Fresh, steps: 1 });
    for step in steps {
        let dice = &mut Dice::new(step);
        let (rounds, tricks) = (1 + dice.below(ROUNDS_MAX), dice.list(4, |dice| Trick::draw(dice, echoes, effects)));
        tricks.repeat(rounds as usize).into_iter().for_each(|trick| race.play(cx, trick));
    }
    race.gain_max
}

impl Trick {
    fn draw(dice: &mut Dice, echoes: &[Echo], effects: &[i32]) -> Self {
        let effect = Act::Effect(dice.pick(effects));
        let acts = [Act::Rest, Act::Race, Act::Race, Act::Race, Act::Coast, Act::Reconnect, Act::PulledBack, effect];
        Self { act: dice.pick(&acts), echo: dice.pick(echoes), steps: dice.pick(&[1, 1, 3, 10, 30, 100, 400]) }
    }
}

impl Race {
    fn play(&mut self, cx: &mut Context<'_>, trick: Trick) {
        trace!("{}: {trick:?} at {}, with {:?}", self.unit.now(), self.unit.position(), self.unit.credit());
        match trick.act {
            Act::Rest => self.claim(cx, trick.echo, |x| Request::stop([x, 0, 0])),
            Act::Reconnect => self.unit.give_control(cx, self.rules).expect("presets are in range"),
            Act::PulledBack => {
                let _ = self.unit.handle_request(cx, &Request::stop([self.claimed, 0, 1000]));
            }
            Act::Effect(percent) => {
                self.unit.add_modifier(cx, 1, Modifier::percent(percent), None).expect("there is room");
            }
            Act::Race | Act::Coast => {}
        }
        for step in 0..trick.steps {
            self.read_notices();
            // A search at every step would be slow, and credit keeps.
            if matches!((trick.act, step % 10), (Act::Race, 0)) {
                self.claim(cx, trick.echo, |x| Request::run([x, 0, 0], &[[x + PATH_LENGTH, 0, 0]]));
            }
            let echo = Request::echo(self.seen(trick.echo));
            self.unit.handle_request(cx, &echo).expect("it is controlled");
            self.step(cx);
        }
    }

    fn seen(&self, echo: Echo) -> Instant {
        let sight = Duration::from_millis(self.rules.adaptive.unwrap_or_default().sight_ms.into());
        match echo {
            Echo::Fresh => self.unit.now(),
            Echo::Stale => self.unit.now() + STEP - sight,
            Echo::Frozen => Instant::MIN,
        }
    }

    fn claim(&mut self, cx: &mut Context<'_>, echo: Echo, request_at: impl Fn(i32) -> Request) {
        let (revision, seen) = (Some(self.revision), Some(self.seen(echo)));
        let request_at = |x| {
            let mut request = request_at(x);
            (request.revision, request.seen) = (revision, seen);
            request
        };
        let x = furthest_believed(&self.unit, self.claimed.max(self.unit.position().round()[0]), request_at);
        if self.unit.handle_request(cx, &request_at(x)) == Ok(Verdict::Applied) {
            self.claimed = x;
        }
    }

    fn read_notices(&mut self) {
        while let Some(notice) = self.unit.poll_notice() {
            if let Notice::Correction(correction) = notice {
                (self.revision, self.claimed) = (correction.revision, correction.movement.from[0]);
            }
        }
    }

    fn step(&mut self, cx: &mut Context<'_>) {
        let (speed, end) = (f64::from(self.unit.pace().speed), self.unit.now() + STEP);
        self.blind_seconds += end.since(self.unit.sees_until()).min(STEP).as_secs_f64();
        self.haste = self.haste.max(speed / SPEED);
        self.due += speed * STEP.as_secs_f64();
        self.unit.advance_to(cx, end);

        let lead = Fixed::to_num::<f64>(self.unit.position().x) - self.due;
        self.lead_min = self.lead_min.min(lead);
        let drift = self.due * f64::from(self.rules.drift_ppm) / 1e6;
        let gain = (lead - self.lead_min - drift - f64::from(self.rules.slack)) / SPEED;
        let longest = f64::from(self.rules.adaptive.unwrap_or_default().stall_ms) / 1000.0;
        let allowed = self.haste * longest.min(self.rules.credit.as_secs_f64() + 3.0 * self.blind_seconds);
        assert!(gain <= allowed, "at {end} it has made up {gain} s, after {} s blind", self.blind_seconds);
        if self.blind_seconds == 0.0 && self.haste == 1.0 {
            self.gain_max = self.gain_max.max(gain);
        }
    }
}
