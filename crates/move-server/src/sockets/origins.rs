//! Which pages may open a WebSocket.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use hyper::http::uri::Authority;
use parking_lot::Mutex;
use wildmatch::WildMatch;

const WARNING_EVERY: Duration = Duration::from_secs(1);
/// No origin is nearly this long, and matching takes time by the length.
const ORIGIN_BYTES_MAX: usize = 300;

pub(super) struct Origins {
    patterns: Vec<WildMatch>,
    last_warning: Mutex<Option<Instant>>,
}

impl Origins {
    pub(super) fn new(patterns: &[String]) -> Self {
        let patterns = patterns.iter().map(|pattern| WildMatch::new_case_insensitive(pattern)).collect();
        Self { patterns, last_warning: Mutex::default() }
    }

    /// A client that sends no origin is no browser, and may. So may the server's own pages, if it was reached by
    /// number or as `localhost`. Any other name must be listed, because whoever owns one can point it at this machine.
    pub(super) fn allow(&self, origin: Option<&str>, host: Option<&str>) -> bool {
        let Some(origin) = origin else { return true };
        let is_nameless = |authority: Authority| {
            authority.host() == "localhost" || authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        };
        let own_host = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
        let is_own = host.is_some_and(|host| own_host == Some(host) && host.parse().is_ok_and(is_nameless));
        is_own || (origin.len() <= ORIGIN_BYTES_MAX && self.patterns.iter().any(|pattern| pattern.matches(origin)))
    }

    /// Logs a refusal, at most once a second.
    pub(super) fn warn(&self, origin: &str, peer: IpAddr) {
        let mut last_warning = self.last_warning.lock();
        if last_warning.is_none_or(|last| last.elapsed() >= WARNING_EVERY) {
            *last_warning = Some(Instant::now());
            let origin = &origin[..origin.floor_char_boundary(ORIGIN_BYTES_MAX)];
            tracing::warn!(%peer, "refused a WebSocket from the origin {origin:?}; to allow it, add it to `server.origins`");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Origins;

    #[test]
    fn only_own_and_listed_origins_are_allowed() {
        let listed = ["https://game.example", "https://*.cdn.example", "http://localhost:*", "file://"];
        let origins = Origins::new(&listed.map(str::to_owned));
        let check = |origin, host| origins.allow(Some(origin), Some(host));
        assert!(check("http://127.0.0.1:80", "127.0.0.1:80") && check("https://[::1]:80", "[::1]:80"));
        for allowed in ["https://GAME.example", "https://a.b.cdn.example", "http://localhost:7456", "file://"] {
            assert!(check(allowed, "127.0.0.1:80"), "{allowed}");
        }
        for refused in ["http://127.0.0.1:81", "null", "https://game.example.test", "https://evilcdn.example", ""] {
            assert!(!check(refused, "127.0.0.1:80"), "{refused}");
        }
        assert!(!check("http://rebound.example", "rebound.example"));
        assert!(Origins::new(&["*".to_owned()]).allow(Some("null"), None));
    }
}
