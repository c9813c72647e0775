//! The order of the work.

use alloc::vec;
use alloc::vec::Vec;

use super::input::{MeshLink, MeshPolygon};
use super::piece::{Allowance, Piece, Rim, area_of};
use super::seams::Mends;
use super::{assemble, convex, pairs};
use crate::mesh::area::Area;
use crate::mesh::error::MeshError;
use crate::mesh::geometry::{Geometry, Parts};
use crate::mesh::limits::{CORNERS_MAX, DETAIL_MAX, LINKS_MAX, POLYGONS_MAX, TRIANGLES_MAX};
use crate::mesh::nav_mesh::NavMesh;
use crate::mesh::plane::is_in_range;

/// A mend can flatten a sliver, whose neighbours then need one. What is still apart after this many stays a border.
const MENDS_MAX: usize = 8;

/// Makes a [`NavMesh`] from polygons and links.
///
/// Polygons are joined wherever their edges run along each other, to within about a unit in x and z and a
/// [step](Self::step_height) in y. They need not share corners. So a wall must be at least 2 units thick, or be
/// [marked](crate::EdgeRule::Wall).
///
/// ```
/// use move_core::{Passage, Point, Step, Terrain, Trip};
/// use move_nav::{MeshBuilder, MeshLink, MeshPolygon};
///
/// let floor = |side, y| MeshPolygon::new([[0, y, 0], [side, y, 0], [side, y, side], [0, y, side]]);
/// let mut builder = MeshBuilder::new();
/// builder.polygon(floor(1000, 0)).polygon(floor(400, 300));
/// builder.link(MeshLink::new(1, [380, 300, 200], [500, 0, 200]));
/// let mesh = builder.build()?;
///
/// let (roof, cellar) = (Point::new(200, 300, 200), Point::new(200, 0, 200));
/// let way_down = mesh.plan(&Trip::new(roof, cellar, Passage::Land))?;
/// assert!(matches!(way_down[..], [Step::Walk(_), Step::Cross(_), Step::Walk(_)]));
/// assert!(!mesh.is_reachable(&Trip::new(cellar, roof, Passage::Land)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct MeshBuilder {
    polygons: Vec<MeshPolygon>,
    links: Vec<MeshLink>,
    step_height: u32,
    ground_detail: u32,
}

impl Default for MeshBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl MeshBuilder {
    /// A builder with nothing in it.
    pub fn new() -> Self {
        Self { polygons: Vec::new(), links: Vec::new(), step_height: 90, ground_detail: 50 }
    }

    /// Adds a polygon.
    pub fn polygon(&mut self, polygon: MeshPolygon) -> &mut Self {
        self.polygons.push(polygon);
        self
    }

    /// Adds a link.
    pub fn link(&mut self, link: MeshLink) -> &mut Self {
        self.links.push(link);
        self
    }

    /// Sets how far apart in y two edges may be and still be joined. Default 90.
    pub fn step_height(&mut self, units: u32) -> &mut Self {
        self.step_height = units;
        self
    }

    /// Sets how far apart paths sample the height of the ground, at least 1. Default 50.
    pub fn ground_detail(&mut self, units: u32) -> &mut Self {
        self.ground_detail = units.max(1);
        self
    }

