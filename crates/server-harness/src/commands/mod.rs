//! The subcommands. Each has a file with its `Args` and its `run`.

mod decode;

/// A subcommand with its arguments.
#[derive(Debug, clap::Subcommand)]
#[non_exhaustive]
pub enum Command {
    /// Prints what move requests hold, given one in hex on each line.
    Decode(decode::Args),
}

impl Command {
    /// Runs it to its end.
    ///
    /// # Errors
    /// Whatever stopped it, with the cause and the place.
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Decode(args) => decode::run(args),
        }
    }
}
