//! Players on a gateway and its nodes.

use std::thread;
use std::time::{Duration, Instant};

use move_cluster::{Gateway, Node, Status};
use move_core::{Point, Role};
use move_net::{Goodbye, Reason};

use crate::game::Realm;
use crate::player::{PATIENCE, Player};
use crate::server::Nats;

fn server() -> move_server::Settings {
    let mut settings = move_server::Settings::on_any_port();
    settings.logins = true;
    settings
}

fn start(nats: &Nats, realm: &Realm) -> (Gateway, [Node; 2]) {
    let gateway = Gateway::start(server(), nats.settings(), realm.clone(), Vec::new()).unwrap();
    (gateway, [(); 2].map(|()| Node::start(server(), nats.settings(), realm.clone()).unwrap()))
}

fn until(mut is_done: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_done() {
        assert!(started.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
#[ignore = "it needs nats-server"]
fn a_hero_goes_to_another_node_in_mid_move_with_its_pet_and_its_passenger() {
    let nats = Nats::start("");
    let (gateway, _nodes) = start(&nats, &Realm::default());
    let [mut driver, mut rider] = ["driver", "rider"].map(|account| Player::join(&gateway, account));
    until(|| {
        let scenes = Status::read(&nats.settings()).unwrap().scenes;
        scenes.len() == 2 && scenes.iter().all(|it| it.owner.is_some()) && scenes[0].owner != scenes[1].owner
    });
    assert!(rider.ask("board").ends_with("among 4"));
    driver.session.client_mut().travel(Role::Hero, Point::new(1_000_000, 0, 0)).unwrap();
    until(|| driver.x() > 300);
    assert_eq!(driver.ask("go 7"), "there is no scene 7");

    driver.say("go 1");
    for player in [&mut driver, &mut rider] {
        let welcome = player.welcome();
        assert_eq!((welcome.scene, welcome.resumed), (1, true));
    }
    assert!(driver.ask("where").ends_with("with 1 riding among 4"));
    assert_eq!(driver.ask("arrivals"), "1 in mid-move");
    assert!(rider.x() > 300);
}

#[test]
#[ignore = "it needs nats-server"]
fn a_client_keeps_its_connection_and_its_place_while_every_node_is_replaced() {
    let nats = Nats::start("");
    let realm = Realm::default();
    let (gateway, nodes) = start(&nats, &realm);
    let mut player = Player::join(&gateway, "walker");
    player.session.client_mut().travel(Role::Hero, Point::new(400, 0, 0)).unwrap();
    until(|| player.x() == 400);
    nodes.into_iter().for_each(|node| node.stop().unwrap());
    assert!(Status::read(&nats.settings()).unwrap().scenes.iter().all(|scene| scene.owner.is_none()));

    let _node = Node::start(server(), nats.settings(), realm).unwrap();
    assert!(player.welcome().resumed);
    assert_eq!(player.ask("where"), "400 with 0 riding among 2");
}

#[test]
#[ignore = "it needs nats-server"]
fn the_host_opens_and_closes_scenes_and_kicks_from_any_node() {
    let nats = Nats::start("");
    let realm = Realm::default();
    let (gateway, [one, other]) = start(&nats, &realm);
    let mut player = Player::join(&gateway, "guest");
    player.session.client_mut().travel(Role::Hero, Point::new(200, 0, 0)).unwrap();
    until(|| player.x() == 200);
    assert!(other.kick("guest", Goodbye::new(Reason::Kicked, "")).unwrap());
    assert!(realm.0.lock().unwrap().contains_key("guest"));
    assert_eq!(player.goodbye(), Reason::Kicked);
    assert!(!one.kick("guest", Goodbye::new(Reason::Kicked, "")).unwrap());

    let mut player = Player::join(&gateway, "guest");
    assert_eq!(player.x(), 200);
    assert!(one.open_scene(vec![0; 1 << 20]).unwrap_err().to_string().contains("the plan has 1048576 bytes"));
    let scene = one.open_scene(b"a cave".into()).unwrap();
    until(|| Status::read(&nats.settings()).unwrap().scenes.iter().filter(|it| it.owner.is_some()).count() == 3);
    player.say(&format!("go {scene}"));
    assert_eq!(player.welcome().scene, scene);
    assert!(other.close_scene(scene).unwrap());
    assert_eq!(player.goodbye(), Reason::SceneClosed);
    until(|| Status::read(&nats.settings()).unwrap().scenes.len() == 2);
    assert!(!other.close_scene(scene).unwrap());
    gateway.stop().unwrap();
}
