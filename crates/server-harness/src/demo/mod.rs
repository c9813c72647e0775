//! A server and its bots in one process, with a referee who sees both sides.

mod life;
mod picture;
mod referee;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use move_nav::AnyMap;
use serde::Serialize;

use crate::game;
use crate::play::Director;
use crate::server::{self, Server};
use crate::swarm::{Swarm, Tally};
use life::{Doings, Life};
use referee::Referee;

#[derive(Debug, Serialize)]
pub(crate) struct Report {
    #[serde(flatten)]
    pub(crate) tally: Tally,
    /// Arrivals that the server also reported before the bot set off again or left.
    arrivals_confirmed: u64,
    arrival_gap_max: f64,
    trail_p50: Option<usize>,
    trail_p99: Option<usize>,
    bytes_per_bot_second: u64,
    #[serde(flatten)]
    doings: Doings,
    picture: PathBuf,
}

/// The bots play on a server of their own, whatever address `swarm` has.
pub(crate) fn run(map: &AnyMap, game: &game::Settings, mut swarm: Swarm, picture: &Path) -> anyhow::Result<Report> {
    // First, so that a bad path is found before the run and not after it.
    picture::draw(picture, map, [].into_iter())?;
    let (referee, mut settings) = (Referee::default(), server::Settings::on_any_port());
    settings.limits.connections = swarm.bots;
    let (director, doings) = (Director::new(map, !game.seed)?, Arc::default());
    let life = |_| Life::new(director.clone(), referee.clone(), Arc::clone(&doings));
    let server = Server::start(settings, game::worlds_on(map, game, life)?, Vec::new())?;
    swarm.server = server.addresses().listen;
    let tally = swarm.run_on(map, |note| referee.hand_in(note, server.epoch()))?;
    server.stop()?;

    let (findings, doings) = (referee.findings.lock(), *doings.lock());
    picture::draw(picture, map, findings.walkers.values())?;
    Ok(Report {
        arrivals_confirmed: findings.arrivals_confirmed,
        arrival_gap_max: findings.arrival_gap_max.to_num(),
        trail_p50: findings.trail_percentile(50),
        trail_p99: findings.trail_percentile(99),
        bytes_per_bot_second: tally.received_bytes / (tally.bots * swarm.duration.as_secs()).max(1),
        doings,
        picture: picture.into(),
        tally,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.tally)?;
        let (gap, count) = (self.arrival_gap_max, self.arrivals_confirmed);
        writeln!(
            f,
            "arrival gap  {gap} at most, between bot and server, over the {count} arrivals that both reported"
        )?;
        if let (Some(p50), Some(p99)) = (self.trail_p50, self.trail_p99) {
            writeln!(f, "trail        {p50} (p50) and {p99} (p99) from the server's unit to a moving bot's")?;
        }
        writeln!(f, "on the way   {}", self.doings)?;
        writeln!(f, "traffic      {} bytes a second to each bot", self.bytes_per_bot_second)?;
        write!(f, "picture      {}\n             {}", self.picture.display(), picture::LEGEND)
    }
}
