//! The part of a mesh that never changes.
//!
//! A face is a convex polygon that turns left and covers some ground. Two faces that are joined have the same x and z
//! at both ends of one edge. Every walk ends because of those two facts, so both the builder and the reader see to them.

use alloc::vec::Vec;
use core::ops::Range;

use move_core::{Link, LinkKind, Point};

use super::plane::{Xz, nearest_on_edge};
use super::tree::{Bounds, Tree};

/// In place of a face or a corner, across a border.
pub(super) const NONE: u32 = u32::MAX;

/// A corner of a face, and the edge from it to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Corner {
    pub(super) x: i32,
    pub(super) z: i32,
    /// The face across the edge.
    pub(super) across: u32,
    /// The corner at which the same edge starts in that face.
    pub(super) twin: u32,
}

impl Corner {
    #[inline]
    pub(super) fn place(&self) -> Xz {
        Xz::new(self.x.into(), self.z.into())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Face {
    pub(super) first_corner: u32,
    pub(super) corner_count: u8,
    pub(super) has_links: bool,
    /// An index into `area_numbers`.
    pub(super) area: u16,
}

impl Face {
    #[inline]
    pub(super) fn corners(self) -> Range<usize> {
        self.first_corner as usize..self.first_corner as usize + usize::from(self.corner_count)
    }
}

/// A link in one direction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Crossing {
    pub(super) faces: [u32; 2],
    pub(super) ends: [[i32; 3]; 2],
    pub(super) id: u32,
    pub(super) area: u16,
    pub(super) is_teleport: bool,
}

impl Crossing {
    pub(super) fn link(&self) -> Link {
        let kind = if self.is_teleport { LinkKind::Teleport } else { LinkKind::Jump };
        Link::new(self.id, self.ends[0], self.ends[1], kind)
    }
}

/// What is stored of a mesh. The rest is worked out from it.
#[derive(Default, PartialEq, Eq)]
pub(super) struct Parts {
    pub(super) ground_detail: u32,
    /// Rising.
    pub(super) area_numbers: Vec<u16>,
    pub(super) vertices: Vec<[i32; 3]>,
    pub(super) faces: Vec<Face>,
    pub(super) corners: Vec<Corner>,
    /// The vertex of each corner, which has its height.
    pub(super) corner_vertices: Vec<u32>,
    /// Each face's range of `triangles`. Where it is empty, the corners give the heights.
    pub(super) details: Vec<Range<u32>>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// In order of the face that they start on.
    pub(super) crossings: Vec<Crossing>,
}

impl Parts {
    #[inline]
    pub(super) fn corners_of(&self, face: u32) -> &[Corner] {
        &self.corners[self.faces[face as usize].corners()]
    }

    /// Each edge as the corner that it starts at, and the place where it ends.
    #[inline]
    pub(super) fn edges(&self, face: u32) -> impl Iterator<Item = (&Corner, Xz)> {
        let corners = self.corners_of(face);
        let mut start = &corners[corners.len() - 1];
        corners.iter().map(move |end| (core::mem::replace(&mut start, end), end.place()))
    }

    #[inline]
    pub(super) fn next_corner(&self, face: u32, corner: u32) -> u32 {
        let range = self.faces[face as usize].corners();
        if corner + 1 == range.end as u32 { range.start as u32 } else { corner + 1 }
    }

    #[inline]
    pub(super) fn previous_corner(&self, face: u32, corner: u32) -> u32 {
        let range = self.faces[face as usize].corners();
        if corner == range.start as u32 { range.end as u32 - 1 } else { corner - 1 }
    }

    /// Whether a fine place is in the face or on its edge.
    #[inline]
    pub(super) fn contains(&self, face: u32, at: Xz) -> bool {
        self.edges(face).all(|(start, end)| (end - start.place()).cross(at - start.place().fine()) >= 0)
    }

    /// The fine place in the face that is nearest to `at`, to within rounding.
    pub(super) fn clamp_to(&self, face: u32, at: Xz) -> Xz {
        if self.contains(face, at) {
            return at;
        }
        let on_edges = self.edges(face).map(|(start, end)| nearest_on_edge(start.place(), end, at));
        on_edges.min_by_key(|&place| (place - at).squared()).unwrap_or(at)
    }

    /// The triangles that give the face its heights. They may turn either way, be flat, and leave cracks.
    #[inline]
    pub(super) fn surface(&self, face: u32) -> impl Iterator<Item = [[i32; 3]; 3]> {
        let Range { start, end } = self.details[face as usize];
        let detail = &self.triangles[start as usize..end as usize];
        let rim = &self.corner_vertices[self.faces[face as usize].corners()];
        let count = if detail.is_empty() { rim.len() - 2 } else { detail.len() };
        (0..count).map(move |index| {
            let [a, b, c] = detail.get(index).copied().unwrap_or_else(|| [rim[0], rim[index + 1], rim[index + 2]]);
            [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
        })
    }

    /// Its corners' extent in x and z, and its surface's in y.
    pub(super) fn bounds_of(&self, face: u32) -> Bounds {
        let Bounds { low, high } = Bounds::of(self.surface(face).flatten());
        let corners = self.corners_of(face).iter();
        Bounds::of(corners.flat_map(|corner| [[corner.x, low[1], corner.z], [corner.x, high[1], corner.z]]))
    }
}

pub(super) struct Geometry {
    pub(super) parts: Parts,
    pub(super) tree: Tree,
    pub(super) bounds: Bounds,
    /// The least and greatest height of each face.
    pub(super) spans: Vec<[i32; 2]>,
    /// The x and z at which each crossing starts, and its index, in order.
    crossing_starts: Vec<(Xz, u32)>,
}

impl Geometry {
    pub(super) fn new(parts: Parts) -> Self {
        let boxes: Vec<Bounds> = (0..parts.faces.len() as u32).map(|face| parts.bounds_of(face)).collect();
        let mut geometry = Self {
            bounds: boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union),
            spans: boxes.iter().map(|bounds| [bounds.low[1], bounds.high[1]]).collect(),
            tree: Tree::new(boxes.into_iter()),
            crossing_starts: Vec::new(),
            parts,
        };
        geometry.index_crossings();
        geometry
    }

    pub(super) fn index_crossings(&mut self) {
        let Parts { crossings, faces, .. } = &mut self.parts;
        for crossing in crossings.iter() {
            faces[crossing.faces[0] as usize].has_links = true;
        }
        self.crossing_starts = crossings.iter().map(|crossing| Xz::of_vertex(crossing.ends[0])).zip(0..).collect();
        self.crossing_starts.sort_unstable();
    }

    pub(super) fn crossings_from(&self, face: u32) -> impl Iterator<Item = (u32, &Crossing)> {
        let crossings = &self.parts.crossings;
        let first = crossings.partition_point(|crossing| crossing.faces[0] < face);
        (first as u32..).zip(&crossings[first..]).take_while(move |(_, crossing)| crossing.faces[0] == face)
    }

    /// Those that start within a unit of `at` along both x and z, and perhaps some half a unit further.
    pub(super) fn crossings_near(&self, at: Point) -> impl Iterator<Item = &Crossing> {
        let Xz { x, z } = Xz::of_vertex(at.round());
        (x - 1..=x + 1).flat_map(move |x| {
            let first = self.crossing_starts.partition_point(|&(start, _)| start < Xz::new(x, z - 1));
            let near = self.crossing_starts[first..].iter().take_while(move |&&(start, _)| start <= Xz::new(x, z + 1));
            near.map(|&(_, index)| &self.parts.crossings[index as usize])
        })
    }
}
