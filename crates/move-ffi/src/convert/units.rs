use move_core::{Instant, Point, Role};
use move_scene::{ClientId, Unit, UnitRef};

use super::traits::{FromApi, IntoApi, field};
use crate::api;
use crate::failure::Outcome;

record!(
    Unit: Unit = Unit::at(Point::ZERO);
    position, gait_speeds;
    defaults facing, attributes, grants, tag, radius, groups, visibility
);

impl IntoApi<api::Owner> for (ClientId, Role) {
    fn into_api(self) -> api::Owner {
        api::Owner { client: self.0.into_api(), role: self.1.into_api() }
    }
}

impl IntoApi<api::Motion> for (UnitRef<'_>, Instant) {
    fn into_api(self) -> api::Motion {
        let (unit, at) = self;
        api::Motion {
            position: unit.position_at(at).into_api(),
            footing: unit.footing_at(at).into_api(),
            velocity: unit.velocity_at(at).into_api(),
            speed: unit.speed_at(at).into_api(),
            facing: unit.facing_at(at).into_api(),
        }
    }
}

impl IntoApi<api::UnitState> for UnitRef<'_> {
    fn into_api(self) -> api::UnitState {
        api::UnitState {
            id: self.id().into_api(),
            position: self.position().into_api(),
            velocity: self.velocity().into_api(),
            speed: self.speed().into_api(),
            facing: self.facing().into_api(),
            distance_left: self.distance_left().into_api(),
            legal_speed: self.legal_speed().into_api(),
            look: self.look().into_api(),
            tag: self.tag(),
            groups: self.groups(),
            owner: self.owner().into_api(),
            carrier: self.carrier().into_api(),
            passengers: self.passengers().map(IntoApi::into_api).collect(),
            mode: self.mode().into_api(),
            gait: self.gait().into_api(),
            state: self.state().into_api(),
            is_moving: self.is_moving(),
            path: self.path().map(IntoApi::into_api).collect(),
            arrival: self.arrival().into_api(),
            following: self.following().into_api(),
            fleeing: self.fleeing().into_api(),
            is_going_home: self.is_going_home(),
            kept_facing: self.kept_facing().into_api(),
            radius: self.radius(),
            pace: self.pace().into_api(),
            attributes: self.attributes().into_api(),
            effects: self.effects().iter().map(IntoApi::into_api).collect(),
            current_mount: self.current_mount().into_api(),
            held_by: self.held_by().into_api(),
            hindrance: self.may_move().err().into_api(),
            grants: self.grants().into_api(),
            rules: self.rules().copied().into_api(),
            credit: self.credit().into_api(),
            lateness: self.lateness().into_api(),
            visibility: self.visibility().into_api(),
        }
    }
}
