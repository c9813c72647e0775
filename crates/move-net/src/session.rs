//! The messages of a connection, in both directions.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use move_core::{Instant, Request, Update};

use crate::error::{check_length, open_enum, parse};
use crate::wire::{BYTES, Reader, from_whole_millis, put_delimited, put_header, put_message, put_nested, whole_millis};
use crate::{DecodeError, Fault, RequestDecoder, WireRequest, decode_update, encode_request, encode_update, proto};

/// The version that a [`Join`] names. It rises only for a change that older peers cannot skip.
pub const PROTOCOL_VERSION: u32 = 1;

/// The most bytes in a text for people. A longer one is cut when it is sent.
pub const TEXT_BYTES_MAX: usize = 256;
/// The most bytes in a token, which is room for a signed one.
pub const TOKEN_BYTES_MAX: usize = 2048;

// The fields of `ClientMessage` and `ServerMessage`.
const JOIN: u32 = 1;
const WELCOME: u32 = 1;
const REQUEST: u32 = 2;
pub(crate) const UPDATE: u32 = 2;
const PING: u32 = 3;
const PONG: u32 = 3;
const GOODBYE: u32 = 4;
const GAME: u32 = 5;
const ECHO: u32 = 6;
const COMPLAINT: u32 = 6;

/// What a client sends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a request must not allocate")]
pub enum ClientMessage {
    /// The first message.
    Join(Join),
    /// A request for one of its units.
    Request(WireRequest),
    /// Asks for a [`Pong`], and shows that the client is there. It holds the client's clock.
    Ping(Instant),
    /// The client leaves for good.
    Goodbye(Goodbye),
    /// The game's own bytes.
    Game(Vec<u8>),
}

/// What a server sends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerMessage {
    /// The client is in a scene. It forgets every unit that it knew.
    Welcome(Welcome),
    /// The news of a tick. A server with many clients writes these with an [`UpdateEncoder`](crate::UpdateEncoder).
    Update(Update),
    /// The answer to a ping.
    Pong(Pong),
    /// The last message.
    Goodbye(Goodbye),
    /// The game's own bytes.
    Game(Vec<u8>),
    /// Something was wrong with the bytes of a request.
    Complaint(Complaint),
}

/// The secret with which a client takes its units up again after a reconnect. `Debug` does not show it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionKey(pub [u8; 16]);

impl fmt::Debug for SessionKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SessionKey(..)")
    }
}

/// Asks to play. The default is a new player of this version, with no token, in scene 0.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Join {
    /// The client's [`PROTOCOL_VERSION`].
    pub version: u32,
    /// The server's join token or the player's login, if it wants one: at most [`TOKEN_BYTES_MAX`].
    pub token: String,
    /// The key from an earlier [`Welcome`]. If the server no longer knows it, the client joins as a new player.
    pub session: Option<SessionKey>,
    /// Where a new player wants to start.
    pub scene: u32,
}

/// It does not show the token.
impl fmt::Debug for Join {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { version, session, scene, .. } = self;
        f.debug_struct("Join")
            .field("version", version)
            .field("session", session)
            .field("scene", scene)
            .finish_non_exhaustive()
    }
}

impl Default for Join {
    fn default() -> Self {
        Self { version: PROTOCOL_VERSION, token: String::new(), session: None, scene: 0 }
    }
}

/// Answers a [`Join`], and comes again when the player is handed to another scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Welcome {
    /// The server's [`PROTOCOL_VERSION`].
    pub version: u32,
    /// For the next [`Join`], if the connection is lost.
    pub session: SessionKey,
    /// The player was already in the game.
    pub resumed: bool,
    /// The scene that it is in.
    pub scene: u32,
    /// The time between updates, in whole microseconds up to 71 minutes.
    pub tick: Duration,
    /// The server's clock.
    pub now: Instant,
}

impl Welcome {
    /// For a new player in scene 0.
    pub fn new(session: SessionKey, tick: Duration, now: Instant) -> Self {
        Self { version: PROTOCOL_VERSION, session, resumed: false, scene: 0, tick, now }
    }
}

/// The answer to a ping, from which a client learns the round trip and the server's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pong {
    /// What the ping held.
    pub sent: Instant,
    /// The server's clock when it answered.
    pub now: Instant,
}

impl Pong {
    /// Answers a ping that held `sent`, at `now` on the server's clock.
    pub const fn new(sent: Instant, now: Instant) -> Self {
        Self { sent, now }
    }
}

