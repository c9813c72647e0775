//! Cardinal splines, as Cocos defines them.

use alloc::sync::Arc;

use super::shape::Shape;
use super::tweens::finite;
use crate::error::require;
use crate::{BuildErrorKind, Vector};

#[derive(Clone)]
pub(super) struct Spline<V> {
    points: Arc<[V]>,
    tension: f64,
}

impl<V: Vector> Spline<V> {
    pub(super) fn new(points: &[V], tension: f64) -> Result<Self, BuildErrorKind> {
        require(!points.is_empty(), "the count of points", "at least 1", 0.0)?;
        points.iter().try_for_each(|&point| finite("a point", point).map(drop))?;
        Ok(Self { points: points.into(), tension: finite("tension", tension)? })
    }

    pub(super) fn relative(self) -> Shape<V> {
        Shape::path(move |u, axis| self.at(u, axis))
    }

    pub(super) fn absolute(self) -> Shape<V> {
        let (own, last) = (self.clone(), self.points[self.points.len() - 1]);
        Shape::free(move |_, u| last.offset(|axis| own.at(u, axis) - last.axis(axis)))
            .adding()
            .reversed_by(move || Self { points: self.points.iter().rev().copied().collect(), ..self }.absolute())
    }

    /// Outside 0…1 the first or last segment goes on.
    fn at(&self, u: f64, axis: usize) -> f64 {
        let last = self.points.len() - 1;
        let along = u * last as f64;
        let segment = (along as usize).min(last.saturating_sub(1));
        let [before, from, to, after] = [segment.saturating_sub(1), segment, segment + 1, segment + 2]
            .map(|index| self.points[index.min(last)].axis(axis));
        let (t, slack) = (along - segment as f64, (1.0 - self.tension) / 2.0);
        let (rest, blend) = (1.0 - t, t * t * (3.0 - 2.0 * t));
        from * (1.0 - blend) + to * blend + slack * t * rest * (rest * (to - before) - t * (after - from))
    }
}
