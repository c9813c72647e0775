//! The order of a connection's messages: joining, resuming, playing and leaving.

use std::collections::VecDeque;

use move_core::{Instant, Terrain};
use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage, SessionKey, TOKEN_BYTES_MAX};

use super::error::SessionError;
use super::event::SessionEvent;
use super::pings::Pings;
use super::queue::Queue;
use crate::Client;

const FRAME_BYTES_MAX: usize = 4 << 20;
/// Half of what a server takes in one WebSocket message by default.
const OUTGOING_BYTES_MAX: usize = 32 << 10;
const EVENTS_MAX: usize = 65_536;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Closed,
    Joining,
    Joined,
}

/// A [`Client`] that speaks the protocol: it joins, resumes, pings and frames. It owns no socket and no clock.
///
/// Call [`join`](Self::join) whenever a connection has opened. Then each frame, [advance](Self::advance_to) it, hand it
/// the [bytes](Self::handle_bytes) that have come, act on its [events](Self::poll_event), and send its
/// [bytes](Self::poll_bytes). The transport must be ordered and reliable. It may be a stream, such as TCP, or carry whole
/// messages, such as WebSocket.
///
/// ```
/// use std::time::Duration;
///
/// use move_client::move_core::{Instant, OpenGround};
/// use move_client::move_net::{ClientMessage, Join, ServerMessage, SessionKey, Welcome};
/// use move_client::{Client, Session, SessionEvent, Settings};
///
/// let mut session = Session::new(Client::new(OpenGround, Settings::default()));
/// session.join(Join::default())?;
/// assert!(session.poll_bytes().is_some());
///
/// // The server's answer, which may be split anywhere.
/// let welcome = Welcome::new(SessionKey([7; 16]), Duration::from_millis(50), Instant::ZERO);
/// let mut answer = Vec::new();
/// ServerMessage::Welcome(welcome).write_frame(&mut answer);
/// session.advance_to(Instant::from_millis(80));
/// session.handle_bytes(&answer[..5])?;
/// session.handle_bytes(&answer[5..])?;
/// assert_eq!(session.poll_event(), Some(SessionEvent::Welcome(welcome)));
///
/// // The connection is lost. On the next one, it asks for the same player.
/// session.join(Join::default())?;
/// let Some(ClientMessage::Join(join)) = session.poll_message() else { panic!("a join comes first") };
/// assert_eq!(join.session, Some(welcome.session));
/// # Ok::<(), move_client::SessionError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Session<T> {
    client: Client<T>,
    phase: Phase,
    /// From the last welcome.
    key: Option<SessionKey>,
    scene: Option<u32>,
    framer: Framer,
    /// What must go before the requests that the client still holds.
    queue: Queue,
    pings: Pings,
    events: VecDeque<SessionEvent>,
}

impl<T: Terrain> Session<T> {
    /// A session with no connection yet.
    pub fn new(client: Client<T>) -> Self {
        Self {
            client,
            phase: Phase::Closed,
            key: None,
            scene: None,
            framer: Framer::new(FRAME_BYTES_MAX),
            queue: Queue::default(),
            pings: Pings::default(),
            events: VecDeque::new(),
        }
    }

    /// The client, for its poses.
    pub fn client(&self) -> &Client<T> {
        &self.client
    }

    /// The client, for the player's input. Leave its requests and its events to the session.
    pub fn client_mut(&mut self) -> &mut Client<T> {
        &mut self.client
    }

    /// Moves the client's clock on. An earlier instant does nothing.
    pub fn advance_to(&mut self, now: Instant) {
        self.client.advance_to(now);
    }

    /// Starts on a new connection, and forgets what was half read or unsent on the last.
    ///
    /// If `join` has no session key, the one from the last welcome is used, so the player takes the same units up again.
    /// Nothing but the join is sent until the welcome.
    ///
    /// # Errors
    /// If the token is too long. Nothing has changed then.
    pub fn join(&mut self, mut join: Join) -> Result<(), SessionError> {
        if join.token.len() > TOKEN_BYTES_MAX {
            return Err(SessionError::TokenTooLong { length: join.token.len(), limit: TOKEN_BYTES_MAX });
        }
        join.session = join.session.or(self.key);
        self.phase = Phase::Joining;
        self.framer = Framer::new(FRAME_BYTES_MAX);
        self.pings = Pings::default();
        self.queue = Queue::default();
        self.queue.push(ClientMessage::Join(join));
        Ok(())
    }

    /// Says goodbye, so that the server removes the player at once. Send the last bytes, and close the connection.
    /// The next join is a new player's.
    pub fn leave(&mut self) {
        if self.phase != Phase::Closed {
            self.queue.push(ClientMessage::Goodbye(Goodbye::new(Reason::Left, "")));
        }
        self.phase = Phase::Closed;
        self.key = None;
    }

    /// Whether the server has welcomed this connection, and neither side has said goodbye since.
    pub fn is_joined(&self) -> bool {
        self.phase == Phase::Joined
    }

