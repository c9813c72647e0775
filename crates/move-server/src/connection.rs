//! One client's connection, from its first byte to its goodbye. The limits on a client are enforced here.

use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::Waker;

use move_core::Instant;
use move_net::{
    ClientMessage, Complaint, DecodeError, Fault, FrameError, Framer, Goodbye, Join, Pong, Reason, RequestDecoder,
    ServerMessage, SessionKey,
};

use crate::admission::{Admission, Applicant};
use crate::allowance::MessageAllowance;
use crate::login::Login;
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::seat::{Input, Presence, Seat, Whereabouts};
use crate::settings::millis;
use crate::shared::Shared;
use crate::visitor::Visitor;

/// How many frames of the largest size may come before the game has answered a login.
const EARLY_FRAMES_MAX: usize = 16;

/// A join that the game has yet to answer.
struct PendingLogin {
    join: Join,
    /// How many departures were finished when the game was asked.
    departures: u64,
    /// What came after the join.
    early_bytes: Vec<u8>,
}

/// The server's side of one client's connection, from [`Hub::connect`](crate::Hub::connect). Bytes go in, and bytes come out.
///
/// Hand it [what arrives](Self::handle_bytes). At least once a tick, [advance](Self::advance_to) it and send
/// [what it has](Self::take_bytes). Nothing that a client sends is an error to the host: the client gets a complaint or a
/// [goodbye](Self::goodbye). The transport must be ordered and reliable.
///
/// Dropping it [loses](Self::lose) it, at the last instant that it was given.
pub struct Connection {
    shared: Arc<Shared>,
    pub(crate) outbox: Arc<Outbox>,
    /// From the join on.
    seat: Option<Arc<Seat>>,
    login: Option<Box<PendingLogin>>,
    framer: Framer,
    /// Until the join. From then on it is the player's that counts, whichever connection that is on.
    allowance: MessageAllowance,
    now: Instant,
    /// On the clock that stops in pauses.
    deadline: Instant,
    has_ended: bool,
}

impl Connection {
    pub(crate) fn new(shared: Arc<Shared>, now: Instant) -> Self {
        let limits = shared.settings.limits;
        Self {
            outbox: Arc::new(Outbox::new(limits.queue_bytes as usize)),
            seat: None,
            login: None,
            framer: Framer::new(limits.frame_bytes as usize),
            allowance: MessageAllowance::full(shared.pauses.total()),
            now,
            deadline: shared.pauses.awake(now) + millis(limits.join_ms),
            has_ended: false,
            shared,
        }
    }

    /// Its player, once the join is accepted.
    pub fn player(&self) -> Option<PlayerId> {
        self.seat.as_ref().filter(|_| self.shared.remote_clock.is_none()).map(|seat| seat.player)
    }

    /// With [`Settings::logins`](crate::Settings::logins), the join that waits for the host to say whose its token is.
    /// Answer with [`admit`](Self::admit), or refuse it with [`close`](Self::close), within `limits.join_ms`.
    pub fn pending_login(&self) -> Option<&Join> {
        self.login.as_ref().filter(|_| !self.has_ended).map(|login| &login.join)
    }

    /// Answers the pending login, if there is one. If the account's last session has ended since that became pending,
    /// the answer may be out of date. The login is then still pending, so look it up again in a little while.
    pub fn admit(&mut self, now: Instant, login: Login) {
        self.catch_up(now);
        let Some(mut pending) = self.login.take().filter(|_| !self.has_ended) else { return };
        let outcome = self.applicant().log_in(login, pending.departures).and_then(|admission| match admission {
            Admission::Seated(seat) => {
                self.seat = Some(seat);
                self.put_deadline_off();
                self.read_frames(&pending.early_bytes)
            }
            Admission::Unknown { departures } => {
                pending.departures = departures;
                self.login = Some(pending);
                Ok(())
            }
        });
        if let Err(goodbye) = outcome {
            self.close(now, goodbye);
        }
    }

    /// Seats the pending login, if there is one, for a scene that is elsewhere.
    #[doc(hidden)]
    pub fn pass_on(&mut self, now: Instant, peer: IpAddr) -> Option<Visitor> {
        self.catch_up(now);
        let PendingLogin { join, early_bytes, .. } = *self.login.take().filter(|_| !self.has_ended)?;
        // The seat is in no lobby, so its name and place mean nothing.
        let nowhere = Whereabouts { scene: 0, hops: 0, luggage: None };
        let presence = Presence::Connected(self.outbox.clone());
        let seat = Arc::new(Seat::new(PlayerId(0), SessionKey([0; 16]), None, presence, nowhere, self.allowance));
        self.seat = Some(seat.clone());
        self.put_deadline_off();
        if let Err(goodbye) = self.read_frames(&early_bytes) {
            self.close(now, goodbye);
        }
        Some(Visitor { join, peer, seat, outbox: self.outbox.clone() })
    }

