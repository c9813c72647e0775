//! The mesh terrain.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use move_core::{Fixed, GroundChange, Link, Passage, Point, RouteError, Step, Terrain, Trip};

use super::area::Area;
use super::error::MeshError;
use super::geometry::{Crossing, Geometry};
use super::ground::Ground;
use super::labels::Labels;
use super::locate::Floor;
use super::plan::Planner;
use super::plane::{UNIT, Xz};
use super::regions::Regions;
use super::view::PolygonRef;
use super::{compact, limits};
use crate::hash::Fingerprint;

const PASSAGES: [Passage; 3] = [Passage::Land, Passage::Water, Passage::LandAndWater];

struct Shared {
    geometry: Geometry,
    regions: Regions,
    fingerprint: Fingerprint,
}

impl Shared {
    fn labels(&self, areas: &[Area], passage: Passage) -> Arc<Labels> {
        Arc::new(Labels::new(Ground { geometry: &self.geometry, areas, passage: Some(passage) }, &self.regions))
    }
}

/// A navigation mesh: polygons of ground that may lie over each other, with areas and links.
///
/// A point is on the floor that is nearest to its y, be that open or not. Open ground includes its edges and corners,
/// so a leg may run along a border or touch a corner. It may not pass between two walls that meet at a point.
///
/// Clones share their polygons, and each has its own [areas](Self::set_area). Make one with a
/// [`MeshBuilder`](crate::MeshBuilder), or read one with `move-assets`.
///
/// ```
/// use move_core::{Passage, Point, RouteError, Terrain};
/// use move_nav::{MeshBuilder, MeshPolygon};
///
/// const DOOR: u16 = 7;
/// let room = |west, east| MeshPolygon::new([[west, 0, 0], [east, 0, 0], [east, 0, 400], [west, 0, 400]]);
/// let mut builder = MeshBuilder::new();
/// builder.polygon(room(0, 500)).polygon(room(500, 550).with_area(DOOR)).polygon(room(550, 900));
/// let mesh = builder.build()?;
///
/// let mut locked = mesh.clone();
/// locked.set_open(DOOR, false)?;
/// let (bed, oven) = (Point::new(100, 0, 200), Point::new(800, 0, 200));
/// assert!(mesh.is_clear(bed, oven, Passage::Land));
/// assert_eq!(locked.obstacle(bed, oven, Passage::Land), Some(Point::new(500, 0, 200)));
/// assert_eq!(locked.route(bed, oven, Passage::Land), Err(RouteError::Unreachable));
/// assert_eq!(locked.route_near(bed, oven, Passage::Land)?, [Point::new(498, 0, 200)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct NavMesh {
    shared: Arc<Shared>,
    /// In the order of the geometry's area numbers.
    areas: Arc<[Area]>,
    has_water: bool,
    /// In the order of `PASSAGES`.
    labels: [Arc<Labels>; 3],
    search_limit: u32,
}

impl NavMesh {
    /// The most polygons: 2,097,152.
    pub const POLYGONS_MAX: usize = limits::POLYGONS_MAX;
    /// The most links, counting each direction: 262,144.
    pub const LINKS_MAX: usize = limits::LINKS_MAX;
    /// The bound on a search, unless [set](Self::with_search_limit).
    pub const SEARCH_LIMIT_DEFAULT: u32 = 1_000_000;
    /// The bytes that the [compact form](Self::to_bytes) starts with.
    pub const MAGIC: [u8; 4] = compact::MAGIC;

    pub(super) fn new(geometry: Geometry, areas: Vec<Area>) -> Self {
        let shared = Shared {
            regions: Regions::new(&geometry.parts),
            fingerprint: Fingerprint::of(&compact::write_geometry(&geometry.parts)),
            geometry,
        };
        Self {
            labels: PASSAGES.map(|passage| shared.labels(&areas, passage)),
            shared: Arc::new(shared),
            has_water: areas.iter().any(|area| area.is_water),
            areas: areas.into(),
            search_limit: Self::SEARCH_LIMIT_DEFAULT,
        }
    }

