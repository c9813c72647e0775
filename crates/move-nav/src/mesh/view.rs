//! Read access to polygons, for drawing.

use core::fmt;

use move_core::Point;

use super::geometry::{NONE, Parts};

/// One convex polygon of a [`NavMesh`](crate::NavMesh).
#[derive(Clone, Copy)]
pub struct PolygonRef<'a> {
    parts: &'a Parts,
    face: u32,
}

impl<'a> PolygonRef<'a> {
    pub(super) fn new(parts: &'a Parts, face: u32) -> Self {
        Self { parts, face }
    }

    /// The number of its area.
    pub fn area(self) -> u16 {
        self.parts.area_numbers[usize::from(self.parts.faces[self.face as usize].area)]
    }

    /// Its corners in whole units, turning from +x towards +z.
    pub fn corners(self) -> impl ExactSizeIterator<Item = Point> + 'a {
        let vertices = &self.parts.corner_vertices[self.parts.faces[self.face as usize].corners()];
        vertices.iter().map(move |&vertex| self.parts.vertices[vertex as usize].into())
    }

    /// For the edge from each corner to the next, the index of the polygon across it. `None` is a border.
    pub fn neighbours(self) -> impl ExactSizeIterator<Item = Option<usize>> + 'a {
        self.parts.corners_of(self.face).iter().map(|corner| (corner.across != NONE).then_some(corner.across as usize))
    }
}

impl fmt::Debug for PolygonRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.corners()).finish()
    }
}
