//! The subcommands. Each has a file with its `Args` and its `run`.

mod bots;
#[cfg(feature = "cluster")]
mod cluster;
mod decode;
mod demo;
#[cfg(feature = "cluster")]
mod gateway;
mod map;
#[cfg(feature = "cluster")]
mod nats_flags;
#[cfg(feature = "cluster")]
mod node;
mod playground;
mod probe;
mod replay;
mod route;
mod serve;
mod server_flags;
mod simulate;
mod soak;
mod speeds;
#[cfg(feature = "cluster")]
mod status;
mod tls_flags;
mod token;
mod trace;

/// A subcommand with its arguments.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Runs bots against a server on loopback.
    Bots(bots::Args),
    /// Tries a whole cluster on loopback: NATS, gateways, nodes, bots and faults.
    #[cfg(feature = "cluster")]
    Cluster(cluster::Args),
    /// Prints what move requests hold, given one in hex on each line.
    Decode(decode::Args),
    /// Runs a server and its bots over loopback TCP, compares the two sides, and draws the paths.
    Demo(demo::Args),
    /// Holds the sockets of a cluster's players, until Ctrl-C or SIGTERM.
    #[cfg(feature = "cluster")]
    Gateway(Box<gateway::Args>),
    /// Prints a grid as Moving AI text, or a mesh in the compact form.
    Map(map::Args),
    /// Runs scenes for a cluster. On Ctrl-C or SIGTERM it passes them to the other nodes.
    #[cfg(feature = "cluster")]
    Node(Box<node::Args>),
    /// Serves the playground: a page to play on in the browser, with NPCs and bots.
    Playground(playground::Args),
    /// Answers questions about routes, legs and heights on a navigation mesh.
    Probe(probe::Args),
    /// Plays a recording back to the bit, and explains its pull-backs.
    Replay(replay::Args),
    /// Finds shortest routes on a map, and prints a JSON line for each.
    Route(route::Args),
    /// Runs scenes for clients over TCP and WebSocket, until Ctrl-C or SIGTERM.
    Serve(Box<serve::Args>),
    /// Tries a server with misbehaving clients, pauses and kills, and checks that no honest player suffers.
    Soak(soak::Args),
    /// Prints the speed that each gait comes to under a speed table.
    Speeds(speeds::Args),
    /// Plays hours of a real scene, codec and clients over bad links, on a virtual clock.
    Simulate(simulate::Args),
    /// Prints which node of a cluster owns which scene.
    #[cfg(feature = "cluster")]
    Status(status::Args),
    /// Prints a login token for `serve`.
    Token(token::Args),
    /// Runs scripted units on a real scene, and prints a JSON line for each.
    Trace(trace::Args),
}

impl Command {
    /// Runs it to its end.
    ///
    /// # Errors
    /// Whatever stopped it, with the cause and the place.
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Bots(args) => bots::run(args),
            #[cfg(feature = "cluster")]
            Self::Cluster(args) => cluster::run(args),
            Self::Decode(args) => decode::run(args),
            Self::Demo(args) => demo::run(args),
            #[cfg(feature = "cluster")]
            Self::Gateway(args) => gateway::run(*args),
            Self::Map(args) => map::run(args),
            #[cfg(feature = "cluster")]
            Self::Node(args) => node::run(*args),
            Self::Playground(args) => playground::run(args),
            Self::Probe(args) => probe::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Route(args) => route::run(args),
            Self::Serve(args) => serve::run(*args),
            Self::Simulate(args) => simulate::run(args),
            Self::Soak(args) => soak::run(args),
            Self::Speeds(args) => speeds::run(args),
            #[cfg(feature = "cluster")]
            Self::Status(args) => status::run(args),
            Self::Token(args) => token::run(args),
            Self::Trace(args) => trace::run(args),
        }
    }
}
