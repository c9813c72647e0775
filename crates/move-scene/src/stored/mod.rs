//! The layouts of saved scenes and recordings. Nothing here knows a scene.

pub(crate) mod entries;
pub(crate) mod terrain;
pub(crate) mod v1;
mod v1_frames;
pub(crate) mod v2;
