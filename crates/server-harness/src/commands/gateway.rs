//! `gateway`: holds players' sockets for a cluster, until it is told to stop.

use move_cluster::Gateway;

use super::nats_flags::NatsFlags;
use super::server_flags::{GameFlags, SocketFlags, announce_and_wait};
use crate::signals;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    sockets: SocketFlags,
    #[command(flatten)]
    game: GameFlags,
}

pub(super) fn run(Args { nats, sockets, game }: Args) -> anyhow::Result<()> {
    signals::outlive_hang_ups_and_full_files()?;
    let mut file = game.read()?;
    let signer = sockets.apply(&mut file.server)?;
    let cluster = nats.over(file.cluster.clone());
    let is_secure = file.server.tls.is_some();
    let seconds = game.seconds;

    let gateway = Gateway::start(file.server.clone(), cluster, game.realm(file, signer)?, Vec::new())?;
    let mut result = Ok(());
    let waiting = announce_and_wait(gateway.addresses(), is_secure, seconds, || gateway.reload_certificates());
    gateway.run_until(async { result = waiting.await });
    tracing::info!("stopping");
    gateway.stop().and(result)
}
