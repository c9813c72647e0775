//! A polygon on its way to being a face, and the bound on that work.

use alloc::vec::Vec;

use super::input::EdgeRule;
use crate::mesh::error::MeshError;
use crate::mesh::plane::{Xz, turn};

/// A corner, and the rule of the edge from it to the next.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub(super) vertex: [i32; 3],
    pub(super) rule: EdgeRule,
}

impl Rim {
    pub(super) fn place(self) -> Xz {
        Xz::of_vertex(self.vertex)
    }
}

pub(super) struct Piece {
    pub(super) rim: Vec<Rim>,
    /// The polygon that it is part of.
    pub(super) source: u32,
}

/// Twice the area, positive if the rim turns left.
pub(super) fn area_of(rim: &[Rim]) -> i128 {
    rim.windows(2).map(|pair| turn(rim[0].place(), pair[0].place(), pair[1].place())).sum()
}

/// How many more comparisons may be made. It starts in proportion to the input, so no input takes quadratic time.
pub(super) struct Allowance(u64);

impl Allowance {
    pub(super) fn new(corners: usize) -> Self {
        Self(20_000_000 + 400 * corners as u64)
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<(), MeshError> {
        self.0 = self.0.checked_sub(work as u64).ok_or(MeshError::Tangled)?;
        Ok(())
    }
}