/// Why a connection ends.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goodbye {
    /// For programs.
    pub reason: Reason,
    /// For people. It comes from the peer, so show it only as text.
    pub text: String,
}

impl Goodbye {
    /// A goodbye with this text.
    pub fn new(reason: Reason, text: impl fmt::Display) -> Self {
        Self { reason, text: text.to_string() }
    }
}

impl fmt::Display for Goodbye {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.text)
    }
}

open_enum! {
    /// Why a connection ends.
    Reason {
        /// The player has left.
        Left = 1, "left";
        /// The server is stopping.
        Shutdown = 2, "shutdown";
        /// The server does not speak the client's version.
        WrongVersion = 3, "wrong_version";
        /// The join token is wrong.
        WrongToken = 4, "wrong_token";
        /// The server has no room.
        Full = 5, "full";
        /// The client did not join in time.
        JoinTimeout = 6, "join_timeout";
        /// The client sent nothing for too long.
        Silence = 7, "silence";
        /// The client sent too much.
        Flood = 8, "flood";
        /// The client does not read what it is sent.
        NotReading = 9, "not_reading";
        /// The client sent a frame over the limit.
        FrameTooLong = 10, "frame_too_long";
        /// The client sent what is not a message, or one out of turn.
        Protocol = 11, "protocol";
        /// Another connection took the session up.
        Replaced = 12, "replaced";
        /// The game has sent the player away.
        Kicked = 13, "kicked";
        /// The player's scene has ended.
        SceneClosed = 14, "scene_closed";
    }
}

/// What was wrong with the bytes of a request. The connection stays.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Complaint {
    /// For programs.
    pub fault: Fault,
    /// For people.
    pub text: String,
}

impl Complaint {
    /// A complaint with this text.
    pub fn new(fault: Fault, text: impl fmt::Display) -> Self {
        Self { fault, text: text.to_string() }
    }
}

impl From<&DecodeError> for Complaint {
    fn from(error: &DecodeError) -> Self {
        Self::new(error.fault(), error)
    }
}

impl From<Request> for ClientMessage {
    fn from(request: Request) -> Self {
        Self::Request(request.into())
    }
}

impl ClientMessage {
    /// Reads the contents of a frame. `None` is a message of a later version, to be skipped. A request allocates nothing.
    ///
    /// # Errors
    /// Those of [`RequestDecoder::decode`]; or the bytes are not such a message, or a text or key has the wrong length.
    pub fn decode(frame: &[u8], requests: RequestDecoder) -> Result<Option<Self>, DecodeError> {
        let Some((field, bytes)) = open_envelope(frame, ECHO)? else { return Ok(None) };
        Ok(Some(match field {
            JOIN => {
                let proto::Join { version, token, session, scene } = parse(bytes)?;
                check_length("token", token.len(), TOKEN_BYTES_MAX)?;
                let session = if session.is_empty() { None } else { Some(read_key(&session)?) };
                Self::Join(Join { version, token, session, scene })
            }
            REQUEST => Self::Request(requests.decode(bytes)?),
            ECHO => Request::echo(from_whole_millis(parse::<proto::Echo>(bytes)?.seen_ms)).into(),
            PING => Self::Ping(Instant::from_micros(parse::<proto::Ping>(bytes)?.sent_us)),
            GOODBYE => Self::Goodbye(read_goodbye(bytes)?),
            _ => Self::Game(bytes.to_vec()),
        }))
    }

    /// Appends the message as a frame.
    pub fn write_frame(&self, out: &mut Vec<u8>) {
        put_delimited(out, |out| match self {
            Self::Join(Join { version, token, session, scene }) => {
                let session = session.map(|key| key.0.to_vec()).unwrap_or_default();
                put_message(
                    out,
                    JOIN,
                    &proto::Join { version: *version, token: token.clone(), session, scene: *scene },
                );
            }
            Self::Request(WireRequest { request, .. }) => match request.seen {
                Some(seen) if request.is_echo && *request == Request::echo(seen) => {
                    put_message(out, ECHO, &proto::Echo { seen_ms: whole_millis(seen) });
                }
                _ => put_nested(out, REQUEST, |out| encode_request(request, out)),
            },
            Self::Ping(sent) => put_message(out, PING, &proto::Ping { sent_us: sent.as_micros() }),
            Self::Goodbye(goodbye) => put_goodbye(out, goodbye),
            Self::Game(bytes) => put_game(out, bytes),
        });
    }
}

