//! A hit check to make.

use move_core::{HISTORY, Heading, Instant, Passage, Point, Terrain, UnitId};

use super::figure::Figure;
use crate::error::SceneError;
use crate::space::{Bounds, Filter, Flat, Segment, check_heights, check_point, check_size, length};
use crate::unit_ref::UnitRef;

/// A question for [`Scene::hits`](crate::Scene::hits): who is in this circle, cone or line?
///
/// Shapes are over the ground, and include their borders. Sizes are at most [`RANGE_MAX`](crate::RANGE_MAX). By default
/// it asks about every unit's centre, now, at any height and through walls.
///
/// ```
/// use std::time::Duration;
/// use move_scene::move_core::{Instant, OpenGround, Rules};
/// use move_scene::{Hit, Scene, Unit};
///
/// let mut scene = Scene::new(OpenGround, Rules::default());
/// let hare = scene.spawn(Unit::at([-1000, 0, 500]).with_speed(1000).with_radius(20))?;
/// scene.travel(hare, [1000, 0, 500])?;
/// scene.advance_to(Instant::from_millis(1145));
///
/// // The hare has run on, but the archer saw it right ahead.
/// let arrow = Hit::line([0, 0, 0], [0, 0, 900], 10).edge_to_edge();
/// let seen = scene.seen_at(Duration::from_millis(200), Duration::from_millis(45));
/// assert_eq!(scene.hits(arrow)?, []);
/// assert_eq!(scene.hits(arrow.at(seen))?, [hare]);
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hit {
    origin: Point,
    shape: Shape,
    at: Option<Instant>,
    heights: Option<[i32; 2]>,
    groups: Option<u32>,
    except: Option<UnitId>,
    edge_to_edge: bool,
    needs_sight: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    Circle { radius: u32 },
    Cone { facing: Heading, reach: u32, degrees: u32 },
    Line { to: Point, width: u32 },
}

impl Hit {
    fn new(origin: Point, shape: Shape) -> Self {
        Self {
            origin,
            shape,
            at: None,
            heights: None,
            groups: None,
            except: None,
            edge_to_edge: false,
            needs_sight: false,
        }
    }

    /// A circle. Its origin is its centre.
    pub fn circle(centre: impl Into<Point>, radius: u32) -> Self {
        Self::new(centre.into(), Shape::Circle { radius })
    }

    /// A slice of a circle, which is `degrees` wide from side to side: at most 360. Its origin is its apex.
    pub fn cone(apex: impl Into<Point>, facing: Heading, reach: u32, degrees: u32) -> Self {
        Self::new(apex.into(), Shape::Cone { facing, reach, degrees })
    }

    /// A strip with square ends, which is `width` wide from side to side. Its origin is `from`.
    pub fn line(from: impl Into<Point>, to: impl Into<Point>, width: u32) -> Self {
        Self::new(from.into(), Shape::Line { to: to.into(), width })
    }

    /// Asks where units were at an instant, up to [`HISTORY`] ago. Which units there are, their groups and radii, and
    /// the terrain are those of now.
    #[must_use]
    pub fn at(self, at: Instant) -> Self {
        Self { at: Some(at), ..self }
    }

    /// Limits it to units whose y is from `low` to `high`.
    #[must_use]
    pub fn between_heights(self, low: i32, high: i32) -> Self {
        Self { heights: Some([low, high]), ..self }
    }

    /// Limits it to units that are in any of these [groups](crate::Unit::groups).
    #[must_use]
    pub fn for_groups(self, groups: u32) -> Self {
        Self { groups: Some(groups), ..self }
    }

    /// Leaves out one unit, such as the attacker.
    #[must_use]
    pub fn except(self, unit: UnitId) -> Self {
        Self { except: Some(unit), ..self }
    }

    /// Counts a unit whose [radius](crate::Unit::radius) touches the shape.
    #[must_use]
    pub fn edge_to_edge(self) -> Self {
        Self { edge_to_edge: true, ..self }
    }

    /// Leaves out units with a wall between the origin and their centre. Water hides nothing.
    #[must_use]
    pub fn in_sight(self) -> Self {
        Self { needs_sight: true, ..self }
    }

    pub(crate) fn check(self, now: Instant) -> Result<Check, SceneError> {
        let at = self.at.unwrap_or(now);
        if at > now || at < now - HISTORY {
            return Err(SceneError::OutOfHistory { at, now });
        }
        let figure = self.figure()?;
        Ok(Check { hit: self, at, figure, heights: check_heights(self.heights)?, filter: Filter::new(self.groups)? })
    }

    fn figure(&self) -> Result<Figure, SceneError> {
        let origin = check_point(self.origin)?;
        match self.shape {
            Shape::Circle { radius } => {
                Ok(Figure::Circle { centre: origin, radius: check_size(radius, "the radius")? })
            }
            Shape::Cone { degrees: 361.., .. } => Err(SceneError::TooLarge { what: "the angle", limit: 360 }),
            Shape::Cone { facing, reach, degrees } => {
                let spread = (degrees << 15).div_ceil(360) as u16;
                Ok(Figure::cone(origin, facing, check_size(reach, "the reach")?, spread))
            }
            Shape::Line { to, width } => {
                let middle = Segment { from: origin, to: check_point(to)? };
                if middle.from == middle.to {
                    return Err(SceneError::BadShape { why: "its two ends are on one spot" });
                }
                Ok(Figure::Line { middle, half_width: check_size(width, "the width")? / 2 })
            }
        }
    }
}

/// A [`Hit`] that has passed its checks.
pub(crate) struct Check {
    hit: Hit,
    at: Instant,
    figure: Figure,
    heights: Option<[i64; 2]>,
    pub(crate) filter: Filter,
}

impl Check {
    pub(crate) fn bounds(&self) -> Bounds {
        self.figure.bounds()
    }

    /// The square of a unit's distance from the origin, if it is hit. Its groups must match.
    pub(crate) fn rank(&self, terrain: &dyn Terrain, unit: UnitRef<'_>) -> Option<i128> {
        let hit = &self.hit;
        let point = if self.at == unit.now() { unit.position() } else { unit.position_at(self.at) };
        let is_hit = hit.except != Some(unit.id())
            && self.heights.is_none_or(|[low, high]| (low..=high).contains(&point.y.to_bits()))
            && self.figure.touches(point.into(), if hit.edge_to_edge { length(unit.radius()) } else { 0 })
            && (!hit.needs_sight || terrain.is_clear(hit.origin, point, Passage::LandAndWater));
        let offset = Flat::from(point - hit.origin);
        is_hit.then(|| offset.dot(offset))
    }
}
