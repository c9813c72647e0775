//! A grid or a mesh, for programs that learn which only when they read the file.

use alloc::vec::Vec;

use move_core::{Fixed, GroundChange, Link, Passage, Point, RouteError, Step, Terrain, Trip};

use crate::{Grid, NavMesh};

/// Either kind of map. It is stored just as the one that it holds is, and can be read back from any format that has names.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(untagged))]
#[non_exhaustive]
pub enum AnyMap {
    /// A grid.
    Grid(Grid),
    /// A navigation mesh.
    Mesh(NavMesh),
}

impl From<Grid> for AnyMap {
    fn from(grid: Grid) -> Self {
        Self::Grid(grid)
    }
}

impl From<NavMesh> for AnyMap {
    fn from(mesh: NavMesh) -> Self {
        Self::Mesh(mesh)
    }
}

macro_rules! as_the_map_says {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty;)+) => {$(
        #[inline]
        fn $name(&self, $($argument: $kind),*) -> $answer {
            match self {
                Self::Grid(grid) => Terrain::$name(grid, $($argument),*),
                Self::Mesh(mesh) => Terrain::$name(mesh, $($argument),*),
            }
        }
    )+};
}

#[deny(clippy::missing_trait_methods)]
impl Terrain for AnyMap {
    as_the_map_says! {
        obstacle(from: Point, to: Point, passage: Passage) -> Option<Point>;
        is_clear(from: Point, to: Point, passage: Passage) -> bool;
        follow_floor(from: Point, to: Point, passage: Passage) -> Result<Point, Point>;
        leg_work(from: Point, to: Point) -> u32;
        has_floors() -> bool;
        checksum() -> Option<u64>;
        floor_below(at: Point, passage: Passage) -> Option<Point>;
        link(from: Point, to: Point, passage: Passage) -> Option<Link>;
        is_water(at: Point) -> bool;
        ground_height(at: Point) -> Option<Fixed>;
        ground_detail() -> Option<Fixed>;
        route(from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError>;
        route_near(from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError>;
        plan(trip: &Trip) -> Result<Vec<Step>, RouteError>;
    }

    fn change(&mut self, change: GroundChange) -> Option<u32> {
        match self {
            Self::Grid(grid) => grid.change(change),
            Self::Mesh(mesh) => mesh.change(change),
        }
    }
}