    /// Takes bytes from the client, split anywhere. After a goodbye they are ignored.
    pub fn handle_bytes(&mut self, now: Instant, bytes: &[u8]) {
        self.catch_up(now);
        if self.has_ended {
            return;
        }
        self.shared.metrics.received_bytes.inc_by(bytes.len() as u64);
        if let Err(goodbye) = self.read_frames(bytes) {
            self.close(now, goodbye);
        }
    }

    /// Counts a message of the transport that carried no bytes, such as a WebSocket ping, against the client's rate.
    pub fn handle_empty_message(&mut self, now: Instant) {
        self.catch_up(now);
        if let Err(goodbye) = spend(&self.shared, &mut self.allowance, self.seat.as_deref(), self.now) {
            self.close(now, goodbye);
        }
    }

    /// Moves its clock on, and says goodbye to a client that has been silent too long. Hand it what has arrived first.
    pub fn advance_to(&mut self, now: Instant) {
        self.catch_up(now);
        if self.has_ended || self.now < self.deadline() {
            return;
        }
        let limits = &self.shared.settings.limits;
        let goodbye = match self.seat {
            None if self.login.is_some() => {
                Goodbye::new(Reason::JoinTimeout, format!("the login took over {} ms", limits.join_ms))
            }
            None => Goodbye::new(Reason::JoinTimeout, format!("no join within {} ms", limits.join_ms)),
            Some(_) => Goodbye::new(Reason::Silence, format!("no message for {} ms", limits.silence_ms)),
        };
        self.close(now, goodbye);
    }

    /// When the client will have been silent too long. A host with a [waker](Self::set_waker) need advance it only then,
    /// and when woken. The server's own pauses put it off: after one, advance a stage before any connection.
    pub fn deadline(&self) -> Instant {
        self.deadline + self.shared.pauses.total()
    }

    /// Replaces `bytes` with the next whole frames to send. False means that there are none for now.
    ///
    /// They count against `limits.queue_bytes` until the next call, so call again as soon as the transport has taken them.
    /// While it takes none, do not call: a client that never reads is then dropped.
    pub fn take_bytes(&mut self, bytes: &mut Vec<u8>) -> bool {
        let sent_count = self.outbox.take(bytes);
        self.shared.metrics.sent_bytes.inc_by(sent_count as u64);
        !bytes.is_empty()
    }

    /// Has `waker` woken whenever there come to be bytes to take, or a goodbye. It replaces the one before.
    ///
    /// It may be woken on any thread, with locks held. So it must only signal, and not call into this crate.
    pub fn set_waker(&mut self, waker: &Waker) {
        self.outbox.set_waker(waker);
    }

    /// Why the server has ended the connection, if it has. Then send the last of its bytes, and close the transport.
    pub fn goodbye(&self) -> Option<Goodbye> {
        self.outbox.goodbye()
    }

    /// Says goodbye to the client, unless that is done already.
    ///
    /// After [`Reason::Silence`], [`Reason::NotReading`] or [`Reason::Shutdown`] the player may resume. After any other
    /// it leaves its scene.
    pub fn close(&mut self, now: Instant, goodbye: Goodbye) {
        if !self.has_ended {
            self.outbox.close(goodbye);
        }
        self.catch_up(now);
    }

    /// The transport has failed, or the client has closed it. The player stays for `limits.resume_ms`, and may resume.
    pub fn lose(mut self, now: Instant) {
        self.catch_up(now);
    }

    /// Takes the time, and notices a goodbye, which a scene or another connection may also have said.
    fn catch_up(&mut self, now: Instant) {
        self.now = self.now.max(now);
        if !self.has_ended
            && let Some(goodbye) = self.outbox.goodbye()
        {
            self.shared.metrics.count_goodbye(goodbye.reason);
            // These can be the network's doing, or the server's.
            let may_resume = matches!(goodbye.reason, Reason::Silence | Reason::NotReading | Reason::Shutdown);
            self.end(if may_resume { self.absence() } else { Presence::Gone });
        }
    }

    fn absence(&self) -> Presence {
        Presence::Absent { since: self.shared.pauses.awake(self.now) }
    }

    fn put_deadline_off(&mut self) {
        self.deadline = self.shared.pauses.awake(self.now) + millis(self.shared.settings.limits.silence_ms);
    }

