//! One pass over the XML that finds the map's size and the undecoded data of the wanted layers.

use std::rc::Rc;
use std::str::FromStr;

use move_nav::{Grid, Surface};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::block::{Block, Encoding};
use crate::error::quoted;
use crate::{AssetError, MapSettings};

/// Tiled's chunks are 16 x 16, so this is a collision layer and a water layer of the largest size.
const BLOCKS_MAX: usize = 1 << 17;
const DEPTH_MAX: usize = 256;
/// How many layers an error lists.
const NAMES_MAX: usize = 20;

/// A byte offset in the text.
pub(super) struct Position(pub(super) usize);

impl Position {
    pub(super) fn line_in(self, text: &str) -> usize {
        1 + text.bytes().take(self.0).filter(|&byte| byte == b'\n').count()
    }
}

#[derive(Default)]
pub(super) struct Outline {
    pub(super) columns: u32,
    pub(super) rows: u32,
    pub(super) blocks: Vec<Block>,
}

/// An element that is open, by what its children mean.
enum Scope {
    /// The map or a group.
    Layers,
    WantedLayer {
        name: Rc<str>,
        surface: Surface,
        has_data: bool,
    },
    /// The `data` of an infinite map.
    Chunks {
        name: Rc<str>,
        surface: Surface,
        encoding: Encoding,
    },
    Block(Block),
    Ignored,
}

struct Scan<'a> {
    wanted: Vec<(&'a str, Surface)>,
    found: Vec<Surface>,
    outline: Outline,
    is_infinite: bool,
    scopes: Vec<Scope>,
    tile_layer_names: Vec<String>,
}

impl Outline {
    pub(super) fn of(text: &str, options: &MapSettings) -> Result<Self, AssetError> {
        let mut wanted = vec![(options.collision_layer.as_str(), Surface::Wall)];
        wanted.extend(options.water_layer.as_deref().map(|name| (name, Surface::Water)));
        let mut scan = Scan {
            wanted,
            found: Vec::new(),
            outline: Self::default(),
            is_infinite: false,
            scopes: Vec::new(),
            tile_layer_names: Vec::new(),
        };
        let mut reader = Reader::from_str(text);
        reader.expand_empty_elements(true);
        let mut has_ended = false;
        loop {
            let offset = reader.buffer_position();
            let step = match reader.read_event() {
                Ok(Event::Eof) if has_ended => return scan.finish(),
                Ok(Event::Eof) => Err(AssetError::invalid("the file ends before </map>")),
                Ok(Event::Start(_)) if has_ended => Err(AssetError::invalid("there is another element after </map>")),
                Ok(Event::Start(element)) => scan.enter(&element, offset),
                Ok(Event::End(_)) => scan.leave().map(|()| has_ended = scan.scopes.is_empty()),
                Ok(Event::Text(text)) => scan.add_text(|| Ok(text.unescape().map_err(malformed)?.into_owned())),
                Ok(Event::CData(text)) => scan.add_text(|| Ok(String::from_utf8_lossy(&text).into_owned())),
                Ok(_) => Ok(()),
                Err(error) => Err(malformed(error)),
            };
            step.map_err(|error| error.on_line(Position(offset).line_in(text)))?;
        }
    }
}

