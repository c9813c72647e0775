//! A mesh as one passage sees it.

use move_core::Passage;

use super::area::Area;
use super::geometry::{Corner, Crossing, Geometry, NONE};
use super::plane::Xz;

#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) geometry: &'a Geometry,
    pub(super) areas: &'a [Area],
    /// `None` is stopped only by the mesh's own borders.
    pub(super) passage: Option<Passage>,
}

impl<'a> Ground<'a> {
    /// With every area open.
    pub(super) fn bare(geometry: &'a Geometry) -> Self {
        Self { geometry, areas: &[], passage: None }
    }

    #[inline]
    pub(super) fn area(self, face: u32) -> Area {
        self.areas[usize::from(self.geometry.parts.faces[face as usize].area)]
    }

    /// `face` may be `NONE`.
    #[inline]
    pub(super) fn is_open(self, face: u32) -> bool {
        face != NONE && self.passage.is_none_or(|passage| self.area(face).is_open_to(passage))
    }

    pub(super) fn can_cross(self, crossing: &Crossing) -> bool {
        self.areas[usize::from(crossing.area)].is_open && crossing.faces.iter().all(|&face| self.is_open(face))
    }

    /// Goes round a corner both ways, over open edges, to the first other face that is `wanted` with its corner there.
    ///
    /// Edges are joined in pairs, so each way ends at a border or comes back to the start.
    pub(super) fn round_corner(self, face: u32, corner: u32, wanted: impl Fn(u32, u32) -> bool) -> Option<u32> {
        let parts = &self.geometry.parts;
        for goes_right in [true, false] {
            let (mut here, mut pivot) = (face, corner);
            loop {
                let edge = if goes_right { pivot } else { parts.previous_corner(here, pivot) };
                let Corner { across, twin, .. } = parts.corners[edge as usize];
                if !self.is_open(across) {
                    break;
                }
                here = across;
                pivot = if goes_right { parts.next_corner(across, twin) } else { twin };
                if pivot == corner {
                    return None;
                } else if wanted(here, pivot) {
                    return Some(here);
                }
            }
        }
        None
    }

    /// The first face that is `wanted`, of `face` and the open ones that are joined to it at a fine place in it.
    #[inline]
    pub(super) fn joined_at(self, face: u32, at: Xz, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        if wanted(face) {
            return Some(face);
        }
        let parts = &self.geometry.parts;
        let mut corners = parts.faces[face as usize].corners();
        if let Some(corner) = corners.find(|&corner| parts.corners[corner].place().fine() == at) {
            return self.round_corner(face, corner as u32, |other, _| wanted(other));
        }
        let (edge, _) = parts.edges(face).find(|&(start, end)| {
            let (back, ahead) = (start.place().fine() - at, end.fine() - at);
            back.cross(ahead) == 0 && back.dot(ahead) < 0
        })?;
        Some(edge.across).filter(|&across| self.is_open(across) && wanted(across))
    }
}
