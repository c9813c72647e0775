use std::collections::VecDeque;
use std::f64::consts::{PI, TAU};
use std::time::Duration;

use move_client::{Client, ClientEvent, Settings};
use move_core::*;
use move_nav::{Grid, Surface};
use move_scene::{ClientId, Command, Scene, Unit};

pub(crate) const HERO: Role = Role::Hero;
pub(crate) const EAST: Heading = Heading(16_384);

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn xz(x: i32, z: i32) -> Point {
    Point::new(x, 0, z)
}

pub(crate) fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// 300 by 40 cells.
pub(crate) fn grid(surface: impl Fn(u32, u32) -> Surface) -> Grid {
    Grid::from_fn(300, 40, |cell| surface(cell.column, cell.row)).unwrap()
}

/// The poses in floats are where the exact ones are.
fn assert_near_poses(client: &mut Client<Grid>) {
    let mut sketches = Vec::new();
    client.sketch_poses(&mut sketches);
    assert_eq!(sketches.len(), client.poses().count());
    for sketch in sketches {
        let exact = client.pose(sketch.unit).unwrap();
        let apart = (0..3).map(|axis| (sketch.position[axis] - exact.position.to_f64()[axis]).powi(2)).sum::<f64>();
        let turned = ((sketch.facing - exact.facing.to_radians() + PI).rem_euclid(TAU) - PI).abs();
        let is_near = apart < 0.01 && turned < 0.01 && (sketch.speed - exact.speed.to_num::<f64>()).abs() < 1.0;
        assert!(is_near, "{sketch:?}\n{exact:?}");
        assert_eq!((sketch.tag, sketch.flight, sketch.look), (exact.tag, exact.flight, exact.look));
    }
}

pub(crate) struct Peer {
    pub id: ClientId,
    pub hero: UnitId,
    pub client: Client<Grid>,
    pub events: Vec<ClientEvent>,
    /// Every request sent so far.
    pub sent: Vec<Request>,
    pub is_asleep: bool,
    /// Nothing arrives either way, and nothing is lost.
    pub is_stalled: bool,
    pub drops: fn(&Request) -> bool,
    /// Changes each update on its way, as an older peer would read it.
    pub reads: fn(&mut Update),
    up: VecDeque<(Instant, Request)>,
    down: VecDeque<(Instant, Update)>,
}

pub(crate) struct World {
    pub scene: Scene<Grid>,
    pub peers: Vec<Peer>,
    pub events: Vec<Event>,
    pub tick: Duration,
    delay: Duration,
    now: Instant,
}

impl World {
    /// One player at (150, 150) that has rested for a second.
    pub(crate) fn new(delay_millis: u64) -> Self {
        Self::on(grid(|_, _| Surface::Ground), delay_millis, Instant::ZERO)
    }

    pub(crate) fn on(grid: Grid, delay_millis: u64, now: Instant) -> Self {
        Self::under(Rules::default(), grid, delay_millis, now)
    }

    pub(crate) fn under(rules: Rules, grid: Grid, delay_millis: u64, now: Instant) -> Self {
        let scene = Scene::starting_at(now, grid, rules);
        let mut world =
            Self { scene, peers: Vec::new(), events: Vec::new(), tick: ms(50), delay: ms(delay_millis), now };
        let mut table = SpeedTable::new();
        table.add_row(10, Modifier::percent(50).only(Attitude::Ride)).unwrap();
        world.scene.set_speed_table(table).unwrap();
        world.join(xz(150, 150));
        world.run(1000);
        world
    }

    pub(crate) fn join(&mut self, at: Point) {
        let (id, hero) = (
            self.scene.connect().unwrap(),
            self.scene.spawn(Unit::at(at).with_speed(600).with_grants(Grants::athlete())).unwrap(),
        );
        self.scene.give_control(id, HERO, hero).unwrap();
        let mut client = Client::new(self.scene.terrain().clone(), Settings::default());
        client.handle_round_trip(2 * self.delay);
        let (events, sent, up, down) = Default::default();
        self.peers.push(Peer {
            id,
            hero,
            client,
            events,
            sent,
            is_asleep: false,
            is_stalled: false,
            drops: |_| false,
            reads: |_| {},
            up,
            down,
        });
    }

