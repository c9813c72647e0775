//! The release's bots, built from the release's crates, play on today's server.

use std::process::Command;

use anyhow::ensure;
use serde_json::Value;

use super::release::Release;
use crate::harness::{self, Build, Server};
use crate::shell;

pub(super) fn play(release: &Release) -> anyhow::Result<()> {
    let program = harness::compile(&mut release.as_it_was.cargo("build")?, Build::AsTested)?;
    let server = Server::start(&release.as_it_was.folder_of("server-harness").join("assets/town.map"))?;
    let mut bots = Command::new(program);
    bots.args(["bots", "--bots", "30", "--seconds", "10", "--antics", "--json"]).env_remove("SUREFOOT_TOKEN");
    let tally: Value = serde_json::from_str(&shell::read(bots.arg("--server").arg(server.address.to_string()))?)?;
    println!("{tally}");
    ensure!(tally["arrivals"].as_u64() > Some(0), "no bot walked a route to its end");
    for trouble in ["refusals", "pull_backs", "dropped"] {
        ensure!(tally[trouble] == 0, "the bots count {} {trouble}", tally[trouble]);
    }
    Ok(())
}
