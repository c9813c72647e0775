//! The height of the ground.

use alloc::sync::Arc;
use core::fmt;

use move_core::{COORDINATE_MAX, Fixed};

use crate::line::div_round;
use crate::{GridError, limits};

/// What a grid knows about the height of its ground.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Heights {
    /// The ground is at y = 0.
    #[default]
    Level,
    /// The grid does not know, so a client's y is believed.
    Unknown,
    /// The ground follows these samples.
    Map(HeightMap),
}

/// Heights in world units, spread evenly over a grid and interpolated bilinearly.
///
/// The outermost samples lie on the grid's edges, so a map with one more column and row than its grid has a sample on
/// every corner of every cell. Any other resolution works too.
///
/// ```
/// use move_core::{Point, Terrain};
/// use move_nav::{Grid, HeightMap, Heights};
///
/// let ramp = HeightMap::new(2, 2, [0, 500, 0, 500])?;
/// let grid = Grid::new(10, 10)?.with_heights(Heights::Map(ramp));
/// assert_eq!(grid.ground_height(Point::new(250, 0, 700)).unwrap(), 125);
/// # Ok::<(), move_nav::GridError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct HeightMap {
    columns: u32,
    rows: u32,
    samples: Arc<[i32]>,
}

impl HeightMap {
    /// The most samples that a height map may have: 4097 x 4097.
    pub const SAMPLES_MAX: u32 = limits::SAMPLES_MAX;

    /// A height map from its samples, row by row.
    ///
    /// # Errors
    /// If the size or a height is out of range, or the samples do not fill the size.
    pub fn new(columns: u32, rows: u32, samples: impl Into<Arc<[i32]>>) -> Result<Self, GridError> {
        let (samples, expected) = (samples.into(), u64::from(columns) * u64::from(rows));
        if columns.min(rows) < 2 || expected > u64::from(Self::SAMPLES_MAX) {
            return Err(GridError::HeightMapSize { columns, rows });
        }
        if samples.len() as u64 != expected {
            return Err(GridError::Count { expected, found: samples.len() as u64 });
        }
        match (0..).zip(samples.iter()).find(|(_, height)| height.unsigned_abs() > COORDINATE_MAX as u32) {
            Some((index, &height)) => Err(GridError::Height { column: index % columns, row: index / columns, height }),
            None => Ok(Self { columns, rows, samples }),
        }
    }

    /// The number of samples along x.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of samples along z.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The samples, row by row.
    pub fn samples(&self) -> &[i32] {
        &self.samples
    }

    /// Outside the grid, whose far corner is `extent`, the height is that of the nearest edge.
    pub(crate) fn height(&self, x: Fixed, z: Fixed, extent: [i64; 2]) -> Fixed {
        let locate = |at: Fixed, extent: i64, samples: u32| {
            let scaled = i128::from(at.to_bits().clamp(0, extent)) * i128::from(samples - 1);
            let index = (scaled / i128::from(extent)).min((samples - 2).into());
            (index as usize, scaled - index * i128::from(extent))
        };
        let blend = |a: i128, b: i128, part: i128, whole: i64| {
            div_round(a * (i128::from(whole) - part) + b * part, whole.into())
        };
        let ((column, across), (row, down)) = (locate(x, extent[0], self.columns), locate(z, extent[1], self.rows));
        let [near, far] = [row, row + 1].map(|row| {
            let sample = |column| i128::from(self.samples[row * self.columns as usize + column]) << Fixed::FRAC_NBITS;
            blend(sample(column), sample(column + 1), across, extent[0])
        });
        Fixed::from_bits(blend(near, far, down, extent[1]) as i64)
    }

    /// Half the distance between samples, so that no peak falls between two probes. At least one unit.
    pub(crate) fn detail(&self, extent: [i64; 2]) -> Fixed {
        let spacing = (extent[0] / i64::from(self.columns - 1)).min(extent[1] / i64::from(self.rows - 1));
        Fixed::from_bits(spacing / 2).max(Fixed::ONE)
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeightMap").field("columns", &self.columns).field("rows", &self.rows).finish_non_exhaustive()
    }
}