    /// Clients have a frame every 10 ms.
    pub(crate) fn run(&mut self, millis: u64) -> &mut Self {
        for _ in 0..millis / 10 {
            for peer in self.peers.iter_mut().filter(|peer| !peer.is_asleep) {
                while let Some(request) = peer.client.poll_request() {
                    peer.sent.push(request.clone());
                    peer.up.extend((!(peer.drops)(&request)).then_some((self.now + self.delay, request)));
                }
            }
            self.now += ms(10);
            if self.now.since(self.scene.now()) >= self.tick {
                self.serve();
            }
            for peer in self.peers.iter_mut().filter(|peer| !peer.is_asleep) {
                peer.client.advance_to(self.now + ms(777));
                while let Some((_, mut update)) =
                    peer.down.pop_front_if(|(due, _)| *due <= self.now && !peer.is_stalled)
                {
                    (peer.reads)(&mut update);
                    peer.client.handle_update(&update);
                }
                peer.events.extend(std::iter::from_fn(|| peer.client.poll_event()));
                assert_near_poses(&mut peer.client);
            }
        }
        self
    }

    fn serve(&mut self) {
        for peer in self.peers.iter_mut().filter(|peer| !peer.is_stalled) {
            while let Some((_, request)) = peer.up.pop_front_if(|(due, _)| *due <= self.now) {
                let _ = self.scene.handle_request(peer.id, &request);
            }
        }
        self.scene.advance_to(self.now);
        self.events.extend(self.scene.drain_events());
        for (id, view) in self.scene.publish() {
            self.peers[id.slot as usize].down.push_back((self.now + self.delay, view.to_update()));
        }
    }

    /// Jumps both ends' clocks on.
    pub(crate) fn skip(&mut self, span: Duration) {
        self.now += span;
        self.serve();
    }

    /// The first player's connection is lost for a time.
    pub(crate) fn drop_connection(&mut self, millis: u64) {
        self.peers[0].is_asleep = true;
        self.peers[0].up.clear();
        self.run(millis);
        let peer = &mut self.peers[0];
        peer.is_asleep = false;
        peer.down.clear();
        peer.client.reconnect();
        self.scene.reconnect(peer.id).unwrap();
    }

    /// The same, but the client goes on playing, and `meanwhile` happens half-way.
    pub(crate) fn cut_connection(&mut self, millis: u64, meanwhile: impl FnOnce(&mut Self)) {
        let peer = &mut self.peers[0];
        peer.up.clear();
        peer.drops = |_| true;
        peer.reads = |update| *update = with(Update::default(), |lost| lost.now = update.now);
        self.run(millis / 2);
        meanwhile(self);
        self.run(millis / 2);
        let peer = &mut self.peers[0];
        peer.down.clear();
        peer.drops = |_| false;
        peer.reads = |_| {};
        peer.client.reconnect();
        self.scene.reconnect(peer.id).unwrap();
    }

    /// Gives the first player a client with other settings.
    pub(crate) fn with_settings(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        self.peers[0].client = Client::new(self.scene.terrain().clone(), with(Settings::default(), change));
        self.peers[0].events.clear();
        self.scene.reconnect(self.peers[0].id).unwrap();
        self.run(500);
        self
    }

    pub(crate) fn hero(&self) -> move_scene::UnitRef<'_> {
        self.scene.unit(self.peers[0].hero).unwrap()
    }

    /// A request that the first player's client did not make.
    pub(crate) fn cheat(&mut self, request: &Request) -> std::result::Result<Verdict, move_scene::SceneError> {
        self.scene.handle_request(self.peers[0].id, request)
    }

    pub(crate) fn client(&mut self) -> &mut Client<Grid> {
        &mut self.peers[0].client
    }

    pub(crate) fn command(&mut self, command: impl Into<Command>) -> &mut Self {
        self.scene.command(self.peers[0].hero, command).unwrap();
        self
    }

    pub(crate) fn server_position(&self) -> Point {
        self.scene.unit(self.peers[0].hero).unwrap().position()
    }

    pub(crate) fn pose(&self) -> move_client::Pose {
        self.peers[0].client.own_pose(HERO).unwrap()
    }

    /// The first player's corrections after its spawn.
    pub(crate) fn corrections(&self) -> Vec<Cause> {
        let cause =
            |event: &ClientEvent| if let ClientEvent::Corrected(_, cause) = event { Some(*cause) } else { None };
        self.peers[0].events.iter().filter_map(cause).skip(1).collect()
    }

    #[track_caller]
    pub(crate) fn assert_agree_and_unflagged(&self) {
        let (server, client) = (self.server_position(), self.pose().position);
        assert!(server.is_within(1.into(), client), "the server has {server} and the client {client}");
        let flag =
            self.events.iter().find(|event| matches!(event.kind, EventKind::Refused(_) | EventKind::PulledBack(_)));
        assert_eq!(flag, None);
    }
}
