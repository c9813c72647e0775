#![doc = include_str!("../README.md")]

mod error;
mod file;
#[cfg(feature = "heights")]
mod heights;
mod map;
mod map_settings;
mod mesh;
mod moving_ai;
mod problems;
#[cfg(feature = "speeds")]
mod speeds;
#[cfg(feature = "tiled")]
mod tmx;

pub use error::{AssetError, AssetErrorKind};
pub use file::FILE_BYTES_MAX;
#[cfg(feature = "heights")]
pub use heights::{parse_heights, read_heights};
pub use map::{parse_map, read_map};
pub use map_settings::MapSettings;
pub use mesh::{MeshSettings, is_mesh, parse_mesh, read_mesh};
pub use move_core;
pub use move_nav;
pub use moving_ai::format_map;
pub use problems::{PROBLEMS_MAX, Problem, parse_problems, read_problems};
#[cfg(feature = "speeds")]
pub use speeds::{Column, Headers, TABLE_BYTES_MAX, TABLE_ROWS_MAX, parse_speed_table, read_speed_table};

/// A small speed table to start from: a character's gaits (id 1), a horse (10), a cart (11), a slow (20), a haste (21)
/// and a lock (22), for a base speed of 600.
#[cfg(feature = "speeds")]
pub const EXAMPLE_SPEEDS: &str = include_str!("../examples/speeds.csv");
