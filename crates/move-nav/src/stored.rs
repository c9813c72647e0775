//! The serde form of a grid. Saves and recordings hold it, so its fields and their order are fixed.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::iter;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Grid, GridError, HeightMap, Heights, Surface};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct StoredGrid {
    columns: u32,
    rows: u32,
    cell_size: u32,
    search_limit: u32,
    heights: Heights,
    /// Stretches of one surface, row by row and across the ends of rows.
    runs: Vec<(Surface, u32)>,
}

impl StoredGrid {
    fn into_grid(self) -> Result<Grid, GridError> {
        Grid::check_size(self.columns, self.rows)?;
        let found = self.runs.iter().map(|&(_, count)| u64::from(count)).fold(0, u64::saturating_add);
        let expected = u64::from(self.columns * self.rows);
        if found != expected {
            return Err(GridError::Count { expected, found });
        }
        let mut surfaces = self.runs.iter().flat_map(|&(surface, count)| iter::repeat_n(surface, count as usize));
        let grid = Grid::from_fn(self.columns, self.rows, |_| surfaces.next().unwrap_or(Surface::Wall))?;
        Ok(grid.with_cell_size(self.cell_size)?.with_search_limit(self.search_limit).with_heights(self.heights))
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut runs: Vec<(Surface, u32)> = Vec::new();
        for (_, surface) in self.cells() {
            match runs.last_mut() {
                Some((last, count)) if *last == surface => *count += 1,
                _ => runs.push((surface, 1)),
            }
        }
        StoredGrid {
            columns: self.columns(),
            rows: self.rows(),
            cell_size: self.cell_size(),
            search_limit: self.search_limit(),
            heights: self.heights().clone(),
            runs,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredGrid::deserialize(deserializer)?.into_grid().map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "HeightMap", deny_unknown_fields)]
struct StoredHeightMap<'a> {
    columns: u32,
    rows: u32,
    samples: Cow<'a, [i32]>,
}

impl Serialize for HeightMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredHeightMap { columns: self.columns(), rows: self.rows(), samples: self.samples().into() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for HeightMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredHeightMap { columns, rows, samples } = StoredHeightMap::deserialize(deserializer)?;
        Self::new(columns, rows, samples).map_err(D::Error::custom)
    }
}