impl Scan<'_> {
    fn enter(&mut self, element: &BytesStart<'_>, offset: usize) -> Result<(), AssetError> {
        let scope = match (self.scopes.last_mut(), element.local_name().as_ref()) {
            (None, b"map") => self.enter_map(element)?,
            (None, other) => {
                let root = quoted(&String::from_utf8_lossy(other));
                return Err(AssetError::invalid(format!(
                    "this is not a Tiled map: its root element is {root}, not \"map\""
                )));
            }
            (Some(Scope::Layers), b"group") => Scope::Layers,
            (Some(Scope::Layers), b"layer") => self.enter_layer(element)?,
            (Some(Scope::WantedLayer { name, surface, has_data }), b"data") => {
                *has_data = true;
                let encoding = Encoding::named(&attribute(element, "encoding")?, &attribute(element, "compression")?)?;
                if self.is_infinite {
                    Scope::Chunks { name: Rc::clone(name), surface: *surface, encoding }
                } else {
                    let size = (self.outline.columns, self.outline.rows);
                    Scope::Block(Block::new(name, *surface, encoding, (0, 0), size, offset)?)
                }
            }
            (Some(Scope::Chunks { name, surface, encoding }), b"chunk") => {
                let corner = (number(element, "x")?, number(element, "y")?);
                let size = (number(element, "width")?, number(element, "height")?);
                Scope::Block(Block::new(name, *surface, *encoding, corner, size, offset)?)
            }
            (Some(Scope::Block(block)), b"tile") => {
                block.add_tile(if attribute(element, "gid")?.is_empty() { 0 } else { number(element, "gid")? })?;
                Scope::Ignored
            }
            (Some(Scope::Chunks { .. }), b"tile") => return Err(outside_chunk()),
            _ => Scope::Ignored,
        };
        if self.scopes.len() == DEPTH_MAX {
            return Err(AssetError::limit(format!("elements are nested more than {DEPTH_MAX} deep")));
        }
        self.scopes.push(scope);
        Ok(())
    }

    fn enter_map(&mut self, element: &BytesStart<'_>) -> Result<Scope, AssetError> {
        let orientation = attribute(element, "orientation")?;
        if !matches!(orientation.as_str(), "" | "orthogonal" | "isometric" | "oblique") {
            let cause = format!("the orientation is {}, whose tiles do not form a square grid", quoted(&orientation));
            return Err(AssetError::invalid(cause));
        }
        (self.outline.columns, self.outline.rows) = (number(element, "width")?, number(element, "height")?);
        Grid::check_size(self.outline.columns, self.outline.rows).map_err(AssetError::from_grid)?;
        self.is_infinite = attribute(element, "infinite")? == "1";
        Ok(Scope::Layers)
    }

    fn enter_layer(&mut self, element: &BytesStart<'_>) -> Result<Scope, AssetError> {
        let name = attribute(element, "name")?;
        if self.tile_layer_names.len() < NAMES_MAX {
            self.tile_layer_names.push(quoted(&name));
        }
        let lower_name = name.to_lowercase();
        let Some(&(_, surface)) = self.wanted.iter().find(|(wanted, _)| wanted.trim().to_lowercase() == lower_name)
        else {
            return Ok(Scope::Ignored);
        };
        for (side, cells) in [("width", self.outline.columns), ("height", self.outline.rows)] {
            if !self.is_infinite && !attribute(element, side)?.is_empty() && number::<u32>(element, side)? != cells {
                return Err(AssetError::invalid(format!(
                    "the {side} of layer {} is not the map's {cells}",
                    quoted(&name)
                )));
            }
        }
        if !self.found.contains(&surface) {
            self.found.push(surface);
        }
        Ok(Scope::WantedLayer { name: name.into(), surface, has_data: false })
    }

    fn add_text(&mut self, text: impl FnOnce() -> Result<String, AssetError>) -> Result<(), AssetError> {
        match self.scopes.last_mut() {
            Some(Scope::Block(block)) => block.add_text(&text()?),
            Some(Scope::Chunks { .. }) if !text()?.trim().is_empty() => Err(outside_chunk()),
            _ => Ok(()),
        }
    }

    fn leave(&mut self) -> Result<(), AssetError> {
        match self.scopes.pop() {
            Some(Scope::Block(_)) if self.outline.blocks.len() == BLOCKS_MAX => {
                return Err(AssetError::limit(format!("the layers to read have more than {BLOCKS_MAX} chunks")));
            }
            Some(Scope::Block(block)) => self.outline.blocks.push(block),
            Some(Scope::WantedLayer { name, has_data: false, .. }) => {
                return Err(AssetError::invalid(format!("layer {} has no <data>", quoted(&name))));
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<Outline, AssetError> {
        let Some((missing, _)) = self.wanted.iter().find(|(_, surface)| !self.found.contains(surface)) else {
            return Ok(self.outline);
        };
        let names = if self.tile_layer_names.is_empty() { "none".to_owned() } else { self.tile_layer_names.join(", ") };
        Err(AssetError::invalid(format!("the map has no tile layer named {}; it has {names}", quoted(missing))))
    }
}

fn outside_chunk() -> AssetError {
    AssetError::invalid("the map is infinite, but this layer has tiles outside any <chunk>")
}

fn malformed(error: impl std::fmt::Display) -> AssetError {
    AssetError::invalid(format!("malformed XML: {error}"))
}

/// Trimmed, and empty if it is absent.
fn attribute(element: &BytesStart<'_>, name: &str) -> Result<String, AssetError> {
    match element.try_get_attribute(name).map_err(malformed)? {
        Some(attribute) => Ok(attribute.unescape_value().map_err(malformed)?.trim().to_owned()),
        None => Ok(String::new()),
    }
}

fn number<T: FromStr>(element: &BytesStart<'_>, name: &str) -> Result<T, AssetError> {
    let text = attribute(element, name)?;
    text.parse().map_err(|_| {
        let tag = String::from_utf8_lossy(element.local_name().into_inner());
        match text.as_str() {
            "" => AssetError::invalid(format!("<{tag}> has no {name}")),
            _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
                AssetError::limit(format!("the {name} of <{tag}> is {}, which is too large", quoted(&text)))
            }
            _ => AssetError::invalid(format!("the {name} of <{tag}> is {}, but must be a whole number", quoted(&text))),
        }
    })
}
