//! A line through points, measured over the ground.

use alloc::vec::Vec;

use super::Node;
use crate::math::{div_round, narrow, sqrt_round, wide};
use crate::{Fixed, Heading, Point};

/// Never empty once started. Its points are in range.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Path {
    nodes: Vec<Node>,
}

impl Path {
    /// This many legs of the greatest length still fit in a distance.
    pub(crate) const NODES_MAX: usize = 1 << 14;

    /// Reuses the buffer for a path from `start`, with room for `points` more.
    pub(crate) fn restart(mut self, start: Point, points: usize) -> Self {
        self.nodes.clear();
        self.nodes.reserve_exact(points + 1);
        self.nodes.push(Node::new(start.clamp_to_range(), Fixed::ZERO, None));
        self
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.nodes.clone_from(&other.nodes);
    }

    pub(crate) fn push(&mut self, point: Point, waypoint: Option<u16>) {
        let point = point.clamp_to_range();
        self.nodes.push(Node::new(point, self.length() + self.end().distance(point), waypoint));
    }

    /// Appends the nodes of `other` that are past `from` and within `to`. The path must end at `from`'s point.
    pub(crate) fn extend(&mut self, other: &Self, from: Fixed, to: Fixed) {
        for node in other.between(from, to) {
            self.push(node.point(), node.waypoint());
        }
    }

    #[inline]
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The nodes past `from`, up to and including those at `to`.
    pub(crate) fn between(&self, from: Fixed, to: Fixed) -> &[Node] {
        let (first, last) = (self.index_past(from), self.index_past(to));
        &self.nodes[first..last.max(first)]
    }

    #[inline]
    pub(crate) fn last_index(&self) -> usize {
        self.nodes.len() - 1
    }

    pub(crate) fn start(&self) -> Point {
        self.nodes[0].point()
    }

    #[inline]
    pub(crate) fn end(&self) -> Point {
        self.nodes[self.last_index()].point()
    }

    #[inline]
    pub(crate) fn length(&self) -> Fixed {
        self.nodes[self.last_index()].distance
    }

    fn index_past(&self, distance: Fixed) -> usize {
        self.nodes.partition_point(|node| node.distance <= distance)
    }

    /// The leg that goes on from `distance`, or at the end the last one. It has some length.
    pub(super) fn leg_at(&self, distance: Fixed) -> Option<(&Node, &Node)> {
        let next = self.index_past(distance.min(self.length() - Fixed::DELTA));
        Some((self.nodes.get(next.checked_sub(1)?)?, self.nodes.get(next)?))
    }

    pub(crate) fn point_at(&self, distance: Fixed) -> Point {
        match self.leg_at(distance.max(Fixed::ZERO)) {
            Some((from, to)) if distance < self.length() => {
                from.point().lerp(to.point(), wide(distance - from.distance).max(0), wide(to.distance - from.distance))
            }
            _ => self.end(),
        }
    }

    pub(crate) fn heading_at(&self, distance: Fixed) -> Option<Heading> {
        self.leg_at(distance).and_then(|(from, to)| Heading::of(to.point() - from.point()))
    }

    /// Ends the path at `distance`, on a point that is no waypoint.
    pub(crate) fn cut(&mut self, distance: Fixed) {
        if distance < self.length() {
            let end = self.point_at(distance);
            self.nodes.truncate(self.index_past(distance).max(1));
            self.push(end, None);
        }
    }

    /// The distance along the path, at most `limit`, that is nearest to `point`, and how far off `point` is.
    ///
    /// Where the path passes twice, the earlier pass wins, or the one nearer to `expected` if that is given.
    pub(crate) fn locate(&self, point: Point, limit: Fixed, expected: Option<Fixed>) -> (Fixed, Fixed) {
        self.locate_where(point, limit, expected, |_| true)
            .unwrap_or_else(|| (Fixed::ZERO, self.start().distance(point)))
    }

    /// The same among the places that `count`. `None` if no leg has one.
    pub(crate) fn locate_where(
        &self,
        point: Point,
        limit: Fixed,
        expected: Option<Fixed>,
        counts: impl Fn(Point) -> bool,
    ) -> Option<(Fixed, Fixed)> {
        let mut best: Option<(Fixed, Fixed)> = None;
        for leg in self.nodes.windows(2).take_while(|leg| leg[0].distance <= limit) {
            let (length, offset, to_point) =
                (wide(leg[1].distance - leg[0].distance), leg[1].point() - leg[0].point(), point - leg[0].point());
            if length == 0 {
                continue;
            }
            let dot = wide(offset.x) * wide(to_point.x) + wide(offset.z) * wide(to_point.z);
            let along = div_round(dot, length).clamp(0, length.min(wide(limit - leg[0].distance)));
            let nearest = leg[0].point().lerp(leg[1].point(), along, length);
            let off = narrow(sqrt_round(nearest.distance_squared(point)));
            let along = leg[0].distance + narrow(along);
            let is_better = best.is_none_or(|(best_along, best_off)| {
                let is_likelier = expected.is_some_and(|expected| along.dist(expected) < best_along.dist(expected));
                // Claims are rounded to whole units, so less than one unit nearer is no evidence.
                off + Fixed::ONE < best_off || (is_likelier && off <= best_off + Fixed::ONE)
            });
            if is_better && counts(nearest) {
                best = Some((along, off));
            }
        }
        best
    }

    #[cfg(feature = "save")]
    pub(crate) fn is_sound(&self) -> bool {
        (1..=Self::NODES_MAX).contains(&self.nodes.len())
            && self.nodes.iter().all(|node| node.point().is_in_range())
            && self.nodes[0].distance == 0
            && self
                .nodes
                .windows(2)
                .all(|leg| leg[0].distance + leg[0].point().distance(leg[1].point()) == leg[1].distance)
    }
}
