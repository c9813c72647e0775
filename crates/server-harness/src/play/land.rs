//! The largest stretch of land of a map, from which spots are drawn.

use move_core::{Passage, Point};
use move_nav::{AnyMap, Cell, Grid, Surface};
use rand::Rng;

use super::spots::{are_joined, polygon_spots};

/// A grid's cells are counted in blocks of this many, and not listed: a list takes 384 MiB for the largest grid.
const BLOCK_CELLS: u32 = 256;
/// How many spots vote on which stretch is the largest.
const SAMPLES: usize = 64;

/// Centres of cells or polygons of dry ground.
#[derive(Debug)]
pub(super) struct Land {
    map: AnyMap,
    /// Only spots that are joined to this one count.
    home: Option<Point>,
    /// For a grid: how many there are up to the end of each block.
    block_ends: Vec<u32>,
    /// For a mesh.
    listed: Vec<Point>,
}

impl Land {
    /// `None` if the map has no ground.
    pub(super) fn largest(map: &AnyMap, random: &mut impl Rng) -> Option<Self> {
        let all = Self::joined_to(map, None);
        let samples: Vec<_> = (0..SAMPLES).filter_map(|_| all.draw(random)).collect();
        let company = |&&spot: &&Point| samples.iter().filter(|&&it| are_joined(map, spot, it, Passage::Land)).count();
        Some(Self::joined_to(map, Some(*samples.iter().max_by_key(company)?)))
    }

    fn joined_to(map: &AnyMap, home: Option<Point>) -> Self {
        let mut land = Self { map: map.clone(), home, block_ends: Vec::new(), listed: Vec::new() };
        match map {
            AnyMap::Grid(grid) => {
                let mut count = 0;
                for block in 0..(grid.columns() * grid.rows()).div_ceil(BLOCK_CELLS) {
                    count += land.in_block(grid, block).count() as u32;
                    land.block_ends.push(count);
                }
            }
            AnyMap::Mesh(mesh) => land.listed = polygon_spots(mesh).filter(|&spot| land.is_joined(spot)).collect(),
            _ => {}
        }
        land
    }

    pub(super) fn draw(&self, random: &mut impl Rng) -> Option<Point> {
        let count = self.block_ends.last().map_or(self.listed.len(), |&count| count as usize);
        let index = (count > 0).then(|| random.random_range(0..count))?;
        let AnyMap::Grid(grid) = &self.map else { return self.listed.get(index).copied() };
        let block = self.block_ends.partition_point(|&end| end as usize <= index);
        let before = self.block_ends[..block].last().copied().unwrap_or(0);
        self.in_block(grid, block as u32).nth(index - before as usize)
    }

    fn in_block(&self, grid: &Grid, block: u32) -> impl Iterator<Item = Point> {
        let end = ((block + 1) * BLOCK_CELLS).min(grid.columns() * grid.rows());
        let cells = (block * BLOCK_CELLS..end).map(|index| Cell::new(index % grid.columns(), index / grid.columns()));
        let ground = cells.filter(|&cell| grid.surface(cell) == Surface::Ground);
        ground.map(|cell| grid.centre(cell)).filter(|&spot| self.is_joined(spot))
    }

    fn is_joined(&self, spot: Point) -> bool {
        self.home.is_none_or(|home| are_joined(&self.map, home, spot, Passage::Land))
    }
}
