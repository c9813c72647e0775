//! Why a mesh could not be made, read or changed.

use move_core::COORDINATE_MAX;

use super::limits::{CORNERS_MAX, COST_PERCENT_MAX, COST_PERCENT_MIN, DETAIL_MAX};

/// Why a mesh could not be made, read or changed. Polygons count from 0, in the order that they were given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// There is no polygon, or none that covers any ground.
    #[error("the mesh has no polygon that covers any ground; check the scale")]
    Empty,
    /// There are too many polygons, detail triangles or links.
    #[error("the mesh has more than {limit} {what}")]
    TooMany {
        /// What there is too much of.
        what: &'static str,
        /// The most that there may be.
        limit: usize,
    },
    /// A polygon has too few or too many corners, or too many detail triangles.
    #[error("polygon {polygon} must have 3 to {CORNERS_MAX} corners, and at most {DETAIL_MAX} detail triangles")]
    PolygonSize {
        /// Which one.
        polygon: usize,
    },
    /// A point of a polygon is past [`COORDINATE_MAX`].
    #[error("polygon {polygon} reaches further than {COORDINATE_MAX} from zero")]
    OutOfRange {
        /// Which one.
        polygon: usize,
    },
    /// Two edges of a polygon cross.
    #[error("polygon {polygon} crosses itself")]
    Crossed {
        /// Which one.
        polygon: usize,
    },
    /// Joining the polygons used up its allowance, which grows with their number.
    #[error("too many edges lie over each other for this to be a navigation mesh")]
    Tangled,
    /// A link has an end with no floor in reach.
    #[error("link {id} has no floor within reach of its end at {at:?}")]
    LooseLink {
        /// The link's number.
        id: u32,
        /// The end.
        at: [i32; 3],
    },
    /// No polygon or link is in this area.
    #[error("the mesh has no area {area}")]
    NoArea {
        /// The number asked for.
        area: u16,
    },
    /// The cost of an area is out of range.
    #[error("a cost of {percent}% is out of range: it must be {COST_PERCENT_MIN}% to {COST_PERCENT_MAX}%")]
    Cost {
        /// The cost asked for.
        percent: u32,
    },
    /// The bytes do not start as a compact mesh does.
    #[error("this is not a compact mesh")]
    NotCompact,
    /// The compact form has a version that this release does not know.
    #[error("a later release wrote this mesh, in version {version} of the compact form")]
    UnknownVersion {
        /// The version found.
        version: u16,
    },
    /// The compact form is cut short, or contradicts itself.
    #[error("the compact mesh is damaged: {cause}")]
    Damaged {
        /// What is wrong.
        cause: &'static str,
    },
}
