//! `map`: any map in the form that clients load.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::bail;
use move_nav::AnyMap;

use crate::maps::MapFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Moving AI .map, a Tiled .tmx or a navigation mesh. Without one, the built-in town.
    file: Option<PathBuf>,
    #[command(flatten)]
    flags: MapFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let bytes = match args.flags.load_any(args.file.as_deref())? {
        AnyMap::Grid(grid) => move_assets::format_map(&grid).into_bytes(),
        AnyMap::Mesh(_) if io::stdout().is_terminal() => bail!("a mesh is written as binary, so send it to a file"),
        AnyMap::Mesh(mesh) => mesh.to_bytes(),
        _ => bail!("this kind of map cannot be written"),
    };
    Ok(io::stdout().lock().write_all(&bytes)?)
}
