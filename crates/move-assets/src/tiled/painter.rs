//! Puts each layer's tiles and objects on the canvas, and collects the marks.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use move_core::{COORDINATE_MAX, Point};
use move_nav::Surface;

use super::canvas::Canvas;
use super::cover::{Coverer, Run, Shape, Window};
use super::element::Element;
use super::layers::Layer;
use super::library::Library;
use super::objects::{Object, rectangle};
use super::projection::{Pair, Projection, add};
use super::tiles;
use super::tileset::{Flips, Tile};
use crate::{AssetError, Level, MapSettings, Mark, MarkKind};

/// Templates and tiles are copied into each mark that uses them.
const MARK_BYTES_MAX: usize = 256 << 20;
/// No map is wider.
const EVERYWHERE: Window = [-0x8000..0x8000, -0x8000..0x8000];

/// What a tile puts on a layer that stands for nothing by itself, in cells from its own corner.
#[derive(Default)]
struct Stamp {
    surfaces: Vec<Surface>,
    shapes: Vec<Run>,
}

/// An object on the screen.
struct Figure {
    outline: Shape,
    /// Those of its tile.
    shapes: Vec<Shape>,
}

pub(super) struct Painter<'a> {
    canvas: Canvas,
    library: Library<'a>,
    projection: Projection,
    cell_size: u32,
    coverer: Coverer,
    budget: tiles::Budget,
    stamps: BTreeMap<u32, Stamp>,
    /// If they are wanted.
    marks: Option<Vec<Mark>>,
    mark_bytes: usize,
}

