use move_net::{Complaint, Fault, Goodbye, Join, Reason, SessionKey, Welcome};

use super::traits::{FromApi, IntoApi, field};
use crate::api;
use crate::failure::{Outcome, SurefootStatus};

enumeration!(
    Reason: Other, Left, Shutdown, WrongVersion, WrongToken, Full, JoinTimeout, Silence, Flood, NotReading, FrameTooLong,
    Protocol, Replaced, Kicked, SceneClosed
);
enumeration!(
    Fault: Other, Malformed, MissingField, UnknownValue, RaggedPath, OutOfRange, ContradictoryState, TooLong, PathCut
);

record!(Goodbye: Goodbye = Goodbye::new(Reason::Other, ""); reason, text);
record!(Join: Join = Join::default(); session; defaults token, scene);
answer!(Complaint: Complaint; fault, text);
answer!(Welcome: Welcome; version, session, resumed, scene, tick, now);

impl FromApi<Vec<u8>> for SessionKey {
    fn from_api(bytes: Vec<u8>) -> Outcome<Self> {
        let length = bytes.len();
        let wrong = |_| SurefootStatus::BadArgument.because(format!("a key has 16 bytes, and this has {length}"));
        bytes.try_into().map(Self).map_err(wrong)
    }
}

impl IntoApi<Vec<u8>> for SessionKey {
    fn into_api(self) -> Vec<u8> {
        self.0.to_vec()
    }
}
