//! What a tileset says of its tiles.

use std::collections::BTreeMap;

use move_nav::Surface;

use super::cover::Shape;
use super::element::Element;
use super::layers::is_same_name;
use super::objects::Object;
use super::projection::{Pair, add};
use crate::error::quoted;
use crate::{AssetError, MapSettings};

#[derive(Default)]
pub(super) struct Tileset {
    tile_size: Pair,
    pub(super) offset: Pair,
    /// The point of a tile object that its position names, as shares of its size.
    pub(super) anchor: Option<Pair>,
    /// On a tile layer, each tile is scaled to the map's tile size.
    pub(super) fits_grid: bool,
    pub(super) tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub(super) struct Tile {
    /// That of its own image, if it has one.
    size: Option<Pair>,
    /// By the settings' properties.
    pub(super) surfaces: Vec<Surface>,
    /// In pixels from its top left corner. There are none unless the settings ask for them.
    pub(super) shapes: Vec<Shape>,
    pub(super) class: String,
    pub(super) properties: BTreeMap<String, String>,
}

impl Tileset {
    pub(super) fn of(element: &Element, settings: &MapSettings) -> Result<Self, AssetError> {
        let mut tiles = BTreeMap::<u32, Tile>::new();
        for tile in element.all("tile") {
            tiles.entry(tile.whole("id")?).or_default().read(tile, settings)?;
        }
        let alignment = element.get("objectalignment");
        let share = |low, high| {
            if alignment.contains(low) {
                0.0
            } else if alignment.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        Ok(Self {
            tile_size: element.pair(["tilewidth", "tileheight"])?,
            offset: element.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair(["x", "y"]))?,
            anchor: (!matches!(alignment, "" | "unspecified"))
                .then(|| [share("left", "right"), share("top", "bottom")]),
            fits_grid: element.get("tilerendersize") == "grid",
            tiles,
        })
    }

    /// `None` if it does not say.
    pub(super) fn size_of(&self, id: u32) -> Option<Pair> {
        let size = self.tiles.get(&id).and_then(|tile| tile.size).unwrap_or(self.tile_size);
        size.iter().all(|&side| side >= 1.0).then_some(size)
    }
}

impl Tile {
    fn read(&mut self, element: &Element, settings: &MapSettings) -> Result<(), AssetError> {
        let image = element.child("image").map_or(Ok([0.0; 2]), |image| image.pair(["width", "height"]))?;
        let sizes = [element.pair(["width", "height"])?, element.pair(["imagewidth", "imageheight"])?, image];
        self.size = sizes.into_iter().find(|size| *size != [0.0; 2]).or(self.size);
        self.class.push_str(Object { own: element, template: None }.class());
        let mut properties = BTreeMap::new();
        element.add_properties("", &mut properties);
        for (wanted, surface) in [(&settings.wall_property, Surface::Wall), (&settings.water_property, Surface::Water)]
        {
            for (name, value) in
                properties.iter().filter(|(name, _)| wanted.as_ref().is_some_and(|it| is_same_name(it, name)))
            {
                match value.trim().to_lowercase().as_str() {
                    "true" | "yes" | "1" => self.surfaces.push(surface),
                    "false" | "no" | "0" => {}
                    _ => {
                        let [name, value] = [name, value].map(|text| quoted(text));
                        return Err(
                            element.invalid(format!("the property {name} is {value}, but must be true or false"))
                        );
                    }
                }
            }
        }
        self.properties.append(&mut properties);
        for group in element.all("objectgroup").filter(|_| settings.tile_shapes) {
            let offset = group.pair(["offsetx", "offsety"])?;
            for own in group.all("object") {
                if own.find("template").is_some() {
                    return Err(own.invalid("a tile's shape comes from a template; detach it in Tiled"));
                }
                let mut shape = Object { own, template: None }.shape(|point| point)?;
                shape.points.iter_mut().for_each(|point| *point = add(*point, offset));
                self.shapes.extend((shape.points.len() > 1).then_some(shape));
            }
        }
        Ok(())
    }
}

/// A tile's picture, as the high bits of its id flip it.
#[derive(Clone, Copy)]
pub(super) struct Flips(pub(super) u32);

impl Flips {
    pub(super) fn size(self, [width, height]: Pair) -> Pair {
        if self.has(29) { [height, width] } else { [width, height] }
    }

    /// For a point that is given as shares of the picture's size. The diagonal flip comes first.
    pub(super) fn apply(self, shares: Pair) -> Pair {
        let [x, y] = self.size(shares);
        [if self.has(31) { 1.0 - x } else { x }, if self.has(30) { 1.0 - y } else { y }]
    }

    fn has(self, bit: u32) -> bool {
        self.0 >> bit & 1 == 1
    }
}
