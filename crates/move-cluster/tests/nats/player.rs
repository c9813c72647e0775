//! An ordinary client, over TCP.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{self, Duration};

use move_client::{Client, Session, SessionEvent, Settings};
use move_cluster::Gateway;
use move_core::{Instant, OpenGround, Role};
use move_net::{Join, Reason, Welcome};

pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Player {
    pub(crate) session: Session<OpenGround>,
    socket: TcpStream,
    epoch: time::Instant,
}

impl Player {
    pub(crate) fn join(gateway: &Gateway, account: &str) -> Self {
        let socket = TcpStream::connect(gateway.addresses().listen).unwrap();
        socket.set_read_timeout(Some(Duration::from_millis(10))).unwrap();
        let mut session = Session::new(Client::new(OpenGround, Settings::default()));
        let mut join = Join::default();
        join.token = account.to_owned();
        session.join(join).unwrap();
        let mut player = Self { session, socket, epoch: time::Instant::now() };
        player.welcome();
        player
    }

    /// It also waits for its hero.
    pub(crate) fn welcome(&mut self) -> Welcome {
        let welcome = self.wait_for(|event| if let SessionEvent::Welcome(it) = event { Some(it) } else { None });
        self.ask("where");
        assert!(self.session.client().own_pose(Role::Hero).is_some());
        welcome
    }

    pub(crate) fn say(&mut self, order: &str) {
        self.session.send_game(order.into()).unwrap();
    }

    pub(crate) fn ask(&mut self, order: &str) -> String {
        self.say(order);
        self.wait_for(|event| if let SessionEvent::Game(it) = event { String::from_utf8(it).ok() } else { None })
    }

    /// Where the server has its hero.
    pub(crate) fn x(&mut self) -> i32 {
        self.ask("where").split(' ').next().unwrap().parse().unwrap()
    }

    pub(crate) fn goodbye(&mut self) -> Reason {
        self.wait_for(|event| if let SessionEvent::Goodbye(it) = event { Some(it.reason) } else { None })
    }

    fn wait_for<T>(&mut self, pick: impl Fn(SessionEvent) -> Option<T>) -> T {
        let started = time::Instant::now();
        loop {
            assert!(started.elapsed() < PATIENCE);
            while let Some(event) = self.session.poll_event() {
                if let Some(found) = pick(event.clone()) {
                    return found;
                }
                assert!(!matches!(event, SessionEvent::Goodbye(_)), "{event:?}");
            }
            self.session.advance_to(Instant::ZERO + self.epoch.elapsed());
            _ = self.socket.write_all(&self.session.poll_bytes().unwrap_or_default());
            let mut bytes = [0; 4096];
            let count = self.socket.read(&mut bytes).unwrap_or(0);
            self.session.handle_bytes(&bytes[..count]).unwrap();
        }
    }
}
