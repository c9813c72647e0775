//! `serve`: the built-in game, until it is told to stop.

use std::path::PathBuf;

use super::server_flags::{GameFlags, SocketFlags, announce_and_wait};
use crate::server::Server;
use crate::signals;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sockets: SocketFlags,
    /// The folder for checkpoints, from which players resume after a restart.
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    /// Record the run for `replay`. A file that is there already is renamed to FILE.old, and older ones get numbers.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
}

pub(super) fn run(Args { sockets, data, record, game }: Args) -> anyhow::Result<()> {
    signals::outlive_hang_ups_and_full_files()?;
    let mut file = game.read()?;
    file.game.record = record.or(file.game.record);
    file.server.data = data.or(file.server.data);
    let signer = sockets.apply(&mut file.server)?;
    let is_secure = file.server.tls.is_some();
    let seconds = game.seconds;

    let server = Server::start_game(file.server.clone(), game.realm(file, signer)?, Vec::new())?;
    let mut result = Ok(());
    let waiting = announce_and_wait(server.addresses(), is_secure, seconds, || server.reload_certificates());
    server.run_until(async { result = waiting.await });
    tracing::info!("stopping");
    server.stop().and(result)
}
