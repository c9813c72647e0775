//! The map behind every `--map` flag.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use move_assets::{AssetError, MapSettings, RawSettings};
use move_nav::{AnyMap, Grid, HeightMap, Heights};
use toml::Value;

use crate::mesh_flags::MeshFlags;

const TOWN: &[u8] = include_bytes!("../assets/town.map");
const COURTYARD: &[u8] = include_bytes!("../assets/courtyard.obj");
/// Enough of a file to tell a mesh by.
const HEAD_BYTES: u64 = 4096;

/// Whether `path` asks for the built-in mesh. A file of that name comes first.
pub(crate) fn is_courtyard(path: &Path) -> bool {
    path == Path::new("courtyard") && !path.exists()
}

fn is_mesh(path: &Path) -> bool {
    let mut head = Vec::new();
    // A file that cannot be read gets its error from the reader.
    _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    is_courtyard(path) || move_assets::is_mesh(path, &head)
}

/// Loads a Moving AI `.map` or a Tiled `.tmx` with the default settings, or the built-in town if there is no path.
///
/// # Errors
/// If the file cannot be read as a map. The error names the file and the place.
pub fn load(path: Option<&Path>) -> anyhow::Result<Grid> {
    MapFlags::default().load(path)
}

/// The flags that name a Tiled map's layers, or say how to read a mesh, for `#[command(flatten)]`.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct LayerFlags {
    /// The layer or group of a Tiled map whose tiles and objects are walls, in any letter case [default: collision].
    #[arg(long, value_name = "NAME")]
    collision_layer: Option<String>,
    /// The one whose tiles and objects are water.
    #[arg(long, value_name = "NAME")]
    water_layer: Option<String>,
    /// The collision shapes of a Tiled map's tiles are walls, on every layer.
    #[arg(long)]
    tile_shapes: bool,
    /// A tile for which this property is true is a wall, on every layer.
    #[arg(long, value_name = "NAME")]
    wall_property: Option<String>,
    /// Likewise for water.
    #[arg(long, value_name = "NAME")]
    water_property: Option<String>,
    /// How many cells lie along the side of a Tiled map's tile [default: 1].
    #[arg(long, value_name = "N")]
    cells_per_tile: Option<u32>,
    #[command(flatten)]
    mesh: MeshFlags,
}

/// All the flags that say how to read a map, likewise.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct MapFlags {
    #[command(flatten)]
    layers: LayerFlags,
    /// The side of a cell in world units [default: 100].
    #[arg(long, value_name = "UNITS")]
    cell_size: Option<u32>,
    /// A grey PNG image, or a 16-bit .raw or .r16 file, that gives the height of the ground. Without one, the ground is at y = 0.
    #[arg(long, value_name = "FILE", requires = "white_height")]
    heights: Option<PathBuf>,
    /// The height of white in that image, in world units. Black is 0.
    #[arg(long, value_name = "UNITS", requires = "heights", allow_negative_numbers = true)]
    white_height: Option<i32>,
    /// The samples in a row of a RAW height map that is not square.
    #[arg(long, value_name = "N", requires = "heights")]
    heights_columns: Option<u32>,
    /// The byte order of a RAW height map. Unity calls them Windows and Mac [default: little].
    #[arg(long, value_name = "ORDER", requires = "heights", value_parser = ["little", "big"])]
    heights_byte_order: Option<String>,
    /// The first row of a RAW height map is at the greatest z.
    #[arg(long, requires = "heights")]
    heights_flipped: bool,
}

/// The `[map]` table of a settings file. Its keys are the flags, with `_` for `-`.
#[derive(Debug, Default, serde::Deserialize)]
pub(crate) struct MapTable {
    /// Apart from the others, since it counts from the file's folder.
    pub(crate) heights: Option<PathBuf>,
    pub(crate) white_height: Option<i32>,
    #[serde(flatten)]
    pub(crate) others: toml::Table,
}

impl From<LayerFlags> for MapFlags {
    fn from(layers: LayerFlags) -> Self {
        Self { layers, ..Self::default() }
    }
}

