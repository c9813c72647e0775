//! Changes to the ground that a server tells its clients of, such as doors.

use alloc::vec::Vec;

/// One part of a terrain takes a new state. What the two numbers mean is up to the terrain, which has methods to make them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GroundChange {
    /// Such as a cell of a grid, or an area of a mesh.
    pub part: u32,
    /// Such as its surface, or whether it is open.
    pub state: u32,
}

impl GroundChange {
    /// The most parts of one scene's ground that may differ from its map, and the most changes in one call or update.
    pub const COUNT_MAX: usize = 16_384;
}

/// What a client is told of the ground.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct GroundNews {
    /// These are all the differences from the map, so any others that the client has made are undone.
    pub is_whole: bool,
    /// With the whole: the [checksum](crate::Terrain::checksum) of the map before any change, if the server knows it.
    pub checksum: Option<u64>,
    /// At most one for each part.
    pub changes: Vec<GroundChange>,
}