    /// Reads the [compact form](Self::to_bytes).
    ///
    /// # Errors
    /// If the bytes are something else, from a later release, cut short or unsound.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, MeshError> {
        let (parts, search_limit, areas) = compact::read(bytes)?;
        Ok(Self::new(Geometry::new(parts), areas).with_search_limit(search_limit))
    }

    /// The compact form, for clients: the whole mesh with its settings, in a layout that has a version.
    pub fn to_bytes(&self) -> Vec<u8> {
        compact::write(&self.shared.geometry.parts, self.search_limit, &self.areas)
    }

    /// A hash of the polygons, heights, links and areas as they are now, by which two ends can tell that they have the
    /// same map. It is the same on every platform and after [`to_bytes`](Self::to_bytes). It is no defence against forgery.
    pub fn fingerprint(&self) -> u64 {
        let with_area = |hash: Fingerprint, area: &Area| hash.number(area.cost_percent).number(compact::flags(*area));
        self.areas.iter().fold(self.shared.fingerprint, with_area).finish()
    }

    /// Sets how many polygons one search may visit before it fails with [`RouteError::SearchLimit`]. That bounds both
    /// time and memory. A goal in plain sight over the cheapest ground needs no search.
    #[must_use]
    pub fn with_search_limit(self, polygons: u32) -> Self {
        Self { search_limit: polygons, ..self }
    }

    /// The most polygons that one search may visit.
    pub fn search_limit(&self) -> u32 {
        self.search_limit
    }

    /// Each area that a polygon or a link is in, in order of number.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = (u16, Area)> {
        self.shared.geometry.parts.area_numbers.iter().copied().zip(self.areas.iter().copied())
    }

    /// What an area means, if the mesh has it.
    pub fn area(&self, number: u16) -> Option<Area> {
        self.slot(number).ok().map(|slot| self.areas[slot])
    }

    /// The number of the area at a point, on its floor.
    pub fn area_at(&self, at: Point) -> Option<u16> {
        let geometry = &self.shared.geometry;
        geometry.floor_at(at).map(|floor| PolygonRef::new(&geometry.parts, floor.face).area())
    }

    /// Changes what an area means in this clone, and returns what it meant.
    ///
    /// The time grows with the number of links and of separate patches of areas, and not with that of polygons.
    ///
    /// # Errors
    /// If the mesh has no such area, or the cost is out of range.
    pub fn set_area(&mut self, number: u16, area: Area) -> Result<Area, MeshError> {
        let old = self.areas[self.slot(number)?];
        self.set_areas([(number, area)]).map(|()| old)
    }

    /// As [`set_area`](Self::set_area), for many in the time of one.
    ///
    /// # Errors
    /// As for that. Nothing is then changed.
    pub fn set_areas(&mut self, changes: impl IntoIterator<Item = (u16, Area)>) -> Result<(), MeshError> {
        let mut areas = self.areas.to_vec();
        for (number, area) in changes {
            areas[self.slot(number)?] = area.checked()?;
        }
        for (labels, passage) in self.labels.iter_mut().zip(PASSAGES) {
            let state = |area: &Area| (area.is_open, area.is_open_to(passage));
            if !areas.iter().map(state).eq(self.areas.iter().map(state)) {
                *labels = self.shared.labels(&areas, passage);
            }
        }
        self.has_water = areas.iter().any(|area| area.is_water);
        self.areas = areas.into();
        Ok(())
    }

    /// Opens or shuts an area in this clone, as a door, and returns whether it was open.
    ///
    /// # Errors
    /// If the mesh has no such area.
    pub fn set_open(&mut self, number: u16, is_open: bool) -> Result<bool, MeshError> {
        let area = self.areas[self.slot(number)?];
        self.set_area(number, area.with_open(is_open)).map(|old| old.is_open)
    }

    /// The change that opens or shuts an area, for a scene to make and tell its clients of.
    pub const fn door(area: u16, is_open: bool) -> GroundChange {
        GroundChange { part: area as u32, state: is_open as u32 }
    }

    /// The least and the greatest x, y and z of the ground.
    pub fn bounds(&self) -> [Point; 2] {
        let bounds = self.shared.geometry.bounds;
        [bounds.low.into(), bounds.high.into()]
    }

    /// The polygons, as they were cut up and joined.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = PolygonRef<'_>> {
        let parts = &self.shared.geometry.parts;
        (0..parts.faces.len() as u32).map(|face| PolygonRef::new(parts, face))
    }

    /// The links, open or not, each with the number of its area. One that goes both ways comes twice.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (Link, u16)> {
        let parts = &self.shared.geometry.parts;
        parts.crossings.iter().map(|crossing| (crossing.link(), parts.area_numbers[usize::from(crossing.area)]))
    }

    /// The open ground that is nearest in three dimensions: in whole units, and over a unit from borders where there is
    /// room. `None` if there is none among the [nearest polygons](Self::with_search_limit).
    pub fn nearest(&self, to: Point, passage: Passage) -> Option<Point> {
        let ground = self.ground(passage);
        let closest = ground.closest(to, ground.geometry.bounds, self.search_limit, |face| ground.is_open(face));
        closest.ok()?
    }

    /// Whether the trip can get all the way to its goal. It takes no search.
    pub fn is_reachable(&self, trip: &Trip) -> bool {
        let planner = self.planner(trip.passage);
        let ends = planner.ground.footing(trip.from).zip(planner.ground.footing(trip.to));
        ends.is_some_and(|(start, goal)| planner.can_reach([start.face, goal.face], trip.takes_links))
    }

    /// What a route costs: its length over x and z in each area, times that area's cost. A link counts its span.
    /// `None` if a leg is not clear, or a link cannot be taken there.
    pub fn cost(&self, mut from: Point, steps: &[Step], passage: Passage) -> Option<Fixed> {
        let ground = self.ground(passage);
        let mut total = Fixed::ZERO;
        for step in steps {
            let cost = match *step {
                Step::Walk(to) => ground.leg_cost(ground.footing(from)?, ground.footing(to)?)?,
                Step::Cross(link) => {
                    let crossing = self.crossings(from, link.to, passage).find(|crossing| crossing.link() == link)?;
                    let percent = self.areas[usize::from(crossing.area)].cost_percent;
                    link.from.distance(link.to).saturating_mul_int(percent.into()) / 100
                }
            };
            total = total.saturating_add(cost);
            from = step.end();
        }
        Some(total)
    }

    /// The open links between two points.
    fn crossings(&self, from: Point, to: Point, passage: Passage) -> impl Iterator<Item = &Crossing> {
        let ground = self.ground(passage);
        let is_at = move |point: Point, end: [i32; 3]| {
            let end = Point::from(end);
            let floor = |y| ground.geometry.floor_at(Point { y, ..end }).map(|floor| floor.face);
            end.is_within(Fixed::ONE, point) && floor(point.y) == floor(end.y)
        };
        let near = ground.geometry.crossings_near(from);
        near.filter(move |link| ground.can_cross(link) && is_at(from, link.ends[0]) && is_at(to, link.ends[1]))
    }

    fn slot(&self, number: u16) -> Result<usize, MeshError> {
        self.shared.geometry.parts.area_numbers.binary_search(&number).map_err(|_| MeshError::NoArea { area: number })
    }

    #[inline]
    fn ground(&self, passage: Passage) -> Ground<'_> {
        Ground { geometry: &self.shared.geometry, areas: &self.areas, passage: Some(passage) }
    }

    fn planner(&self, passage: Passage) -> Planner<'_> {
        let [land, water, both] = &self.labels;
        let labels = match passage {
            Passage::Land => land,
            Passage::Water => water,
            Passage::LandAndWater => both,
        };
        Planner { ground: self.ground(passage), regions: &self.shared.regions, labels, search_limit: self.search_limit }
    }

    fn points(&self, from: Point, to: Point, passage: Passage, goes_near: bool) -> Result<Vec<Point>, RouteError> {
        let mut trip = Trip::new(from, to, passage);
        trip.takes_links = false;
        trip.goes_near = goes_near;
        Ok(self.plan(&trip)?.into_iter().map(Step::end).collect())
    }
}

