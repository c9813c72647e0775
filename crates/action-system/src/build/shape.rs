//! The way that a tween takes, given the value that it starts from.

use alloc::sync::Arc;

use crate::value::shift;
use crate::{Value, Vector};

#[derive(Clone)]
pub(crate) enum Form<V> {
    /// Gives the two ends of a straight line, which a packed lane can play.
    Line(Arc<dyn Fn(V) -> (V, V) + Send + Sync>),
    Free(Arc<dyn Fn(V, f64) -> V + Send + Sync>),
}

/// Adds the change from its second argument to its third to its first.
pub(crate) type Shift<V> = fn(V, V, V) -> V;

#[derive(Clone)]
pub(crate) struct Shape<V> {
    pub(crate) form: Form<V>,
    /// Set if the tween adds its change to that of others, instead of setting the value.
    pub(crate) shift: Option<Shift<V>>,
    pub(crate) reverse: Option<Arc<dyn Fn() -> Self + Send + Sync>>,
    /// The reverse leads from the end value back to the start value.
    pub(crate) is_invertible: bool,
    /// Stopping it puts the start value back.
    pub(crate) restores: bool,
    /// For a tween by speed: the seconds that it takes from one value to another.
    pub(crate) seconds: Option<Arc<dyn Fn(V, V) -> f64 + Send + Sync>>,
}

impl<V: Value> Shape<V> {
    fn new(form: Form<V>) -> Self {
        Self { form, shift: None, reverse: None, is_invertible: false, restores: false, seconds: None }
    }

    pub(crate) fn line(ends: impl Fn(V) -> (V, V) + Send + Sync + 'static) -> Self {
        Self::new(Form::Line(Arc::new(ends)))
    }

    pub(crate) fn free(sample: impl Fn(V, f64) -> V + Send + Sync + 'static) -> Self {
        Self::new(Form::Free(Arc::new(sample)))
    }

    pub(crate) fn to(goal: V) -> Self {
        Self::line(move |start| (start, goal))
    }

    /// Heads for `goal`, while its reverse heads for `opposite`.
    pub(crate) fn either(goal: V, opposite: V) -> Self {
        Self::to(goal).reversed_by(move || Self::either(opposite, goal))
    }

    pub(crate) fn reversed_by(self, reverse: impl Fn() -> Self + Send + Sync + 'static) -> Self {
        Self { reverse: Some(Arc::new(reverse)), ..self }
    }

    pub(crate) fn inverted_by(self, inverse: impl Fn() -> Self + Send + Sync + 'static) -> Self {
        Self { is_invertible: true, ..self.reversed_by(inverse) }
    }

    pub(crate) fn own_reverse(self) -> Self {
        self.clone().reversed_by(move || self.clone().own_reverse())
    }

    pub(crate) fn ends(&self, start: V) -> (V, V) {
        match &self.form {
            Form::Line(ends) => ends(start),
            Form::Free(sample) => (start, sample(start, 1.0)),
        }
    }
}

impl<V: Vector> Shape<V> {
    pub(crate) fn adding(self) -> Self {
        Self { shift: Some(shift), ..self }
    }

    pub(crate) fn by(delta: impl Vector, sign: f64, adds: bool) -> Self {
        let line = Self::line(move |start| (start, start.offset(|axis| sign * delta.axis(axis))));
        if adds { line.adding() } else { line }.inverted_by(move || Self::by(delta, -sign, adds))
    }

    /// Adds `offset(u, axis)` to the value. The reverse walks the same path from its other end.
    pub(crate) fn path(offset: impl Fn(f64, usize) -> f64 + Send + Sync + 'static) -> Self {
        let offset = Arc::new(offset);
        let own = offset.clone();
        Self::free(move |start, u| start.offset(|axis| own(u, axis)))
            .adding()
            .reversed_by(move || Self::path_from_end(offset.clone(), true))
    }

    fn path_from_end(offset: Arc<dyn Fn(f64, usize) -> f64 + Send + Sync>, backwards: bool) -> Self {
        let (own, along) = (offset.clone(), move |u: f64| if backwards { 1.0 - u } else { u });
        Self::free(move |start, u| start.offset(|axis| own(along(u), axis) - own(along(0.0), axis)))
            .adding()
            .reversed_by(move || Self::path_from_end(offset.clone(), !backwards))
    }
}

/// A point on a line, exact at the far end.
#[inline]
pub(crate) fn along<V: Value>((from, to): (V, V), u: f64) -> V {
    if u == 1.0 { to } else { from.interpolate(to, u) }
}
