use move_core::{Event, EventKind, MoveError, PullBack, StopReason, UnitId, WatchId, ZoneId};

use super::traits::IntoApi;
use crate::api::{self, Nothing};

answer!(PullBack: PullBack; cause, claimed, to);
answer!(SceneEvent: Event; at, unit, kind);

impl IntoApi<api::MoveError> for MoveError {
    fn into_api(self) -> api::MoveError {
        let hold = if let Self::CannotMove { hold } = self { Some(hold.into_api()) } else { None };
        api::MoveError { code: self.code().into_api(), text: self.to_string(), hold }
    }
}

impl IntoApi<api::StopReason> for StopReason {
    fn into_api(self) -> api::StopReason {
        use api::stop_reason::Kind;
        let kind = match self {
            Self::Asked => Kind::Asked(Nothing {}),
            Self::Replaced => Kind::Replaced(Nothing {}),
            Self::Held(hold) => Kind::Held(hold.into_api()),
            Self::Teleported => Kind::Teleported(Nothing {}),
            Self::Blocked => Kind::Blocked(Nothing {}),
            Self::PulledBack => Kind::PulledBack(Nothing {}),
            Self::Removed => Kind::Removed(Nothing {}),
            Self::Link => Kind::Link(Nothing {}),
            _ => return api::StopReason::default(),
        };
        api::StopReason { kind: Some(kind) }
    }
}

impl IntoApi<api::EventKind> for EventKind {
    fn into_api(self) -> api::EventKind {
        use api::event_kind::{Arrived, GaitChanged, Kind, ModeChanged, Range, Stopped, Waypoint, Zone};
        let in_zone = |zone: ZoneId, key| Zone { zone: zone.into_api(), key };
        let in_range =
            |watch: WatchId, key, other: UnitId| Range { watch: watch.into_api(), key, other: other.into_api() };
        let kind = match self {
            Self::MoveAccepted { mode } => Kind::MoveAccepted(mode.into_api()),
            Self::Started => Kind::Started(Nothing {}),
            Self::LegStarted { target } => Kind::LegStarted(target.into_api()),
            Self::WaypointReached { index, point } => {
                Kind::WaypointReached(Waypoint { index: index.into(), point: point.into_api() })
            }
            Self::Arrived { mode, point } => Kind::Arrived(Arrived { mode: mode.into_api(), point: point.into_api() }),
            Self::Stopped { reason, point } => {
                Kind::Stopped(Stopped { reason: reason.into_api(), point: point.into_api() })
            }
            Self::ModeChanged { old, new } => {
                Kind::ModeChanged(ModeChanged { before: old.into_api(), after: new.into_api() })
            }
            Self::GaitChanged { old, new } => {
                Kind::GaitChanged(GaitChanged { before: old.into_api(), after: new.into_api() })
            }
            Self::SpeedRejected(breakdown) => Kind::SpeedRejected((*breakdown).into_api()),
            Self::Trapped => Kind::Trapped(Nothing {}),
            Self::CaughtUp => Kind::CaughtUp(Nothing {}),
            Self::RouteLost => Kind::RouteLost(Nothing {}),
            Self::LeashBroken => Kind::LeashBroken(Nothing {}),
            Self::LeaderLost => Kind::LeaderLost(Nothing {}),
            Self::Refused(error) => Kind::Refused((*error).into_api()),
            Self::PulledBack(pull_back) => Kind::PulledBack((*pull_back).into_api()),
            Self::WouldRefuse(error) => Kind::WouldRefuse((*error).into_api()),
            Self::Escaped => Kind::Escaped(Nothing {}),
            Self::EnteredZone { zone, key } => Kind::EnteredZone(in_zone(zone, key)),
            Self::LeftZone { zone, key } => Kind::LeftZone(in_zone(zone, key)),
            Self::EnteredRange { watch, key, other } => Kind::EnteredRange(in_range(watch, key, other)),
            Self::LeftRange { watch, key, other } => Kind::LeftRange(in_range(watch, key, other)),
            Self::LinkTaken { id } => Kind::LinkTaken(id),
            Self::StaysLate { lateness } => Kind::StaysLate(lateness.into_api()),
            _ => return api::EventKind::default(),
        };
        api::EventKind { kind: Some(kind) }
    }
}