impl Terrain for NavMesh {
    /// The point at which the leg leaves open ground, with y on the floor.
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        let ground = self.ground(passage);
        ground.leg(from, to).err().map(|stop| ground.obstacle(from, &stop))
    }

    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        self.ground(passage).leg(from, to).is_ok()
    }

    fn follow_floor(&self, from: Point, to: Point, passage: Passage) -> Result<Point, Point> {
        let ground = self.ground(passage);
        match ground.follow(from, to) {
            Ok(end) => Ok(Point { y: ground.point_at(end).y, ..to }),
            Err(stop) => Err(ground.obstacle(from, &stop)),
        }
    }

    fn has_floors(&self) -> bool {
        true
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.fingerprint())
    }

    /// See [`NavMesh::door`].
    fn change(&mut self, change: GroundChange) -> Option<u32> {
        let is_open = [false, true].get(change.state as usize)?;
        self.set_open(change.part.try_into().ok()?, *is_open).ok().map(u32::from)
    }

    /// A floor that is up to half a unit higher counts too, since heights on the wire are rounded.
    fn floor_below(&self, at: Point, passage: Passage) -> Option<Point> {
        let (ground, place) = (self.ground(passage), Xz::of_point(at));
        let top = at.y.to_bits().saturating_add(UNIT / 2);
        let mut best: Option<Floor> = None;
        ground.geometry.each_floor(place, |floor| {
            if floor.height <= top && best.is_none_or(|best| (floor.height, best.face) > (best.height, floor.face)) {
                best = Some(floor);
            }
        });
        best.filter(|&floor| ground.footing_on(floor, place).is_some()).map(|floor| place.at_height(floor.height))
    }

    fn link(&self, from: Point, to: Point, passage: Passage) -> Option<Link> {
        let links = self.crossings(from, to, passage).map(Crossing::link);
        links.min_by_key(|link| link.from.distance(from) + link.to.distance(to))
    }

    /// The shore counts as water, though walkers may touch it.
    fn is_water(&self, at: Point) -> bool {
        let ground = self.ground(Passage::Water);
        if !self.has_water {
            return false;
        }
        let place = Xz::of_point(at);
        ground.geometry.floor_at(at).is_some_and(|floor| {
            Ground::bare(ground.geometry).joined_at(floor.face, place, |face| ground.area(face).is_water).is_some()
                || ground.footing_on(floor, place).is_some()
        })
    }

    /// `None` where there is no floor within 2 units in x and z.
    fn ground_height(&self, at: Point) -> Option<Fixed> {
        self.shared.geometry.floor_at(at).map(|floor| Fixed::from_bits(floor.height))
    }

    /// It takes the polygons to be spread evenly, so that a leg right across meets the square root of their number.
    fn leg_work(&self, from: Point, to: Point) -> u32 {
        const POLYGON_WORK: u64 = 8;
        let [low, high] = self.bounds();
        let span =
            |a: Point, b: Point| a.x.to_bits().abs_diff(b.x.to_bits()).max(a.z.to_bits().abs_diff(b.z.to_bits()));
        let extent = span(low, high).max(1);
        let crossed = span(from, to).min(extent) * self.polygons().len().isqrt() as u64 / extent;
        (POLYGON_WORK * (2 + crossed)) as u32
    }

    fn ground_detail(&self) -> Option<Fixed> {
        let Geometry { bounds, parts, .. } = &self.shared.geometry;
        (bounds.low[1] != bounds.high[1]).then(|| parts.ground_detail.into())
    }

    /// Every point but `to` is whole, on the ground, and a few units off the corner that it goes round if there is room.
    fn route(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        self.points(from, to, passage, false)
    }

    /// Out of reach, it ends at the point in reach that is nearest in three dimensions.
    fn route_near(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        self.points(from, to, passage, true)
    }

    fn plan(&self, trip: &Trip) -> Result<Vec<Step>, RouteError> {
        self.planner(trip.passage).plan(trip)
    }
}

impl PartialEq for NavMesh {
    fn eq(&self, other: &Self) -> bool {
        self.search_limit == other.search_limit
            && self.areas == other.areas
            && (Arc::ptr_eq(&self.shared, &other.shared) || self.shared.geometry.parts == other.shared.geometry.parts)
    }
}

impl Eq for NavMesh {}

impl fmt::Debug for NavMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NavMesh")
            .field("polygons", &self.polygons().len())
            .field("links", &self.links().len())
            .field("bounds", &self.bounds())
            .field("search_limit", &self.search_limit)
            .finish_non_exhaustive()
    }
}
