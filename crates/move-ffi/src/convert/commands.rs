use std::time::Duration;

use move_core::{
    Aim, Charge, Flee, Follow, Jump, Leash, Mount, Move, Panic, PanicKind, Patrol, Point, Special, SpecialsDuring,
    Threat, UnitId, Wander,
};
use move_scene::Command;

use super::traits::{FromApi, IntoApi, case, field};
use crate::api;
use crate::failure::Outcome;

record!(
    Move: Move = Move::to(Point::ZERO);
    path, resume_speed;
    defaults gait, accelerate, brake, check_terrain, find_route, follow_ground
);
record!(Jump: Jump = Jump::new(Point::ZERO, Duration::ZERO, 0); to, duration, height);
record!(Special: Special = Special::blink(0); kind, aim, duration; defaults height, easing, falls);
record!(Wander: Wander = Wander::new(Point::ZERO, 0, 0); centre, radius, seed, resume_after; defaults pause_min, pause_max);
record!(Patrol: Patrol = Patrol::around([Point::ZERO]); points, resume_after; defaults back_and_forth, pause);
record!(Leash: Leash = Leash::new(Point::ZERO, 0); home, radius);
record!(
    Follow: Follow = Follow::behind(UnitId::new(0), 0);
    leader, gap, leash, keep_away;
    defaults chase, replan_every, edge_to_edge, spreads, goes_near
);
record!(Mount: Mount = Mount::ride(0); model, speeds; defaults is_vehicle, seats);
record!(Charge: Charge = Charge::at(UnitId::new(0), 0, Duration::ZERO); target, gap, duration);
record!(Flee: Flee = Flee::from(Point::ZERO, 0); threat, distance);
record!(Panic: Panic = Panic::confusion(0, Duration::ZERO); kind, lasting; defaults seed);
record!(SpecialsDuring: SpecialsDuring = SpecialsDuring::default(); ; defaults root, stun, death, custom);

impl FromApi<api::Aim> for Aim {
    fn from_api(aim: api::Aim) -> Outcome<Self> {
        use api::aim::Kind;
        Ok(match case(aim.kind)? {
            Kind::To(point) => Self::To(field("to", point)?),
            Kind::AwayFrom(away) => Self::AwayFrom { source: field("source", away.source)?, distance: away.distance },
            Kind::Near(near) => Self::Near { target: field("target", near.target)?, gap: near.gap },
            Kind::Ahead(distance) => Self::Ahead(distance),
        })
    }
}

impl IntoApi<api::Aim> for Aim {
    fn into_api(self) -> api::Aim {
        use api::aim::{AwayFrom, Kind, Near};
        let kind = match self {
            Self::To(point) => Kind::To(point.into_api()),
            Self::AwayFrom { source, distance } => Kind::AwayFrom(AwayFrom { source: source.into_api(), distance }),
            Self::Near { target, gap } => Kind::Near(Near { target: target.into_api(), gap }),
            Self::Ahead(distance) => Kind::Ahead(distance),
            _ => return api::Aim::default(),
        };
        api::Aim { kind: Some(kind) }
    }
}

impl FromApi<api::Threat> for Threat {
    fn from_api(threat: api::Threat) -> Outcome<Self> {
        use api::threat::Kind;
        Ok(match case(threat.kind)? {
            Kind::Unit(unit) => Self::Unit(field("unit", unit)?),
            Kind::Point(point) => Self::Point(field("point", point)?),
        })
    }
}

impl IntoApi<api::Threat> for Threat {
    fn into_api(self) -> api::Threat {
        use api::threat::Kind;
        let kind = match self {
            Self::Unit(unit) => Kind::Unit(unit.into_api()),
            Self::Point(point) => Kind::Point(point.into_api()),
            _ => return api::Threat::default(),
        };
        api::Threat { kind: Some(kind) }
    }
}

impl FromApi<api::PanicKind> for PanicKind {
    fn from_api(panic: api::PanicKind) -> Outcome<Self> {
        use api::panic_kind::Kind;
        Ok(match case(panic.kind)? {
            Kind::Fear(source) => Self::Fear { source: field("fear", source)? },
            Kind::Confusion(radius) => Self::Confusion { radius },
        })
    }
}

impl IntoApi<api::PanicKind> for PanicKind {
    fn into_api(self) -> api::PanicKind {
        use api::panic_kind::Kind;
        let kind = match self {
            Self::Fear { source } => Kind::Fear(source.into_api()),
            Self::Confusion { radius } => Kind::Confusion(radius),
            _ => return api::PanicKind::default(),
        };
        api::PanicKind { kind: Some(kind) }
    }
}

impl FromApi<api::Command> for Command {
    fn from_api(command: api::Command) -> Outcome<Self> {
        use api::command::Kind;
        Ok(match case(command.kind)? {
            Kind::Walk(order) => Self::Walk(field("walk", order)?),
            Kind::Stop(_) => Self::Stop,
            Kind::Jump(jump) => Self::Jump(field("jump", jump)?),
            Kind::Special(special) => Self::Special(field("special", special)?),
            Kind::Teleport(to) => Self::Teleport(field("teleport", to)?),
            Kind::Face(heading) => Self::Face(field("face", heading)?),
            Kind::Wander(wander) => Self::Wander(field("wander", wander)?),
            Kind::Patrol(patrol) => Self::Patrol(field("patrol", patrol)?),
            Kind::Follow(follow) => Self::Follow(field("follow", follow)?),
            Kind::Hold(hold) => Self::Hold(field("hold", hold.hold)?, field("lasting", hold.lasting)?),
            Kind::Release(hold) => Self::Release(field("release", hold)?),
            Kind::SetSpecialsDuring(rule) => Self::SetSpecialsDuring(field("set_specials_during", rule)?),
            Kind::SetGait(gait) => Self::SetGait { parts: field("parts", gait.parts)?, accelerate: gait.accelerate() },
            Kind::SetAttributes(attributes) => Self::SetAttributes(field("set_attributes", attributes)?),
            Kind::SetGaitSpeeds(id) => Self::SetGaitSpeeds(id),
            Kind::AddModifier(added) => Self::AddModifier {
                key: added.key,
                modifier: field("modifier", added.modifier)?,
                lasting: field("lasting", added.lasting)?,
            },
            Kind::AddEffect(added) => {
                Self::AddEffect { key: added.key, id: added.id, lasting: field("lasting", added.lasting)? }
            }
            Kind::RemoveEffect(key) => Self::RemoveEffect(key),
            Kind::ClearEffects(_) => Self::ClearEffects,
            Kind::Mount(mount) => Self::Mount(field("mount", mount)?),
            Kind::Dismount(_) => Self::Dismount,
            Kind::SetGrants(grants) => Self::SetGrants(field("set_grants", grants)?),
            Kind::SetRules(rules) => Self::SetRules(field("set_rules", rules)?),
            Kind::SetRadius(radius) => Self::SetRadius(radius),
            Kind::Charge(charge) => Self::Charge(field("charge", charge)?),
            Kind::Flee(flee) => Self::Flee(field("flee", flee)?),
            Kind::Panic(panic) => Self::Panic(field("panic", panic)?),
            Kind::KeepFacing(facing) => Self::KeepFacing(field("keep_facing", facing)?),
            Kind::StopFacing(_) => Self::StopFacing,
            Kind::ClearCredit(_) => Self::ClearCredit,
        })
    }
}
