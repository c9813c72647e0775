//! One client's connection, from its first byte to its goodbye. The limits on a client are enforced here.

use std::fmt;
use std::sync::Arc;
use std::task::Waker;

use move_core::Instant;
use move_net::{
    ClientMessage, Complaint, DecodeError, Fault, FrameError, Framer, Goodbye, Pong, Reason, RequestDecoder,
    ServerMessage,
};

use crate::admission::admit;
use crate::allowance::Allowance;
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::seat::{Input, Presence, Seat};
use crate::settings::millis;
use crate::shared::Shared;

/// The server's side of one client's connection, from [`Hub::connect`](crate::Hub::connect). Bytes go in, and bytes come out.
///
/// Hand it [what arrives](Self::handle_bytes). At least once a tick, [advance](Self::advance_to) it and send
/// [what it has](Self::take_bytes). Nothing that a client sends is an error to the host: the client gets a complaint or a
/// [goodbye](Self::goodbye). The transport must be ordered and reliable.
///
/// Dropping it [loses](Self::lose) it, at the last instant that it was given.
pub struct Connection {
    shared: Arc<Shared>,
    outbox: Arc<Outbox>,
    /// From the join on.
    seat: Option<Arc<Seat>>,
    framer: Framer,
    allowance: Allowance,
    now: Instant,
    deadline: Instant,
    has_ended: bool,
}

impl Connection {
    pub(crate) fn new(shared: Arc<Shared>, now: Instant) -> Self {
        let limits = shared.settings.limits;
        Self {
            shared,
            outbox: Arc::new(Outbox::new(limits.queue_bytes as usize)),
            seat: None,
            framer: Framer::new(limits.frame_bytes as usize),
            allowance: Allowance::full(now),
            now,
            deadline: now + millis(limits.join_ms),
            has_ended: false,
        }
    }

    /// Its player, once the join is accepted.
    pub fn player(&self) -> Option<PlayerId> {
        self.seat.as_ref().map(|seat| seat.player)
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
        if let Err(goodbye) = self.allowance.spend(self.now, &self.shared.settings.limits) {
            self.close(now, goodbye);
        }
    }

    /// Moves its clock on, and says goodbye to a client that has been silent too long. Hand it what has arrived first.
    pub fn advance_to(&mut self, now: Instant) {
        self.catch_up(now);
        if self.has_ended || self.now < self.deadline {
            return;
        }
        let limits = &self.shared.settings.limits;
        let goodbye = match self.seat {
            None => Goodbye::new(Reason::JoinTimeout, format!("no join within {} ms", limits.join_ms)),
            Some(_) => Goodbye::new(Reason::Silence, format!("no message for {} ms", limits.silence_ms)),
        };
        self.close(now, goodbye);
    }

    /// When the client will have been silent too long. A host with a [waker](Self::set_waker) need advance it only then,
    /// and when woken.
    pub fn deadline(&self) -> Instant {
        self.deadline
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
    /// After [`Reason::Silence`] or [`Reason::NotReading`] the player may resume. After any other it leaves its scene.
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
            // These can be the network's doing.
            let may_resume = matches!(goodbye.reason, Reason::Silence | Reason::NotReading);
            self.end(if may_resume { Presence::Absent { since: self.now } } else { Presence::Gone });
        }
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
        while let Some(frame) = self.framer.next_frame(&mut bytes).map_err(goodbye_for_framing)? {
            self.allowance.spend(self.now, &limits)?;
            let message = ClientMessage::decode(frame, decoder);
            match &self.seat {
                None => self.seat = Some(self.handle_first_message(message)?),
                Some(seat) => self.handle_message(seat, message)?,
            }
            // Only a whole frame moves it, so a trickle of bytes keeps nobody connected.
            self.deadline = self.now + millis(limits.silence_ms);
        }
        Ok(())
    }

    fn handle_first_message(&self, message: Result<Option<ClientMessage>, DecodeError>) -> Result<Arc<Seat>, Goodbye> {
        match message {
            Ok(Some(ClientMessage::Join(join))) => admit(&self.shared, &join, &self.outbox),
            Ok(_) => Err(Goodbye::new(Reason::Protocol, "the first message must be a join")),
            Err(error) => Err(Goodbye::new(Reason::Protocol, format!("the first message is no join: {error}"))),
        }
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
            Ok(Some(ClientMessage::Ping(sent))) => self.outbox.send(&ServerMessage::Pong(Pong::new(sent, self.now))),
            Ok(Some(ClientMessage::Join(_))) => return Err(Goodbye::new(Reason::Protocol, "a second join")),
            Ok(Some(ClientMessage::Goodbye(_))) => return Err(Goodbye::new(Reason::Left, "the client said goodbye")),
            Ok(_) => {}
            Err(error) => self.complain(Complaint::from(&error)),
        }
        Ok(())
    }

    fn pass_to_scene(&self, seat: &Seat, input: Input) -> Result<(), Goodbye> {
        // Twice the burst, so that only a scene that has stalled for seconds can fill the inbox.
        let waiting_max = 2 * self.shared.settings.limits.message_burst as usize;
        if !seat.push(&self.outbox, input, waiting_max) {
            return Err(Goodbye::new(Reason::Flood, "too many messages are waiting for the scene"));
        }
        Ok(())
    }

    fn complain(&self, complaint: Complaint) {
        self.shared.metrics.count_complaint(complaint.fault);
        self.outbox.send(&ServerMessage::Complaint(complaint));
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
            self.end(Presence::Absent { since: self.now });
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