    /// Takes bytes from the server, split anywhere. Advance the clock first.
    ///
    /// # Errors
    /// If they are not the protocol, or a frame is over 4 MiB. The messages before the fault have been handled.
    pub fn handle_bytes(&mut self, mut bytes: &[u8]) -> Result<(), SessionError> {
        while let Some(message) = self.read_message(&mut bytes)? {
            self.handle_message(&message);
        }
        Ok(())
    }

    /// The first half of [`handle_bytes`](Self::handle_bytes), for a game that delays or filters messages. It takes bytes
    /// off the front until a message is whole, and does not act on it. `None` means that all of them are taken.
    ///
    /// # Errors
    /// As for `handle_bytes`.
    pub fn read_message(&mut self, bytes: &mut &[u8]) -> Result<Option<ServerMessage>, SessionError> {
        while let Some(frame) = self.framer.next_frame(bytes)? {
            // A message of a later version is skipped.
            if let Some(message) = ServerMessage::decode(frame)? {
                return Ok(Some(message));
            }
        }
        Ok(None)
    }

    /// Takes a message that is already decoded. Whatever it holds is safe.
    pub fn handle_message(&mut self, message: &ServerMessage) {
        let now = self.client.now();
        match message {
            ServerMessage::Welcome(welcome) if self.phase != Phase::Closed => {
                self.client.reconnect();
                if !welcome.resumed || self.scene != Some(welcome.scene) {
                    self.client.leave_map();
                }
                self.scene = Some(welcome.scene);
                self.phase = Phase::Joined;
                self.key = Some(welcome.session);
                self.pings.restart(now);
                self.report(SessionEvent::Welcome(*welcome));
            }
            ServerMessage::Update(update) => self.client.handle_update(update),
            ServerMessage::Pong(pong) if self.pings.was_sent(pong.sent) => {
                let round_trip = now.since(pong.sent);
                self.client.handle_round_trip(round_trip);
                self.report(SessionEvent::RoundTrip(round_trip));
            }
            ServerMessage::Goodbye(goodbye) => {
                self.phase = Phase::Closed;
                self.report(SessionEvent::Goodbye(goodbye.clone()));
            }
            ServerMessage::Game(bytes) => self.report(SessionEvent::Game(bytes.clone())),
            ServerMessage::Complaint(complaint) => self.report(SessionEvent::Complaint(complaint.clone())),
            _ => {}
        }
    }

    /// Sends the game's own bytes, after the requests made so far. A server drops a client whose message passes its
    /// `frame_bytes`, so keep under 4,000 bytes unless that is raised.
    ///
    /// # Errors
    /// If it is not [joined](Self::is_joined), or over 32 KiB would wait to be sent.
    pub fn send_game(&mut self, bytes: Vec<u8>) -> Result<(), SessionError> {
        if !self.is_joined() {
            return Err(SessionError::NotJoined);
        }
        while self.queue.bytes() < OUTGOING_BYTES_MAX
            && let Some(request) = self.next_request()
        {
            self.queue.push(request);
        }
        let waiting = self.queue.bytes();
        if waiting + bytes.len() > OUTGOING_BYTES_MAX {
            return Err(SessionError::QueueFull { length: bytes.len(), waiting, limit: OUTGOING_BYTES_MAX });
        }
        self.queue.push(ClientMessage::Game(bytes));
        Ok(())
    }

    /// The bytes to send, if there are any. Call it each frame, also at rest: it pings every 2 s.
    ///
    /// They are whole frames, and at most 33 KiB, so they can go as one message of a transport that has messages.
    pub fn poll_bytes(&mut self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        while let Some(message) = self.queue.pop() {
            message.write_frame(&mut bytes);
        }
        while bytes.len() < OUTGOING_BYTES_MAX
            && let Some(request) = self.next_request()
        {
            request.write_frame(&mut bytes);
        }
        if let Some(ping) = self.next_ping() {
            ping.write_frame(&mut bytes);
        }
        (!bytes.is_empty()).then_some(bytes)
    }

    /// What [`poll_bytes`](Self::poll_bytes) would send, one message at a time and not yet encoded.
    pub fn poll_message(&mut self) -> Option<ClientMessage> {
        self.queue.pop().or_else(|| self.next_request()).or_else(|| self.next_ping())
    }

    /// The next event, the client's among them, in the order in which they happened. Past 65,536 waiting, the oldest
    /// are dropped.
    pub fn poll_event(&mut self) -> Option<SessionEvent> {
        self.collect_client_events();
        self.events.pop_front()
    }

    fn next_request(&mut self) -> Option<ClientMessage> {
        if !self.is_joined() {
            self.client.check_for_stall();
            return None;
        }
        self.client.poll_request().map(ClientMessage::from)
    }

    fn next_ping(&mut self) -> Option<ClientMessage> {
        let now = self.client.now();
        (self.is_joined() && self.pings.take_due(now)).then_some(ClientMessage::Ping(now))
    }

    fn report(&mut self, event: SessionEvent) {
        self.collect_client_events();
        self.push_event(event);
    }

    fn collect_client_events(&mut self) {
        while let Some(event) = self.client.poll_event() {
            self.push_event(SessionEvent::Client(event));
        }
    }

    fn push_event(&mut self, event: SessionEvent) {
        if self.events.len() == EVENTS_MAX {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}
