//! Which layers of a map matter.

/// How to read a Tiled map. Names match in any letter case, and layers that share a name are combined.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapSettings {
    /// The tile layer on which any tile is a wall. The default is `collision`.
    pub collision_layer: String,
    /// The tile layer on which any tile is water, unless it is a wall. By default there is no water.
    pub water_layer: Option<String>,
}

impl Default for MapSettings {
    fn default() -> Self {
        Self { collision_layer: "collision".to_owned(), water_layer: None }
    }
}
