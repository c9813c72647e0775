//! `map`: any map in the form that clients load.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::bail;
use move_assets::Mark;
use move_nav::{AnyMap, Heights};
use serde_json::{Value, json};

use crate::maps::MapFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Moving AI .map, a Tiled map or a navigation mesh. Without one, the built-in town.
    file: Option<PathBuf>,
    /// Print a JSON line for each Tiled object that has a name or a class, and not the cells.
    #[arg(long, requires = "file")]
    marks: bool,
    #[command(flatten)]
    flags: MapFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    if let Some(path) = args.file.as_ref().filter(|_| args.marks) {
        let marks = move_assets::read_level(path, &args.flags.settings())?.marks;
        return Ok(marks.iter().try_for_each(|mark| writeln!(io::stdout(), "{}", describe(mark)))?);
    }
    let bytes = match args.flags.load_any(args.file.as_deref())? {
        AnyMap::Grid(grid) => {
            if let [x, _, z] = grid.origin().round()
                && [x, z] != [0, 0]
            {
                tracing::warn!(
                    "this text cannot say that the map begins at x = {x}, z = {z}; set a client's origin to that"
                );
            }
            if matches!(grid.heights(), Heights::Map(_)) {
                tracing::warn!("this text has no heights; give a client the same ones, or its map is not the server's");
            }
            move_assets::format_map(&grid).into_bytes()
        }
        AnyMap::Mesh(_) if io::stdout().is_terminal() => bail!("a mesh is written as binary, so send it to a file"),
        AnyMap::Mesh(mesh) => mesh.to_bytes(),
        _ => bail!("this kind of map cannot be written"),
    };
    Ok(io::stdout().lock().write_all(&bytes)?)
}

fn describe(mark: &Mark) -> Value {
    let Mark { name, class, layer, kind, points, centre, properties, .. } = mark;
    json!({
        "name": name, "class": class, "layer": layer, "kind": format!("{kind:?}").to_lowercase(),
        "points": points.iter().map(|point| point.round()).collect::<Vec<_>>(), "centre": centre.round(),
        "properties": properties,
    })
}
