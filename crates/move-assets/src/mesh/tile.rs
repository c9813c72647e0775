//! One tile of a Detour mesh, as the C++ library or recast4j writes it.

use std::ops::Range;

use move_nav::{EdgeRule, MeshLink};

use super::bytes::Bytes;
use super::draft::{Draft, Link, Polygon};
use crate::AssetError;

pub(super) const MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const HEADER_BYTES: usize = 100;
const DETOUR: u32 = 7;
const RECAST4J_FIRST: u32 = 0x8807;
const RECAST4J_NO_FIRST_LINK: u32 = 0x8808;
const RECAST4J_WIDE_NODES: u32 = 0x8809;
/// In a polygon's neighbour: the edge is on the tile's border.
const TILE_BORDER: u16 = 0x8000;
const TYPE_LINK: u8 = 1;

/// What the file's header tells of its tiles.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) corners_max: usize,
    /// The size of one of Detour's run-time links, which recast4j's own form leaves out.
    pub(super) link_bytes: usize,
    pub(super) detail_bytes: usize,
}

/// What a link takes from its polygon.
struct Marks {
    area: u16,
    is_excluded: bool,
}

struct Tile<'a> {
    version: u32,
    layout: Layout,
    polygon_count: usize,
    polygons: Bytes<'a>,
    details: Bytes<'a>,
    triangles: Bytes<'a>,
    /// Where its vertices are in the draft.
    vertices: Range<usize>,
    detail_vertices: Range<usize>,
}

fn add_vertices(draft: &mut Draft, bytes: &mut Bytes, count: usize, what: &str) -> Result<Range<usize>, AssetError> {
    let mut section = bytes.section(count, 12, what)?;
    let first = draft.vertices.len();
    draft.vertices.extend((0..count).map(|_| section.vertex()));
    Ok(first..first + count)
}

fn pick(vertices: &Range<usize>, index: usize) -> Result<usize, AssetError> {
    vertices.clone().nth(index).ok_or_else(|| AssetError::invalid("a polygon names a vertex that the tile lacks"))
}

pub(super) fn read(mut bytes: Bytes, layout: Layout, excluded_flags: u16, draft: &mut Draft) -> Result<(), AssetError> {
    let mut header = bytes.section(1, HEADER_BYTES, "its header")?;
    if header.u32() != MAGIC {
        return Err(AssetError::invalid("it does not start as a Detour tile does"));
    }
    let version = header.u32();
    if ![DETOUR, RECAST4J_FIRST, RECAST4J_NO_FIRST_LINK, RECAST4J_WIDE_NODES].contains(&version) {
        return Err(AssetError::invalid(format!("it has version {version}, and only Detour's version 7 is known")));
    }
    // Its place, layer and user id.
    header.skip(16);
    let [polygon_count, vertices, run_time_links, details, detail_vertices, triangles, nodes, links] =
        [(); 8].map(|()| header.count());
    // The first link's polygon, and the agent's height and radius.
    header.skip(12);
    draft.step_height = draft.step_height.max(2.0 * header.float());

    let polygon_bytes = if version < RECAST4J_NO_FIRST_LINK { 8 } else { 4 } + 4 * layout.corners_max;
    let vertices = add_vertices(draft, &mut bytes, vertices, "its vertices")?;
    let polygons = bytes.section(polygon_count, polygon_bytes, "its polygons")?;
    bytes.section(run_time_links, layout.link_bytes, "its links")?;
    let details = bytes.section(details, layout.detail_bytes, "its detail meshes")?;
    let detail_vertices = add_vertices(draft, &mut bytes, detail_vertices, "its detail vertices")?;
    let triangles = bytes.section(triangles, 4, "its detail triangles")?;
    bytes.section(nodes, if version == RECAST4J_WIDE_NODES { 28 } else { 16 }, "its bounding volumes")?;
    let mut link_section = bytes.section(links, 36, "its off-mesh links")?;

    let tile = Tile { version, layout, polygon_count, polygons, details, triangles, vertices, detail_vertices };
    let marks = tile.add_polygons(excluded_flags, draft)?;
    (0..links).try_for_each(|_| add_link(&mut link_section, &marks, draft))
}

