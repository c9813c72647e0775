//! Cutting a polygon into convex pieces. Rounding and joining can leave it dented, flat or slightly crossed.

use alloc::vec;
use alloc::vec::Vec;

use super::input::EdgeRule;
use super::piece::{Allowance, Piece, Rim, area_of};
use crate::mesh::error::MeshError;
use crate::mesh::limits::FACE_CORNERS_MAX;
use crate::mesh::plane::{Xz, is_convex, turn};

/// Adds the pieces of a polygon that turns left. What covers no ground is dropped, and its neighbours then meet along
/// a seam.
pub(super) fn cut(piece: Piece, out: &mut Vec<Piece>, allowance: &mut Allowance) -> Result<(), MeshError> {
    let mut waiting = Vec::new();
    let mut next = Some(piece.rim);
    while let Some(mut rim) = next.take().or_else(|| waiting.pop()) {
        allowance.spend(rim.len())?;
        let is_convex = is_convex(rim.len(), |index| rim[index].place());
        if is_convex && rim.len() <= FACE_CORNERS_MAX {
            out.push(Piece { rim, source: piece.source });
        } else if let Some(index) = (0..rim.len()).find(|&index| is_needless(around(&rim, index))) {
            rim.remove(index);
            next = Some(rim);
        } else if area_of(&rim) <= 0 {
        } else if let Some(ends) = if is_convex { halving(&rim) } else { diagonal(&rim, allowance)? } {
            waiting.extend(split(&rim, ends));
        } else if let Some(index) = sharpest(&rim) {
            rim.remove(index);
            next = Some(rim);
        }
    }
    Ok(())
}

/// Whether two edges cross by more than rounding can explain.
pub(super) fn is_crossed(rim: &[Rim], allowance: &mut Allowance) -> Result<bool, MeshError> {
    if is_convex(rim.len(), |index| rim[index].place()) {
        return Ok(false);
    }
    allowance.spend(rim.len().pow(2))?;
    let straddles = |[_, a, b]: [Xz; 3], [_, c, d]: [Xz; 3]| {
        let sides = [turn(a, b, c), turn(a, b, d)];
        sides[0].signum() == -sides[1].signum() && sides.iter().all(|side| side.pow(2) > 4 * (b - a).squared())
    };
    let cross =
        |one, other| straddles(around(rim, one), around(rim, other)) && straddles(around(rim, other), around(rim, one));
    Ok((0..rim.len()).any(|one| (0..one).any(|other| cross(one, other))))
}

/// A corner between those before and after it.
fn around(rim: &[Rim], index: usize) -> [Xz; 3] {
    [rim.len() - 1, 0, 1].map(|step| rim[(index + step) % rim.len()].place())
}

/// It is where the next one is, or at the tip of a spike with no width.
fn is_needless([before, at, after]: [Xz; 3]) -> bool {
    at == after || (turn(before, at, after) == 0 && (before - at).dot(after - at) > 0)
}

/// The tip of the thinnest spike, which is what pokes through in a slightly crossed polygon.
fn sharpest(rim: &[Rim]) -> Option<usize> {
    (0..rim.len()).min_by_key(|&index| {
        let [before, at, after] = around(rim, index);
        ((before - at).dot(after - at) <= 0, turn(before, at, after).abs())
    })
}

/// Whether the way from a corner to `target` starts strictly inside the polygon.
fn looks_inward([before, at, after]: [Xz; 3], target: Xz) -> bool {
    let sides = [turn(before, at, target) > 0, turn(at, after, target) > 0];
    if turn(before, at, after) >= 0 { sides[0] && sides[1] } else { sides[0] || sides[1] }
}

fn halving(rim: &[Rim]) -> Option<[usize; 2]> {
    let mut opposites = (0..rim.len()).map(|index| [index, (index + rim.len() / 2) % rim.len()]);
    opposites.find(|&[from, to]| looks_inward(around(rim, from), rim[to].place()))
}

/// A cut from a dent: the shortest that leaves no dent there, or else the shortest.
fn diagonal(rim: &[Rim], allowance: &mut Allowance) -> Result<Option<[usize; 2]>, MeshError> {
    // From the middle on, so that a long row of dents is halved and not peeled.
    for from in (rim.len() / 2..rim.len()).chain(0..rim.len() / 2) {
        let corner @ [before, at, after] = around(rim, from);
        if turn(before, at, after) >= 0 {
            continue;
        }
        allowance.spend(rim.len())?;
        let faces = |&to: &usize| looks_inward(corner, rim[to].place()) && looks_inward(around(rim, to), at);
        let mut targets: Vec<usize> = (0..rim.len()).filter(faces).collect();
        targets.sort_by_cached_key(|&to| {
            let target = rim[to].place();
            (turn(before, at, target) < 0 || turn(at, after, target) < 0, (target - at).squared())
        });
        for to in targets {
            allowance.spend(rim.len())?;
            if !meets_rim(rim, at, rim[to].place()) {
                return Ok(Some([from, to]));
            }
        }
    }
    Ok(None)
}

/// Whether the line between two corners crosses an edge, or passes through another corner.
fn meets_rim(rim: &[Rim], from: Xz, to: Xz) -> bool {
    (0..rim.len()).any(|index| {
        let [_, a, b] = around(rim, index);
        let are_opposite = |one: i128, other: i128| one.signum() * other.signum() < 0;
        (turn(from, to, a) == 0 && (from - a).dot(to - a) < 0)
            || (are_opposite(turn(from, to, a), turn(from, to, b)) && are_opposite(turn(a, b, from), turn(a, b, to)))
    })
}

fn split(rim: &[Rim], [from, to]: [usize; 2]) -> [Vec<Rim>; 2] {
    let (low, high) = (from.min(to), from.max(to));
    let cut_from = |index: usize| vec![Rim { rule: EdgeRule::Level, ..rim[index] }];
    [[&rim[low..high], &cut_from(high)].concat(), [&rim[high..], &rim[..low], &cut_from(low)].concat()]
}
