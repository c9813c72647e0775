//! One client's connection, from its first byte to its goodbye. The limits on a client are enforced here.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use move_net::{
    ClientMessage, Complaint, Fault, FrameError, Framer, Goodbye, Join, PROTOCOL_VERSION, Pong, Reason, RequestDecoder,
    ServerMessage, SessionKey,
};
use subtle::ConstantTimeEq;
use tokio::time::{Instant, timeout, timeout_at};

use super::lobby::{Input, Seat};
use super::outbox::Outbox;
use super::stage::Arrival;
use super::transport::{Sink, Source};
use super::{Limits, Shared, millis};

/// How long a client has to take its goodbye.
const LINGER: Duration = Duration::from_secs(1);
/// Closing a socket with unread bytes resets it, which can destroy the goodbye. So this many reads are thrown away.
const LINGER_READS_MAX: usize = 256;

/// Why a connection ends.
enum End {
    Lost(io::Error),
    Goodbye(Goodbye),
}

fn goodbye(reason: Reason, text: impl std::fmt::Display) -> End {
    End::Goodbye(Goodbye::new(reason, text))
}

/// A token bucket, kept as the instant at which it will be full again.
struct Allowance {
    full_at: Instant,
}

impl Allowance {
    fn spend(&mut self, now: Instant, limits: &Limits) -> Result<(), End> {
        let (rate, burst) = (limits.messages_per_second, limits.message_burst);
        let cost = Duration::from_secs(1) / rate;
        self.full_at = self.full_at.max(now) + cost;
        if self.full_at - now > cost * burst {
            return Err(goodbye(Reason::Flood, format!("over {rate} messages a second, after a burst of {burst}")));
        }
        Ok(())
    }
}

struct Connection<'a> {
    shared: &'a Shared,
    outbox: &'a Arc<Outbox>,
    seat: Option<Arc<Seat>>,
}

pub(super) async fn run(shared: &Shared, peer: SocketAddr, mut source: Source, sink: Sink) {
    let outbox = Arc::new(Outbox::new(shared.settings.limits.queue_bytes as usize));
    let mut connection = Connection { shared, outbox: &outbox, seat: None };
    let mut writing = pin!(write_all(shared, &outbox, sink));
    // A token of its own, because each poll locks it.
    let stopping = shared.stopping.child_token();
    let (end, is_written) = tokio::select! {
        biased;
        goodbye = outbox.goodbye() => (End::Goodbye(goodbye), false),
        () = stopping.cancelled() => (goodbye(Reason::Shutdown, "the server is stopping"), false),
        result = &mut writing => match result {
            Ok(()) => (End::Goodbye(outbox.goodbye().await), true),
            Err(error) => (End::Lost(error), true),
        },
        Err(end) = connection.read_all(&mut source) => (end, false),
    };

    let player = connection.seat.as_ref().map(|seat| seat.player.0);
    if let Some(seat) = &connection.seat {
        // These can all be the network's doing.
        let may_resume =
            matches!(end, End::Lost(_) | End::Goodbye(Goodbye { reason: Reason::Silence | Reason::NotReading, .. }));
        seat.disconnect(&outbox, may_resume);
    }
    let goodbye = match end {
        End::Lost(error) => return tracing::debug!(%peer, player, "connection lost: {error}"),
        End::Goodbye(goodbye) => goodbye,
    };
    match goodbye.reason {
        Reason::Left | Reason::Shutdown => tracing::debug!(%peer, player, "{goodbye}"),
        _ => tracing::info!(%peer, player, "dropped for {goodbye}"),
    }
    shared.metrics.count_goodbye(goodbye.reason);
    outbox.close(goodbye);
    let linger = async {
        if !is_written {
            writing.await?;
        }
        let mut ignored = Vec::new();
        for _ in 0..LINGER_READS_MAX {
            source.read(&mut ignored).await?;
        }
        io::Result::Ok(())
    };
    _ = timeout(LINGER, linger).await;
}

async fn write_all(shared: &Shared, outbox: &Outbox, mut sink: Sink) -> io::Result<()> {
    let (mut bytes, limit_ms) = (Vec::new(), shared.settings.limits.silence_ms);
    while outbox.take(&mut bytes).await {
        let mut write = pin!(sink.write(&bytes));
        match timeout(millis(limit_ms), &mut write).await {
            Ok(result) => result?,
            Err(_) => {
                outbox.close(Goodbye::new(Reason::NotReading, format!("an update went unread for {limit_ms} ms")));
                // The goodbye cannot start in the middle of a frame.
                write.await?;
            }
        }
        shared.metrics.sent_bytes.inc_by(bytes.len() as u64);
    }
    sink.finish().await
}

