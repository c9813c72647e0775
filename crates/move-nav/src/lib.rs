#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod any_map;
mod bits;
mod cell;
mod error;
mod grid;
mod hash;
mod heights;
mod limits;
mod line;
mod mesh;
mod nearest;
mod regions;
mod route;
mod search;
mod slope;
#[cfg(feature = "serde")]
mod stored;
mod wide;

pub use any_map::AnyMap;
pub use cell::{Cell, Surface};
pub use error::GridError;
pub use grid::Grid;
pub use heights::{HeightMap, Heights};
pub use mesh::{Area, EdgeRule, MeshBuilder, MeshError, MeshLink, MeshPolygon, NavMesh, PolygonRef};
pub use move_core;
