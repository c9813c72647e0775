//! The built-in game behind the server.

use std::iter;

use move_client::{Client, Session, SessionEvent};
use move_core::{Cause, Correction, Course, Event, Instant, Notice, RefusalCode, Request, Role, Sighting};
use move_nav::Grid;
use move_net::{ClientMessage, Join, ServerMessage};
use move_scene::{ClientId, Scene};
use move_server::Hub;
use server_harness::game::{self, Plugin};
use server_harness::peer::Peer;
use server_harness::server::{Server, Settings};

use crate::ledger::write;
use crate::probe::{TICK_MS, expect_metric, join, order};
use crate::sessions::resume;

fn start() -> Server {
    let (mut settings, mut game) = (Settings::on_any_port(), game::Settings::default());
    (settings.tick_ms, game.scenes) = (TICK_MS, 2);
    Server::start(settings, game::worlds(&Grid::new(20, 20).unwrap(), &game, |_| ()).unwrap(), Vec::new()).unwrap()
}

pub(crate) fn correction(peer: &mut Peer) -> Correction {
    peer.correction().unwrap()
}

/// The first sighting of a unit that walks to `goal`.
fn sighting_bound_for(peer: &mut Peer, goal: [i32; 3]) -> Sighting {
    let is_bound =
        |it: &&Sighting| matches!(&it.movement.course, Course::Walk(walk) if walk.path.last() == Some(&goal));
    let find = |message: &_| match message {
        ServerMessage::Update(update) => update.entered.iter().chain(&update.changed).find(is_bound).cloned(),
        _ => None,
    };
    peer.wait_for(find).unwrap()
}

#[test]
fn a_moving_player_goes_on_moving_in_the_next_scene() {
    // A minute long, so that it outlasts the test.
    let (server, goal) = (start(), [999, 0, 1001]);
    let path: Vec<_> = (1..=20).map(|leg| [50 + leg % 2 * 1900, 0, 90 * leg]).chain([goal]).collect();
    let mut there = Join::default();
    there.scene = 1;
    let (mut greeter, _) = Peer::join(server.addresses().listen, there).unwrap();
    let ((mut walker, _), (mut watcher, _)) = (join(&server), join(&server));
    let from = correction(&mut walker).movement.from;
    walker.send(Request::run(from, &path)).unwrap();
    let before = sighting_bound_for(&mut watcher, goal);

    order(&mut walker, "scene 1");
    assert_eq!(walker.welcome().unwrap().scene, 1);
    let has_left = |message: &_| matches!(message, ServerMessage::Update(update) if update.left == [before.unit.slot]);
    watcher.wait_for(|message| has_left(message).then_some(())).unwrap();
    let (own, after) = (correction(&mut walker), sighting_bound_for(&mut greeter, goal));
    for course in [own.movement.course, after.movement.course] {
        assert!(matches!(&course, Course::Walk(walk) if path.ends_with(&walk.path)), "{course:?}");
    }
    expect_metric(&server, "surefoot_units{scene=\"1\"}", 2);
    expect_metric(&server, "surefoot_pull_backs_total", 0);
}

#[test]
fn a_player_who_comes_back_is_told_everything_again() {
    let server = start();
    let ((mut first, welcome), _other) = (join(&server), join(&server));
    let place = correction(&mut first).movement.from;
    drop(first);

    let (mut again, _) = resume(&server, welcome);
    let Ok(ServerMessage::Update(update)) = again.receive() else { panic!("an update comes first") };
    assert!(
        matches!(&update.notices[..], [(_, Notice::Spawned(_)), .., (_, Notice::Correction(it))] if it.movement.from == place)
    );
    assert_eq!(update.entered.len(), 2);
}

#[test]
fn refusals_reach_the_client_and_the_metrics() {
    let server = start();
    let (mut peer, _) = join(&server);
    let from = correction(&mut peer).movement.from;
    let mut for_a_pet = Request::stop(from);
    for_a_pet.role = Role::Pet;
    peer.send(for_a_pet).unwrap();
    peer.send(ClientMessage::Game(b"scene 2".into())).unwrap();
    peer.send(Request::run(from, &[[-500, 0, 0]])).unwrap();

    let back = correction(&mut peer);
    assert_eq!((back.cause, back.movement.from), (Cause::PullBack, from));
    for code in [RefusalCode::NOT_CONTROLLED, RefusalCode::BLOCKED] {
        expect_metric(&server, &format!("surefoot_refusals_total{{reason=\"{code}\"}}"), 1);
    }
    expect_metric(&server, "surefoot_pull_backs_total", 1);
}