impl Connection<'_> {
    async fn read_all(&mut self, source: &mut Source) -> Result<std::convert::Infallible, End> {
        let limits = &self.shared.settings.limits;
        let (mut framer, mut bytes) = (Framer::new(limits.frame_bytes as usize), Vec::new());
        let mut allowance = Allowance { full_at: Instant::now() };
        // Only a whole frame moves it, so a trickle of bytes keeps nobody connected.
        let mut deadline = Instant::now() + millis(limits.join_ms);
        loop {
            let read = timeout_at(deadline, source.read(&mut bytes)).await.map_err(|_| self.timed_out())?;
            read.map_err(|error| match error.kind() {
                io::ErrorKind::InvalidData => goodbye(Reason::Protocol, error),
                io::ErrorKind::FileTooLarge => goodbye(Reason::FrameTooLong, error),
                _ => End::Lost(error),
            })?;
            self.shared.metrics.received_bytes.inc_by(bytes.len() as u64);
            let (now, mut input) = (Instant::now(), bytes.as_slice());
            if input.is_empty() {
                allowance.spend(now, limits)?;
            }
            while let Some(frame) = framer.next_frame(&mut input).map_err(|error| match error {
                FrameError::TooLong { .. } => goodbye(Reason::FrameTooLong, error),
                _ => goodbye(Reason::Protocol, error),
            })? {
                allowance.spend(now, limits)?;
                self.handle(frame)?;
                deadline = now + millis(limits.silence_ms);
            }
        }
    }

    fn timed_out(&self) -> End {
        let limits = &self.shared.settings.limits;
        match self.seat {
            None => goodbye(Reason::JoinTimeout, format!("no join within {} ms", limits.join_ms)),
            Some(_) => goodbye(Reason::Silence, format!("no message for {} ms", limits.silence_ms)),
        }
    }

    fn handle(&mut self, frame: &[u8]) -> Result<(), End> {
        let limits = &self.shared.settings.limits;
        let mut decoder = RequestDecoder::default();
        decoder.strict = limits.strict_paths;
        let message = ClientMessage::decode(frame, decoder);
        let Some(seat) = &self.seat else {
            self.seat = Some(match message {
                Ok(Some(ClientMessage::Join(join))) => self.join(&join)?,
                Ok(_) => return Err(goodbye(Reason::Protocol, "the first message must be a join")),
                Err(error) => return Err(goodbye(Reason::Protocol, format!("the first message is no join: {error}"))),
            });
            return Ok(());
        };
        // Twice the burst, so that only a scene that has stalled for seconds can fill the inbox.
        let pass_on = |input| match seat.push(self.outbox, input, 2 * limits.message_burst as usize) {
            true => Ok(()),
            false => Err(goodbye(Reason::Flood, "too many messages are waiting for the scene")),
        };
        match message {
            Ok(Some(ClientMessage::Request(wire))) => {
                if wire.truncated {
                    self.complain(Complaint::new(Fault::PathCut, "the path was cut to 96 values"));
                }
                pass_on(Input::Request(wire.request))?;
            }
            Ok(Some(ClientMessage::Game(bytes))) => pass_on(Input::Game(bytes))?,
            Ok(Some(ClientMessage::Ping(sent))) => {
                self.outbox.send(&ServerMessage::Pong(Pong::new(sent, self.shared.now())));
            }
            Ok(Some(ClientMessage::Join(_))) => return Err(goodbye(Reason::Protocol, "a second join")),
            Ok(Some(ClientMessage::Goodbye(_))) => return Err(goodbye(Reason::Left, "the client said goodbye")),
            Ok(_) => {}
            Err(error) => self.complain(Complaint::from(&error)),
        }
        Ok(())
    }

    fn complain(&self, complaint: Complaint) {
        self.shared.metrics.count_complaint(complaint.fault);
        self.outbox.send(&ServerMessage::Complaint(complaint));
    }

    /// Finds the client a seat. Its scene sends the welcome.
    fn join(&self, join: &Join) -> Result<Arc<Seat>, End> {
        let Shared { settings, lobby, doors, .. } = self.shared;
        if join.version != PROTOCOL_VERSION {
            let text = format!("the client speaks version {}, and the server {PROTOCOL_VERSION}", join.version);
            return Err(goodbye(Reason::WrongVersion, text));
        }
        if settings.token.as_ref().is_some_and(|token| token.as_bytes().ct_ne(join.token.as_bytes()).into()) {
            return Err(goodbye(Reason::WrongToken, "the join token is wrong"));
        }
        if let Some(seat) = join.session.and_then(|key| lobby.lock().resume(key, self.outbox)) {
            return Ok(seat);
        }
        let no_scene =
            || goodbye(Reason::Protocol, format!("no scene {}; the last is {}", join.scene, doors.len() - 1));
        let door = doors.get(join.scene as usize).ok_or_else(no_scene)?;
        let mut key = SessionKey([0; 16]);
        getrandom::fill(&mut key.0).map_err(|error| goodbye(Reason::Other, format!("no session key: {error}")))?;

        let seats_max = settings.limits.connections as usize;
        let full = || goodbye(Reason::Full, format!("the server has its {seats_max} players"));
        // Seats that were given up again are still in the queue, so the lobby's limit does not bound it.
        if door.lock().len() >= seats_max {
            return Err(full());
        }
        let seat = lobby.lock().seat(key, self.outbox, seats_max).ok_or_else(full)?;
        door.lock().push(Arrival { seat: seat.clone(), luggage: None });
        Ok(seat)
    }
}