    /// The mesh, with every area as [`Area::GROUND`].
    ///
    /// # Errors
    /// If it is empty or past a limit, a polygon crosses itself, or a link has no ground at an end.
    pub fn build(&self) -> Result<NavMesh, MeshError> {
        self.check()?;
        let corners = self.polygons.iter().map(|polygon| polygon.corners.len() + polygon.detail.len()).sum::<usize>();
        let mut allowance = Allowance::new(corners + 2 * self.links.len());
        let mut pieces = self.pieces(&mut allowance)?;
        let mut twins = pairs::twins(&pieces, self.step_height, &mut allowance)?;
        for _ in 0..MENDS_MAX {
            let mends = Mends::find(&pieces, &twins, self.step_height, &mut allowance)?;
            if mends.is_empty() {
                break;
            }
            pieces = mends.apply(pieces, &mut allowance)?;
            check_count("polygons", pieces.len(), POLYGONS_MAX)?;
            twins = pairs::twins(&pieces, self.step_height, &mut allowance)?;
        }
        if pieces.is_empty() {
            return Err(MeshError::Empty);
        }

        let of_polygons = self.polygons.iter().map(|polygon| polygon.area);
        let mut area_numbers: Vec<u16> = of_polygons.chain(self.links.iter().map(|link| link.area)).collect();
        area_numbers.sort_unstable();
        area_numbers.dedup();
        area_numbers.shrink_to_fit();
        let areas = vec![Area::GROUND; area_numbers.len()];
        let mut parts = Parts { ground_detail: self.ground_detail, area_numbers, ..Parts::default() };
        assemble::add_faces(&mut parts, &self.polygons, &pieces, &twins);
        drop(pieces);
        let mut geometry = Geometry::new(parts);
        assemble::add_links(&mut geometry, &self.links, self.step_height, &mut allowance)?;
        Ok(NavMesh::new(geometry, areas))
    }

    fn check(&self) -> Result<(), MeshError> {
        check_count("polygons", self.polygons.len(), POLYGONS_MAX)?;
        check_count("links", self.links.iter().map(|link| 1 + usize::from(link.is_two_way)).sum(), LINKS_MAX)?;
        check_count("detail triangles", self.polygons.iter().map(|polygon| polygon.detail.len()).sum(), TRIANGLES_MAX)?;
        for (polygon, MeshPolygon { corners, detail, .. }) in self.polygons.iter().enumerate() {
            if !(3..=CORNERS_MAX).contains(&corners.len()) || detail.len() > DETAIL_MAX {
                return Err(MeshError::PolygonSize { polygon });
            } else if !corners.iter().chain(detail.iter().flatten()).all(|&vertex| is_in_range(vertex)) {
                return Err(MeshError::OutOfRange { polygon });
            }
        }
        Ok(())
    }

    /// The polygons, turning left and cut into convex pieces.
    fn pieces(&self, allowance: &mut Allowance) -> Result<Vec<Piece>, MeshError> {
        let most_turn_left = self.polygons.iter().map(|polygon| area_of(&rim_of(polygon))).sum::<i128>() >= 0;
        let mut pieces = Vec::with_capacity(self.polygons.len());
        for (source, polygon) in self.polygons.iter().enumerate() {
            let mut rim = rim_of(polygon);
            let area = area_of(&rim);
            if area < 0 {
                turn_over(&mut rim);
            }
            if convex::is_crossed(&rim, allowance)? {
                return Err(MeshError::Crossed { polygon: source });
            }
            // A sliver that turns the other way was flipped by rounding. Its neighbours cover its ground.
            let length = rim.iter().map(|corner| (corner.place() - rim[0].place()).reach()).max().unwrap_or(0);
            if (area > 0) == most_turn_left || area.abs() > 2 * i128::from(length) {
                convex::cut(Piece { rim, source: source as u32 }, &mut pieces, allowance)?;
            }
        }
        check_count("polygons", pieces.len(), POLYGONS_MAX).map(|()| pieces)
    }
}

fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), MeshError> {
    if count > limit { Err(MeshError::TooMany { what, limit }) } else { Ok(()) }
}

fn rim_of(polygon: &MeshPolygon) -> Vec<Rim> {
    let rule = |index| polygon.edges.get(index).copied().unwrap_or_default();
    polygon.corners.iter().enumerate().map(|(index, &vertex)| Rim { vertex, rule: rule(index) }).collect()
}

/// Reverses the corners. Each edge keeps its rule, and so hands it to the corner at its other end.
fn turn_over(rim: &mut [Rim]) {
    rim.reverse();
    let first = rim[0].rule;
    for index in 0..rim.len() {
        rim[index].rule = rim.get(index + 1).map_or(first, |next| next.rule);
    }
}
