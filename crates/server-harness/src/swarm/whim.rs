//! What a bot's player does with the mouse or the stick.

use std::ops::Range;
use std::time::Duration;

use move_client::Client;
use move_core::{Heading, Instant, Point, Role};
use move_nav::Grid;
use rand_core::RngCore;

const NEAR_CELLS: u32 = 25;
/// One trip in this many may go anywhere on the map.
const FAR_ONE_IN: u32 = 10;

/// How a bot is played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    /// It picks a destination, walks there and rests.
    Click,
    /// It steers, into walls too, and sometimes lets go.
    Joystick,
}

pub(super) struct Whim {
    pub(super) input: Input,
    next_at: Instant,
    heading: Heading,
}

pub(super) fn within(random: &mut impl RngCore, range: Range<u32>) -> u32 {
    range.start + random.next_u32() % (range.end - range.start)
}

impl Whim {
    pub(super) fn new(input: Input, random: &mut impl RngCore) -> Self {
        Self { input, next_at: Instant::ZERO, heading: Heading(random.next_u32() as u16) }
    }

    /// Once a frame.
    pub(super) fn play(&mut self, client: &mut Client<Grid>, random: &mut impl RngCore) {
        let now = client.now();
        let Some(here) = client.predicted_position(Role::Hero, now) else { return };
        let later = |millis: u32| now + Duration::from_millis(millis.into());
        match self.input {
            Input::Click if client.goal(Role::Hero).is_some() => self.next_at = later(within(random, 600..1600)),
            _ if now < self.next_at => {}
            // With no route to that spot, it tries another in the next frame.
            Input::Click => _ = destination(client.terrain(), here, random).map(|goal| client.travel(Role::Hero, goal)),
            Input::Joystick => {
                let is_stuck = client.own_pose(Role::Hero).is_some_and(|pose| pose.look.near_block);
                let turn_max = if is_stuck { 1 << 15 } else { 1 << 13 };
                self.heading.0 =
                    self.heading.0.wrapping_add(within(random, 0..2 * turn_max).wrapping_sub(turn_max) as u16);
                _ = client.steer(Role::Hero, (within(random, 0..10) > 0).then_some(self.heading));
                self.next_at = later(within(random, 200..1200));
            }
        }
    }
}

fn destination(grid: &Grid, here: Point, random: &mut impl RngCore) -> Option<Point> {
    let reach = if within(random, 0..FAR_ONE_IN) == 0 { grid.columns().max(grid.rows()) } else { NEAR_CELLS };
    let distance = i64::from(within(random, 1..reach + 1)) * i64::from(grid.cell_size());
    let spot = here + Heading(random.next_u32() as u16).step(move_core::Fixed::from_num(distance));
    grid.cell_at(spot).map(|cell| grid.centre(cell))
}
