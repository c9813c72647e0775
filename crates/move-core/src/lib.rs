//! Exact character movement.
