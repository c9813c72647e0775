//! What a player's hands do, whichever client they are on.

use std::time::Duration;

use move_core::{Heading, Instant, Passage, Point};
use move_nav::AnyMap;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::chance::millis_in;
use super::spots::spot_near;

/// How fast a thumb turns the stick: half a circle in a fifth of a second.
const SWEEP_PER_SECOND: f64 = 163_840.0;

/// How a bot moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// It clicks up to 30 cells away, or one time in ten anywhere. One time in three it clicks again within 0.5 to 4 s.
    /// Otherwise it arrives, and rests for up to 2 s.
    Click,
    /// It holds the stick for 0.2 to 1.5 s and sweeps it by up to 120°. One time in eight it lets go for up to 2 s.
    Joystick,
}

impl Style {
    /// Half of the bots have each.
    pub fn of(bot: u64) -> Self {
        if bot.is_multiple_of(2) { Self::Click } else { Self::Joystick }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    Click(Point),
    Stick(Option<Heading>),
}

#[derive(Debug)]
pub(crate) struct Habits {
    style: Style,
    random: Pcg64Mcg,
    /// When the next decision is due. `None` while waiting to arrive.
    due: Option<Instant>,
    /// Where the stick is, and the turn that is left to make.
    stick: Option<(u16, f64)>,
    last_frame: Instant,
}

impl Habits {
    pub(crate) fn new(style: Style, random: Pcg64Mcg) -> Self {
        Self { style, random, due: None, stick: None, last_frame: Instant::ZERO }
    }

    /// This frame's input, for a unit at `at` that may be on a route, or pushing against a wall.
    pub(crate) fn input(
        &mut self,
        now: Instant,
        map: &AnyMap,
        at: Point,
        passage: Passage,
        is_busy: bool,
    ) -> Option<Input> {
        let elapsed = now.since(std::mem::replace(&mut self.last_frame, now));
        if self.due.is_none() && !is_busy {
            self.due = Some(now + millis_in(&mut self.random, 100..2000));
        }
        let is_due = self.due.is_some_and(|due| due <= now);
        match self.style {
            Style::Click if is_due => {
                self.due = self.random.random_ratio(1, 3).then(|| now + millis_in(&mut self.random, 500..4000));
                let cells = if self.random.random_ratio(1, 10) { u32::MAX } else { 30 };
                spot_near(map, at, cells, passage, &mut self.random).map(Input::Click)
            }
            Style::Click => None,
            Style::Joystick => {
                if is_due {
                    self.move_thumb(now, is_busy);
                }
                if let Some((heading, left)) = &mut self.stick {
                    let most = SWEEP_PER_SECOND * elapsed.as_secs_f64();
                    let turn = left.clamp(-most, most);
                    (*heading, *left) = (heading.wrapping_add(turn as i32 as u16), *left - turn);
                }
                Some(Input::Stick(self.stick.map(|(heading, _)| Heading(heading))))
            }
        }
    }

    fn move_thumb(&mut self, now: Instant, is_at_wall: bool) {
        let random = &mut self.random;
        self.stick = match self.stick {
            None => Some((random.random(), 0.0)),
            Some(_) if random.random_ratio(1, 8) => None,
            Some((heading, _)) if is_at_wall => Some((heading, random.random_range(21_845.0..43_690.0))),
            Some((heading, _)) => Some((heading, random.random_range(-21_845.0..21_845.0))),
        };
        self.due = Some(now + millis_in(random, if self.stick.is_some() { 200..1500 } else { 300..2000 }));
    }
}

/// A device's frames: between 24 and 75 a second, each a quarter more or less, and one in 500 a hitch of up to 150 ms.
#[derive(Debug)]
pub(crate) struct FrameRate {
    mean: Duration,
    random: Pcg64Mcg,
}

impl FrameRate {
    pub(crate) fn new(mut random: Pcg64Mcg) -> Self {
        Self { mean: Duration::from_secs(1) / random.random_range(24..=75), random }
    }

    pub(crate) fn next_frame(&mut self) -> Duration {
        if self.random.random_ratio(1, 500) {
            return millis_in(&mut self.random, 50..150);
        }
        self.mean.mul_f64(self.random.random_range(0.75..1.25))
    }
}
