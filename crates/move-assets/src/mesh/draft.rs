//! A mesh as its file has it, and the way from there to whole units.

use std::collections::BTreeMap;
use std::ops::Range;

use move_core::{COORDINATE_MAX, LinkKind};
use move_nav::{Area, EdgeRule, MeshBuilder, MeshError, MeshLink, MeshPolygon, NavMesh};

use super::settings::MeshSettings;
use crate::AssetError;

/// How far apart paths sample the ground, in the file's units.
const GROUND_DETAIL: f64 = 0.5;

pub(super) struct Polygon {
    pub(super) corners: Range<usize>,
    pub(super) detail: Range<usize>,
    pub(super) area: u16,
    /// In a text file.
    pub(super) line: Option<usize>,
}

pub(super) struct Link {
    /// All but its ends and reach.
    pub(super) link: MeshLink,
    pub(super) ends: [usize; 2],
    pub(super) reach: f64,
}

/// Lengths are in the file's units. Every index is within its list.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) vertices: Vec<[f64; 3]>,
    /// A vertex, and the rule of the edge that starts there.
    pub(super) corners: Vec<(usize, EdgeRule)>,
    pub(super) triangles: Vec<[usize; 3]>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) links: Vec<Link>,
    pub(super) areas: BTreeMap<u16, Area>,
    pub(super) step_height: f64,
}

impl Draft {
    pub(super) fn add_polygon(&mut self, polygon: Polygon) -> Result<(), AssetError> {
        check_room("polygons", self.polygons.len(), NavMesh::POLYGONS_MAX)?;
        self.polygons.push(polygon);
        Ok(())
    }

    pub(super) fn add_link(&mut self, link: Link) -> Result<(), AssetError> {
        check_room("links", self.links.len(), NavMesh::LINKS_MAX)?;
        self.links.push(link);
        Ok(())
    }

    pub(super) fn build(self, settings: &MeshSettings) -> Result<NavMesh, AssetError> {
        let vertices = self.whole_vertices(settings)?;
        let length = |length: f64| (length * settings.scale).round() as u32;
        let mut builder = MeshBuilder::new();
        builder.step_height(settings.step_height.unwrap_or(length(self.step_height)));
        builder.ground_detail(length(GROUND_DETAIL));
        for Polygon { corners, detail, area, .. } in &self.polygons {
            let corners = &self.corners[corners.clone()];
            let polygon = MeshPolygon::new(corners.iter().map(|&(vertex, _)| vertices[vertex]))
                .with_edges(corners.iter().map(|&(_, rule)| rule))
                .with_detail(self.triangles[detail.clone()].iter().map(|triangle| triangle.map(|at| vertices[at])));
            builder.polygon(polygon.with_area(*area));
        }
        for &Link { mut link, ends, reach } in &self.links {
            link.from = vertices[ends[0]];
            link.to = vertices[ends[1]];
            link.reach = length(reach).max(2);
            if settings.teleport_areas.contains(&link.area) {
                link.kind = LinkKind::Teleport;
            }
            builder.link(link);
        }
        let mut mesh = builder.build().map_err(|error| match error {
            MeshError::Crossed { polygon } if self.polygons[polygon].line.is_some() => {
                AssetError::invalid("the face crosses itself").on_line(self.polygons[polygon].line.unwrap_or(0))
            }
            _ => AssetError::from_mesh(error),
        })?;
        set_areas(&mut mesh, &self.areas)?;
        Ok(mesh)
    }

    fn whole_vertices(&self, settings: &MeshSettings) -> Result<Vec<[i32; 3]>, AssetError> {
        let scaled = |axis: usize| self.vertices.iter().map(move |vertex| vertex[axis] * settings.scale);
        let is_in_range = |value: f64| value.abs() <= f64::from(COORDINATE_MAX);
        if let Some(vertex) =
            self.vertices.iter().find(|vertex| !vertex.iter().all(|at| is_in_range(at * settings.scale)))
        {
            let cause = format!(
                "at a scale of {}, the vertex {vertex:?} is not within {COORDINATE_MAX} of zero",
                settings.scale
            );
            return Err(AssetError::invalid(cause));
        }
        let (xs, zs) = (Rounding::new(scaled(0)), Rounding::new(scaled(2)));
        let sign = if settings.mirror { -1 } else { 1 };
        let whole = |vertex: &[f64; 3]| {
            let [x, y, z] = vertex.map(|value| value * settings.scale);
            [sign * xs.round(x), y.round() as i32, zs.round(z)]
        };
        Ok(self.vertices.iter().map(whole).collect())
    }
}

fn check_room(what: &'static str, count: usize, limit: usize) -> Result<(), AssetError> {
    if count < limit { Ok(()) } else { Err(AssetError::from_mesh(MeshError::TooMany { what, limit })) }
}

/// Passes over the areas that the mesh lacks.
pub(super) fn set_areas(mesh: &mut NavMesh, areas: &BTreeMap<u16, Area>) -> Result<(), AssetError> {
    let known = areas.iter().map(|(&number, &area)| (number, area)).filter(|&(number, _)| mesh.area(number).is_some());
    mesh.set_areas(known.collect::<Vec<_>>()).map_err(AssetError::from_mesh)
}

/// Rounds the coordinates along one axis so that those which are nearly equal stay together.
///
/// The two sides of a seam are different floats, which plain rounding would part if they lay about a half. So where
/// values lie near a half, the line between rounding down and up is drawn through the widest gap among them.
struct Rounding {
    /// By the whole number below.
    lines: BTreeMap<i32, f64>,
}

impl Rounding {
    /// How far from a half the line may move.
    const PLAY: f64 = 0.25;

    fn new(values: impl Iterator<Item = f64>) -> Self {
        let mut near_half: Vec<f64> = values.filter(|value| (value - value.floor() - 0.5).abs() < Self::PLAY).collect();
        near_half.sort_unstable_by(f64::total_cmp);
        let line = |values: &[f64]| {
            let below = values[0].floor();
            let stops = [&[below + 0.5 - Self::PLAY], values, &[below + 0.5 + Self::PLAY]].concat();
            let widest = stops.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
            (below as i32, widest.map_or(below + 0.5, |gap| gap[0].midpoint(gap[1])))
        };
        Self { lines: near_half.chunk_by(|a, b| a.floor() == b.floor()).map(line).collect() }
    }

    fn round(&self, value: f64) -> i32 {
        let below = value.floor() as i32;
        below + i32::from(value >= self.lines.get(&below).copied().unwrap_or(value.floor() + 0.5))
    }
}
