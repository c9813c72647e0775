//! The tilesets and templates of a map. Each file is opened when it is first needed, and only once.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use move_nav::Surface;

use super::element::Element;
use super::tiles::ID_BITS;
use super::tileset::{Tile, Tileset};
use super::{json, xml};
use crate::error::quoted;
use crate::file::Open;
use crate::{AssetError, AssetErrorKind, FILE_BYTES_MAX, MapSettings, file};

const FILES_MAX: usize = 10_000;

pub(super) struct Library<'a> {
    settings: &'a MapSettings,
    open: Open<'a>,
    /// The map's, in the order of their first ids.
    listed: Vec<(u32, &'a Element, Option<Rc<Tileset>>)>,
    tilesets: BTreeMap<String, Rc<Tileset>>,
    templates: BTreeMap<String, Rc<Element>>,
    file_count: usize,
    byte_count: usize,
}

/// `tag` is what a JSON file is if it does not say.
pub(super) fn parse_tree(text: &str, tag: &str) -> Result<Element, AssetError> {
    if text.trim_start().starts_with('{') { json::parse(text, tag) } else { xml::parse(text) }
}

impl<'a> Library<'a> {
    pub(super) fn new<'b: 'a>(map: &'a Element, settings: &'a MapSettings, open: Open<'b>) -> Result<Self, AssetError> {
        let first_id = |element: &Element| element.get("firstgid").parse().unwrap_or(1);
        let mut listed: Vec<_> = map.all("tileset").map(|element| (first_id(element), element, None)).collect();
        listed.sort_by_key(|&(first_id, ..)| first_id);
        let (tilesets, templates) = Default::default();
        let mut library = Self { settings, open, listed, tilesets, templates, file_count: 0, byte_count: 0 };
        if library.reads_tiles() {
            library.check_settings()?;
        }
        Ok(library)
    }

    /// Whether what a tile is matters, and not only its layer.
    pub(super) fn reads_tiles(&self) -> bool {
        self.settings.tile_shapes || self.settings.wall_property.is_some() || self.settings.water_property.is_some()
    }

    /// The tileset of one of the map's ids, and the tile's id in that. `user` is what has the id.
    pub(super) fn tile(&mut self, id: u32, user: &Element) -> Result<(Rc<Tileset>, u32), AssetError> {
        let id = id & ID_BITS;
        match self.listed.partition_point(|&(first_id, ..)| first_id <= id).checked_sub(1) {
            Some(index) => Ok((self.listed_tileset(index)?, id - self.listed[index].0)),
            None if self.reads_tiles() => Err(user.invalid(format!("tile {id} is in none of the map's tilesets"))),
            None => Ok((Rc::default(), 0)),
        }
    }

    /// The same for the id in a template, which has a tileset of its own.
    pub(super) fn template_tile(&mut self, id: u32, user: &Element) -> Result<(Rc<Tileset>, u32), AssetError> {
        let template = self.template(user)?;
        let listed = template.as_deref().and_then(|template| template.child("tileset"));
        let listed = listed.ok_or_else(|| user.invalid("the object's template has a tile, but no tileset"))?;
        let folder = user.get("template").rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
        let tileset = self.tileset_file(&(folder + listed.get("source")), user)?;
        Ok((tileset, (id & ID_BITS).saturating_sub(listed.get("firstgid").parse().unwrap_or(1))))
    }

    /// The whole file that an object names.
    pub(super) fn template(&mut self, object: &Element) -> Result<Option<Rc<Element>>, AssetError> {
        let path = object.get("template");
        if !path.is_empty() && !self.templates.contains_key(path) {
            let template = self.read(path, "template").map_err(|error| error.in_part("template", path, object.line))?;
            self.templates.insert(path.to_owned(), template.into());
        }
        Ok(self.templates.get(path).cloned())
    }

    /// A misspelt property would leave a map with no walls.
    fn check_settings(&mut self) -> Result<(), AssetError> {
        let tilesets = (0..self.listed.len()).map(|index| self.listed_tileset(index)).collect::<Result<Vec<_>, _>>()?;
        let any = |holds: &dyn Fn(&Tile) -> bool| tilesets.iter().any(|tileset| tileset.tiles.values().any(holds));
        for (name, surface) in
            [(&self.settings.wall_property, Surface::Wall), (&self.settings.water_property, Surface::Water)]
        {
            if let Some(name) = name.as_ref().filter(|_| !any(&|tile| tile.surfaces.contains(&surface))) {
                return Err(AssetError::invalid(format!(
                    "the property {} is true for no tile of the map's tilesets",
                    quoted(name)
                )));
            }
        }
        Ok(())
    }

    fn listed_tileset(&mut self, index: usize) -> Result<Rc<Tileset>, AssetError> {
        let (_, element, known) = &self.listed[index];
        let tileset = match (known, element.get("source")) {
            (Some(tileset), _) => return Ok(tileset.clone()),
            (None, "") => Tileset::of(element, self.settings)?.into(),
            (None, path) => self.tileset_file(path, element)?,
        };
        Ok(self.listed[index].2.insert(tileset).clone())
    }

    /// One that is absent counts as plain, unless what its tiles are matters. Servers are seldom given the art.
    fn tileset_file(&mut self, path: &str, user: &Element) -> Result<Rc<Tileset>, AssetError> {
        if !self.tilesets.contains_key(path) {
            // Tiled's own, for automapping.
            let is_built_in = path.starts_with(":/") || path.starts_with("qrc:");
            let tileset = match self.read(path, "tileset") {
                Err(error)
                    if error.kind() == AssetErrorKind::Io(io::ErrorKind::NotFound)
                        && (is_built_in || !self.reads_tiles()) =>
                {
                    Ok(Tileset::default())
                }
                element => element.and_then(|element| Tileset::of(&element, self.settings)),
            };
            let tileset = tileset.map_err(|error| error.in_part("tileset", path, user.line))?;
            self.tilesets.insert(path.to_owned(), tileset.into());
        }
        Ok(self.tilesets[path].clone())
    }

    fn read(&mut self, path: &str, tag: &str) -> Result<Element, AssetError> {
        self.file_count += 1;
        if self.file_count > FILES_MAX {
            return Err(AssetError::limit(format!("a map may name at most {FILES_MAX} files")));
        }
        let bytes = (self.open)(path).map_err(AssetError::from_io)?;
        self.byte_count += bytes.len();
        if self.byte_count > FILE_BYTES_MAX {
            return Err(AssetError::limit(format!(
                "the files that the map names are over {} MiB",
                FILE_BYTES_MAX >> 20
            )));
        }
        let root = parse_tree(&file::text(&bytes)?, tag)?;
        if root.tag == tag {
            Ok(root)
        } else {
            Err(root.invalid(format!("this is not a {tag}, but a {}", quoted(&root.tag))))
        }
    }
}