    fn applicant(&self) -> Applicant<'_> {
        Applicant { shared: &self.shared, outbox: &self.outbox, now: self.now }
    }

    fn end(&mut self, presence: Presence) {
        self.has_ended = true;
        if let Some(seat) = &self.seat {
            seat.disconnect(&self.outbox, presence);
        }
    }

    fn read_frames(&mut self, mut bytes: &[u8]) -> Result<(), Goodbye> {
        let limits = self.shared.settings.limits;
        let mut decoder = RequestDecoder::default();
        decoder.strict = limits.strict_paths;
        while self.login.is_none()
            && let Some(frame) = self.framer.next_frame(&mut bytes).map_err(goodbye_for_framing)?
        {
            spend(&self.shared, &mut self.allowance, self.seat.as_deref(), self.now)?;
            let message = ClientMessage::decode(frame, decoder);
            match &self.seat {
                None => self.handle_first_message(message)?,
                Some(seat) => self.handle_message(seat, message)?,
            }
            // Only a whole frame moves it, so a trickle of bytes keeps nobody connected.
            if self.seat.is_some() {
                self.put_deadline_off();
            }
        }
        if let Some(login) = &mut self.login {
            if login.early_bytes.len() + bytes.len() > EARLY_FRAMES_MAX * limits.frame_bytes as usize {
                return Err(Goodbye::new(Reason::Flood, "too much came before the welcome"));
            }
            login.early_bytes.extend_from_slice(bytes);
        }
        Ok(())
    }

    fn handle_first_message(&mut self, message: Result<Option<ClientMessage>, DecodeError>) -> Result<(), Goodbye> {
        let join = match message {
            Ok(Some(ClientMessage::Join(join))) => join,
            Ok(_) => return Err(Goodbye::new(Reason::Protocol, "the first message must be a join")),
            Err(error) => return Err(Goodbye::new(Reason::Protocol, format!("the first message is no join: {error}"))),
        };
        match self.applicant().join(&join)? {
            Admission::Seated(seat) => self.seat = Some(seat),
            Admission::Unknown { departures } => {
                self.login = Some(Box::new(PendingLogin { join, departures, early_bytes: Vec::new() }));
            }
        }
        Ok(())
    }

    fn handle_message(&self, seat: &Seat, message: Result<Option<ClientMessage>, DecodeError>) -> Result<(), Goodbye> {
        match message {
            Ok(Some(ClientMessage::Request(wire))) => {
                if wire.truncated {
                    self.complain(Complaint::new(Fault::PathCut, "the path was cut to 96 values"));
                }
                self.pass_to_scene(seat, Input::Request(wire.request))?;
            }
            Ok(Some(ClientMessage::Game(bytes))) => self.pass_to_scene(seat, Input::Game(bytes))?,
            Ok(Some(ClientMessage::Ping(sent))) => {
                let now = self.shared.remote_clock.as_ref().map_or(self.now, |clock| clock());
                self.outbox.send(&ServerMessage::Pong(Pong::new(sent, now)));
            }
            Ok(Some(ClientMessage::Join(_))) => return Err(Goodbye::new(Reason::Protocol, "a second join")),
            Ok(Some(ClientMessage::Goodbye(_))) => return Err(Goodbye::new(Reason::Left, "the client said goodbye")),
            Ok(_) => {}
            Err(error) => self.complain(Complaint::from(&error)),
        }
        Ok(())
    }

    fn pass_to_scene(&self, seat: &Seat, input: Input) -> Result<(), Goodbye> {
        seat.push(&self.outbox, input, &self.shared.settings.limits)
    }

    fn complain(&self, complaint: Complaint) {
        self.shared.metrics.count_complaint(complaint.fault);
        self.outbox.send(&ServerMessage::Complaint(complaint));
    }
}

/// Pays for one message, from the player's allowance if there is a player.
fn spend(shared: &Shared, own: &mut MessageAllowance, seat: Option<&Seat>, now: Instant) -> Result<(), Goodbye> {
    let limits = &shared.settings.limits;
    match seat {
        Some(seat) => seat.spend(now, shared.pauses.total(), limits),
        None => own.spend(now, shared.pauses.total(), limits),
    }
}

fn goodbye_for_framing(error: FrameError) -> Goodbye {
    match error {
        FrameError::TooLong { .. } => Goodbye::new(Reason::FrameTooLong, error),
        _ => Goodbye::new(Reason::Protocol, error),
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.catch_up(self.now);
        if !self.has_ended {
            self.end(self.absence());
        }
        self.outbox.clear_waker();
    }
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Connection")
            .field("player", &self.player())
            .field("goodbye", &self.goodbye())
            .finish_non_exhaustive()
    }
}