impl ServerMessage {
    /// Reads the contents of a frame. `None` is a message of a later version, to be skipped.
    ///
    /// # Errors
    /// Those of [`decode_update`]; or the bytes are not such a message, or a text or key has the wrong length.
    pub fn decode(frame: &[u8]) -> Result<Option<Self>, DecodeError> {
        let Some((field, bytes)) = open_envelope(frame, COMPLAINT)? else { return Ok(None) };
        Ok(Some(match field {
            WELCOME => {
                let proto::Welcome { version, session, resumed, scene, tick_us, now_us } = parse(bytes)?;
                let (session, tick) = (read_key(&session)?, Duration::from_micros(tick_us.into()));
                Self::Welcome(Welcome { version, session, resumed, scene, tick, now: Instant::from_micros(now_us) })
            }
            UPDATE => Self::Update(decode_update(bytes)?),
            PONG => {
                let proto::Pong { sent_us, now_us } = parse(bytes)?;
                Self::Pong(Pong { sent: Instant::from_micros(sent_us), now: Instant::from_micros(now_us) })
            }
            GOODBYE => Self::Goodbye(read_goodbye(bytes)?),
            GAME => Self::Game(bytes.to_vec()),
            _ => {
                let proto::Complaint { fault, text } = parse(bytes)?;
                check_length("text", text.len(), TEXT_BYTES_MAX)?;
                Self::Complaint(Complaint { fault: Fault::from_number(fault), text })
            }
        }))
    }

    /// Appends the message as a frame.
    pub fn write_frame(&self, out: &mut Vec<u8>) {
        put_delimited(out, |out| match self {
            &Self::Welcome(Welcome { version, session, resumed, scene, tick, now }) => {
                let (session, tick_us) = (session.0.to_vec(), tick.as_micros().try_into().unwrap_or(u32::MAX));
                let welcome = proto::Welcome { version, session, resumed, scene, tick_us, now_us: now.as_micros() };
                put_message(out, WELCOME, &welcome);
            }
            Self::Update(update) => put_nested(out, UPDATE, |out| encode_update(update, out)),
            &Self::Pong(Pong { sent, now }) => {
                put_message(out, PONG, &proto::Pong { sent_us: sent.as_micros(), now_us: now.as_micros() });
            }
            Self::Goodbye(goodbye) => put_goodbye(out, goodbye),
            Self::Game(bytes) => put_game(out, bytes),
            Self::Complaint(Complaint { fault, text }) => {
                put_message(out, COMPLAINT, &proto::Complaint { fault: *fault as i32, text: cut(text) });
            }
        });
    }
}

/// The last of the fields 1 to `last_known`, with its bytes.
fn open_envelope(frame: &[u8], last_known: u32) -> Result<Option<(u32, &[u8])>, DecodeError> {
    let (mut reader, mut kind) = (Reader::new(frame), None);
    while !reader.is_empty() {
        match reader.tag()? {
            tag if tag & 7 == BYTES && tag >> 3 <= last_known => kind = Some((tag >> 3, reader.nested()?.rest())),
            tag => reader.skip(tag)?,
        }
    }
    Ok(kind)
}

fn put_game(out: &mut Vec<u8>, bytes: &[u8]) {
    put_header(out, GAME, bytes.len());
    out.extend_from_slice(bytes);
}

fn put_goodbye(out: &mut Vec<u8>, goodbye: &Goodbye) {
    put_message(out, GOODBYE, &proto::Goodbye { reason: goodbye.reason as i32, text: cut(&goodbye.text) });
}

fn read_goodbye(bytes: &[u8]) -> Result<Goodbye, DecodeError> {
    let proto::Goodbye { reason, text } = parse(bytes)?;
    check_length("text", text.len(), TEXT_BYTES_MAX)?;
    Ok(Goodbye { reason: Reason::from_number(reason), text })
}

fn read_key(bytes: &[u8]) -> Result<SessionKey, DecodeError> {
    let wrong_length = |_| DecodeError::Mismatch(alloc::format!("`session` has {} bytes instead of 16", bytes.len()));
    bytes.try_into().map(SessionKey).map_err(wrong_length)
}

fn cut(text: &str) -> String {
    text[..text.floor_char_boundary(TEXT_BYTES_MAX)].into()
}
