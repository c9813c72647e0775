//! Circles and polygons, and where a segment lies against them. A margin grows an area on every side.

use super::bounds::Bounds;
use super::flat::{Flat, Segment};
use super::limits::CORNERS_MAX;
use crate::error::SceneError;

#[derive(Debug, Clone)]
pub(crate) enum Area {
    Circle { centre: Flat, radius: i64 },
    Polygon(Box<[Segment]>),
}

impl Area {
    pub(crate) fn polygon(corners: &[Flat]) -> Result<Self, SceneError> {
        let bad = |why| Err(SceneError::BadShape { why });
        if corners.len() > CORNERS_MAX {
            return Err(SceneError::TooLarge { what: "the number of corners", limit: CORNERS_MAX as u32 });
        }
        if corners.len() < 3 {
            return bad("it has fewer than three corners");
        }
        let count = corners.len();
        let edges: Box<[Segment]> =
            (0..count).map(|place| Segment { from: corners[place], to: corners[(place + 1) % count] }).collect();
        if edges.iter().any(|edge| edge.from == edge.to) {
            return bad("two corners in a row are on one spot");
        }
        for (place, edge) in edges.iter().enumerate() {
            let next = edges[(place + 1) % count];
            let turns_back = edge.comes_within(0, next.to) || next.comes_within(0, edge.from);
            let mut others = (2..count - 1).map(|ahead| edges[(place + ahead) % count]);
            if turns_back || others.any(|other| edge.nears(0, other)) {
                return bad("its edges cross or touch each other");
            }
        }
        Ok(Self::Polygon(edges))
    }

    pub(crate) fn bounds(&self) -> Bounds {
        match self {
            Self::Circle { centre, radius } => Bounds::of(*centre).widen(*radius),
            Self::Polygon(edges) => {
                edges.iter().fold(Bounds::of(edges[0].from), |bounds, edge| bounds.join(Bounds::of(edge.to)))
            }
        }
    }

    /// Whether some of `way` is in it, border included. The margin is not negative.
    #[inline]
    pub(crate) fn touches(&self, way: Segment, margin: i64) -> bool {
        match self {
            Self::Circle { centre, radius } => way.comes_within(radius + margin, *centre),
            Self::Polygon(edges) => surround(edges, way.from) || edges.iter().any(|edge| edge.nears(margin, way)),
        }
    }

    /// Whether all of `way` is sure to be in it. For a single point and no negative margin, the answer is exact.
    #[inline]
    pub(crate) fn keeps(&self, way: Segment, margin: i64) -> bool {
        match self {
            Self::Circle { centre, radius } => {
                centre.is_within(radius + margin, way.from) && centre.is_within(radius + margin, way.to)
            }
            Self::Polygon(edges) => {
                let clearance = (-margin).max(0);
                let is_beside = |edge: &Segment| {
                    !edge.is_apart(margin, way)
                        && edge.comes_within(margin, way.from)
                        && edge.comes_within(margin, way.to)
                };
                (surround(edges, way.from) && !edges.iter().any(|edge| edge.nears(clearance, way)))
                    || edges.iter().any(is_beside)
            }
        }
    }
}

/// Whether a ray along x crosses an odd number of edges. On an edge, either answer may come.
fn surround(edges: &[Segment], point: Flat) -> bool {
    let is_crossed = |edge: &&Segment| {
        let rises = edge.to.z > point.z;
        (edge.from.z > point.z) != rises && ((edge.to - edge.from).cross(point - edge.from) < 0) == rises
    };
    edges.iter().filter(is_crossed).count() % 2 == 1
}
