//! Who is in a shape, now or a moment ago.

mod figure;
mod hit;
mod trails;

pub use hit::Hit;
pub(crate) use trails::Trails;
