//! The two ends of the trial: the server's scene, and what a client knows of it.

use std::collections::BTreeMap;

use move_core::{OpenGround, Sighting};
use move_scene::Scene;

pub(super) type Stage = Scene<OpenGround>;
/// What a client has been told, by slot.
pub(super) type Mirror = BTreeMap<u32, Sighting>;
