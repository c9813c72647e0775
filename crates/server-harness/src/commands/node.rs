//! `node`: runs scenes of the built-in game for a cluster, and drains when it is told to stop.

use move_cluster::Node;

use super::nats_flags::NatsFlags;
use super::server_flags::GameFlags;
use crate::signals;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What `status` calls it.
    #[arg(long, env = "SUREFOOT_NODE", value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    game: GameFlags,
}

pub(super) fn run(Args { name, nats, game }: Args) -> anyhow::Result<()> {
    signals::outlive_hang_ups_and_full_files()?;
    let file = game.read()?;
    let mut cluster = nats.over(file.cluster.clone());
    cluster.node = name.or(cluster.node);
    let seconds = game.seconds;

    let node = Node::start(file.server.clone(), cluster, game.realm(file, None)?)?;
    let mut result = Ok(());
    node.run_until(async { result = announce_and_wait(&node, seconds).await });
    tracing::info!("draining");
    node.stop().and(result)
}

async fn announce_and_wait(node: &Node, seconds: Option<u32>) -> anyhow::Result<()> {
    // First, so that whoever reads the line may signal at once.
    let stop = signals::stop_requested(seconds)?;
    match node.metrics_address() {
        Some(address) => println!("in the cluster, with metrics on http://{address}/metrics"),
        None => println!("in the cluster"),
    }
    stop.await;
    Ok(())
}