impl Tile<'_> {
    fn add_polygons(mut self, excluded_flags: u16, draft: &mut Draft) -> Result<Vec<Marks>, AssetError> {
        let corners_max = self.layout.corners_max;
        let triangles_max = draft.triangles.len() + self.triangles.rest.len() / 4;
        let mut marks = Vec::new();
        for _ in 0..self.polygon_count {
            self.polygons.skip(if self.version < RECAST4J_NO_FIRST_LINK { 4 } else { 0 });
            let mut vertices = self.polygons.section(corners_max, 2, "its polygons")?;
            let mut neighbours = self.polygons.section(corners_max, 2, "its polygons")?;
            let is_excluded = self.polygons.u16() & excluded_flags != 0;
            let corner_count = usize::from(self.polygons.u8());
            let area_and_type = self.polygons.u8();
            let area = u16::from(area_and_type & 0x3f);
            let detail = self.details.section(1, self.layout.detail_bytes, "its detail meshes").ok();
            marks.push(Marks { area, is_excluded });
            if is_excluded || area_and_type >> 6 == TYPE_LINK {
                continue;
            } else if !(3..=corners_max).contains(&corner_count) {
                return Err(AssetError::invalid(format!("a polygon has {corner_count} corners")));
            }
            let corners = draft.corners.len()..draft.corners.len() + corner_count;
            for _ in 0..corner_count {
                let rule = match neighbours.u16() {
                    0 => EdgeRule::Wall,
                    TILE_BORDER.. => EdgeRule::Seam,
                    _ => EdgeRule::Level,
                };
                draft.corners.push((pick(&self.vertices, vertices.u16().into())?, rule));
            }
            let first_triangle = draft.triangles.len();
            detail.map_or(Ok(()), |detail| self.add_detail(detail, &corners, draft))?;
            // Otherwise a small file could name the same triangles until memory ran out.
            if draft.triangles.len() > triangles_max {
                return Err(AssetError::invalid("its polygons use more detail triangles than it has"));
            }
            draft.add_polygon(Polygon { corners, detail: first_triangle..draft.triangles.len(), area, line: None })?;
        }
        Ok(marks)
    }

    fn add_detail(&self, mut detail: Bytes, corners: &Range<usize>, draft: &mut Draft) -> Result<(), AssetError> {
        let first_vertex = detail.count();
        let first_triangle = detail.count();
        detail.skip(1);
        let count = detail.u8().into();
        let mut triangles = self.triangles;
        triangles.skip(first_triangle.saturating_mul(4));
        let mut triangles = triangles.section(count, 4, "its detail triangles")?;
        for _ in 0..count {
            let mut vertex = || match usize::from(triangles.u8()) {
                index if index < corners.len() => Ok(draft.corners[corners.start + index].0),
                index => pick(&self.detail_vertices, first_vertex.saturating_add(index - corners.len())),
            };
            let triangle = [vertex()?, vertex()?, vertex()?];
            draft.triangles.push(triangle);
            triangles.skip(1);
        }
        Ok(())
    }
}

fn add_link(bytes: &mut Bytes, marks: &[Marks], draft: &mut Draft) -> Result<(), AssetError> {
    let ends = [bytes.vertex(), bytes.vertex()];
    let reach = bytes.float();
    let marks = marks.get(usize::from(bytes.u16()));
    let marks = marks.ok_or_else(|| AssetError::invalid("an off-mesh link names a polygon that the tile lacks"))?;
    let is_two_way = bytes.u8() & 1 != 0;
    bytes.skip(1);
    let mut link = MeshLink::new(bytes.u32(), [0; 3], [0; 3]);
    link.is_two_way = is_two_way;
    link.area = marks.area;
    // Detour leaves out a link that finds no ground too, so baked meshes are full of them.
    link.is_optional = true;
    if marks.is_excluded {
        return Ok(());
    }
    let first = draft.vertices.len();
    draft.vertices.extend(ends);
    draft.add_link(Link { link, ends: [first, first + 1], reach })
}
