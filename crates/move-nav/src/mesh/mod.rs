//! Navigation meshes. A file uses only those in its own row or above.
//!
//! | Files | What they hold |
//! | --- | --- |
//! | `plane`, `tree`, `area`, `limits`, `error` | arithmetic, an index of boxes, and plain data |
//! | `geometry`, `height`, `regions` | what never changes, and all clones share |
//! | `ground`, `walk`, `locate`, `leg` | the mesh as one passage sees it, and straight legs |
//! | `labels`, `closest`, `search`, `funnel`, `waypoints`, `plan` | routes |
//! | `compact`, `view`, `nav_mesh`, `stored`, `build/` | the public types |

mod area;
mod build;
mod closest;
mod compact;
mod error;
mod funnel;
mod geometry;
mod ground;
mod height;
mod labels;
mod leg;
mod limits;
mod locate;
mod nav_mesh;
mod plan;
mod plane;
mod regions;
mod search;
#[cfg(feature = "serde")]
mod stored;
mod tree;
mod view;
mod walk;
mod waypoints;

pub use area::Area;
pub use build::{EdgeRule, MeshBuilder, MeshLink, MeshPolygon};
pub use error::MeshError;
pub use nav_mesh::NavMesh;
pub use view::PolygonRef;
