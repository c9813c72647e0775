//! A map's layers without their groups, and what each stands for.

use move_nav::Surface;

use super::element::Element;
use super::projection::{Pair, Projection, add};
use super::tiles;
use crate::error::quoted;
use crate::{AssetError, MapSettings};

/// How many layers an error lists.
const NAMES_MAX: usize = 20;

pub(super) struct Layer<'a> {
    /// A `layer` or an `objectgroup`.
    pub(super) element: &'a Element,
    /// What its name makes of all that is on it, or that of a group round it.
    pub(super) surface: Option<Surface>,
    /// On the screen, with those of its groups.
    pub(super) offset: Pair,
}

pub(super) struct Layers<'a> {
    pub(super) list: Vec<Layer<'a>>,
    /// Each name to look for, and whether it was found.
    wanted: Vec<(&'a str, Surface, bool)>,
    names: Vec<String>,
}

pub(super) fn is_same_name(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}

impl<'a> Layers<'a> {
    pub(super) fn of(map: &'a Element, settings: &'a MapSettings) -> Result<Self, AssetError> {
        let has_other_walls = settings.tile_shapes || settings.wall_property.is_some();
        let is_optional = has_other_walls && settings.collision_layer == MapSettings::default().collision_layer;
        let mut wanted = vec![(settings.collision_layer.as_str(), Surface::Wall, is_optional)];
        wanted.extend(settings.water_layer.as_deref().map(|name| (name, Surface::Water, false)));
        let mut layers = Self { list: Vec::new(), wanted, names: Vec::new() };
        layers.add_all(map, None, [0.0; 2])?;

        let Some((missing, ..)) = layers.wanted.iter().find(|(.., is_found)| !is_found) else { return Ok(layers) };
        let names = if layers.names.is_empty() { "none".to_owned() } else { layers.names.join(", ") };
        Err(AssetError::invalid(format!("the map has no layer named {}; it has {names}", quoted(missing))))
    }

    /// A layer's own name comes before its group's.
    fn add_all(&mut self, group: &'a Element, surface: Option<Surface>, offset: Pair) -> Result<(), AssetError> {
        for element in group.children.iter().filter(|it| matches!(it.tag.as_str(), "group" | "layer" | "objectgroup")) {
            let name = element.get("name");
            if self.names.len() < NAMES_MAX {
                self.names.push(quoted(name));
            }
            let own = self.wanted.iter_mut().find(|(wanted, ..)| is_same_name(wanted, name));
            let surface = own.map_or(surface, |(_, surface, is_found)| {
                *is_found = true;
                Some(*surface)
            });
            let offset = add(offset, element.pair(["offsetx", "offsety"])?);
            match element.tag.as_str() {
                "group" => self.add_all(element, surface, offset)?,
                _ => self.list.push(Layer { element, surface, offset }),
            }
        }
        Ok(())
    }

    /// The first and the last tile of the smallest box that holds the stated size and every tile.
    pub(super) fn extent(&self, projection: &Projection) -> Result<[[i64; 2]; 2], AssetError> {
        let [mut first, mut last] = [[0; 2], projection.size.map(|side| i64::from(side) - 1)];
        let mut budget = tiles::Budget::default();
        let side = i64::from(projection.cells_per_tile);
        for layer in self.list.iter().filter(|layer| projection.is_infinite && layer.element.tag == "layer") {
            let shift = projection.shift(layer.offset)?;
            tiles::for_each(layer.element, projection, &mut budget, |tile, _| {
                for axis in 0..2 {
                    let cell = tile[axis] * side + shift[axis];
                    first[axis] = first[axis].min(cell.div_euclid(side));
                    last[axis] = last[axis].max((cell + side - 1).div_euclid(side));
                }
                Ok(())
            })?;
        }
        Ok([first, last])
    }
}
