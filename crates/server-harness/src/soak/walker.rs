//! A client whose every goal is a new point, so that where its hero rests tells which request the server knew last.

use std::net::{SocketAddr, TcpStream};
use std::time::{self, Duration};

use anyhow::{Context, ensure};
use move_client::{Client, ClientEvent, Session, SessionEvent, Settings};
use move_core::{Cause, Instant, Point, Role, UnitId};
use move_nav::AnyMap;
use move_net::{ClientMessage, Join, ServerMessage, Welcome};

use super::line::Line;
use crate::peer::correction_in;

const GOAL_EVERY: Duration = Duration::from_millis(100);
/// Its goals are the points of a square this wide, which fits in the cell that it starts in.
const SQUARE: i32 = 61;

pub(super) struct Walker {
    session: Session<AnyMap>,
    epoch: time::Instant,
    line: Line,
    /// That of this connection.
    pub(super) welcome: Option<Welcome>,
    /// Where this connection first said that its hero is.
    pub(super) found_at: Option<[i32; 3]>,
    /// The newest time that a server has told it.
    server_now: Instant,
    home: Option<[i32; 3]>,
    goal_count: i32,
    next_goal_at: time::Instant,
    /// The x and z of each goal, and when it was sent.
    trail: Vec<([i32; 2], time::Instant)>,
    pub(super) pull_backs: u64,
}

impl Walker {
    pub(super) fn new(map: AnyMap) -> Self {
        let now = time::Instant::now();
        Self {
            session: Session::new(Client::new(map, Settings::default())),
            epoch: now,
            line: Line::default(),
            welcome: None,
            found_at: None,
            server_now: Instant::ZERO,
            home: None,
            goal_count: 0,
            next_goal_at: now,
            trail: Vec::new(),
            pull_backs: 0,
        }
    }

    pub(super) fn connect(&mut self, server: SocketAddr) -> anyhow::Result<()> {
        self.line = Line::new(TcpStream::connect(server)?)?;
        self.welcome = None;
        self.found_at = None;
        Ok(self.session.join(Join::default())?)
    }

    pub(super) fn hero(&self) -> Option<UnitId> {
        Some(self.session.client().own_pose(Role::Hero)?.unit)
    }

    /// Reads, plays and writes. A lost connection is no error.
    pub(super) fn frame(&mut self, is_walking: bool) -> anyhow::Result<()> {
        let now = time::Instant::now();
        self.session.advance_to(Instant::ZERO + (now - self.epoch));
        self.read()?;
        while let Some(event) = self.session.poll_event() {
            self.pull_backs +=
                u64::from(matches!(event, SessionEvent::Client(ClientEvent::Corrected(_, Cause::PullBack))));
        }
        if is_walking && now >= self.next_goal_at {
            self.next_goal_at = now + GOAL_EVERY;
            self.set_off()?;
        }
        let mut bytes = Vec::new();
        while let Some(message) = self.session.poll_message() {
            if let ClientMessage::Request(wire) = &message {
                self.trail.extend(wire.request.path.last().map(|&[x, _, z]| ([x, z], now)));
            }
            message.write_frame(&mut bytes);
        }
        self.line.write(&bytes);
        Ok(())
    }

    /// After a restart: for how long before `stopped_at` its requests are lost.
    pub(super) fn take_loss(&mut self, stopped_at: time::Instant) -> anyhow::Result<Duration> {
        let [x, _, z] = self.found_at.context("it has no hero")?;
        let since_restart = self.trail.split_off(self.trail.partition_point(|&(_, sent_at)| sent_at <= stopped_at));
        let known = self.trail.iter().rposition(|&(goal, _)| goal == [x, z]);
        let known = known.with_context(|| format!("its hero is at {x}, {z}, which was never its goal"))?;
        let loss = self.trail.get(known + 1).map_or(Duration::ZERO, |&(_, sent_at)| stopped_at - sent_at);
        self.trail = [vec![self.trail[known]], since_restart].concat();
        Ok(loss)
    }

    fn set_off(&mut self) -> anyhow::Result<()> {
        let [x, y, z] = *self.home.get_or_insert(self.found_at.context("it has no hero")?);
        // The stride shares no factor with the number of points, so each comes once in a round of them all.
        self.goal_count = (self.goal_count + 1000) % (SQUARE * SQUARE);
        let goal = Point::new(x + self.goal_count % SQUARE - SQUARE / 2, y, z + self.goal_count / SQUARE - SQUARE / 2);
        Ok(self.session.client_mut().travel(Role::Hero, goal)?)
    }

    fn read(&mut self) -> anyhow::Result<()> {
        let bytes = self.line.read();
        let mut rest = &bytes[..];
        while let Some(mut message) = self.session.read_message(&mut rest)? {
            match &mut message {
                ServerMessage::Welcome(welcome) => {
                    ensure!(
                        welcome.now >= self.server_now,
                        "the clock went from {} to {}",
                        self.server_now,
                        welcome.now
                    );
                    self.welcome = Some(*welcome);
                }
                ServerMessage::Update(update) => {
                    self.server_now = update.now;
                    self.found_at = self.found_at.or(correction_in(update).map(|it| it.movement.from));
                    // The server is what is under test.
                    update.entered.clear();
                    update.changed.clear();
                    update.left.clear();
                }
                _ => {}
            }
            self.session.handle_message(&message);
        }
        Ok(())
    }
}
