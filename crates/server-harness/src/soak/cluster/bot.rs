//! A bot that walks, changes scenes, and keeps asking the game a question, so that it knows when it is not heard.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpStream};
use std::time::{self, Duration};

use move_client::{Client, ClientEvent, Session, SessionEvent, Settings};
use move_core::{Cause, Course, Instant, Movement, Role, Update};
use move_nav::AnyMap;
use move_net::{ClientMessage, Join, ServerMessage, Welcome};
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::fleet::SCENES;
use super::trail::Trail;
use crate::peer::correction_in;
use crate::play::{Director, Tag, millis_in, random};
use crate::soak::line::Line;

/// It asks for a scene with such a number, and is told that there is none.
const FIRST_QUESTION: u32 = 1_000_000;
const RECONNECT_AFTER: Duration = Duration::from_millis(250);
const DUNGEON_PERCENT: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mood {
    Hops,
    /// It leaves a dungeon, and otherwise stays in its scene.
    Stays,
}

/// What the bots have seen.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) hand_overs: u64,
    /// Welcomes as a new player, when it had asked for its old one.
    pub(super) new_players: u64,
    pub(super) pull_backs: u64,
    /// Updates that were older than the one before.
    pub(super) stale_updates: u64,
    /// The longest that a question went unanswered.
    pub(super) wait_max: Duration,
    pub(super) loss_max: Duration,
    pub(super) round_trips: Vec<Duration>,
}

pub(super) struct Bot {
    session: Session<AnyMap>,
    epoch: time::Instant,
    random: Pcg64Mcg,
    line: Line,
    connection_count: usize,
    first_scene: u32,
    pub(super) welcome: Option<Welcome>,
    /// How many heroes the first update since then had, with its own.
    pub(super) heroes_seen: Option<usize>,
    server_now: Instant,
    /// When the game last told it anything, and when it had before the last welcome.
    heard_at: [time::Instant; 2],
    trail: Trail,
    /// Those that are not answered, each with when it was asked.
    questions: VecDeque<(u32, time::Instant)>,
    question_count: u32,
    /// When the last question that was answered had been asked.
    pub(super) answered_to: Option<time::Instant>,
    next_connection: time::Instant,
    next_question: time::Instant,
    next_goal: time::Instant,
    next_hop: time::Instant,
}

impl Bot {
    pub(super) fn new(map: AnyMap, number: u32) -> Self {
        let now = time::Instant::now();
        let mut random = random(1, number.into());
        Self {
            session: Session::new(Client::new(map, Settings::default())),
            epoch: now,
            line: Line::default(),
            connection_count: number as usize / SCENES as usize,
            first_scene: number % SCENES,
            welcome: None,
            heroes_seen: None,
            server_now: Instant::MIN,
            heard_at: [now; 2],
            trail: Trail::default(),
            questions: VecDeque::new(),
            question_count: 0,
            answered_to: None,
            next_connection: now + millis_in(&mut random, 0..1000),
            next_question: now,
            next_goal: now,
            next_hop: now,
            random,
        }
    }

    /// It resumes, and so is told its whole scene again.
    pub(super) fn look_again(&mut self) {
        self.line = Line::default();
        self.heroes_seen = None;
        self.heard_at[1] = self.heard_at[0];
    }

    pub(super) fn frame(
        &mut self,
        gateways: &[SocketAddr],
        mood: Mood,
        spots: &mut Director,
        tally: &mut Tally,
    ) -> anyhow::Result<()> {
        let now = time::Instant::now();
        self.session.advance_to(Instant::ZERO + (now - self.epoch));
        if self.line.is_lost() && now >= self.next_connection {
            self.connect(gateways, now)?;
        }
        self.read(now, tally)?;
        while let Some(event) = self.session.poll_event() {
            tally.pull_backs +=
                u64::from(matches!(event, SessionEvent::Client(ClientEvent::Corrected(_, Cause::PullBack))));
        }
        if self.welcome.is_some() {
            self.play(now, mood, spots);
        }
        let mut bytes = Vec::new();
        while let Some(message) = self.session.poll_message() {
            if let ClientMessage::Request(wire) = &message {
                self.trail.note(now, &wire.request);
            }
            message.write_frame(&mut bytes);
        }
        self.line.write(&bytes);
        Ok(())
    }

