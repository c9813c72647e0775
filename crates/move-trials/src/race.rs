//! A cheater races along a straight line, and always claims the furthest position that would be believed.

use std::time::Duration;

use move_core::{
    Attributes, Context, Gait, Grants, Instant, JumpRequest, Modifier, Mover, Notice, OpenGround, Request, Rules,
    SpeedType, State, UnitId, Verdict,
};

use crate::dice::Dice;
use crate::scene::world;

const SPRINT: f64 = 900.0;
/// Each trick is repeated, so that a small gain adds up.
const ROUNDS_MAX: u32 = 12;
const CLAIM_AHEAD_MAX: i32 = 1 << 14;

#[derive(Debug, Clone, Copy)]
struct Trick {
    kind: u32,
    state: State,
    reach: i32,
    wait: Duration,
    flags: [bool; 3],
}

struct Race {
    unit: Mover,
    revision: u32,
    /// The furthest point on the last track that is known to be believed.
    claimed: i32,
}

/// Checks that the unit never gets further than it could by sprinting all along, with the credit that it starts with.
/// The first step chooses the rules, and each of the others a few tricks.
pub fn race<'a>(mut steps: impl Iterator<Item = &'a [u8]>) {
    let dice = &mut Dice::new(steps.next().unwrap_or_default());
    let presets = [Rules::default(), Rules::strict(), Rules::mobile(), Rules::adaptive()];
    let (rules, rate) = (dice.pick(&presets), dice.pick(&[0, 2000, 300]));
    trace!("{rules:?}, ramps of {rate}");
    let mut events = Vec::new();
    let cx = &mut Context::new(&OpenGround, &mut events);
    let attributes = Attributes::from_speed(600).with_ramps(rate, rate);
    let mut unit = Mover::new(UnitId::new(0), Instant::ZERO, [0; 3], attributes).expect("that is in range");
    let mut table = world::table(50);
    table
        .add_row(
            world::GAITS,
            Modifier::percent(-120).only(Gait::default().with(State::Sprint).with(SpeedType::Combat)),
        )
        .expect("there is room");
    unit.set_gait_speeds(cx, &table, world::GAITS).expect("the table has them");
    unit.set_grants(cx, Grants::athlete());
    unit.give_control(cx, rules).expect("presets are in range");
    let mut race = Race { unit, revision: 0, claimed: 0 };
    for step in steps {
        let dice = &mut Dice::new(step);
        let (rounds, tricks) = (1 + dice.below(ROUNDS_MAX), dice.list(3, Trick::draw));
        for trick in tricks.repeat(rounds as usize) {
            race.play(cx, trick);
            let (seconds, at) = (race.unit.now().since(Instant::ZERO).as_secs_f64(), race.unit.position().to_f64()[0]);
            let credit = race.unit.credit().expect("it is controlled").as_secs_f64();
            let earned = 1.001 * seconds + rules.first_credit.as_secs_f64() + 1e-3;
            assert!(credit <= earned, "the cheater has {credit} s of credit after {seconds} s");
            let allowed = SPRINT * (1.001 * seconds + rules.first_credit.as_secs_f64()) + f64::from(rules.slack);
            // A jump is paid for when it is over.
            let allowed = allowed + f64::from(rules.catch_up_percent - 100) / 100.0 * SPRINT;
            assert!(at <= allowed, "the cheater is at {at} after {seconds} s, and {allowed} is allowed");
        }
    }
}

/// Searches on from a point that is known to be believed.
pub(crate) fn furthest_believed(unit: &Mover, known: i32, request_at: impl Fn(i32) -> Request) -> i32 {
    let is_believed = |x: i32| {
        let verdict = unit.clone().handle_request(&mut Context::new(&OpenGround, &mut Vec::new()), &request_at(x));
        verdict == Ok(Verdict::Applied)
    };
    let strides = (0..=CLAIM_AHEAD_MAX.ilog2()).rev().map(|bit| 1 << bit);
    strides.fold(known, |x, stride| if is_believed(x + stride) { x + stride } else { x })
}

impl Trick {
    fn draw(dice: &mut Dice) -> Self {
        let state = dice.pick(&[State::Sprint, State::Sprint, State::Sprint, State::Walk]);
        let (kind, reach) = (dice.below(10), dice.pick(&[100_000, 590, 100, 5]));
        let wait = Duration::from_millis(dice.pick(&[0, 0, 1, 20, 60, 200, 700, 3000]));
        Self { kind, state, reach, wait, flags: dice.any() }
    }

    fn request(self, x: i32, revision: u32) -> Request {
        let mut request = Request::run([x, 0, 0], &[]);
        (request.gait.state, request.accelerate, request.brake) = (Some(self.state), self.flags[0], self.flags[1]);
        request.gait.speed_type = Some(SpeedType::General);
        request.revision = self.flags[2].then_some(revision);
        let to = [x + self.reach, 0, 0];
        match self.kind {
            0..=3 => request.path.push(to),
            4 => request.jump = Some(JumpRequest::new(to, Duration::ZERO, 0)),
            5 => request.gait.state = Some(State::Stop),
            6 => request.near_block = true,
            7 => {
                (request.gait.state, request.progress) = (None, true);
                request.gait.speed_type = self.flags[0].then_some(SpeedType::Combat);
            }
            8 => {
                request.path.push(to);
                request.resume_speed = Some(u32::MAX);
            }
            // Off the track, to be pulled back.
            _ => {
                request.path.push(to);
                request.position[2] = 1000;
            }
        }
        request
    }
}

impl Race {
    fn play(&mut self, cx: &mut Context<'_>, trick: Trick) {
        let x = furthest_believed(&self.unit, self.claimed, |x| trick.request(x, self.revision));
        let request = trick.request(x, self.revision);
        let verdict = self.unit.handle_request(cx, &request);
        trace!(
            "{}: at {}, claims {x} for {trick:?}: {verdict:?}, {:?}",
            self.unit.now(),
            self.unit.position(),
            self.unit.credit()
        );
        if matches!(verdict, Ok(Verdict::Applied | Verdict::Waiting)) {
            self.claimed = request.jump.map_or(x, |jump| jump.to[0]);
        }
        self.unit.advance_to(cx, self.unit.now() + trick.wait);
        while let Some(notice) = self.unit.poll_notice() {
            if let Notice::Correction(correction) = notice {
                (self.revision, self.claimed) = (correction.revision, correction.movement.from[0]);
            }
        }
    }
}