/// Answers each game message at once, and again from the tick.
#[derive(Default)]
struct Echo {
    heard_from: Vec<ClientId>,
}

impl Plugin for Echo {
    fn game_message(&mut self, _: &mut Scene<Grid>, from: ClientId, _: &[u8]) -> Option<Vec<u8>> {
        self.heard_from.push(from);
        Some(b"answer".into())
    }

    fn tick(&mut self, _: &mut Scene<Grid>, _: &[Event], outgoing: &mut Vec<(ClientId, Vec<u8>)>) {
        outgoing.extend(self.heard_from.drain(..).map(|client| (client, b"from the tick".into())));
    }
}

/// Seats each newcomer's hero on the first hero, which has a horse and a dog.
struct Coach;

impl Plugin for Coach {
    fn game_message(&mut self, scene: &mut Scene<Grid>, from: ClientId, bytes: &[u8]) -> Option<Vec<u8>> {
        let hero = scene.controlled(from, Role::Hero)?;
        let driver = scene.controlled(scene.clients().next()?, Role::Hero)?;
        match bytes {
            b"drive" => {
                let dog = scene.spawn(move_scene::Unit::at([50, 0, 50]).with_speed(600)).unwrap();
                scene.command(dog, move_core::Follow::behind(hero, 100)).unwrap();
                scene.command(hero, move_core::Mount::ride(10).with_seats(1)).unwrap();
            }
            b"board" => scene.board(hero, driver).unwrap(),
            _ => {}
        }
        let followers = scene.units().filter(|unit| unit.following().is_some()).count();
        Some(format!("{} riding, {followers} following", scene.unit(driver)?.passengers().count()).into())
    }
}

#[test]
fn pets_and_passengers_go_along_to_the_next_scene() {
    let mut settings = game::Settings::default();
    settings.scenes = 2;
    let worlds = game::worlds(&Grid::new(20, 20).unwrap(), &settings, |_| Coach).unwrap();
    let server = Server::start(Settings::on_any_port(), worlds, Vec::new()).unwrap();
    let [mut driver, mut rider] = [(); 2].map(|()| join(&server).0);
    write(&mut driver, "drive");
    assert_eq!(write(&mut rider, "board"), "1 riding, 1 following");
    order(&mut driver, "scene 1");
    assert_eq!([driver.welcome().unwrap().scene, rider.welcome().unwrap().scene], [1, 1]);
    assert_eq!(write(&mut rider, "count"), "1 riding, 1 following");
    expect_metric(&server, "surefoot_units{scene=\"0\"}", 0);
}

/// With no socket, so that the message and the hand-over are sure to fall in one tick.
#[test]
fn game_messages_sent_just_before_a_hand_over_are_delivered() {
    let grid = Grid::new(20, 20).unwrap();
    let mut settings = game::Settings::default();
    settings.scenes = 2;
    let hub = Hub::new(Settings::default()).unwrap();
    let worlds = game::worlds(&grid, &settings, |_| Echo::default()).unwrap();
    let mut stages: Vec<_> = worlds.into_iter().map(|world| hub.add_scene(world).unwrap()).collect();
    let mut connection = hub.connect(Instant::ZERO);
    let mut tick = |session: &mut Session<Grid>| {
        let now = stages[0].next_tick();
        connection.handle_bytes(now, &session.poll_bytes().unwrap_or_default());
        stages.iter_mut().for_each(|stage| stage.advance_to(now).unwrap());
        let mut bytes = Vec::new();
        while connection.take_bytes(&mut bytes) {
            session.handle_bytes(&bytes).unwrap();
        }
        let describe = |event| match event {
            SessionEvent::Welcome(welcome) => Some(format!("welcome to {}", welcome.scene)),
            SessionEvent::Game(bytes) => String::from_utf8(bytes).ok(),
            _ => None,
        };
        iter::from_fn(|| session.poll_event()).filter_map(describe).collect::<Vec<_>>()
    };

    let mut session = Session::new(Client::new(grid, move_client::Settings::default()));
    session.join(Join::default()).unwrap();
    assert_eq!(tick(&mut session), ["welcome to 0"]);
    session.send_game(b"question".into()).unwrap();
    session.send_game(b"scene 1".into()).unwrap();
    assert_eq!(tick(&mut session), ["answer", "from the tick"]);
    assert_eq!(tick(&mut session), ["welcome to 1"]);
}
