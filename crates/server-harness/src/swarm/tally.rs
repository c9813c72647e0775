//! What a run of bots comes to.

use std::fmt;

use serde::Serialize;

/// What the bots counted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those that joined.
    pub bots: u64,
    /// Move requests sent.
    pub requests: u64,
    /// Routes walked to their end.
    pub arrivals: u64,
    /// Requests that were refused, for any reason.
    pub refusals: u64,
    /// Corrections for a request that was not believed.
    pub pull_backs: u64,
    /// Connections that failed, or ended early.
    pub dropped: u64,
    /// From the server.
    pub received_bytes: u64,
    /// The most that a frame was late because the bots' own thread had no time. The server sees that as lag.
    pub stall_max_ms: u64,
    /// What became of the first of those connections.
    #[serde(skip)]
    pub first_failure: Option<String>,
}

impl Tally {
    /// Checks that every bot stayed.
    ///
    /// # Errors
    /// If any connection failed, with the first cause.
    pub fn check_connections(&self) -> anyhow::Result<()> {
        match &self.first_failure {
            Some(failure) => anyhow::bail!("{} connections failed; the first was {failure}", self.dropped),
            None => Ok(()),
        }
    }

    pub(crate) fn check_undisturbed(&self) -> anyhow::Result<()> {
        self.check_connections()?;
        anyhow::ensure!(self.pull_backs == 0, "honest bots were pulled back {} times", self.pull_backs);
        Ok(())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots, requests, arrivals, refusals, pull_backs, dropped, .. } = self;
        write!(f, "{bots} bots, {requests} requests, {arrivals} arrivals, {refusals} refusals, ")?;
        write!(f, "{pull_backs} pull-backs, {dropped} dropped")
    }
}
