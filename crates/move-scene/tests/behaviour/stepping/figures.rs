//! Distances to shapes, in floats and by other methods than the scene's.

use std::f64::consts::{PI, TAU};

use move_core::{Fixed, Heading, Point};

#[derive(Debug, Clone)]
pub(super) enum Figure {
    Circle(Point, u32),
    Polygon(Vec<Point>),
    Cone { apex: Point, facing: Heading, reach: u32, degrees: u32 },
}

fn flat(point: Point) -> [f64; 2] {
    [point.x, point.z].map(|value| value.to_bits() as f64 / 65_536.0)
}

fn length([x, z]: [f64; 2]) -> f64 {
    (x * x + z * z).sqrt()
}

/// From the origin.
fn distance_to_segment(from: [f64; 2], to: [f64; 2]) -> f64 {
    let along = [to[0] - from[0], to[1] - from[1]];
    let progress = -(from[0] * along[0] + from[1] * along[1]);
    if progress <= 0.0 {
        length(from)
    } else if progress >= along[0] * along[0] + along[1] * along[1] {
        length(to)
    } else {
        (from[0] * to[1] - from[1] * to[0]).abs() / length(along)
    }
}

impl Figure {
    pub(super) fn strip(from: Point, to: Point, width: u32) -> Self {
        let [x, z] = flat(to - from);
        let scale = f64::from(width) / 2.0 / length([x, z]);
        let aside = Point { x: Fixed::from_num(z * scale), y: Fixed::ZERO, z: Fixed::from_num(-x * scale) };
        Self::Polygon(vec![from + aside, to + aside, to - aside, from - aside])
    }

    /// Negative inside, except in a cone, where it is 0.
    pub(super) fn signed_distance(&self, point: Point) -> f64 {
        match *self {
            Self::Circle(centre, radius) => length(flat(centre - point)) - f64::from(radius),
            Self::Polygon(ref corners) => {
                let mut nearest = f64::MAX;
                let mut winding = 0;
                let mut from = flat(corners[corners.len() - 1] - point);
                for &corner in corners {
                    let to = flat(corner - point);
                    nearest = nearest.min(distance_to_segment(from, to));
                    let side = from[0] * to[1] - from[1] * to[0];
                    winding += i32::from(from[0] > 0.0 && to[0] <= 0.0 && side > 0.0);
                    winding -= i32::from(from[0] <= 0.0 && to[0] > 0.0 && side < 0.0);
                    from = to;
                }
                if winding == 0 { nearest } else { -nearest }
            }
            Self::Cone { apex, facing, reach, degrees } => {
                let [x, z] = flat(point - apex);
                let turn = ((x.atan2(z) - facing.to_radians() + PI).rem_euclid(TAU) - PI).abs();
                let beyond = (turn - f64::from(degrees).to_radians() / 2.0).max(0.0);
                let [ahead, aside] = [beyond.cos(), beyond.sin()].map(|share| share * length([x, z]));
                length([ahead - ahead.clamp(0.0, reach.into()), aside])
            }
        }
    }
}
