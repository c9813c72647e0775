#![doc = include_str!("../README.md")]

mod error;
mod file;
#[cfg(feature = "heights")]
mod heights;
mod level;
mod map;
mod map_settings;
mod mesh;
mod moving_ai;
mod problems;
mod raw_heights;
#[cfg(feature = "speeds")]
mod speeds;
#[cfg(feature = "tiled")]
mod tiled;

pub use error::{AssetError, AssetErrorKind};
pub use file::FILE_BYTES_MAX;
#[cfg(feature = "heights")]
pub use heights::{parse_heights, read_heights};
pub use level::{Level, Mark, MarkKind};
pub use map::{parse_level, parse_map, parse_map_text, parse_map_with, read_level, read_map};
pub use map_settings::MapSettings;
pub use mesh::{MeshSettings, is_mesh, parse_mesh, read_mesh};
pub use move_core;
pub use move_nav;
pub use moving_ai::format_map;
pub use problems::{PROBLEMS_MAX, Problem, parse_problems, read_problems};
pub use raw_heights::{RawSettings, parse_raw_heights, read_raw_heights};
#[cfg(feature = "speeds")]
pub use speeds::{Column, Headers, TABLE_BYTES_MAX, TABLE_ROWS_MAX, parse_speed_table, read_speed_table};

/// A small speed table to start from: a character's gaits (id 1), a horse (10), a cart (11), a slow (20), a haste (21)
/// and a lock (22), for a base speed of 600.
#[cfg(feature = "speeds")]
pub const EXAMPLE_SPEEDS: &str = include_str!("../examples/speeds.csv");
