//! The subcommands. Each has a file with its `Args` and its `run`.

mod decode;
mod map;
mod route;
mod speeds;

/// A subcommand with its arguments.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Prints what move requests hold, given one in hex on each line.
    Decode(decode::Args),
    /// Prints a map of either format as Moving AI text.
    Map(map::Args),
    /// Finds shortest routes on a map, and prints a JSON line for each.
    Route(route::Args),
    /// Prints the speed that each gait comes to under a speed table.
    Speeds(speeds::Args),
}

impl Command {
    /// Runs it to its end.
    ///
    /// # Errors
    /// Whatever stopped it, with the cause and the place.
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Decode(args) => decode::run(args),
            Self::Map(args) => map::run(args),
            Self::Route(args) => route::run(args),
            Self::Speeds(args) => speeds::run(args),
        }
    }
}
