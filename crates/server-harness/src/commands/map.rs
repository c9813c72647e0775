//! `map`: any map as Moving AI text.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::maps::MapFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Moving AI .map or Tiled .tmx file. Without one, the built-in town.
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: MapFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let grid = args.flags.load(args.file.as_deref())?;
    Ok(io::stdout().lock().write_all(move_assets::format_map(&grid).as_bytes())?)
}
