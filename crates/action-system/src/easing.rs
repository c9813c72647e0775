//! The curves that are stacked on one tween.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::curve::{Curve, Penner};

#[derive(Clone)]
pub(crate) enum Stage {
    Curve(Curve),
    /// `1 − C(1 − u)`.
    Mirrored(Curve),
    /// From 0 to 1 and back.
    Yoyo,
}

impl Stage {
    pub(crate) fn at(&self, u: f64) -> f64 {
        match self {
            Self::Curve(curve) => curve.at(u),
            Self::Mirrored(curve) => 1.0 - curve.at(1.0 - u),
            Self::Yoyo => 2.0 * u.min(1.0 - u),
        }
    }

    pub(crate) fn mirrored(&self) -> Self {
        match self.clone() {
            Self::Curve(curve) => Self::Mirrored(curve),
            Self::Mirrored(curve) => Self::Curve(curve),
            Self::Yoyo => Self::Yoyo,
        }
    }

    /// The turning points in no order, unless a custom curve keeps them to itself.
    pub(crate) fn turns(&self) -> Option<Vec<f64>> {
        match self {
            Self::Curve(curve) => curve.turns(),
            Self::Mirrored(curve) => Some(curve.turns()?.iter().map(|turn| 1.0 - turn).collect()),
            Self::Yoyo => Some([0.5].into()),
        }
    }
}

/// Stages from the outermost in. The common stacks need no pointer.
#[derive(Clone)]
pub(crate) enum Easing {
    Linear,
    Penner(Penner),
    Stack(Arc<[Stage]>),
}

impl Easing {
    pub(crate) fn new(stages: &[Stage]) -> Self {
        match stages {
            [] => Self::Linear,
            [Stage::Curve(curve)] => curve.penner().map_or_else(|| Self::Stack(stages.into()), Self::Penner),
            _ => Self::Stack(stages.into()),
        }
    }

    #[inline(always)]
    pub(crate) fn at(&self, u: f64) -> f64 {
        match self {
            Self::Linear => u,
            Self::Penner(penner) => penner.at(u),
            Self::Stack(stages) => through(stages, u),
        }
    }
}

fn through(stages: &[Stage], u: f64) -> f64 {
    stages.iter().fold(u, |u, stage| stage.at(u))
}
