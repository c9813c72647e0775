//! The compact form: `SFNM`, a 16-bit little-endian version, and then numbers of seven bits to a byte, low bits first.
//!
//! | Part | For each |
//! | --- | --- |
//! | the ground's detail | |
//! | area numbers | the number |
//! | vertices | x, y and z |
//! | detail triangles | three vertices |
//! | faces | its area, its first triangle and their count, its count of corners, and for each a vertex and a twin |
//! | links, one way each | id, area, kind, and for each end a face, x, y and z |
//! | the search limit, and for each area its cost and flags | |
//!
//! A list starts with its length. Coordinates and indices are differences from the one before, with the sign in the
//! lowest bit. A twin is how many corners back the same edge starts in another face, or 0.

use alloc::vec::Vec;

use super::area::Area;
use super::error::MeshError;
use super::geometry::{Corner, Crossing, Face, NONE, Parts};
use super::limits::{DETAIL_MAX, FACE_CORNERS_MAX, LINKS_MAX, POLYGONS_MAX, TRIANGLES_MAX};
use super::plane::{Xz, is_convex, is_in_range};

pub(super) const MAGIC: [u8; 4] = *b"SFNM";
const VERSION: u16 = 1;
const VERTICES_MAX: usize = 3 * TRIANGLES_MAX + FACE_CORNERS_MAX * POLYGONS_MAX;
const WATER: u32 = 1;
const SHUT: u32 = 2;

struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn change(&mut self, last: &mut u32, value: u32) {
        let change = value.wrapping_sub(*last) as i32;
        self.number((change << 1 ^ change >> 31) as u32);
        *last = value;
    }

    fn vertex(&mut self, last: &mut [u32; 3], vertex: [i32; 3]) {
        for (last, value) in last.iter_mut().zip(vertex) {
            self.change(last, value as u32);
        }
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, usize, &T)) {
        self.number(items.len() as u32);
        for (index, item) in items.iter().enumerate() {
            write(self, index, item);
        }
    }
}

/// All but the settings.
pub(super) fn write_geometry(parts: &Parts) -> Vec<u8> {
    let mut out = Writer([&MAGIC[..], &VERSION.to_le_bytes()].concat());
    let (mut place, mut vertex, mut triangle) = ([0; 3], 0, 0);
    out.number(parts.ground_detail);
    out.list(&parts.area_numbers, |out, _, &number| out.number(number.into()));
    out.list(&parts.vertices, |out, _, &at| out.vertex(&mut place, at));
    out.list(&parts.triangles, |out, _, corners| corners.iter().for_each(|&corner| out.change(&mut vertex, corner)));
    out.list(&parts.faces, |out, index, face| {
        out.number(face.area.into());
        out.change(&mut triangle, parts.details[index].start);
        out.number(parts.details[index].len() as u32);
        out.number(face.corner_count.into());
        for corner in face.corners() {
            out.change(&mut vertex, parts.corner_vertices[corner]);
            out.number((corner as u32).saturating_sub(parts.corners[corner].twin));
        }
    });
    out.list(&parts.crossings, |out, _, crossing| {
        out.number(crossing.id);
        out.number(crossing.area.into());
        out.number(crossing.is_teleport.into());
        for (face, end) in crossing.faces.into_iter().zip(crossing.ends) {
            out.number(face);
            out.vertex(&mut place, end);
        }
    });
    out.0
}

pub(super) fn write(parts: &Parts, search_limit: u32, areas: &[Area]) -> Vec<u8> {
    let mut out = Writer(write_geometry(parts));
    out.number(search_limit);
    for area in areas {
        out.number(area.cost_percent);
        out.number(flags(*area));
    }
    out.0
}

pub(super) fn flags(area: Area) -> u32 {
    u32::from(area.is_water) * WATER + u32::from(!area.is_open) * SHUT
}

fn check(holds: bool, cause: &'static str) -> Result<(), MeshError> {
    if holds { Ok(()) } else { Err(MeshError::Damaged { cause }) }
}

const CUT: MeshError = MeshError::Damaged { cause: "it is cut short" };
const BAD_INDEX: &str = "an index is out of range";

/// Lists grow as their items are read, so a false length allocates nothing.
struct Reader<'a> {
    bytes: &'a [u8],
    parts: Parts,
    place: [u32; 3],
    vertex: u32,
    triangle: u32,
}

