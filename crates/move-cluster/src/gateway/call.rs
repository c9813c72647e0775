//! One client's connection, as the gateway passes it on.
//!
//! Its input is kept until a scene's log has it, and is sent again to whichever scene or owner comes next. So the game
//! gets each message once and in order. Its news is not kept: after any gap it knocks, and is told everything afresh.

use std::time::Duration;

use move_core::Instant;
use move_net::{ClientMessage, Goodbye, Reason, ServerMessage, SessionKey, Welcome};
use move_server::Limits;
use move_server::remote::{Visit, Visitor};
use tokio::time::Instant as Moment;

use crate::letters::{Input, Knock, Traffic};
use crate::register::Line;
use crate::traveller::{Link, Passport, Traveller};

const KNOCK_AGAIN_AFTER: Duration = Duration::from_millis(300);
const LOOK_UP_AFTER_MIN: Duration = Duration::from_millis(500);
const LOOK_UP_AFTER_MAX: Duration = Duration::from_secs(2);
const RESEND_AFTER_MAX: Duration = Duration::from_secs(4);

/// A connection that no scene has welcomed, or that may have missed something since.
#[derive(Clone, Copy)]
struct Search {
    since: Moment,
    knock_at: Moment,
    /// `None` while it is being looked up.
    look_up_at: Option<Moment>,
}

pub(super) struct Call {
    pub(super) visitor: Visitor,
    pub(super) link: Link,
    pub(super) passport: Passport,
    pub(super) scene: u32,
    newcomer: Option<Traveller>,
    pub(super) is_resumed: bool,
    pub(super) has_had_welcome: bool,
    search: Option<Search>,
    attempt: u64,

    /// Frames, of which the last is a goodbye once the connection has ended.
    unlogged: Vec<u8>,
    /// Where they start in all that it has sent.
    offset: u64,
    sent_count: usize,
    /// Since when it has waited to hear that they are logged, and how often it has sent them again.
    resend: Option<(Moment, u32)>,
    pub(super) has_ended: bool,
}

impl Call {
    pub(super) fn new(visitor: Visitor, link: Link, line: Line, is_resumed: bool) -> Self {
        let mut call = Self {
            visitor,
            link,
            scene: line.scene,
            newcomer: line.newcomer(),
            passport: line.passport,
            is_resumed,
            has_had_welcome: false,
            search: None,
            attempt: 0,
            unlogged: Vec::new(),
            offset: 0,
            sent_count: 0,
            resend: None,
            has_ended: false,
        };
        call.search_in(call.scene);
        call
    }

    pub(super) fn is_welcomed(&self) -> bool {
        self.search.is_none()
    }

    pub(super) fn searched_for(&self) -> Duration {
        self.search.map_or(Duration::ZERO, |search| search.since.elapsed())
    }

    /// Nothing is left to pass on.
    pub(super) fn is_over(&self) -> bool {
        self.has_ended && self.unlogged.is_empty()
    }

    /// It takes no more news until this scene has welcomed it.
    pub(super) fn search_in(&mut self, scene: u32) {
        let now = Moment::now();
        let new = Search { since: now, knock_at: now, look_up_at: Some(now + LOOK_UP_AFTER_MIN) };
        self.search = Some(self.search.map_or(new, |search| Search { knock_at: now, ..search }));
        self.newcomer = self.newcomer.take().filter(|_| scene == self.scene);
        self.scene = scene;
        self.attempt += 1;
    }

    pub(super) fn welcome(&mut self, tick: Duration, now: Instant) {
        let mut welcome = Welcome::new(SessionKey(self.passport.key), tick, now);
        welcome.scene = self.scene;
        welcome.resumed = self.is_resumed;
        let mut frame = Vec::new();
        ServerMessage::Welcome(welcome).write_frame(&mut frame);
        self.visitor.send(&frame);
        self.search = None;
        self.has_had_welcome = true;
        self.is_resumed = true;
        self.resend = None;
    }

    pub(super) fn take_logged(&mut self, offset: u64) {
        self.newcomer = None;
        let count = (offset.saturating_sub(self.offset) as usize).min(self.unlogged.len());
        if count > 0 {
            self.unlogged.drain(..count);
            self.offset += count as u64;
            self.sent_count = self.sent_count.saturating_sub(count);
            self.resend = None;
        }
    }

    /// Whether the register should be asked where its player is. If so, that counts as under way.
    pub(super) fn take_look_up(&mut self) -> bool {
        self.search.as_mut().and_then(|search| search.look_up_at.take_if(|at| *at <= Moment::now())).is_some()
    }

    pub(super) fn take_line(&mut self, line: &Line) {
        let Some(search) = &mut self.search else { return };
        search.look_up_at = Some(Moment::now() + search.since.elapsed().clamp(LOOK_UP_AFTER_MIN, LOOK_UP_AFTER_MAX));
        if line.scene != self.scene {
            self.search_in(line.scene);
        }
        self.newcomer = line.newcomer();
    }

    /// Takes what the client has sent.
    pub(super) fn listen(&mut self, limits: &Limits) {
        if self.has_ended {
            return;
        }
        let reason = match self.visitor.poll(&mut self.unlogged) {
            Visit::Connected => {
                // As much as one server lets wait for a scene.
                if self.unlogged.len() as u64 > 2 * u64::from(limits.message_burst) * u64::from(limits.frame_bytes) {
                    self.visitor.close(Goodbye::new(Reason::Shutdown, "too much is waiting for the scene"));
                }
                return;
            }
            // Without a key it cannot resume, and only an account can take its session up.
            Visit::Lost if self.is_resumed || self.passport.account.is_some() => Reason::Silence,
            Visit::Lost | Visit::Ended => Reason::Left,
        };
        ClientMessage::Goodbye(Goodbye::new(reason, "")).write_frame(&mut self.unlogged);
        self.has_ended = true;
    }

    /// Adds what its scene should hear now. That logs input within `log_time`, if all goes well.
    pub(super) fn speak(&mut self, traffic: &mut Traffic, log_time: Duration) {
        let now = Moment::now();
        if let Some(search) = &mut self.search {
            if search.knock_at <= now {
                search.knock_at = now + KNOCK_AGAIN_AFTER;
                let Self { link, attempt, .. } = *self;
                let input = self.input_from(0);
                traffic.knocks.push(Knock { link, attempt, newcomer: self.newcomer.clone(), input });
            }
            return;
        }
        if self.unlogged.is_empty() {
            return;
        }
        let (since, count) = self.resend.get_or_insert((now, 0));
        if now >= *since + (log_time * (1 << *count)).min(RESEND_AFTER_MAX) {
            *since = now;
            *count = (*count + 1).min(8);
            self.sent_count = 0;
        }
        if self.sent_count < self.unlogged.len() {
            traffic.inputs.push(self.input_from(self.sent_count));
        }
    }

    fn input_from(&mut self, start: usize) -> Input {
        self.sent_count = self.unlogged.len();
        let frames = self.unlogged[start..].to_vec().into();
        Input(self.passport.player, self.link.connection, self.offset + start as u64, frames)
    }
}
