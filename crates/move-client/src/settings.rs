//! How a client moves and shows things.

use std::time::Duration;

/// How a client moves and shows things. The defaults suit the server's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Ramp to each new speed. Default true. The server can require it.
    pub accelerate: bool,
    /// Slow to a stop at the end of a route. Default false.
    pub brake: bool,
    /// A moving unit that has sent nothing for this long reports its position. Default 1 s. Under the adaptive rule,
    /// keep it below 2 s.
    pub progress_every: Duration,
    /// How far ahead a joystick's path goes, and so how long the unit goes on if the client falls silent.
    /// Default 1 s. It counts as at most 10 s.
    pub steer_ahead: Duration,
    /// The least time between two turns of a joystick. Turns within it are merged. Default 100 ms.
    pub steer_every: Duration,
    /// A smaller turn than this, in 65,536ths of a circle, waits three times as long. Default 2731, or 15°.
    pub steer_angle: u16,
    /// How far past the waterline a path may go before the attitude changes. Default 80: less than the server's `shore`.
    pub shore: u32,
    /// The time in which a correction to one of its own units is smoothed out. Default 200 ms.
    pub blend_own: Duration,
    /// The same for a surprise from another unit. Longer is smoother, and further from the truth. Default 100 ms.
    pub blend_others: Duration,
    /// A longer jump than this is not smoothed. Default 1000.
    pub blend_distance_max: u32,
    /// Shows other units this much in the past, so that fewer of their turns come as a surprise. Default 45 ms.
    pub delay_others: Duration,
    /// A click on a wall, or on ground that cannot be reached, goes as near as it can. Default false: it is an error.
    pub travel_near: bool,
    /// With no heartbeat for this long, or only withheld ones, the link counts as [stalled](crate::ClientEvent::Stalled). Default 1 s.
    pub stalled_after: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            accelerate: true,
            brake: false,
            progress_every: Duration::from_secs(1),
            steer_ahead: Duration::from_secs(1),
            steer_every: Duration::from_millis(100),
            steer_angle: 2731,
            shore: 80,
            blend_own: Duration::from_millis(200),
            blend_others: Duration::from_millis(100),
            blend_distance_max: 1000,
            delay_others: Duration::from_millis(45),
            travel_near: false,
            stalled_after: Duration::from_secs(1),
        }
    }
}
