//! The host's own pause, which is not held against a client.
//!
//! A pardon gives no time that has not passed. It only lets credit build up beyond its cap, as it would have been
//! spent if the requests had been read when they came.

use core::time::Duration;

use crate::time::micros;
use crate::{Instant, Rules};

/// The longest pause that is forgiven, in all.
pub const PAUSE_MAX: Duration = Duration::from_secs(600);
/// The time for a client to notice a restart and come back, besides what the pause itself explains.
const RETURN_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub(super) struct Pardon {
    pub(super) span: Duration,
    pub(super) until: Instant,
}

impl Pardon {
    /// It lasts through the pause, and as long again, since TCP backs off by doubling.
    pub(super) fn add(earlier: Option<Self>, now: Instant, pause: Duration, rules: &Rules) -> Self {
        let pause = pause.min(PAUSE_MAX);
        let until = now + 2 * pause + RETURN_TIME + rules.credit;
        match earlier.filter(|earlier| now < earlier.until) {
            Some(earlier) => Self { span: (earlier.span + pause).min(PAUSE_MAX), until: until.max(earlier.until) },
            None => Self { span: pause, until },
        }
    }

    /// How far the cap on credit is raised.
    pub(super) fn micros_at(pardon: Option<Self>, now: Instant) -> i64 {
        pardon.filter(|pardon| now < pardon.until).map_or(0, |pardon| micros(pardon.span))
    }
}
