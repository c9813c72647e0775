//! `cluster`: a whole cluster on loopback, with bots and faults.

use std::path::PathBuf;

use crate::soak::cluster::{self, Fault, Trial};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Fewer bots and hand-overs, no `nats-away`, and no judging of what depends on the machine's speed.
    #[arg(long)]
    short: bool,
    /// How many bots keep changing scenes [default: 300, or 60 if short].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=3000))]
    bots: Option<u32>,
    /// It goes on until the bots have seen this many [default: 5000, or 500 if short].
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1_000_000))]
    hand_overs: Option<u32>,
    /// Only these faults, in this order, with commas between them.
    #[arg(long, value_enum, value_delimiter = ',', num_args = 0..)]
    faults: Option<Vec<Fault>>,
    /// The NATS server's program [default: nats-server, on the path or in /usr/sbin].
    #[arg(long, value_name = "FILE")]
    nats_server: Option<PathBuf>,
    /// Print the summary as one JSON line.
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Args { short, bots, hand_overs, faults, nats_server, json }: Args) -> anyhow::Result<()> {
    let all = <Fault as clap::ValueEnum>::value_variants().iter().copied();
    cluster::run(&Trial {
        bots: bots.unwrap_or(if short { 60 } else { 300 }),
        hand_overs: hand_overs.unwrap_or(if short { 500 } else { 5000 }).into(),
        faults: faults.unwrap_or_else(|| all.filter(|&fault| !short || fault != Fault::NatsAway).collect()),
        nats_server,
        is_short: short,
        is_json: json,
    })
}
