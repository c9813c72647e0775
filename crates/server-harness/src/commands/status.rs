//! `status`: which node of a cluster owns which scene.

use std::io::{self, Write};
use std::path::PathBuf;

use move_cluster::Status;

use super::nats_flags::NatsFlags;
use crate::settings_file::SettingsFile;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A TOML file with the table [cluster]. Flags override it.
    #[arg(long, alias = "config", value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(flatten)]
    nats: NatsFlags,
    /// Print it as one JSON line.
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Args { settings, nats, json }: Args) -> anyhow::Result<()> {
    let file = settings.as_deref().map(SettingsFile::read).transpose()?.unwrap_or_default();
    let status = Status::read(&nats.over(file.cluster))?;
    Ok(writeln!(io::stdout(), "{}", if json { serde_json::to_string(&status)? } else { status.to_string() })?)
}
