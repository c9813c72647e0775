use move_client::{ClientEvent, Pose, SessionEvent, Settings};

use super::traits::{FromApi, IntoApi, field};
use crate::api::{self, Nothing};
use crate::failure::Outcome;

record!(
    ClientSettings: Settings = Settings::default();
    ;
    defaults accelerate, brake, progress_every, steer_ahead, steer_every, steer_angle, shore, blend_own, blend_others,
        blend_distance_max, delay_others, travel_near, stalled_after
);
answer!(PoseDetails: Pose; unit, tag, position, facing, speed, flight, look);

impl IntoApi<api::ClientEvent> for ClientEvent {
    fn into_api(self) -> api::ClientEvent {
        use api::client_event::{Arrived, Corrected, Kind, LinkTaken, Refused, Spawned};
        let kind = match self {
            Self::Spawned(role, unit) => Kind::Spawned(Spawned { role: role.into_api(), unit: unit.into_api() }),
            Self::Released(role) => Kind::Released(role.into_api()),
            Self::Arrived(role, point) => Kind::Arrived(Arrived { role: role.into_api(), point: point.into_api() }),
            Self::GaveUp(role) => Kind::GaveUp(role.into_api()),
            Self::Corrected(role, cause) => {
                Kind::Corrected(Corrected { role: role.into_api(), cause: cause.into_api() })
            }
            Self::Refused(role, why) => Kind::Refused(Refused { role: role.into_api(), refusal: why.into_api() }),
            Self::Entered(unit) => Kind::Entered(unit.into_api()),
            Self::Left(unit) => Kind::Left(unit.into_api()),
            Self::LinkTaken(role, id) => Kind::LinkTaken(LinkTaken { role: role.into_api(), id }),
            Self::GroundChanged => Kind::GroundChanged(Nothing {}),
            Self::WrongMap => Kind::WrongMap(Nothing {}),
            Self::Stalled => Kind::Stalled(Nothing {}),
            Self::Recovered => Kind::Recovered(Nothing {}),
            _ => return api::ClientEvent::default(),
        };
        api::ClientEvent { kind: Some(kind) }
    }
}

impl IntoApi<api::SessionEvent> for SessionEvent {
    fn into_api(self) -> api::SessionEvent {
        use api::session_event::Kind;
        let kind = match self {
            Self::Welcome(welcome) => Kind::Welcome(welcome.into_api()),
            Self::Goodbye(goodbye) => Kind::Goodbye(goodbye.into_api()),
            Self::Complaint(complaint) => Kind::Complaint(complaint.into_api()),
            Self::Game(bytes) => Kind::Game(bytes),
            Self::RoundTrip(span) => Kind::RoundTrip(span.into_api()),
            Self::Client(event) => Kind::Client(event.into_api()),
            _ => return api::SessionEvent::default(),
        };
        api::SessionEvent { kind: Some(kind) }
    }
}
