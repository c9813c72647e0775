//! From joined pieces to the arrays of a mesh, and putting links on it.

use alloc::vec::Vec;
use core::ops::Range;

use hashbrown::HashTable;
use move_core::{LinkKind, Point};

use super::input::{MeshLink, MeshPolygon};
use super::piece::{Allowance, Piece};
use crate::hash::Fingerprint;
use crate::mesh::error::MeshError;
use crate::mesh::geometry::{Corner, Crossing, Face, Geometry, NONE, Parts};
use crate::mesh::ground::Ground;
use crate::mesh::plane::{Xz, is_in_range};
use crate::mesh::tree::Bounds;

/// Numbers vertices in the order that they first come.
#[derive(Default)]
struct Vertices {
    list: Vec<[i32; 3]>,
    /// Only looked up, never iterated, so no result depends on its order.
    index: HashTable<u32>,
}

impl Vertices {
    fn number(&mut self, vertex: [i32; 3]) -> u32 {
        let hash = |vertex: [i32; 3]| {
            let hash = vertex.iter().fold(Fingerprint::of(&[]), |hash, &value| hash.number(value as u32)).finish();
            hash ^ hash >> 32
        };
        let Self { list, index } = self;
        let entry = index.entry(hash(vertex), |&at| list[at as usize] == vertex, |&at| hash(list[at as usize]));
        let added = entry.or_insert_with(|| {
            list.push(vertex);
            list.len() as u32 - 1
        });
        *added.get()
    }
}

/// `parts` has its area numbers already. The pieces are in the order of their sources.
pub(super) fn add_faces(parts: &mut Parts, polygons: &[MeshPolygon], pieces: &[Piece], twins: &[u32]) {
    let mut vertices = Vertices::default();
    let owners: Vec<u32> =
        pieces.iter().zip(0..).flat_map(|(piece, face)| piece.rim.iter().map(move |_| face)).collect();
    for family in pieces.chunk_by(|a, b| a.source == b.source) {
        let polygon = &polygons[family[0].source as usize];
        let start = parts.triangles.len() as u32;
        if adds_heights(polygon) {
            parts
                .triangles
                .extend(polygon.detail.iter().map(|triangle| triangle.map(|vertex| vertices.number(vertex))));
        }
        for Piece { rim, .. } in family {
            parts.details.push(Range { start, end: parts.triangles.len() as u32 });
            parts.faces.push(Face {
                first_corner: parts.corners.len() as u32,
                corner_count: rim.len() as u8,
                has_links: false,
                area: slot(parts, polygon.area),
            });
            for corner in rim {
                let [x, _, z] = corner.vertex;
                let twin = twins[parts.corners.len()];
                parts.corners.push(Corner { x, z, twin, across: owners.get(twin as usize).copied().unwrap_or(NONE) });
                parts.corner_vertices.push(vertices.number(corner.vertex));
            }
        }
    }
    parts.vertices = vertices.list;
}

/// Level ground needs no detail.
fn adds_heights(polygon: &MeshPolygon) -> bool {
    polygon.detail.iter().flatten().chain(&polygon.corners).any(|vertex| vertex[1] != polygon.corners[0][1])
}

fn slot(parts: &Parts, area: u16) -> u16 {
    parts.area_numbers.partition_point(|&number| number < area) as u16
}

pub(super) fn add_links(
    geometry: &mut Geometry,
    links: &[MeshLink],
    step: u32,
    allowance: &mut Allowance,
) -> Result<(), MeshError> {
    let mut crossings = Vec::new();
    for link in links {
        let start = land(geometry, link.from, link.reach, step, allowance)?;
        let end = land(geometry, link.to, link.reach, step, allowance)?;
        let Some((start, end)) = start.zip(end) else {
            if link.is_optional {
                continue;
            }
            return Err(MeshError::LooseLink { id: link.id, at: if start.is_none() { link.from } else { link.to } });
        };
        let crossing = |(from_face, from), (to_face, to)| Crossing {
            faces: [from_face, to_face],
            ends: [from, to],
            id: link.id,
            area: slot(&geometry.parts, link.area),
            is_teleport: link.kind == LinkKind::Teleport,
        };
        crossings.push(crossing(start, end));
        crossings.extend(link.is_two_way.then(|| crossing(end, start)));
    }
    crossings.sort_by_key(|crossing| crossing.faces[0]);
    geometry.parts.crossings = crossings;
    geometry.index_crossings();
    Ok(())
}

/// The face and the whole point for the end of a link.
fn land(
    geometry: &Geometry,
    end: [i32; 3],
    reach: u32,
    step: u32,
    allowance: &mut Allowance,
) -> Result<Option<(u32, [i32; 3])>, MeshError> {
    if !is_in_range(end) {
        return Ok(None);
    }
    let ground = Ground::bare(geometry);
    let at = Xz::of_vertex(end).fine();
    let within = Bounds::of([end]).grown([reach, step, reach].map(|size| size.try_into().unwrap_or(i32::MAX)));
    let mut looks = 0;
    let mut best = None;
    geometry.tree.each_touching(&within, |face| {
        looks += 1 + geometry.parts.details[face as usize].len();
        let place = geometry.parts.clamp_to(face, at);
        let point = place.at_height(geometry.height(face, place));
        let rank = ((place - at).squared() + i128::from((point.y - Point::from(end).y).to_bits()).pow(2), face);
        if point.is_within(reach.into(), end.into()) && best.is_none_or(|best| rank < best) {
            best = Some(rank);
        }
    });
    allowance.spend(looks)?;
    Ok(best.and_then(|(_, face)| {
        let point = geometry.whole_point(face, ground.settle(face, Xz::of_vertex(end)));
        ground.footing(point).map(|footing| (footing.face, point.round()))
    }))
}
