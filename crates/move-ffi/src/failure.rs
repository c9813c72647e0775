//! Why a call failed, and which status each of the libraries' errors gets.

use std::fmt::Display;

use move_assets::AssetError;
use move_client::{ClientError, SessionError};
use move_core::{MoveError, RefusalCode, RestoreError, RouteError, SpeedError};
use move_nav::{GridError, MeshError};
use move_net::DecodeError;
use move_scene::{ReplayError, SceneError};

/// How a call ended. After any but `Ok`, `surefoot_last_error` has a message. Later releases may add more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
#[non_exhaustive]
pub enum SurefootStatus {
    /// It worked.
    Ok = 0,
    /// The object is closed, never existed, or is of another kind.
    BadHandle = 1,
    /// Another thread is using the object.
    Busy = 2,
    /// A pointer was null.
    NullPointer = 3,
    /// The call was made, and its answer did not fit. Take it with `surefoot_take_answer`.
    ShortBuffer = 4,
    /// That answer has been neither taken nor dropped, so this call was not made.
    AnswerWaiting = 5,
    /// The library has no such method.
    UnknownMethod = 6,
    /// An argument is malformed or out of range.
    BadArgument = 7,
    /// A file, a save, a recording or a peer's bytes cannot be read.
    BadData = 8,
    /// The unit, client, zone, watch, scene or id is gone, or never existed.
    NotFound = 9,
    /// A limit is reached.
    Full = 10,
    /// A unit cannot do that now. `surefoot_last_refusal` has the code.
    Refused = 11,
    /// The call does not suit the object as it is.
    WrongState = 12,
    /// A replay differs from its recording.
    Diverged = 13,
    /// A bug in the library. The object can only be closed.
    Panicked = 14,
}

#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) status: SurefootStatus,
    pub(crate) message: String,
    pub(crate) refusal: Option<RefusalCode>,
}

pub(crate) type Outcome<T> = Result<T, Failure>;

impl SurefootStatus {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string(), refusal: None }
    }
}

impl Failure {
    /// Names the argument or the field that is at fault.
    #[cold]
    pub(crate) fn within(self, field: &str) -> Self {
        let message = match self.message.strip_prefix('`') {
            Some(inner) => format!("`{field}.{inner}"),
            None => format!("`{field}`: {}", self.message),
        };
        Self { message, ..self }
    }
}

impl From<MoveError> for Failure {
    fn from(error: MoveError) -> Self {
        let is_bad = matches!(error, MoveError::OutOfRange { .. });
        let status = if is_bad { SurefootStatus::BadArgument } else { SurefootStatus::Refused };
        Self { refusal: Some(error.code()), ..status.because(error) }
    }
}

impl From<RouteError> for Failure {
    fn from(error: RouteError) -> Self {
        MoveError::from(error).into()
    }
}

impl From<SpeedError> for Failure {
    fn from(error: SpeedError) -> Self {
        match error {
            SpeedError::UnknownId { .. } => SurefootStatus::NotFound.because(error),
            _ => SurefootStatus::Full.because(error),
        }
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        match error {
            SceneError::Move(error) => error.into(),
            SceneError::Speed(error) => error.into(),
            SceneError::UnknownUnit(_)
            | SceneError::UnknownClient(_)
            | SceneError::UnknownZone(_)
            | SceneError::UnknownWatch(_)
            | SceneError::UnknownGround(_) => SurefootStatus::NotFound.because(error),
            SceneError::Full { .. } | SceneError::NoSeat { .. } => SurefootStatus::Full.because(error),
            _ => SurefootStatus::BadArgument.because(error),
        }
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        match error {
            ClientError::Move(error) => error.into(),
            _ => SurefootStatus::NotFound.because(error),
        }
    }
}

impl From<SessionError> for Failure {
    fn from(error: SessionError) -> Self {
        let status = match error {
            SessionError::TokenTooLong { .. } => SurefootStatus::BadArgument,
            SessionError::NotJoined => SurefootStatus::WrongState,
            SessionError::QueueFull { .. } => SurefootStatus::Full,
            _ => SurefootStatus::BadData,
        };
        status.because(error)
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Diverged { .. } => SurefootStatus::Diverged.because(error),
            _ => SurefootStatus::BadData.because(error),
        }
    }
}

macro_rules! always {
    ($($error:ty => $status:ident),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                SurefootStatus::$status.because(error)
            }
        }
    )+};
}

always!(
    AssetError => BadData, DecodeError => BadData, RestoreError => BadData, GridError => BadArgument,
    MeshError => BadArgument
);

#[cfg(not(feature = "files"))]
pub(crate) fn needs_files(what: &str) -> Failure {
    SurefootStatus::WrongState.because(format!("to read {what}, build the library with its feature `files`"))
}
