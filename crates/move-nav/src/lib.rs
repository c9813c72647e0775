#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod bits;
mod cell;
mod error;
mod grid;
mod heights;
mod line;
mod regions;
mod route;
mod search;
#[cfg(feature = "serde")]
mod stored;

pub use cell::{Cell, Surface};
pub use error::GridError;
pub use grid::Grid;
pub use heights::{HeightMap, Heights};
pub use move_core;
