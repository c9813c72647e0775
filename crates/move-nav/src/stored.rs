//! The serde form of a grid. Saves and recordings hold it, those of version 1 in postcard.
//!
//! A new field goes last, with `#[serde(default, skip_serializing_if = "…")]`. A grid that does not use it is then
//! written as before, and [`FirstFields`] reads it so. One that does use it needs a format with names.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::iter;

use serde::de::{Error as _, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Grid, GridError, HeightMap, Heights, Surface};

/// How many fields each had in the first release.
const GRID_FIELDS: usize = 6;
const HEIGHT_MAP_FIELDS: usize = 3;

/// Has a format that knows fields only by their place read `count` of them. The rest then take their defaults.
/// A format with names takes no notice.
struct FirstFields<D> {
    format: D,
    count: usize,
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for FirstFields<D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.format.deserialize_struct(name, &fields[..self.count], visitor)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.format.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slope_limit: Option<u32>,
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
        let [x, z] = self.origin.unwrap_or_default();
        let grid = grid.with_cell_size(self.cell_size)?.with_origin(x, z)?;
        Ok(grid.with_search_limit(self.search_limit).with_heights(self.heights).with_slope_limit(self.slope_limit))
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
        let [x, _, z] = self.origin().round();
        StoredGrid {
            columns: self.columns(),
            rows: self.rows(),
            cell_size: self.cell_size(),
            search_limit: self.search_limit(),
            heights: self.heights().clone(),
            runs,
            origin: Some([x, z]).filter(|&origin| origin != [0, 0]),
            slope_limit: self.slope_limit(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Grid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = FirstFields { format: deserializer, count: GRID_FIELDS };
        StoredGrid::deserialize(fields)?.into_grid().map_err(D::Error::custom)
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
        let fields = FirstFields { format: deserializer, count: HEIGHT_MAP_FIELDS };
        let StoredHeightMap { columns, rows, samples } = StoredHeightMap::deserialize(fields)?;
        Self::new(columns, rows, samples).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    /// A grid as a later release might store it, with one more field.
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct LaterGrid {
        columns: u32,
        rows: u32,
        cell_size: u32,
        search_limit: u32,
        heights: Heights,
        runs: Vec<(Surface, u32)>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        costs: Vec<u8>,
    }

    fn first_fields<'de, D: Deserializer<'de>>(format: D) -> Result<LaterGrid, D::Error> {
        LaterGrid::deserialize(FirstFields { format, count: GRID_FIELDS })
    }

    /// A game's own terrain, in which more follows the grid.
    #[derive(Deserialize)]
    struct World(#[serde(deserialize_with = "first_fields")] LaterGrid, u32);

    #[test]
    fn a_grid_with_one_more_field_reads_the_old_bytes() {
        let grid = Grid::new(3, 2).unwrap();
        let World(mut later, after) = postcard::from_bytes(&postcard::to_allocvec(&(&grid, 77_u32)).unwrap()).unwrap();
        assert_eq!(later.runs, [(Surface::Ground, 6)]);
        assert!(later.costs.is_empty());
        assert_eq!(after, 77);
        assert_eq!(postcard::to_allocvec(&later), postcard::to_allocvec(&grid));

        later.costs = vec![1, 2];
        let World(named, _) = serde_json::from_str(&serde_json::to_string(&(&later, 77)).unwrap()).unwrap();
        assert_eq!(named, later);
    }
}
