//! The sizes of maps. `Grid` and `HeightMap` publish them, and `GridError` names them.

pub(crate) const SIDE_MAX: u32 = 16_384;
pub(crate) const CELLS_MAX: u32 = 1 << 24;
pub(crate) const SAMPLES_MAX: u32 = 4097 * 4097;
