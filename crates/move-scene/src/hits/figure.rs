//! Whether a circle touches a circle, a cone or a line.

use move_core::{Fixed, Heading};

use crate::space::{Bounds, Flat, Segment};

const HALF_TURN: u16 = 1 << 15;

#[derive(Debug, Clone, Copy)]
pub(super) enum Figure {
    Circle {
        centre: Flat,
        radius: i64,
    },
    /// The sides are seen from the apex. It opens from the first, from +z towards +x, to the second.
    Cone {
        apex: Flat,
        reach: i64,
        ahead: Flat,
        sides: [Flat; 2],
        spread: u16,
    },
    /// A rectangle with this down its middle.
    Line {
        middle: Segment,
        half_width: i64,
    },
}

impl Figure {
    /// `spread` is the angle from the middle to either side.
    pub(super) fn cone(apex: Flat, facing: Heading, reach: i64, spread: u16) -> Self {
        if spread >= HALF_TURN || reach == 0 {
            return Self::Circle { centre: apex, radius: reach };
        }
        let step = |heading: u16| Flat::from(Heading(heading).step(Fixed::from_bits(reach)));
        let sides = [facing.0.wrapping_sub(spread), facing.0.wrapping_add(spread)].map(step);
        Self::Cone { apex, reach, ahead: step(facing.0), sides, spread }
    }

    pub(super) fn bounds(self) -> Bounds {
        match self {
            Self::Circle { centre, radius } => Bounds::of(centre).widen(radius),
            // The sides' ends are rounded.
            Self::Cone { apex, reach, .. } => Bounds::of(apex).widen(reach + reach / 1024),
            Self::Line { middle, half_width } => Bounds::of(middle.from).join(Bounds::of(middle.to)).widen(half_width),
        }
    }

    /// Borders count.
    pub(super) fn touches(self, point: Flat, radius: i64) -> bool {
        match self {
            Self::Circle { centre, radius: reach } => centre.is_within(reach + radius, point),
            Self::Cone { apex, reach, ahead, sides, spread } => {
                let offset = point - apex;
                let is_past_first = sides[0].cross(offset) >= 0;
                let is_before_second = sides[1].cross(offset) <= 0;
                let is_between = if spread > HALF_TURN / 2 {
                    is_past_first || is_before_second
                } else {
                    is_past_first && is_before_second && ahead.dot(offset) >= 0
                };
                let touches_side = |&to: &Flat| Segment { from: Flat::default(), to }.comes_within(radius, offset);
                (is_between && apex.is_within(reach + radius, point)) || sides.iter().any(touches_side)
            }
            Self::Line { middle, half_width } => {
                let along = middle.to - middle.from;
                let progress = along.dot(point - middle.from);
                if (0..=along.dot(along)).contains(&progress) {
                    return middle.line_comes_within(half_width + radius, point);
                }
                let length = along.dot(along).isqrt();
                let scale = |value: i64| (i128::from(value) * i128::from(half_width) / length) as i64;
                let aside = Flat { x: scale(along.z), z: -scale(along.x) };
                let end = if progress < 0 { middle.from } else { middle.to };
                Segment { from: aside, to: Flat::default() - aside }.comes_within(radius, point - end)
            }
        }
    }
}
