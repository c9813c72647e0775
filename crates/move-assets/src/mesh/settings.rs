//! What a mesh file does not say.

use std::collections::{BTreeMap, BTreeSet};

use move_nav::Area;

/// How to read a navigation mesh. A compact mesh is in world units already, so only `areas` applies to it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MeshSettings {
    /// World units to one of the file's. The default, 100, turns metres into centimetres.
    pub scale: f64,
    /// Negates x, for an exporter that changed the handedness. Default false.
    pub mirror: bool,
    /// What areas mean, in place of what the file says. Those that the mesh lacks are passed over, so that one set of
    /// settings serves every level of a game.
    pub areas: BTreeMap<u16, Area>,
    /// The areas whose links are teleports, not jumps.
    pub teleport_areas: BTreeSet<u16>,
    /// Detour polygons and links with any of these flags are left out. Default 0.
    pub excluded_flags: u16,
    /// How far apart in height two edges may be and still be joined, in world units. By default it is twice the climb
    /// that a Detour file was baked with, and 0.9 of the file's units for OBJ.
    pub step_height: Option<u32>,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            scale: 100.0,
            mirror: false,
            areas: BTreeMap::new(),
            teleport_areas: BTreeSet::new(),
            excluded_flags: 0,
            step_height: None,
        }
    }
}
