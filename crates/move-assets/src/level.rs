//! A map, with the places that its designer has named.

use std::collections::BTreeMap;

use move_core::Point;
use move_nav::Grid;

/// A map with its marks, from [`read_level`](crate::read_level).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// The walls and the water.
    pub grid: Grid,
    /// In the order of the file.
    pub marks: Vec<Mark>,
}

/// A Tiled object that has a name or a class, such as a spawn point, a patrol or a zone.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Its name, which may be empty.
    pub name: String,
    /// Its class, which older versions of Tiled call its type. It may be empty.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// What its points make.
    pub kind: MarkKind,
    /// In whole world units, with y at 0.
    pub points: Vec<Point>,
    /// The middle of the box round those points.
    pub centre: Point,
    /// Its custom properties, as text. A member of a class is `property.member`.
    pub properties: BTreeMap<String, String>,
}

/// What the points of a [`Mark`] make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MarkKind {
    /// There is one.
    Point,
    /// A polyline.
    Line,
    /// The corners of a rectangle, polygon or tile object, or 128 round an ellipse or a capsule.
    Area,
}
