//! A client of the counting game, on a real `Connection` of a gateway.

use std::net::Ipv4Addr;
use std::sync::Arc;

use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage, SessionKey};
use move_server::Connection;

use super::game::{FORMAT, Purse, Wish, Word};
use super::life::Life;
use crate::gateway::Desk;

struct Socket {
    connection: Connection,
    desk: Arc<Desk>,
    life: Life,
    is_welcomed: bool,
}

#[derive(Default)]
pub(super) struct Client {
    pub(super) account: String,
    pub(super) first_scene: u32,
    socket: Option<Socket>,
    pub(super) key: Option<SessionKey>,
    /// A session that it has said goodbye to. Its next login may take that up before the goodbye ends it.
    forsaken: Option<SessionKey>,
    /// Unique among all clients.
    pub(super) connection: u64,
    pub(super) word_count: u64,
    /// What the game has last told it on this connection.
    pub(super) purse: Purse,
    pub(super) scene: u32,
    pub(super) welcome_count: u64,
    /// How often it got a new session when it had asked for its old one.
    pub(super) losses: u64,
    pub(super) goodbyes: Vec<Reason>,
}

impl Client {
    pub(super) fn is_connected(&self) -> bool {
        self.socket.is_some()
    }

    pub(super) fn is_playing(&self) -> bool {
        self.socket.as_ref().is_some_and(|socket| socket.is_welcomed)
    }

    /// The game has answered its last word.
    pub(super) fn is_answered(&self) -> bool {
        self.is_playing() && (self.purse.connection, self.purse.number) == (self.connection, self.word_count)
    }

    pub(super) fn connect(&mut self, connection: u64, desk: Arc<Desk>, life: Life) {
        self.connection = connection;
        self.word_count = 0;
        let mut join = Join::default();
        join.token = self.account.clone();
        join.session = self.key;
        join.scene = self.first_scene;
        let now = desk.process.clock.now();
        self.socket = Some(Socket { connection: desk.process.hub.connect(now), desk, life, is_welcomed: false });
        self.send(&ClientMessage::Join(join));
        let socket = self.socket.as_mut().unwrap();
        socket.desk.take_in(socket.connection.pass_on(now, Ipv4Addr::LOCALHOST.into()).unwrap());
    }

    pub(super) fn say(&mut self, wish: Wish) {
        if self.is_playing() {
            self.word_count += 1;
            self.send(&ClientMessage::Game(FORMAT.seal(&Word(self.connection, self.word_count, wish))));
        }
    }

    pub(super) fn lose_connection(&mut self) {
        self.socket = None;
    }

    pub(super) fn leave(&mut self) {
        self.send(&ClientMessage::Goodbye(Goodbye::new(Reason::Left, "")));
        self.socket = None;
        self.forsaken = self.key.take();
    }

    pub(super) fn read(&mut self) {
        self.socket.take_if(|socket| socket.life.is_dead());
        let mut bytes = Vec::new();
        self.socket.as_mut().filter(|socket| !socket.life.is_frozen()).map(|it| it.connection.take_bytes(&mut bytes));
        let mut rest = &bytes[..];
        let mut framer = Framer::new(bytes.len());
        while let Some(frame) = framer.next_frame(&mut rest).unwrap() {
            match ServerMessage::decode(frame).unwrap().unwrap() {
                ServerMessage::Welcome(welcome) => {
                    let is_new = self.key.is_some_and(|key| key != welcome.session || !welcome.resumed);
                    self.losses += u64::from(is_new && self.key != self.forsaken);
                    self.key = Some(welcome.session);
                    self.scene = welcome.scene;
                    self.welcome_count += 1;
                    self.socket.as_mut().unwrap().is_welcomed = true;
                }
                ServerMessage::Game(bytes) => self.purse = FORMAT.open::<Purse, Purse>(&bytes).unwrap(),
                ServerMessage::Goodbye(goodbye) => {
                    self.goodbyes.push(goodbye.reason);
                    self.socket = None;
                }
                other => panic!("{other:?}"),
            }
        }
    }

    fn send(&mut self, message: &ClientMessage) {
        let mut bytes = Vec::new();
        message.write_frame(&mut bytes);
        if let Some(socket) = &mut self.socket {
            socket.connection.handle_bytes(socket.desk.process.clock.now(), &bytes);
        }
    }
}
