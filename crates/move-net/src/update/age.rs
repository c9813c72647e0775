//! Instants on the wire: whole milliseconds, counted back from the update's own.

use move_core::Instant;

pub(super) fn start_from_age(now_ms: i64, age_ms: i64) -> Instant {
    Instant::from_millis(now_ms.saturating_sub(age_ms))
}
