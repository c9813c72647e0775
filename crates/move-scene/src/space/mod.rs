//! Exact geometry over the ground, and finding what is near. Lengths are in the bits of a `Fixed`.

mod area;
mod bounds;
mod filter;
mod flat;
mod grid;
mod limits;

pub(crate) use area::Area;
pub(crate) use bounds::Bounds;
pub(crate) use filter::{Filter, Tally};
pub(crate) use flat::{Flat, Segment, UNIT, length};
pub(crate) use grid::Grid;
pub use limits::{CORNERS_MAX, RANGE_MAX};
pub(crate) use limits::{check_heights, check_point, check_size};
