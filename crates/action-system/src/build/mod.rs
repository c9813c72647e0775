//! Describing actions. Everything here is immutable once built, and shared between the runs of an action.

pub(crate) mod action;
pub(crate) mod catalogue;
pub(crate) mod combinators;
mod reverse;
pub(crate) mod shape;
mod spline;
pub(crate) mod tree;
pub(crate) mod tweens;
pub(crate) mod warp;
