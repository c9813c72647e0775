use move_cluster::move_server::{self, Game, anyhow};
use move_cluster::{Node, Settings, Status};

/// `cluster` names a NATS that is running.
fn run(game: impl Game, mut cluster: Settings) -> anyhow::Result<()> {
    cluster.node = Some("north".into());
    let node = Node::start(move_server::Settings::default(), cluster.clone(), game)?;
    assert!(Status::read(&cluster)?.nodes.iter().any(|node| node.name == "north"));
    node.stop()
}
