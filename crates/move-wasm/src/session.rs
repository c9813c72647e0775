//! A client's side of a connection, from bytes to bytes: joining, resuming, framing and pings.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use move_client::Client;
use move_core::Instant;
use move_nav::Grid;
use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage};
use wasm_bindgen::JsError;

use crate::convert::millis;
use crate::data::Event;

const FRAME_BYTES_MAX: usize = 4 << 20;
/// Half of what the server takes in one WebSocket message by default.
const OUTGOING_BYTES_MAX: usize = 32 << 10;
/// Beyond this, the oldest event is dropped.
const EVENTS_MAX: usize = 65_536;
const PING_EVERY: Duration = Duration::from_secs(2);
/// Pings whose answers are still awaited: half a minute's worth.
const PINGS_MAX: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Closed,
    Joining,
    Joined { next_ping: Instant },
}

pub(crate) struct Session {
    pub(crate) client: Client<Grid>,
    join: Join,
    stage: Stage,
    framer: Framer,
    outgoing: Vec<u8>,
    pings: VecDeque<Instant>,
    events: VecDeque<Event>,
}

impl Session {
    pub(crate) fn new(client: Client<Grid>, join: Join) -> Self {
        let (outgoing, pings, events) = Default::default();
        Self { client, join, stage: Stage::Closed, framer: Framer::new(FRAME_BYTES_MAX), outgoing, pings, events }
    }

    pub(crate) fn join(&mut self) {
        (self.stage, self.framer) = (Stage::Joining, Framer::new(FRAME_BYTES_MAX));
        self.pings.clear();
        self.outgoing.clear();
        ClientMessage::Join(self.join.clone()).write_frame(&mut self.outgoing);
    }

    pub(crate) fn leave(&mut self) {
        if mem::replace(&mut self.stage, Stage::Closed) != Stage::Closed {
            ClientMessage::Goodbye(Goodbye::new(Reason::Left, "")).write_frame(&mut self.outgoing);
        }
        self.join.session = None;
    }

    pub(crate) fn handle_bytes(&mut self, mut bytes: &[u8]) -> Result<(), JsError> {
        while let Some(frame) = self.framer.next_frame(&mut bytes)? {
            if let Some(message) = ServerMessage::decode(frame)? {
                self.handle(message);
            }
        }
        Ok(())
    }

    fn handle(&mut self, message: ServerMessage) {
        let now = self.client.now();
        match message {
            ServerMessage::Welcome(welcome) if self.stage != Stage::Closed => {
                self.client.reconnect();
                (self.stage, self.join.session) = (Stage::Joined { next_ping: now }, Some(welcome.session));
                self.tell(Event::Welcome { scene: welcome.scene, resumed: welcome.resumed });
            }
            ServerMessage::Update(update) => self.client.handle_update(&update),
            ServerMessage::Pong(pong) if self.pings.contains(&pong.sent) => {
                self.client.handle_round_trip(now.since(pong.sent));
                self.tell(Event::Pong { round_trip_ms: millis(now.since(pong.sent)) });
            }
            ServerMessage::Goodbye(Goodbye { reason, text, .. }) => {
                self.stage = Stage::Closed;
                self.tell(Event::Goodbye { reason: reason.to_string(), text });
            }
            ServerMessage::Game(bytes) => self.tell(Event::Game { bytes }),
            ServerMessage::Complaint(complaint) => {
                self.tell(Event::Complaint { fault: complaint.fault.to_string(), text: complaint.text })
            }
            _ => {}
        }
    }

    pub(crate) fn send_game(&mut self, bytes: Vec<u8>) -> Result<(), JsError> {
        if !matches!(self.stage, Stage::Joined { .. }) {
            return Err(JsError::new("a game message cannot be sent before the welcome"));
        }
        self.write_requests();
        if self.outgoing.len() + bytes.len() > OUTGOING_BYTES_MAX {
            return Err(JsError::new(&format!("at most {OUTGOING_BYTES_MAX} bytes may wait for `pollBytes`")));
        }
        ClientMessage::Game(bytes).write_frame(&mut self.outgoing);
        Ok(())
    }

    pub(crate) fn poll_bytes(&mut self) -> Option<Vec<u8>> {
        if let Stage::Joined { next_ping } = self.stage {
            self.write_requests();
            let now = self.client.now();
            if next_ping <= now {
                self.stage = Stage::Joined { next_ping: now + PING_EVERY };
                self.pings.truncate(PINGS_MAX - 1);
                self.pings.push_front(now);
                ClientMessage::Ping(now).write_frame(&mut self.outgoing);
            }
        }
        Some(mem::take(&mut self.outgoing)).filter(|bytes| !bytes.is_empty())
    }

    fn write_requests(&mut self) {
        while self.outgoing.len() < OUTGOING_BYTES_MAX
            && let Some(request) = self.client.poll_request()
        {
            ClientMessage::from(request).write_frame(&mut self.outgoing);
        }
    }

    pub(crate) fn drain_events(&mut self) -> VecDeque<Event> {
        self.collect_events();
        mem::take(&mut self.events)
    }

    /// Keeps the order between the client's events and the connection's.
    fn tell(&mut self, event: Event) {
        self.collect_events();
        self.push(event);
    }

    fn collect_events(&mut self) {
        while let Some(event) = self.client.poll_event() {
            Event::of(event).into_iter().for_each(|event| self.push(event));
        }
    }

    fn push(&mut self, event: Event) {
        if self.events.len() == EVENTS_MAX {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}
