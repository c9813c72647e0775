//! What a mesh is built from.

use alloc::vec::Vec;

use move_core::LinkKind;

use crate::mesh::limits;

/// When an edge is joined to one that runs along it, within about a unit in x and z.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EdgeRule {
    /// If their heights are within a [step](crate::MeshBuilder::step_height) at both ends of what they share.
    #[default]
    Level,
    /// Between two of this kind, it is enough that one end is, or that they cross. Detour joins its tiles so.
    Seam,
    /// Never.
    Wall,
}

/// A polygon to build a mesh from, in whole units. It may turn either way, and need not be convex.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MeshPolygon {
    pub(super) corners: Vec<[i32; 3]>,
    pub(super) edges: Vec<EdgeRule>,
    pub(super) detail: Vec<[[i32; 3]; 3]>,
    pub(super) area: u16,
}

impl MeshPolygon {
    /// The most corners.
    pub const CORNERS_MAX: usize = limits::CORNERS_MAX;

    /// A polygon in area 0. Its corners should lie in one plane, unless it has [detail](Self::with_detail).
    pub fn new(corners: impl IntoIterator<Item = [i32; 3]>) -> Self {
        Self { corners: corners.into_iter().collect(), edges: Vec::new(), detail: Vec::new(), area: 0 }
    }

    /// Puts it in an [area](crate::Area).
    #[must_use]
    pub fn with_area(self, area: u16) -> Self {
        Self { area, ..self }
    }

    /// Takes its heights from these triangles, up to 1,024. They decide nothing else, so they may leave cracks.
    #[must_use]
    pub fn with_detail(self, triangles: impl IntoIterator<Item = [[i32; 3]; 3]>) -> Self {
        Self { detail: triangles.into_iter().collect(), ..self }
    }

    /// Sets the rule for the edge from each corner to the next. Edges past the last rule have the default.
    #[must_use]
    pub fn with_edges(self, rules: impl IntoIterator<Item = EdgeRule>) -> Self {
        Self { edges: rules.into_iter().take(self.corners.len()).collect(), ..self }
    }
}

/// A link to build a mesh with. Each end is moved to the nearest ground.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshLink {
    /// The designer's number for it, which its event carries.
    pub id: u32,
    /// Where it is taken.
    pub from: [i32; 3],
    /// Where it leads.
    pub to: [i32; 3],
    /// How it is crossed. Default a jump.
    pub kind: LinkKind,
    /// It also leads back. Default false.
    pub is_two_way: bool,
    /// The area that gives its cost, and shuts it. Default 0.
    pub area: u16,
    /// How far the ground may be from an end in x and z. In y, it may be a step off. Default 50.
    pub reach: u32,
    /// With no ground in reach, it is left out and is no error. Default false.
    pub is_optional: bool,
}

impl MeshLink {
    /// A jump that goes one way.
    pub fn new(id: u32, from: [i32; 3], to: [i32; 3]) -> Self {
        Self { id, from, to, kind: LinkKind::Jump, is_two_way: false, area: 0, reach: 50, is_optional: false }
    }
}
