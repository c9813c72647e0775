use move_core::Point;
use move_scene::{Hit, Watch, Zone};

use super::traits::{FromApi, case, field};
use crate::api;
use crate::failure::Outcome;

/// Applies a builder's method if its argument is given.
fn set<B, T>(builder: B, given: Option<T>, method: impl FnOnce(B, T) -> B) -> B {
    match given {
        Some(value) => method(builder, value),
        None => builder,
    }
}

fn point(name: &str, point: api::Point) -> Outcome<Point> {
    field(name, point)
}

impl FromApi<api::Zone> for Zone {
    fn from_api(message: api::Zone) -> Outcome<Self> {
        use api::zone_shape::Kind;
        let api::Zone { shape, heights, groups, edge_to_edge, modifier, key } = message;
        let zone = match case(shape.kind)? {
            Kind::Circle(circle) => Self::circle(point("centre", circle.centre)?, circle.radius),
            Kind::Rectangle(it) => Self::rectangle(point("corner", it.corner)?, point("opposite", it.opposite)?),
            Kind::Polygon(polygon) => Self::polygon(field::<Vec<Point>, _>("corners", polygon.corners)?),
        };
        let zone = set(zone, heights, |zone, heights| zone.between_heights(heights.low, heights.high));
        let zone = set(zone, groups, Self::for_groups);
        let zone = set(zone, field("modifier", modifier)?, Self::with_modifier);
        let zone = set(zone, key, Self::with_key);
        Ok(if edge_to_edge == Some(true) { zone.edge_to_edge() } else { zone })
    }
}

impl FromApi<api::Watch> for Watch {
    fn from_api(message: api::Watch) -> Outcome<Self> {
        use api::watch_target::Kind;
        let api::Watch { target, distance, edge_to_edge, height, key } = message;
        let watch = match case(target.kind)? {
            Kind::Unit(other) => Self::unit(field("unit", other)?, distance),
            Kind::Groups(groups) => Self::groups(groups, distance),
        };
        let watch = set(watch, height, Self::within_height);
        let watch = set(watch, key, Self::with_key);
        Ok(if edge_to_edge == Some(true) { watch.edge_to_edge() } else { watch })
    }
}

impl FromApi<api::Hit> for Hit {
    fn from_api(message: api::Hit) -> Outcome<Self> {
        use api::hit_shape::Kind;
        let api::Hit { shape, at, heights, groups, except, edge_to_edge, needs_sight } = message;
        let hit = match case(shape.kind)? {
            Kind::Circle(circle) => Self::circle(point("centre", circle.centre)?, circle.radius),
            Kind::Cone(it) => Self::cone(point("apex", it.apex)?, field("facing", it.facing)?, it.reach, it.degrees),
            Kind::Line(line) => Self::line(point("from", line.from)?, point("to", line.to)?, line.width),
        };
        let hit = set(hit, field("at", at)?, Self::at);
        let hit = set(hit, heights, |hit, heights| hit.between_heights(heights.low, heights.high));
        let hit = set(hit, groups, Self::for_groups);
        let hit = set(hit, field("except", except)?, Self::except);
        let hit = if edge_to_edge == Some(true) { hit.edge_to_edge() } else { hit };
        Ok(if needs_sight == Some(true) { hit.in_sight() } else { hit })
    }
}
