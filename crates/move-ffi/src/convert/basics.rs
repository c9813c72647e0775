use move_core::{
    Attitude, COORDINATE_MAX, Easing, Facing, Fixed, FlightKind, Gait, GaitParts, Heading, Hold, Mode, Point,
    RefusalCode, Role, SpeedType, State, UnitId, WatchId, ZoneId,
};
use move_scene::ClientId;

use super::traits::{FromApi, IntoApi, case, field};
use crate::api::{self, Nothing};
use crate::failure::{Outcome, SurefootStatus};

record!(UnitId: UnitId = UnitId::new(0); slot, generation);
record!(ClientId: ClientId = ClientId { slot: 0, generation: 0 }; slot, generation);
record!(Gait: Gait = Gait::default(); attitude, state, speed_type);
record!(GaitParts: GaitParts = GaitParts::default(); attitude, state, speed_type);
answer!(Point: Point; x, y, z);

enumeration!(Role: Hero, Pet, Puppet, Cart);
enumeration!(Attitude: Stand, Swim, Ride, Vehicle);
enumeration!(State: Stop, Walk, Run, Gallop, Sprint);
enumeration!(SpeedType: General, Combat);
enumeration!(Mode: Normal, Jump, Special, Wander);
enumeration!(FlightKind: Jump, Knockback, Dash, Pull, Leap, Blink);
enumeration!(Easing: Linear, In, Out, InOut);

impl FromApi<api::Point> for Point {
    fn from_api(api::Point { x, y, z }: api::Point) -> Outcome<Self> {
        let coordinate = |name, value: f64| match value.abs() <= f64::from(COORDINATE_MAX) {
            true => Fixed::from_api(value),
            false => Err(SurefootStatus::BadArgument
                .because(format!("`{name}`: {value:?} is not within {COORDINATE_MAX} of zero"))),
        };
        Ok(Self { x: coordinate("x", x)?, y: coordinate("y", y)?, z: coordinate("z", z)? })
    }
}

impl IntoApi<api::Point> for [i32; 3] {
    fn into_api(self) -> api::Point {
        Point::from(self).into_api()
    }
}

impl FromApi<u32> for Heading {
    fn from_api(turn: u32) -> Outcome<Self> {
        u16::from_api(turn).map(Self)
    }
}

impl IntoApi<u32> for Heading {
    fn into_api(self) -> u32 {
        self.0.into()
    }
}

macro_rules! numbered {
    ($($name:ident),+) => {$(
        impl FromApi<api::$name> for $name {
            fn from_api(id: api::$name) -> Outcome<Self> {
                Ok(Self(id.value))
            }
        }

        impl IntoApi<api::$name> for $name {
            fn into_api(self) -> api::$name {
                api::$name { value: self.0 }
            }
        }
    )+};
}

numbered!(ZoneId, WatchId);

impl IntoApi<i32> for RefusalCode {
    fn into_api(self) -> i32 {
        api::RefusalCode::try_from(i32::from(self.0)).unwrap_or(api::RefusalCode::Unknown) as i32
    }
}

impl FromApi<api::Hold> for Hold {
    fn from_api(hold: api::Hold) -> Outcome<Self> {
        use api::hold::Kind;
        Ok(match case(hold.kind)? {
            Kind::Death(_) => Self::Death,
            Kind::Carried(_) => Self::Carried,
            Kind::Stun(_) => Self::Stun,
            Kind::Root(_) => Self::Root,
            Kind::Fear(_) => Self::Fear,
            Kind::Confusion(_) => Self::Confusion,
            Kind::Custom(code) => Self::Custom(field("custom", code)?),
        })
    }
}

impl IntoApi<api::Hold> for Hold {
    fn into_api(self) -> api::Hold {
        use api::hold::Kind;
        let kind = match self {
            Self::Death => Kind::Death(Nothing {}),
            Self::Carried => Kind::Carried(Nothing {}),
            Self::Stun => Kind::Stun(Nothing {}),
            Self::Root => Kind::Root(Nothing {}),
            Self::Fear => Kind::Fear(Nothing {}),
            Self::Confusion => Kind::Confusion(Nothing {}),
            Self::Custom(code) => Kind::Custom(code.into()),
            _ => return api::Hold::default(),
        };
        api::Hold { kind: Some(kind) }
    }
}

impl FromApi<api::Facing> for Facing {
    fn from_api(facing: api::Facing) -> Outcome<Self> {
        use api::facing::Kind;
        Ok(match case(facing.kind)? {
            Kind::Heading(heading) => Self::Heading(field("heading", heading)?),
            Kind::Unit(unit) => Self::Unit(field("unit", unit)?),
        })
    }
}

impl IntoApi<api::Facing> for Facing {
    fn into_api(self) -> api::Facing {
        use api::facing::Kind;
        let kind = match self {
            Self::Heading(heading) => Kind::Heading(heading.into_api()),
            Self::Unit(unit) => Kind::Unit(unit.into_api()),
            _ => return api::Facing::default(),
        };
        api::Facing { kind: Some(kind) }
    }
}
