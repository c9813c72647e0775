use move_server::{Limits, Login, PlayerId, Settings};

use super::traits::{FromApi, IntoApi, field};
use crate::api;
use crate::failure::Outcome;

record!(
    Limits: Limits = Limits::default();
    ;
    defaults frame_bytes, messages_per_second, message_burst, connections, join_ms, silence_ms, queue_bytes, resume_ms,
        strict_paths, joins_per_minute, scenes
);
record!(ServerSettings: Settings = Settings::default(); token; defaults tick_ms, limits, logins);
record!(Login: Login = Login::new("", 0); account, scene, luggage);
same!(api::Departure);
same!(api::PlayerEvent);

impl IntoApi<u64> for PlayerId {
    fn into_api(self) -> u64 {
        self.0
    }
}