impl MapFlags {
    /// The flags that were given, to pass on to another process.
    pub(crate) fn arguments(&self) -> Vec<OsString> {
        let flags = [
            ("--collision-layer", self.layers.collision_layer.as_ref().map(OsString::from)),
            ("--water-layer", self.layers.water_layer.as_ref().map(OsString::from)),
            ("--wall-property", self.layers.wall_property.as_ref().map(OsString::from)),
            ("--water-property", self.layers.water_property.as_ref().map(OsString::from)),
            ("--cells-per-tile", self.layers.cells_per_tile.map(|count| count.to_string().into())),
            ("--cell-size", self.cell_size.map(|size| size.to_string().into())),
            ("--heights", self.heights.as_ref().map(OsString::from)),
            ("--white-height", self.white_height.map(|height| height.to_string().into())),
            ("--heights-columns", self.heights_columns.map(|count| count.to_string().into())),
            ("--heights-byte-order", self.heights_byte_order.as_ref().map(OsString::from)),
        ];
        let switches = [("--tile-shapes", self.layers.tile_shapes), ("--heights-flipped", self.heights_flipped)];
        flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.into(), value?]))
            .flatten()
            .chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.into()))
            .chain(self.layers.mesh.arguments())
            .collect()
    }

    /// These flags, and the table's for those that were not given.
    pub(crate) fn or(self, table: MapTable) -> anyhow::Result<Self> {
        let mut settings = vec![];
        settings.extend(table.heights.map(|path| ("heights".to_owned(), Some(path.into_os_string()))));
        settings.extend(table.white_height.map(|height| ("white_height".to_owned(), Some(height.to_string().into()))));
        let command = <Self as clap::Args>::augment_args(clap::Command::new("").no_binary_name(true));
        for (key, value) in table.others {
            ensure!(command.get_arguments().any(|flag| flag.get_id() == key.as_str()), "unknown field `{key}`");
            for value in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                let text = match value {
                    Value::Boolean(false) => continue,
                    Value::Boolean(true) => None,
                    Value::String(text) => Some(text.clone()),
                    Value::Integer(number) => Some(number.to_string()),
                    Value::Float(number) => Some(number.to_string()),
                    _ => anyhow::bail!("`{key}` cannot be a {}", value.type_str()),
                };
                settings.push((key.clone(), text.map(OsString::from)));
            }
        }
        let given = self.arguments();
        let mut words = given.clone();
        for (key, value) in settings {
            let flag = format!("--{}", key.replace('_', "-"));
            if !given.iter().any(|word| word.to_string_lossy().split('=').next() == Some(&flag)) {
                words.push(value.map_or(flag.clone().into(), |value| [flag.into(), value].join("=".as_ref())));
            }
        }
        let matches = command.try_get_matches_from(words).map_err(|error| {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            anyhow::anyhow!("{}", cause.split_whitespace().collect::<Vec<_>>().join(" "))
        })?;
        Ok(clap::FromArgMatches::from_arg_matches(&matches)?)
    }

    /// A mesh if the file is one, and otherwise a grid.
    ///
    /// # Errors
    /// If a file cannot be read, or a flag is for the other kind of map.
    pub(crate) fn load_any(&self, path: Option<&Path>) -> anyhow::Result<AnyMap> {
        let Some(path) = path.filter(|path| is_mesh(path)) else { return self.load(path).map(Into::into) };
        let mesh = &self.layers.mesh;
        let (all, for_meshes) = (self.arguments(), mesh.arguments());
        ensure!(all == for_meshes, "{} is a navigation mesh, and {} is for grids", path.display(), all[0].display());
        Ok(match is_courtyard(path) {
            true => move_assets::parse_mesh(COURTYARD, &mesh.settings())?,
            false => move_assets::read_mesh(path, &mesh.settings())?,
        }
        .into())
    }

    /// As [`load`], with these settings.
    ///
    /// # Errors
    /// If a file cannot be read, or the cell size is out of range.
    pub(crate) fn load(&self, path: Option<&Path>) -> anyhow::Result<Grid> {
        if let Some(flag) = self.layers.mesh.arguments().first() {
            anyhow::bail!("{} is for navigation meshes, and this map is a grid", flag.display());
        }
        let options = self.settings();
        let grid = match path {
            Some(path) => move_assets::read_map(path, &options)?,
            None => move_assets::parse_map(TOWN, &options)?,
        };
        let heights = match (&self.heights, self.white_height) {
            (Some(path), Some(white)) => Heights::Map(self.read_heights(path, white)?),
            _ => Heights::Level,
        };
        Ok(grid.with_heights(heights))
    }

    pub(crate) fn settings(&self) -> MapSettings {
        let mut settings = MapSettings::default();
        let layers = self.layers.clone();
        settings.collision_layer = layers.collision_layer.unwrap_or(settings.collision_layer);
        settings.water_layer = layers.water_layer;
        settings.tile_shapes = layers.tile_shapes;
        settings.wall_property = layers.wall_property;
        settings.water_property = layers.water_property;
        settings.cells_per_tile = layers.cells_per_tile.unwrap_or(settings.cells_per_tile);
        settings.cell_size = self.cell_size.unwrap_or(settings.cell_size);
        settings
    }

    /// A RAW file has no header, so only its name or a flag says that it is one.
    fn read_heights(&self, path: &Path, white: i32) -> Result<HeightMap, AssetError> {
        let mut raw = RawSettings::default();
        raw.columns = self.heights_columns;
        raw.is_big_endian = self.heights_byte_order.as_ref().map(|order| order == "big");
        raw.is_flipped = self.heights_flipped;
        let is_named_raw =
            path.extension().is_some_and(|it| ["raw", "r16"].iter().any(|raw| it.eq_ignore_ascii_case(raw)));
        if is_named_raw || raw != RawSettings::default() {
            move_assets::read_raw_heights(path, 0, white, raw)
        } else {
            move_assets::read_heights(path, 0, white)
        }
    }
}

#[cfg(test)]
mod tests {
    use move_core::Passage;
    use move_nav::Surface;

    #[test]
    fn map_flags_are_passed_on_as_they_were_given() {
        use clap::{Args, FromArgMatches};
        let given = "--collision-layer a --water-layer b --wall-property c --water-property d --cells-per-tile 2 \
                     --cell-size 50 --heights e.raw --white-height -9 --heights-columns 3 --heights-byte-order big \
                     --tile-shapes --heights-flipped";
        let command = super::MapFlags::augment_args(clap::Command::new("soak").no_binary_name(true));
        let flags = super::MapFlags::from_arg_matches(&command.get_matches_from(given.split(' '))).unwrap();
        assert_eq!(flags.arguments(), given.split(' ').collect::<Vec<_>>());
    }

    #[test]
    fn the_towns_land_is_connected_and_so_is_all_that_a_swimmer_can_enter() {
        let town = super::load(None).unwrap();
        for passage in [Passage::Land, Passage::LandAndWater] {
            let open = town.cells().filter(|(_, surface)| surface.is_open_to(passage));
            let points: Vec<_> = open.map(|(cell, _)| town.centre(cell)).collect();
            assert!(points.len() > 8000);
            assert!(points.iter().all(|&point| town.is_reachable(points[0], point, passage)));
        }
        assert!(town.cells().filter(|&(_, surface)| surface == Surface::Water).count() > 1000);
    }
}
