//! The water that a unit which may not swim can use to get out.

use crate::{Fixed, Passage, Point, Terrain};

/// How much further from its shore a unit may stray than it was put.
const MARGIN: u32 = 200;
/// A unit this little outside is still in the same water, so that an inexact claim cannot earn a new allowance.
const RIM: Fixed = Fixed::lit("32");
/// Enough to find the rim to a unit on the longest leg.
const BISECTIONS: u32 = 32;

/// The water that is open to a unit which was put in it without leave to swim: a circle round the nearest shore.
///
/// The server and the client each work it out from the positions in requests, and every correction brings them into step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Wading {
    /// The centre, which is on land.
    pub shore: [i32; 3],
    /// 200 more than the unit was away from it.
    pub radius: u32,
}

impl Wading {
    /// A circle round `shore`.
    pub const fn new(shore: [i32; 3], radius: u32) -> Self {
        Self { shore, radius }
    }

    /// The allowance of a unit in water at `at`. It keeps the one from `before` while that still leads out.
    /// `None` if no shore is in sight, and then all water is open.
    pub fn at(terrain: &dyn Terrain, at: Point, before: Option<Self>) -> Option<Self> {
        before.filter(|before| before.leads_out(terrain, at)).or_else(|| {
            let shore = at.nearest_shore(terrain)?;
            Some(Self::new(shore.round(), at.distance(shore).saturating_to_num::<u32>().saturating_add(MARGIN)))
        })
    }

    pub(crate) fn covers(self, at: Point) -> bool {
        at.is_within(Fixed::from(self.radius) + RIM, self.shore.into())
    }

    fn leads_out(self, terrain: &dyn Terrain, at: Point) -> bool {
        let shore = Point::from(self.shore);
        let stays_inside = |route: &[Point]| route.iter().all(|corner| corner.is_within(self.radius.into(), shore));
        self.covers(at)
            && terrain.is_clear(shore, shore, Passage::Land)
            && terrain.route(at, shore, Passage::LandAndWater).is_ok_and(|route| stays_inside(&route))
    }

    /// The first point at which a leg touches a wall, or water that is not open.
    pub fn obstacle(self, terrain: &dyn Terrain, from: Point, to: Point) -> Option<Point> {
        let shore = Point::from(self.shore);
        if !self.covers(from) {
            return terrain.obstacle(from, to, Passage::Land);
        }
        if to.is_within(self.radius.into(), shore) {
            return terrain.obstacle(from, to, Passage::LandAndWater);
        }
        let radius = from.distance(shore).max(self.radius.into());
        let mut inside = 0;
        for bit in (0..BISECTIONS).rev() {
            let further = inside | 1 << bit;
            if from.lerp(to, further, 1 << BISECTIONS).is_within(radius, shore) {
                inside = further;
            }
        }
        let rim = from.lerp(to, inside, 1 << BISECTIONS);
        let water = terrain.obstacle(rim, to, Passage::Land);
        let wall = terrain.obstacle(from, to, Passage::LandAndWater);
        water.into_iter().chain(wall).min_by_key(|&contact| from.distance_squared(contact))
    }
}
