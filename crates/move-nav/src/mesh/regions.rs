//! Joined faces of one area. They open and shut together, so a door is worked out over regions and not over faces.

use alloc::vec;
use alloc::vec::Vec;

use super::geometry::{NONE, Parts};
use super::tree::Bounds;

pub(super) struct Region {
    pub(super) area: u16,
    pub(super) bounds: Bounds,
}

pub(super) struct Regions {
    pub(super) of_face: Vec<u32>,
    pub(super) list: Vec<Region>,
    /// The pairs that share an edge.
    pub(super) joins: Vec<[u32; 2]>,
}

impl Regions {
    pub(super) fn new(parts: &Parts) -> Self {
        let mut regions = Self { of_face: vec![NONE; parts.faces.len()], list: Vec::new(), joins: Vec::new() };
        for face in 0..parts.faces.len() as u32 {
            if regions.of_face[face as usize] == NONE {
                regions.flood(parts, face);
            }
        }
        regions.joins.sort_unstable();
        regions.joins.dedup();
        regions
    }

    fn flood(&mut self, parts: &Parts, seed: u32) {
        let number = self.list.len() as u32;
        let mut region = Region { area: parts.faces[seed as usize].area, bounds: Bounds::EMPTY };
        let mut waiting = vec![seed];
        self.of_face[seed as usize] = number;
        while let Some(face) = waiting.pop() {
            region.bounds = region.bounds.union(parts.bounds_of(face));
            for across in parts.corners_of(face).iter().map(|corner| corner.across).filter(|&across| across != NONE) {
                let other = &mut self.of_face[across as usize];
                if *other < number {
                    self.joins.push([*other, number]);
                } else if *other == NONE && parts.faces[across as usize].area == region.area {
                    *other = number;
                    waiting.push(across);
                }
            }
        }
        self.list.push(region);
    }
}
