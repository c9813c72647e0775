use move_scene::{Eye, Tie, ViewChange, Viewer, Visibility};

use super::traits::{FromApi, IntoApi, case, field};
use crate::api;
use crate::failure::Outcome;

enumeration!(Tie: Revealed, Always);

record!(Visibility: Visibility = Visibility::default(); ; defaults layers, phase, is_hidden, seen_from, importance);
record!(Viewer: Viewer = Viewer::default(); radius, cap, eye; defaults layers, phase, always_sees_own);
answer!(ViewChange: ViewChange; client, unit, is_seen);

impl FromApi<api::Eye> for Eye {
    fn from_api(eye: api::Eye) -> Outcome<Self> {
        Ok(match case(eye.kind)? {
            api::eye::Kind::At(point) => Self::At(field("at", point)?),
            api::eye::Kind::On(unit) => Self::On(field("on", unit)?),
        })
    }
}

impl IntoApi<api::Eye> for Eye {
    fn into_api(self) -> api::Eye {
        let kind = match self {
            Self::At(point) => Some(api::eye::Kind::At(point.into_api())),
            Self::On(unit) => Some(api::eye::Kind::On(unit.into_api())),
            _ => None,
        };
        api::Eye { kind }
    }
}
