use move_core::{
    Cause, Correction, Course, Flight, GaitPace, GroundNews, Look, Movement, Notice, Refusal, Role, Sighting, Status,
    Update, Walk,
};

use super::traits::{FromApi, IntoApi};
use crate::api::{self, Nothing};
use crate::failure::Outcome;

enumeration!(Cause: Spawn, PullBack, Hold, Forced, Teleport, Led, Terrain);

answer!(Look: Look; gait, mount, near_block, wandering, hold, carrier, pass_through, faces);
answer!(Walk: Walk; path, lead_distance, lead_duration, speed, target, rate, brake_rate);
answer!(Flight: Flight; kind, to, duration, cut, height, easing);
answer!(Movement: Movement; start, from, facing, course);
answer!(Sighting: Sighting; unit, tag, look, movement);
answer!(GaitPace: GaitPace; gait, speed, acc, dec);
answer!(Status: Status; gaits, gait, hold, jump, ramp_required, water_only, strafe, wading_speed, echo_every);
answer!(Correction: Correction; revision, cause, movement, gait);
answer!(Refusal: Refusal; code, hold);
answer!(GroundNews: GroundNews; is_whole, checksum, changes);
answer!(Update: Update; now, ground, notices, left, entered, changed, is_withheld);

impl IntoApi<api::Course> for Course {
    fn into_api(self) -> api::Course {
        use api::course::Kind;
        let kind = match self {
            Self::Rest => Kind::Rest(Nothing {}),
            Self::Walk(walk) => Kind::Walk(walk.into_api()),
            Self::Flight(flight) => Kind::Flight(flight.into_api()),
            _ => return api::Course::default(),
        };
        api::Course { kind: Some(kind) }
    }
}

impl IntoApi<api::Notice> for Notice {
    fn into_api(self) -> api::Notice {
        use api::notice::Kind;
        let kind = match self {
            Self::Spawned(unit) => Kind::Spawned(unit.into_api()),
            Self::Released => Kind::Released(Nothing {}),
            Self::Status(status) => Kind::Status(status.into_api()),
            Self::Correction(correction) => Kind::Correction(correction.into_api()),
            Self::Refused(refusal) => Kind::Refused(refusal.into_api()),
            _ => return api::Notice::default(),
        };
        api::Notice { kind: Some(kind) }
    }
}

impl IntoApi<api::RoleNotice> for (Role, Notice) {
    fn into_api(self) -> api::RoleNotice {
        api::RoleNotice { role: self.0.into_api(), notice: self.1.into_api() }
    }
}
