//! Joining, resuming, changing scenes and stopping.

use move_core::{Instant, Request};
use move_net::{ClientMessage, Goodbye, Join, Reason, ServerMessage, Welcome};
use server_harness::peer::Peer;
use server_harness::server::Server;

use crate::probe::{expect_metric, history, join, order, start, start_with};

pub(crate) fn resume(server: &Server, earlier: Welcome) -> (Peer, Welcome) {
    let mut join = Join::default();
    join.session = Some(earlier.session);
    Peer::join(server.addresses().listen, join).unwrap()
}

#[test]
fn a_join_needs_the_version_the_token_and_a_scene() {
    let server = start_with(|settings| settings.token = Some("sesame".to_owned()));
    let answer = |version, token: &str, scene| {
        let (mut peer, mut join) = (Peer::connect(server.addresses().listen).unwrap(), Join::default());
        (join.version, join.token, join.scene) = (version, token.to_owned(), scene);
        peer.send(ClientMessage::Join(join)).unwrap();
        match peer.receive().unwrap() {
            ServerMessage::Welcome(welcome) => Ok(welcome.scene),
            ServerMessage::Goodbye(goodbye) => Err(goodbye.reason),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(answer(2, "sesame", 0), Err(Reason::WrongVersion));
    assert_eq!([answer(1, "", 0), answer(1, "sesamf", 0)], [Err(Reason::WrongToken); 2]);
    assert_eq!(answer(1, "sesame", 2), Err(Reason::Protocol));
    assert_eq!(answer(1, "sesame", 1), Ok(1));
}

#[test]
fn a_ping_is_echoed_with_the_clock() {
    let server = start(|_| {});
    let (mut peer, welcome) = join(&server);
    peer.send(ClientMessage::Ping(Instant::from_micros(-7))).unwrap();
    let pong =
        peer.wait_for(|message| if let ServerMessage::Pong(pong) = message { Some(*pong) } else { None }).unwrap();
    assert_eq!(pong.sent.as_micros(), -7);
    assert!((welcome.now..=Instant::ZERO + server.epoch().elapsed()).contains(&pong.now));
}

#[test]
fn a_session_survives_a_lost_connection_and_replaces_a_stale_one() {
    let server = start(|_| {});
    let (first, welcome) = join(&server);
    drop(first);
    expect_metric(&server, "surefoot_connections", 0);
    let (mut second, again) = resume(&server, welcome);
    assert_eq!((welcome.resumed, again.resumed, again.session), (false, true, welcome.session));

    let (mut third, _) = resume(&server, welcome);
    assert_eq!(second.goodbye().unwrap().reason, Reason::Replaced);
    drop(second);
    expect_metric(&server, "surefoot_connections", 1);
    assert_eq!(history(&mut third), "join;rejoin;rejoin;");
}

#[test]
fn a_session_ends_with_a_goodbye_or_a_long_absence() {
    for (resume_ms, says_goodbye) in [(600_000, true), (50, false)] {
        let server = start(|limits| limits.resume_ms = resume_ms);
        let (mut peer, welcome) = join(&server);
        expect_metric(&server, "surefoot_units", 1);
        if says_goodbye {
            peer.send(ClientMessage::Goodbye(Goodbye::new(Reason::Left, ""))).unwrap();
            assert_eq!(peer.goodbye().unwrap().reason, Reason::Left);
        }
        drop(peer);
        expect_metric(&server, "surefoot_units", 0);
        let (_, again) = resume(&server, welcome);
        assert!(!again.resumed && again.session != welcome.session);
    }
}

#[test]
fn a_player_keeps_its_connection_and_its_session_in_another_scene() {
    let server = start(|_| {});
    let (mut peer, first) = join(&server);
    order(&mut peer, "next scene");
    let second = peer.welcome().unwrap();
    assert_eq!((second.scene, second.resumed, second.session), (1, true, first.session));
    peer.send(Request::stop([0; 3])).unwrap();
    assert_eq!(history(&mut peer), "join;join;0 points;");
    assert_eq!(resume(&server, first).1.scene, 1);
    expect_metric(&server, "surefoot_units{scene=\"0\"}", 0);
}

#[test]
fn a_failed_scene_stops_the_server_and_every_client_is_told() {
    let server = start(|_| {});
    let ((mut first, _), (mut second, _)) = (join(&server), join(&server));
    order(&mut first, "nonsense");
    assert_eq!([first.goodbye().unwrap().reason, second.goodbye().unwrap().reason], [Reason::Shutdown; 2]);
    drop((first, second));
    assert_eq!(format!("{:#}", server.stop().unwrap_err()), "scene 0 failed: an unknown order");
}

#[test]
fn a_game_message_just_before_leaving_is_delivered() {
    let server = crate::probe::start_with(|_| ());
    let ((mut leaver, _), (mut other, _)) = (join(&server), join(&server));
    let mut bytes = Vec::new();
    ClientMessage::Game(b"noise".into()).write_frame(&mut bytes);
    ClientMessage::Goodbye(move_net::Goodbye::new(Reason::Left, "")).write_frame(&mut bytes);
    leaver.send_bytes(&bytes).unwrap();
    assert_eq!(other.wait_for(|message| matches!(message, ServerMessage::Game(_)).then_some(())).ok(), Some(()));
}
