//! The height of a face.

use move_core::Point;

use super::geometry::Geometry;
use super::plane::{FRACTION_BITS, UNIT, Xz, divide, nearest_on_edge, share_of_edge, whole};

impl Geometry {
    /// At a fine place, in the bits of a `Fixed`. Outside the face's triangles, it is that of their nearest edge.
    #[inline]
    pub(super) fn height(&self, face: u32, at: Xz) -> i64 {
        let [low, high] = self.spans[face as usize];
        if low == high { i64::from(low) * UNIT } else { self.uneven_height(face, at) }
    }

    /// The point on the face at a whole place, with its height rounded.
    pub(super) fn whole_point(&self, face: u32, at: Xz) -> Point {
        at.fine().at_height(whole(self.height(face, at.fine())) * UNIT)
    }

    fn uneven_height(&self, face: u32, at: Xz) -> i64 {
        let within = self.parts.surface(face).find_map(|triangle| height_in(triangle, at));
        within.unwrap_or_else(|| self.height_at_nearest_edge(face, at))
    }

    #[cold]
    fn height_at_nearest_edge(&self, face: u32, at: Xz) -> i64 {
        let edges = self.parts.surface(face).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let gap = |&[a, b]: &[[i32; 3]; 2]| (nearest_on_edge(Xz::of_vertex(a), Xz::of_vertex(b), at) - at).squared();
        edges.min_by_key(gap).map_or(0, |[a, b]| {
            let (part, all) = share_of_edge(Xz::of_vertex(a), Xz::of_vertex(b), at);
            i64::from(a[1]) * UNIT + divide(rise(a, b) * part, (all >> FRACTION_BITS).max(1))
        })
    }
}

fn rise(from: [i32; 3], to: [i32; 3]) -> i128 {
    i128::from(to[1]) - i128::from(from[1])
}

#[inline]
fn height_in([a, b, c]: [[i32; 3]; 3], at: Xz) -> Option<i64> {
    let origin = Xz::of_vertex(a);
    let (to_b, to_c, offset) = (Xz::of_vertex(b) - origin, Xz::of_vertex(c) - origin, at - origin.fine());
    let (mut area, mut weight_b, mut weight_c) = (to_b.cross(to_c), offset.cross(to_c), to_b.cross(offset));
    if area < 0 {
        area = -area;
        weight_b = -weight_b;
        weight_c = -weight_c;
    }
    let is_inside = area > 0 && weight_b >= 0 && weight_c >= 0 && weight_b + weight_c <= area << FRACTION_BITS;
    is_inside.then(|| i64::from(a[1]) * UNIT + divide(weight_b * rise(a, b) + weight_c * rise(a, c), area))
}
