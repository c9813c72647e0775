//! The sizes of meshes. `NavMesh` and its parts publish them, and `MeshError` names them.

pub(super) const POLYGONS_MAX: usize = 1 << 21;
pub(super) const CORNERS_MAX: usize = 255;
pub(super) const DETAIL_MAX: usize = 1024;
pub(super) const TRIANGLES_MAX: usize = 1 << 24;
pub(super) const LINKS_MAX: usize = 1 << 18;
pub(super) const COST_PERCENT_MIN: u32 = 100;
pub(super) const COST_PERCENT_MAX: u32 = 100_000;
/// A polygon with more corners is cut up, so that a step through one takes a bounded time.
pub(super) const FACE_CORNERS_MAX: usize = 32;