    /// Each time it tries the next gateway.
    fn connect(&mut self, gateways: &[SocketAddr], now: time::Instant) -> anyhow::Result<()> {
        self.next_connection = now + RECONNECT_AFTER;
        self.connection_count += 1;
        let Ok(socket) = TcpStream::connect(gateways[self.connection_count % gateways.len()]) else { return Ok(()) };
        self.line = Line::new(socket)?;
        let mut join = Join::default();
        join.scene = self.first_scene;
        Ok(self.session.join(join)?)
    }

    fn play(&mut self, now: time::Instant, mood: Mood, spots: &mut Director) {
        if let Some(pose) = self.session.client().own_pose(Role::Hero) {
            self.trail.step(now, pose.position.round());
        }
        // Between two connections it can do none of these, and tries again later.
        if now >= self.next_goal {
            self.next_goal = now + millis_in(&mut self.random, 500..3000);
            _ = self.session.client_mut().travel(Role::Hero, spots.spot());
        }
        if now >= self.next_question {
            self.next_question = now + millis_in(&mut self.random, 150..350);
            self.question_count += 1;
            self.questions.push_back((self.question_count, now));
            _ = self.session.send_game(format!("scene {}", FIRST_QUESTION + self.question_count).into());
        } else if now >= self.next_hop {
            self.next_hop = now + millis_in(&mut self.random, 1000..6000);
            let wish = match self.random.random_range(0..100) {
                ..DUNGEON_PERCENT if mood == Mood::Hops => "dungeon".to_owned(),
                _ if mood == Mood::Stays && self.is_in_first_scene() => return,
                _ => format!("scene {}", self.random.random_range(0..SCENES)),
            };
            _ = self.session.send_game(wish.into());
        }
    }

    pub(super) fn is_in_first_scene(&self) -> bool {
        self.welcome.is_some_and(|welcome| welcome.scene < SCENES)
    }

    fn read(&mut self, now: time::Instant, tally: &mut Tally) -> anyhow::Result<()> {
        let bytes = self.line.read();
        let mut rest = &bytes[..];
        while let Some(mut message) = self.session.read_message(&mut rest)? {
            match &mut message {
                ServerMessage::Welcome(welcome) => self.take_welcome(*welcome, tally),
                ServerMessage::Update(update) => self.take_update(update, now, tally),
                ServerMessage::Game(text) => self.take_answer(text, now, tally),
                _ => {}
            }
            self.session.handle_message(&message);
        }
        Ok(())
    }

    fn take_welcome(&mut self, welcome: Welcome, tally: &mut Tally) {
        match self.welcome.replace(welcome) {
            Some(last) if last.session != welcome.session || !welcome.resumed => {
                tally.new_players += 1;
                self.trail = Trail::default();
            }
            Some(last) => tally.hand_overs += u64::from(last.scene != welcome.scene),
            None => {}
        }
        // A scene that it leaves before its first update has not told it where it is.
        if self.heroes_seen.take().is_some() {
            self.heard_at[1] = self.heard_at[0];
        }
    }

    fn take_update(&mut self, update: &mut Update, now: time::Instant, tally: &mut Tally) {
        tally.stale_updates += u64::from(update.now < self.server_now);
        self.server_now = update.now;
        self.heard_at[0] = now;
        if self.heroes_seen.is_none() {
            self.heroes_seen = Some(update.entered.iter().filter(|entry| entry.tag == Tag::Player as u32).count());
            if let Some(Movement { from, course, .. }) = correction_in(update).map(|correction| &correction.movement) {
                tally.loss_max = self.trail.loss(*from, self.heard_at[1]).unwrap_or_default().max(tally.loss_max);
                let path = if let Course::Walk(walk) = course { &walk.path[..] } else { &[] };
                self.trail = Trail::starting(now, *from, path);
            }
        }
        // The server is what is under test.
        update.entered.clear();
        update.changed.clear();
        update.left.clear();
    }

    /// An answer also ends the wait for the questions before it.
    fn take_answer(&mut self, text: &[u8], now: time::Instant, tally: &mut Tally) {
        self.heard_at[0] = now;
        let number = str::from_utf8(text).ok().and_then(|text| text.rsplit(' ').next()?.parse::<u32>().ok());
        let Some(number) = number.and_then(|number| number.checked_sub(FIRST_QUESTION)) else { return };
        while let Some((asked, at)) = self.questions.pop_front_if(|(asked, _)| *asked <= number) {
            tally.wait_max = tally.wait_max.max(now - at);
            tally.round_trips.extend((asked == number).then_some(now - at));
            self.answered_to = Some(at);
        }
    }
}
