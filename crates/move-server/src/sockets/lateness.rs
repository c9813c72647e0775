//! How late a tick may be before the health checks fail.

use std::time::Duration;

/// With a tick this late, it should get no new players.
pub const UNREADY_LATENESS: Duration = Duration::from_secs(2);
/// With one this late, it should be restarted.
pub const UNHEALTHY_LATENESS: Duration = Duration::from_secs(30);

/// Fails if the latest tick is later than `limit`.
pub fn check_lateness(lateness: Option<Duration>, limit: Duration) -> Result<(), String> {
    match lateness {
        Some(lateness) if lateness > limit => Err(format!("a tick is {} s late", lateness.as_secs())),
        _ => Ok(()),
    }
}
