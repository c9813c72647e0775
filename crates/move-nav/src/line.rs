//! The corner rule, in exact integers: a leg is blocked if it touches a closed cell, edges and corners included.
//!
//! Coordinates are the bits of a `Fixed`. Inside a map they are positive and below 2⁴⁶.

use core::ops::RangeInclusive;

use move_core::{Fixed, Point};

use crate::bits::{Bits, Lines};

/// A place on one axis, exact enough to tell which cells it touches: `2n` is the edge before cell `n`, and `2n + 1` is
/// anywhere inside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Notch(i64);

impl Notch {
    #[inline]
    fn new(cell: i64, is_inside: bool) -> Self {
        Self(2 * cell + i64::from(is_inside))
    }

    /// The coordinate must not be negative.
    #[inline]
    pub(crate) fn of(coordinate: i64, size: i64) -> Self {
        let (coordinate, size) = (coordinate as u64, size as u64);
        Self::new((coordinate / size) as i64, coordinate % size != 0)
    }

    /// The lowest index touched, counting the border.
    #[inline]
    fn first(self) -> usize {
        (self.0 as usize).div_ceil(2)
    }

    #[inline]
    fn last(self) -> usize {
        self.0 as usize / 2 + 1
    }

    pub(crate) fn touched(self) -> RangeInclusive<usize> {
        self.first()..=self.last()
    }
}

/// Whether a leg touches only open cells. Both ends must be within the map.
#[inline]
pub(crate) fn is_clear(bits: &Bits, size: i64, from: Point, to: Point) -> bool {
    let ([x0, z0], [x1, z1]) = ([from.x, from.z].map(Fixed::to_bits), [to.x, to.z].map(Fixed::to_bits));
    let is_flat = (x1 - x0).abs() >= (z1 - z0).abs();
    let (lines, a, b) = if is_flat { (&bits.rows, (x0, z0), (x1, z1)) } else { (&bits.columns, (z0, x0), (z1, x1)) };
    let (low, high) = if a.1 <= b.1 { (a, b) } else { (b, a) };
    sweep(lines, size, low, high)
}

/// Tests the span that the leg covers in each line that it meets. `u` runs along the lines and `v` rises across them.
fn sweep(lines: &Lines, size: i64, (u0, v0): (i64, i64), (u1, v1): (i64, i64)) -> bool {
    let is_open = |line: usize, a: Notch, b: Notch| lines.is_span_open(line, a.min(b).first(), a.max(b).last());
    let (start, end) = (Notch::of(u0, size), Notch::of(u1, size));
    let (first_line, last_line) = (Notch::of(v0, size).first(), Notch::of(v1, size).last());
    // Most legs are short and in the open, where their bounding box settles it without a wide division.
    if last_line - first_line < 4 {
        if (first_line..=last_line).all(|line| is_open(line, start, end)) {
            return true;
        } else if v0 == v1 || first_line == last_line {
            return false;
        }
    }

    // At the first edge, u is `scaled / (size * dv)` cells, and each further edge adds `du / dv`. So the remainder of
    // the division by `size` never changes, and the loop needs only 64 bits.
    let (du, dv) = (u1 - u0, v1 - v0);
    let scaled = i128::from(u0) * i128::from(dv) + i128::from(du) * i128::from(first_line as i64 * size - v0);
    let whole = (scaled as u128 / size as u128) as i64;
    let is_never_on_edge = i128::from(whole) * i128::from(size) != scaled;
    let (mut cell, mut rest) = (whole / dv, whole % dv);
    let (cell_step, rest_step) = (du.div_euclid(dv), du.rem_euclid(dv));
    let mut entry = start;
    for line in first_line..last_line {
        let exit = Notch::new(cell, is_never_on_edge || rest != 0);
        if !is_open(line, entry, exit) {
            return false;
        }
        entry = exit;
        let carry = i64::from(rest + rest_step >= dv);
        (cell, rest) = (cell + cell_step + carry, rest + rest_step - carry * dv);
    }
    is_open(last_line, entry, end)
}

/// One axis of a leg that is followed from edge to edge.
struct Axis {
    notch: Notch,
    direction: i64,
    length: i128,
    /// From the start of the leg to the next edge.
    to_edge: i128,
}

impl Axis {
    fn new(from: Fixed, to: Fixed, size: i64) -> Self {
        let (offset, inside) = (offset(from, to), from.to_bits() % size);
        let to_edge = if offset < 0 && inside != 0 { inside } else { size - inside };
        Self {
            notch: Notch::of(from.to_bits(), size),
            direction: offset.signum() as i64,
            length: offset.abs(),
            to_edge: to_edge.into(),
        }
    }

    fn leave_edge(&mut self) {
        if self.notch.0 % 2 == 0 {
            self.notch.0 += self.direction;
        }
    }

    fn reach_edge(&mut self, size: i64) {
        self.notch.0 += self.direction;
        self.to_edge += i128::from(size);
    }
}

/// The first point of a leg that touches a closed cell. `from` must be within the map; `to` may be anywhere, since the
/// border ends the walk.
pub(crate) fn first_contact(bits: &Bits, size: i64, from: Point, to: Point) -> Option<Point> {
    let (mut x, mut z) = (Axis::new(from.x, to.x, size), Axis::new(from.z, to.z, size));
    let is_open = |x: Notch, z: Notch| z.touched().all(|row| bits.rows.is_span_open(row, x.first(), x.last()));
    if !is_open(x.notch, z.notch) {
        return Some(from);
    }
    loop {
        let order = (x.to_edge * z.length).cmp(&(z.to_edge * x.length));
        let (part, whole) = if order.is_le() { (x.to_edge, x.length) } else { (z.to_edge, z.length) };
        if part > whole {
            return None;
        }
        x.leave_edge();
        z.leave_edge();
        if order.is_le() {
            x.reach_edge(size);
        }
        if order.is_ge() {
            z.reach_edge(size);
        }
        if !is_open(x.notch, z.notch) {
            let along = |from: Fixed, to: Fixed| {
                Fixed::from_bits((i128::from(from.to_bits()) + div_round(offset(from, to) * part, whole)) as i64)
            };
            return Some(Point { x: along(from.x, to.x), y: along(from.y, to.y), z: along(from.z, to.z) });
        }
    }
}

fn offset(from: Fixed, to: Fixed) -> i128 {
    i128::from(to.to_bits()) - i128::from(from.to_bits())
}

/// To nearest, with halves away from zero. The divisor must be positive.
pub(crate) fn div_round(dividend: i128, divisor: i128) -> i128 {
    (dividend.abs() + divisor / 2) / divisor * dividend.signum()
}
