//! The host's loop, and a client on a wire in memory.

use std::{iter, mem};

use move_client::{Client, Session, SessionEvent};
use move_core::{Instant, OpenGround};
use move_net::{Join, Reason};
use move_server::{Connection, Hub, Settings, Stage};

use crate::town::Town;

/// The wire cuts bytes into pieces of this size, both ways.
const PIECE_BYTES: usize = 7;

pub(crate) struct Host {
    pub(crate) hub: Hub,
    pub(crate) stages: [Stage<Town>; 2],
    pub(crate) now: Instant,
}

pub(crate) struct Player {
    pub(crate) session: Session<OpenGround>,
    pub(crate) connection: Connection,
}

impl Host {
    pub(crate) fn new(change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = Settings::default();
        change(&mut settings);
        let hub = Hub::new(settings).unwrap();
        let stages = [(); 2].map(|()| hub.add_scene(Box::new(Town::new())).unwrap());
        Self { hub, stages, now: Instant::ZERO }
    }

    /// A player who has sent this join, and had a tick to hear the answer.
    pub(crate) fn join_with(&mut self, join: Join) -> Player {
        let mut session = Session::new(Client::new(OpenGround, move_client::Settings::default()));
        session.join(join).unwrap();
        let mut player = Player { session, connection: self.hub.connect(self.now) };
        self.run(1, &mut [&mut player]);
        player
    }

    pub(crate) fn join(&mut self) -> Player {
        let mut player = self.join_with(Join::default());
        assert!(player.session.is_joined());
        player.events();
        player
    }

    /// Gives a player a new connection, on which it joins. Returns the old one.
    pub(crate) fn reconnect(&self, player: &mut Player) -> Connection {
        player.session.join(Join::default()).unwrap();
        mem::replace(&mut player.connection, self.hub.connect(self.now))
    }

    /// Runs ticks, in which these players send and read.
    pub(crate) fn run(&mut self, ticks: u32, players: &mut [&mut Player]) {
        for _ in 0..ticks {
            players.iter_mut().for_each(|player| player.send(self.now));
            self.now = self.stages[0].next_tick();
            self.stages.iter_mut().for_each(|stage| stage.advance_to(self.now).unwrap());
            players.iter_mut().for_each(|player| player.read(self.now));
        }
    }

    pub(crate) fn calls(&self, scene: usize) -> &[String] {
        &self.stages[scene].world().calls
    }

    pub(crate) fn has_metric(&self, line: &str) -> bool {
        self.hub.metrics().lines().any(|known| known == line)
    }
}

impl Player {
    pub(crate) fn send(&mut self, now: Instant) {
        self.session.advance_to(now);
        for piece in self.session.poll_bytes().unwrap_or_default().chunks(PIECE_BYTES) {
            self.connection.handle_bytes(now, piece);
        }
    }

    pub(crate) fn read(&mut self, now: Instant) {
        self.session.advance_to(now);
        self.connection.advance_to(now);
        let mut bytes = Vec::new();
        while self.connection.take_bytes(&mut bytes) {
            bytes.chunks(PIECE_BYTES).for_each(|piece| self.session.handle_bytes(piece).unwrap());
        }
    }

    /// What it has heard of the session since the last call.
    pub(crate) fn events(&mut self) -> Vec<String> {
        let describe = |event| match event {
            SessionEvent::Welcome(welcome) if welcome.resumed => Some(format!("resumed in {}", welcome.scene)),
            SessionEvent::Welcome(welcome) => Some(format!("new in {}", welcome.scene)),
            SessionEvent::Goodbye(goodbye) => Some(goodbye.to_string()),
            SessionEvent::Game(bytes) => String::from_utf8(bytes).ok(),
            _ => None,
        };
        iter::from_fn(|| self.session.poll_event()).filter_map(describe).collect()
    }
}

pub(crate) fn reason(connection: &Connection) -> Option<Reason> {
    connection.goodbye().map(|goodbye| goodbye.reason)
}