/// A tile's shapes, in a picture of `size` on the screen, counting from its top left corner.
fn scaled(tile: Option<&Tile>, own_size: Pair, flips: Flips, size: Pair, place: impl Fn(Pair) -> Pair) -> Vec<Shape> {
    let scale = |&[x, y]: &Pair| {
        let [across, down] = flips.apply([x / own_size[0], y / own_size[1]]);
        place([across * size[0], down * size[1]])
    };
    let shapes = tile.iter().flat_map(|tile| &tile.shapes);
    shapes.map(|shape| Shape { kind: shape.kind, points: shape.points.iter().map(scale).collect() }).collect()
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        canvas: Canvas,
        library: Library<'a>,
        projection: Projection,
        settings: &MapSettings,
        wants_marks: bool,
    ) -> Self {
        Self {
            canvas,
            library,
            projection,
            cell_size: settings.cell_size,
            coverer: Coverer::default(),
            budget: tiles::Budget::default(),
            stamps: BTreeMap::new(),
            marks: wants_marks.then(Vec::new),
            mark_bytes: 0,
        }
    }

    pub(super) fn paint(&mut self, layer: &Layer<'_>) -> Result<(), AssetError> {
        let has_ground = layer.surface.is_some() || self.library.reads_tiles();
        match layer.element.tag.as_str() {
            "layer" if has_ground => self.paint_tiles(layer).map_err(|error| error.or_on_line(layer.element.line)),
            "objectgroup" if has_ground || self.marks.is_some() => (layer.element.all("object"))
                .try_for_each(|object| self.paint_object(layer, object).map_err(|error| error.or_on_line(object.line))),
            _ => Ok(()),
        }
    }

    pub(super) fn finish(self) -> Result<Level, AssetError> {
        Ok(Level { grid: self.canvas.into_grid(self.cell_size)?, marks: self.marks.unwrap_or_default() })
    }

    fn paint_tiles(&mut self, layer: &Layer<'_>) -> Result<(), AssetError> {
        let Self { canvas, library, projection, coverer, budget, stamps, .. } = self;
        let side = projection.cells_per_tile as i32;
        let square: Vec<_> = (0..side).map(|row| Run { row, start: 0, end: side }).collect();
        let shift = projection.shift(layer.offset)?;
        let plain = Stamp::default();
        tiles::for_each(layer.element, projection, budget, |tile, id| {
            let corner = [0, 1].map(|axis| tile[axis] * i64::from(side) + shift[axis]);
            let stamp = match library.reads_tiles().then(|| stamps.entry(id)) {
                None => &plain,
                Some(Entry::Occupied(known)) => known.into_mut(),
                Some(Entry::Vacant(new)) => match Stamp::of(id, layer.element, library, projection, coverer)? {
                    Some(stamp) => new.insert(stamp),
                    None => &plain,
                },
            };
            let runs = if stamp.shapes.is_empty() { &square } else { &stamp.shapes };
            let own = (!stamp.shapes.is_empty()).then_some(Surface::Wall).filter(|_| stamp.surfaces.is_empty());
            let mut surfaces = layer.surface.or(own).into_iter().chain(stamp.surfaces.iter().copied());
            surfaces.try_for_each(|surface| canvas.paint(runs, corner, surface))
        })
    }

    fn paint_object(&mut self, layer: &Layer<'_>, own: &Element) -> Result<(), AssetError> {
        let template = self.library.template(own)?;
        let object = Object { own, template: template.as_deref().and_then(|template| template.child("object")) };
        let source = object.source_of("gid");
        let id = source.find("gid").map(|_| source.whole::<u32>("gid")).transpose()?.filter(|&id| id != 0);
        let found = match id {
            Some(id) if own.find("gid").is_some() => Some(self.library.tile(id, own)?),
            Some(id) => Some(self.library.template_tile(id, own)?),
            None => None,
        };
        let tile = found.as_ref().and_then(|(tileset, id)| tileset.tiles.get(id));
        let class = [object.class(), tile.map_or("", |tile| &tile.class)].into_iter().find(|class| !class.is_empty());
        let is_mark = self.marks.is_some() && (class.is_some() || !object.get("name").is_empty());
        let is_shaped = tile.is_some_and(|tile| !tile.shapes.is_empty() && tile.surfaces.is_empty());
        let mut surfaces = tile.map_or(Vec::new(), |tile| tile.surfaces.clone());
        surfaces.extend(layer.surface.or(is_shaped.then_some(Surface::Wall)).filter(|_| !object.is_text()));
        if surfaces.is_empty() && !is_mark {
            return Ok(());
        }

        self.projection.check_tile_size()?;
        let figure = match found.as_ref().zip(id) {
            Some(((tileset, local_id), id)) => self.tile_figure(object, tileset, *local_id, Flips(id))?,
            None => Figure { outline: object.shape(|it| self.projection.screen_of_pixels(it))?, shapes: Vec::new() },
        };
        let projection = self.projection;
        let in_cells = |shape: &Shape| in_cells(shape, layer.offset, &projection);
        let shapes = if figure.shapes.is_empty() { std::slice::from_ref(&figure.outline) } else { &figure.shapes };
        for shape in shapes.iter().filter(|_| !surfaces.is_empty()) {
            let runs = self.coverer.cover(&in_cells(shape), &self.canvas.window)?;
            surfaces.iter().try_for_each(|&surface| self.canvas.paint(&runs, [0; 2], surface))?;
        }
        if is_mark {
            let mut properties = tile.map(|tile| tile.properties.clone()).unwrap_or_default();
            object.add_properties(&mut properties);
            let names = [object.get("name"), class.unwrap_or_default(), layer.element.get("name")];
            self.add_mark(names, &in_cells(&figure.outline), properties)?;
        }
        Ok(())
    }

    fn tile_figure(
        &self,
        object: Object<'_>,
        tileset: &super::tileset::Tileset,
        id: u32,
        flips: Flips,
    ) -> Result<Figure, AssetError> {
        let projection = &self.projection;
        let own_size = tileset.size_of(id).unwrap_or(projection.tile);
        let size @ [width, height] = Some(object.size()?).filter(|&size| size != [0.0; 2]).unwrap_or(own_size);
        let anchor = tileset.anchor.unwrap_or([if projection.is_isometric { 0.5 } else { 0.0 }, 1.0]);
        let corner = [0, 1].map(|axis| (tileset.offset[axis] / own_size[axis] - anchor[axis]) * size[axis]);
        let turn = object.placing(|pixels| projection.screen_of_pixels(pixels))?;
        let place = |point| turn(add(corner, point));
        // The picture stands upright, so on an isometric map its ground is the diamond at its foot.
        let depth = width * projection.tile[1] / projection.tile[0];
        let middle = height - depth / 2.0;
        let diamond = vec![[width / 2.0, height - depth], [width, middle], [width / 2.0, height], [0.0, middle]];
        let points = if projection.is_isometric { diamond } else { rectangle(size) };
        Ok(Figure {
            outline: Shape { kind: MarkKind::Area, points: points.into_iter().map(place).collect() },
            shapes: scaled(tileset.tiles.get(&id), own_size, flips, size, place),
        })
    }

    fn add_mark(
        &mut self,
        names: [&str; 3],
        shape: &Shape,
        properties: BTreeMap<String, String>,
    ) -> Result<(), AssetError> {
        let texts = properties.iter().flat_map(|(name, value)| [name.as_str(), value]).chain(names);
        self.mark_bytes += texts.map(|text| size_of::<String>() + text.len()).sum::<usize>();
        self.mark_bytes += shape.points.len() * size_of::<Point>();
        if self.mark_bytes > MARK_BYTES_MAX {
            return Err(AssetError::limit(format!("the marks take more than {} MiB", MARK_BYTES_MAX >> 20)));
        }
        let world: Vec<Pair> =
            shape.points.iter().map(|point| point.map(|it| it * f64::from(self.cell_size))).collect();
        if world.iter().flatten().any(|value| value.abs() > f64::from(COORDINATE_MAX)) {
            return Err(AssetError::limit(format!("the object reaches past ±{COORDINATE_MAX} world units")));
        }
        let to_point = |[x, z]: Pair| Point::new(x.round() as i32, 0, z.round() as i32);
        let bound =
            |axis: usize, pick: fn(f64, f64) -> f64| world.iter().map(|it| it[axis]).reduce(pick).unwrap_or(0.0);
        let centre = to_point([0, 1].map(|axis| bound(axis, f64::min).midpoint(bound(axis, f64::max))));
        let mut points: Vec<_> = world.iter().copied().map(to_point).collect();
        points.dedup();
        if shape.kind == MarkKind::Area && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let [name, class, layer] = names.map(str::to_owned);
        self.marks.get_or_insert_default().push(Mark {
            name,
            class,
            layer,
            kind: shape.kind,
            points,
            centre,
            properties,
        });
        Ok(())
    }
}

