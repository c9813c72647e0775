use std::net::TcpStream;

use move_cluster::move_server::{self, Game, anyhow};
use move_cluster::{Gateway, Settings};

/// `cluster` names a NATS that is running.
fn run(game: impl Game, cluster: Settings) -> anyhow::Result<()> {
    let gateway = Gateway::start(move_server::Settings::on_any_port(), cluster, game, Vec::new())?;
    assert!(TcpStream::connect(gateway.addresses().listen).is_ok());
    gateway.stop()
}
