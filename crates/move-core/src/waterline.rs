//! Where a path goes into water and out of it, and the way out for a unit that cannot swim.

use alloc::vec::Vec;

use crate::ground::first_contact;
use crate::motion::Path;
use crate::{COORDINATE_MAX, Fixed, Heading, Passage, Point, Terrain};

/// The most times that one walk changes between swimming and standing.
pub(crate) const WATERLINES_MAX: usize = 256;
/// A dip that is shorter than this only grazes the other ground.
const GRAZE: Fixed = Fixed::lit("2");
/// How many directions are tried for a shore.
const SHORE_RAYS: u16 = 32;
/// How far away a shore is looked for.
const SHORE_REACH: u32 = 100_000;

/// The distances past `from` at which `path` crosses the waterline, furthest first.
pub(crate) fn find_waterlines(terrain: &dyn Terrain, path: &Path, from: Fixed, starts_wet: bool, out: &mut Vec<Fixed>) {
    out.clear();
    let mut is_wet = starts_wet;
    let mut from = from;
    for _ in 0..WATERLINES_MAX {
        let ground = if is_wet { Passage::Water } else { Passage::Land };
        let Some(contact) = first_contact(terrain, path, from, ground) else { break };
        from = contact.distance + GRAZE;
        if from >= path.length() {
            break;
        }
        if terrain.is_water(path.point_at(from)) != is_wet {
            out.push(contact.distance);
            is_wet = !is_wet;
        }
    }
    out.reverse();
}

impl Point {
    /// For a point in water: about the nearest dry point, in whole units, that can be waded to in a straight line.
    /// `None` if there is no such shore within 100,000 units.
    pub fn nearest_shore(self, terrain: &dyn Terrain) -> Option<Self> {
        let turn = u16::MAX / SHORE_RAYS + 1;
        let landings = (0..SHORE_RAYS).filter_map(|ray| {
            let heading = Heading(ray * turn);
            let far = (self + heading.step(SHORE_REACH.into())).clamp_to_range();
            // On the waterline itself, the edge is this very point.
            let edge = terrain.obstacle(self, far, Passage::Water)?;
            let landing = Self::from((edge + heading.step(GRAZE)).on_ground(terrain).round());
            let is_dry = landing.x.abs().max(landing.z.abs()) <= COORDINATE_MAX
                && terrain.is_clear(landing, landing, Passage::Land);
            (is_dry && terrain.is_clear(self, landing, Passage::LandAndWater)).then_some(landing)
        });
        landings.min_by_key(|&landing| self.distance_squared(landing))
    }
}
