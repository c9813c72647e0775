//! An object, with what its template adds, and its shape.

use std::collections::BTreeMap;

use super::cover::Shape;
use super::element::Element;
use super::projection::{Pair, add, turned};
use crate::error::quoted;
use crate::{AssetError, MarkKind};

const ROUND_CORNERS: usize = 128;
const SHAPE_TAGS: [&str; 6] = ["polygon", "polyline", "ellipse", "capsule", "point", "text"];

#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    pub(super) own: &'a Element,
    pub(super) template: Option<&'a Element>,
}

pub(super) fn rectangle([width, height]: Pair) -> Vec<Pair> {
    vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]
}

/// A rectangle whose corners are quarters of an ellipse with these radii.
fn rounded(size: Pair, radii: Pair) -> Vec<Pair> {
    let per_quarter = ROUND_CORNERS / 4;
    let corner = |index: usize| {
        let quarter = index / per_quarter;
        let share = (index % per_quarter) as f64 / (per_quarter - 1) as f64;
        let direction = turned([1.0, 0.0], 90.0 * (quarter as f64 + share));
        let is_far = [matches!(quarter, 0 | 3), quarter < 2];
        [0, 1].map(
            |axis| if is_far[axis] { size[axis] - radii[axis] } else { radii[axis] } + direction[axis] * radii[axis],
        )
    };
    (0..ROUND_CORNERS).map(corner).collect()
}

impl<'a> Object<'a> {
    /// The element whose word on an attribute counts.
    pub(super) fn source_of(&self, name: &str) -> &'a Element {
        self.template.filter(|_| self.own.find(name).is_none()).unwrap_or(self.own)
    }

    pub(super) fn get(&self, name: &str) -> &'a str {
        self.source_of(name).get(name)
    }

    pub(super) fn number(&self, name: &str) -> Result<f64, AssetError> {
        self.source_of(name).number(name).map_err(|error| error.on_line(self.own.line))
    }

    pub(super) fn size(&self) -> Result<Pair, AssetError> {
        Ok([self.number("width")?, self.number("height")?])
    }

    pub(super) fn class(&self) -> &'a str {
        [self.get("class"), self.get("type")].into_iter().find(|class| !class.is_empty()).unwrap_or_default()
    }

    pub(super) fn add_properties(&self, found: &mut BTreeMap<String, String>) {
        self.template.into_iter().chain([self.own]).for_each(|element| element.add_properties("", found));
    }

    pub(super) fn is_text(&self) -> bool {
        self.form().is_some_and(|form| form.tag == "text")
    }

    /// Its shape on the screen. `screen_of` leads there from the pixels that it is placed in.
    pub(super) fn shape(&self, screen_of: impl Fn(Pair) -> Pair) -> Result<Shape, AssetError> {
        let size = self.size()?;
        let (kind, points) = match self.form().map(|form| (form.tag.as_str(), form)) {
            Some(("polygon", form)) => (MarkKind::Area, self.points_of(form)?),
            Some(("polyline", form)) => (MarkKind::Line, self.points_of(form)?),
            Some(("point", _)) => (MarkKind::Point, vec![[0.0; 2]]),
            // Before Tiled had points, this was one.
            _ if size == [0.0; 2] => (MarkKind::Point, vec![[0.0; 2]]),
            Some(("ellipse", _)) => (MarkKind::Area, rounded(size, size.map(|side| side / 2.0))),
            Some(("capsule", _)) => (MarkKind::Area, rounded(size, [size[0].min(size[1]) / 2.0; 2])),
            _ => (MarkKind::Area, rectangle(size)),
        };
        let place = self.placing(&screen_of)?;
        Ok(Shape { kind, points: points.into_iter().map(|point| place(screen_of(point))).collect() })
    }

    /// Takes a point of the screen that counts from the object's position, and turns it round that.
    pub(super) fn placing(&self, screen_of: impl Fn(Pair) -> Pair) -> Result<impl Fn(Pair) -> Pair, AssetError> {
        let position = screen_of(self.own.pair(["x", "y"])?);
        let degrees = self.number("rotation")?;
        Ok(move |point| add(position, turned(point, degrees)))
    }

    fn form(&self) -> Option<&'a Element> {
        let mut children = [self.own].into_iter().chain(self.template).flat_map(|element| &element.children);
        children.find(|child| SHAPE_TAGS.contains(&child.tag.as_str()))
    }

    fn points_of(&self, form: &Element) -> Result<Vec<Pair>, AssetError> {
        let parse = |text: &str| {
            let (x, y) =
                text.split_once(',').ok_or_else(|| form.invalid(format!("{} is not a point", quoted(text))))?;
            Ok([form.parse_number("x", x)?, form.parse_number("y", y)?])
        };
        let points: Result<Vec<_>, AssetError> = form.get("points").split_whitespace().map(parse).collect();
        match points.map_err(|error| error.on_line(self.own.line))? {
            points if points.is_empty() => Err(self.own.invalid(format!("the {} has no points", form.tag))),
            points => Ok(points),
        }
    }
}