impl Reader<'_> {
    fn number(&mut self) -> Result<u32, MeshError> {
        let mut number = 0_u64;
        for shift in [0, 7, 14, 21, 28] {
            let byte = *self.bytes.split_off_first().ok_or(CUT)?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && number <= u64::from(u32::MAX) {
                return Ok(number as u32);
            }
        }
        Err(MeshError::Damaged { cause: "a number is too large" })
    }

    fn index(&mut self, count: usize) -> Result<u32, MeshError> {
        let index = self.number()?;
        check((index as usize) < count, BAD_INDEX).map(|()| index)
    }

    fn changed(&mut self, last: u32) -> Result<u32, MeshError> {
        let number = self.number()?;
        Ok(last.wrapping_add(number >> 1 ^ (number & 1).wrapping_neg()))
    }

    fn place(&mut self) -> Result<[i32; 3], MeshError> {
        for axis in 0..3 {
            self.place[axis] = self.changed(self.place[axis])?;
        }
        let place = self.place.map(|value| value as i32);
        check(is_in_range(place), "a coordinate is out of range").map(|()| place)
    }

    fn vertex(&mut self) -> Result<u32, MeshError> {
        self.vertex = self.changed(self.vertex)?;
        check((self.vertex as usize) < self.parts.vertices.len(), BAD_INDEX).map(|()| self.vertex)
    }

    fn list(
        &mut self,
        what: &'static str,
        limit: usize,
        read: impl Fn(&mut Self) -> Result<(), MeshError>,
    ) -> Result<(), MeshError> {
        let count = self.number()? as usize;
        if count > limit {
            return Err(MeshError::TooMany { what, limit });
        }
        (0..count).try_for_each(|_| read(self))
    }

    fn area_number(&mut self) -> Result<(), MeshError> {
        let number = self.index(1 << u16::BITS)? as u16;
        check(self.parts.area_numbers.last() < Some(&number), "the areas are out of order")?;
        self.parts.area_numbers.push(number);
        Ok(())
    }

    fn face(&mut self) -> Result<(), MeshError> {
        let area = self.index(self.parts.area_numbers.len())? as u16;
        self.triangle = self.changed(self.triangle)?;
        let detail = self.triangle..self.triangle.saturating_add(self.index(DETAIL_MAX + 1)?);
        check(detail.end as usize <= self.parts.triangles.len(), BAD_INDEX)?;
        let corner_count = self.index(FACE_CORNERS_MAX + 1)? as u8;
        let face = Face { first_corner: self.parts.corners.len() as u32, corner_count, has_links: false, area };
        for corner in face.corners() {
            let vertex = self.vertex()?;
            let [x, _, z] = self.parts.vertices[vertex as usize];
            let back = self.index(corner + 1)?;
            let twin = if back == 0 { NONE } else { corner as u32 - back };
            self.parts.corners.push(Corner { x, z, across: NONE, twin });
            self.parts.corner_vertices.push(vertex);
        }
        let corners = &self.parts.corners[face.corners()];
        check(is_convex(corners.len(), |index| corners[index].place()), "a polygon is not convex")?;
        self.parts.faces.push(face);
        self.parts.details.push(detail);
        face.corners().try_for_each(|corner| join(&mut self.parts, corner as u32))
    }

    fn crossing(&mut self) -> Result<(), MeshError> {
        let id = self.number()?;
        let area = self.index(self.parts.area_numbers.len())? as u16;
        let is_teleport = self.index(2)? == 1;
        let mut crossing = Crossing { id, area, is_teleport, faces: [0; 2], ends: [[0; 3]; 2] };
        for (face, end) in crossing.faces.iter_mut().zip(&mut crossing.ends) {
            *face = self.index(self.parts.faces.len())?;
            *end = self.place()?;
            check(self.parts.contains(*face, Xz::of_vertex(*end).fine()), "a link ends off its polygon")?;
        }
        let is_in_order = self.parts.crossings.last().is_none_or(|last| last.faces[0] <= crossing.faces[0]);
        self.parts.crossings.push(crossing);
        check(is_in_order, "the links are out of order")
    }

    fn area(&mut self) -> Result<Area, MeshError> {
        let cost_percent = self.number()?;
        let flags = self.index((WATER | SHUT) as usize + 1)?;
        Area { cost_percent, is_water: flags & WATER != 0, is_open: flags & SHUT == 0 }.checked()
    }
}

/// Joins a corner of the last face to the earlier twin that it names.
fn join(parts: &mut Parts, corner: u32) -> Result<(), MeshError> {
    let twin = parts.corners[corner as usize].twin;
    if twin == NONE {
        return Ok(());
    }
    let face = parts.faces.len() as u32 - 1;
    let across = parts.faces.partition_point(|face| face.first_corner <= twin) as u32 - 1;
    let place = |corner: u32| parts.corners[corner as usize].place();
    let is_same_edge = place(corner) == place(parts.next_corner(across, twin))
        && place(twin) == place(parts.next_corner(face, corner));
    check(is_same_edge && parts.corners[twin as usize].twin == NONE, "two polygons are joined where they do not meet")?;
    parts.corners[corner as usize].across = across;
    parts.corners[twin as usize].across = face;
    parts.corners[twin as usize].twin = corner;
    Ok(())
}

/// The geometry, the search limit and the areas.
pub(super) fn read(bytes: &[u8]) -> Result<(Parts, u32, Vec<Area>), MeshError> {
    let (version, bytes) = bytes.strip_prefix(&MAGIC).ok_or(MeshError::NotCompact)?.split_first_chunk().ok_or(CUT)?;
    let version = u16::from_le_bytes(*version);
    if version != VERSION {
        return Err(MeshError::UnknownVersion { version });
    }
    let mut reader = Reader { bytes, parts: Parts::default(), place: [0; 3], vertex: 0, triangle: 0 };
    reader.parts.ground_detail = reader.number()?;
    check(reader.parts.ground_detail > 0, "the ground's detail is 0")?;
    reader.list("areas", 1 << u16::BITS, Reader::area_number)?;
    reader.list("vertices", VERTICES_MAX, |reader| reader.place().map(|place| reader.parts.vertices.push(place)))?;
    reader.list("detail triangles", TRIANGLES_MAX, |reader| {
        let triangle = [reader.vertex()?, reader.vertex()?, reader.vertex()?];
        reader.parts.triangles.push(triangle);
        Ok(())
    })?;
    reader.list("polygons", POLYGONS_MAX, Reader::face)?;
    reader.list("links", LINKS_MAX, Reader::crossing)?;
    let search_limit = reader.number()?;
    let areas = (0..reader.parts.area_numbers.len()).map(|_| reader.area()).collect::<Result<_, _>>()?;
    check(reader.bytes.is_empty(), "more bytes follow its end")?;
    if reader.parts.faces.is_empty() {
        return Err(MeshError::Empty);
    }
    Ok((reader.parts, search_limit, areas))
}
