//! A zone to add.

use move_core::{Modifier, Point};

use crate::error::SceneError;
use crate::space::{Area, Flat, check_point, check_size};

/// A part of the ground that raises an event when a unit enters or leaves it. See [`add_zone`](crate::Scene::add_zone).
///
/// Its border belongs to it, and the y of its points is ignored. By default it is for every unit, at any height, and
/// counts a unit's centre.
///
/// ```
/// use move_scene::move_core::{EventKind, Instant, Modifier, OpenGround, Rules};
/// use move_scene::{Scene, Unit, Zone};
///
/// let mut scene = Scene::new(OpenGround, Rules::default());
/// let mud = scene.add_zone(Zone::rectangle([1000, 0, -50], [2000, 0, 50]).with_modifier(Modifier::percent(-50)))?;
/// let boar = scene.spawn(Unit::at([0, 0, 0]).with_speed(1000))?;
/// scene.travel(boar, [3000, 0, 0])?;
///
/// scene.advance_to(Instant::from_millis(2000));
/// let entry = scene.drain_events().find(|event| event.kind == EventKind::EnteredZone { zone: mud, key: 0 });
/// assert_eq!(entry.unwrap().at, Instant::from_millis(1000));
/// assert_eq!(scene.unit(boar).unwrap().position().round(), [1500, 0, 0]);
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Zone {
    shape: Shape,
    pub(super) heights: Option<[i32; 2]>,
    pub(super) groups: Option<u32>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) edge_to_edge: bool,
    pub(super) modifier: Option<Modifier>,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) key: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
enum Shape {
    Circle { centre: Point, radius: u32 },
    Rectangle { corner: Point, opposite: Point },
    Polygon { corners: Vec<Point> },
}

impl Zone {
    fn new(shape: Shape) -> Self {
        Self { shape, heights: None, groups: None, edge_to_edge: false, modifier: None, key: 0 }
    }

    /// A circle, with a radius of at most [`RANGE_MAX`](crate::RANGE_MAX).
    pub fn circle(centre: impl Into<Point>, radius: u32) -> Self {
        Self::new(Shape::Circle { centre: centre.into(), radius })
    }

    /// A box along the axes, from any two opposite corners. For one that is turned, use a polygon.
    pub fn rectangle(corner: impl Into<Point>, opposite: impl Into<Point>) -> Self {
        Self::new(Shape::Rectangle { corner: corner.into(), opposite: opposite.into() })
    }

    /// A polygon of 3 to [`CORNERS_MAX`](crate::CORNERS_MAX) corners, either way round. It may be concave, but its edges
    /// may not cross. Do not repeat the first corner.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Shape::Polygon { corners: corners.into_iter().map(Into::into).collect() })
    }

    /// Limits it to units whose y is from `low` to `high`, so that they can jump over it.
    #[must_use]
    pub fn between_heights(self, low: i32, high: i32) -> Self {
        Self { heights: Some([low, high]), ..self }
    }

    /// Limits it to units that are in any of these [groups](crate::Unit::groups).
    #[must_use]
    pub fn for_groups(self, groups: u32) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Counts a unit as soon as its [radius](crate::Unit::radius) touches the zone.
    #[must_use]
    pub fn edge_to_edge(self) -> Self {
        Self { edge_to_edge: true, ..self }
    }

    /// Puts a modifier on units while they are in it. Where such zones overlap, only the one that was added last counts.
    #[must_use]
    pub fn with_modifier(self, modifier: Modifier) -> Self {
        Self { modifier: Some(modifier), ..self }
    }

    /// Sets the host's number for it, which its events carry. Default 0.
    #[must_use]
    pub fn with_key(self, key: u64) -> Self {
        Self { key, ..self }
    }

    pub(super) fn area(&self) -> Result<Area, SceneError> {
        match self.shape {
            Shape::Circle { centre, radius } => {
                Ok(Area::Circle { centre: check_point(centre)?, radius: check_size(radius, "the radius")? })
            }
            Shape::Rectangle { corner, opposite } => {
                let first = check_point(corner)?;
                let third = check_point(opposite)?;
                if first.x == third.x || first.z == third.z {
                    return Err(SceneError::BadShape { why: "it has no width along x or along z" });
                }
                Area::polygon(&[first, Flat { x: third.x, ..first }, third, Flat { x: first.x, ..third }])
            }
            Shape::Polygon { ref corners } => {
                Area::polygon(&corners.iter().copied().map(check_point).collect::<Result<Vec<_>, _>>()?)
            }
        }
    }
}
