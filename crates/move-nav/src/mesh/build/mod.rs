//! From polygons as people and tools make them to faces that are convex and meet exactly.

mod assemble;
mod builder;
mod convex;
mod input;
mod pairs;
mod piece;
mod seams;

pub use builder::MeshBuilder;
pub use input::{EdgeRule, MeshLink, MeshPolygon};