fn in_cells(shape: &Shape, offset: Pair, projection: &Projection) -> Shape {
    let points = shape.points.iter().map(|&point| projection.cells_of_screen(add(point, offset))).collect();
    Shape { kind: shape.kind, points }
}

impl Stamp {
    /// `None` for a tile of which its tileset says nothing.
    fn of(
        id: u32,
        layer: &Element,
        library: &mut Library<'_>,
        projection: &Projection,
        coverer: &mut Coverer,
    ) -> Result<Option<Self>, AssetError> {
        let (tileset, local_id) = library.tile(id, layer)?;
        let Some(tile) = tileset.tiles.get(&local_id) else { return Ok(None) };
        let mut stamp = Self { surfaces: tile.surfaces.clone(), shapes: Vec::new() };
        if tile.shapes.is_empty() {
            return Ok(Some(stamp));
        }
        projection.check_tile_size()?;
        let own_size = tileset.size_of(local_id).unwrap_or(projection.tile);
        let drawn_size = if tileset.fits_grid { projection.tile } else { own_size };
        let size = Flips(id).size(drawn_size);
        // A picture of any size has its bottom left corner at that of its tile.
        let foot = if projection.is_isometric {
            [-projection.tile[0] / 2.0, projection.tile[1]]
        } else {
            projection.screen_of_tiles([0.0, 1.0])
        };
        let corner = [0, 1].map(|axis| foot[axis] + tileset.offset[axis] * drawn_size[axis] / own_size[axis]);
        for shape in scaled(Some(tile), own_size, Flips(id), size, |point| add(point, [0.0, -size[1]])) {
            stamp.shapes.extend(coverer.cover(&in_cells(&shape, corner, projection), &EVERYWHERE)?);
        }
        Ok(Some(stamp))
    }
}
