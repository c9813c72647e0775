//! The session, against a server's messages written out by hand.

use std::iter;
use std::time::Duration;

use move_client::{Client, ClientEvent, Session, SessionError, SessionEvent, Settings};
use move_core::{Cause, Instant, OpenGround, Role, Rules, UnitId};
use move_net::{
    ClientMessage, Complaint, Fault, FrameError, Framer, Goodbye, Join, Pong, Reason, RequestDecoder, ServerMessage,
    SessionKey, Welcome, write_frame,
};
use move_scene::{Scene, Unit};

const KEY: SessionKey = SessionKey([7; 16]);

fn welcome() -> Welcome {
    Welcome::new(KEY, Duration::from_millis(50), Instant::ZERO)
}

/// What a real scene says first to a player with a hero.
fn first_update() -> ServerMessage {
    let mut scene = Scene::new(OpenGround, Rules::default());
    let hero = scene.spawn(Unit::at([0, 0, 0]).with_speed(600)).unwrap();
    let player = scene.connect().unwrap();
    scene.give_control(player, Role::Hero, hero).unwrap();
    scene.advance(Duration::from_millis(50));
    let (_, view) = scene.publish().next().unwrap();
    ServerMessage::Update(view.to_update())
}

fn joining() -> Session<OpenGround> {
    let mut session = Session::new(Client::new(OpenGround, Settings::default()));
    session.join(Join::default()).unwrap();
    session
}

/// It has a hero, has sent its first ping at zero, and has nothing to say.
fn playing() -> Session<OpenGround> {
    let mut session = joining();
    session.handle_message(&ServerMessage::Welcome(welcome()));
    session.handle_message(&first_update());
    sent(&mut session);
    events(&mut session);
    session
}

/// One poll's bytes, which must be whole frames.
fn sent(session: &mut Session<OpenGround>) -> Vec<ClientMessage> {
    let bytes = session.poll_bytes().unwrap_or_default();
    assert!(bytes.len() <= 33 << 10);
    let mut rest = bytes.as_slice();
    let mut framer = Framer::new(1 << 20);
    let mut messages = Vec::new();
    while let Some(frame) = framer.next_frame(&mut rest).unwrap() {
        messages.push(ClientMessage::decode(frame, RequestDecoder::default()).unwrap().unwrap());
    }
    assert!(framer.is_between_frames());
    messages
}

fn events(session: &mut Session<OpenGround>) -> Vec<SessionEvent> {
    iter::from_fn(|| session.poll_event()).collect()
}

fn key_of_next_join(session: &mut Session<OpenGround>, join: Join) -> Option<SessionKey> {
    session.join(join).unwrap();
    match &sent(session)[..] {
        [ClientMessage::Join(join)] => join.session,
        other => panic!("a join must go alone: {other:?}"),
    }
}

#[test]
fn any_split_of_the_bytes_gives_the_same_events_in_order() {
    let complaint = Complaint::new(Fault::PathCut, "cut");
    let goodbye = Goodbye::new(Reason::Shutdown, "bye");
    let mut bytes = Vec::new();
    ServerMessage::Welcome(welcome()).write_frame(&mut bytes);
    ServerMessage::Game(b"before".into()).write_frame(&mut bytes);
    first_update().write_frame(&mut bytes);
    // Field 15, which only a later version could send.
    write_frame(b"\x7a\x00", &mut bytes);
    ServerMessage::Complaint(complaint.clone()).write_frame(&mut bytes);
    ServerMessage::Goodbye(goodbye.clone()).write_frame(&mut bytes);

    let expected = [
        SessionEvent::Welcome(welcome()),
        SessionEvent::Game(b"before".into()),
        SessionEvent::Client(ClientEvent::Entered(UnitId::new(0))),
        SessionEvent::Client(ClientEvent::Spawned(Role::Hero, UnitId::new(0))),
        SessionEvent::Client(ClientEvent::Corrected(Role::Hero, Cause::Spawn)),
        SessionEvent::Complaint(complaint),
        SessionEvent::Goodbye(goodbye),
    ];
    for size in 1..=bytes.len() {
        let mut session = joining();
        bytes.chunks(size).for_each(|chunk| session.handle_bytes(chunk).unwrap());
        assert_eq!(events(&mut session), expected, "in pieces of {size}");
        assert!(!session.is_joined());
    }
}

#[test]
fn a_new_connection_resumes_and_carries_nothing_over() {
    let mut session = playing();
    session.client_mut().travel(Role::Hero, [900, 0, 0]).unwrap();
    session.send_game(b"stale".into()).unwrap();
    session.client_mut().stop(Role::Hero).unwrap();
    // The start of a frame that never ends.
    session.handle_bytes(&[100, 1, 2]).unwrap();

    assert_eq!(key_of_next_join(&mut session, Join::default()), Some(KEY));
    session.advance_to(Instant::from_millis(5000));
    assert_eq!(session.poll_bytes(), None);
    assert_eq!(session.send_game(Vec::new()), Err(SessionError::NotJoined));

    let mut bytes = Vec::new();
    ServerMessage::Welcome(welcome()).write_frame(&mut bytes);
    session.handle_bytes(&bytes).unwrap();
    assert_eq!(sent(&mut session), [ClientMessage::Ping(Instant::from_millis(5000))]);
}

#[test]
fn a_key_that_the_game_kept_comes_before_the_last_welcomes() {
    let mut join = Join::default();
    join.session = Some(SessionKey([9; 16]));
    assert_eq!(key_of_next_join(&mut playing(), join), Some(SessionKey([9; 16])));
}

#[test]
fn leaving_says_goodbye_once_and_forgets_the_player() {
    let mut session = playing();
    session.send_game(b"last".into()).unwrap();
    session.leave();
    session.leave();
    let goodbye = ClientMessage::Goodbye(Goodbye::new(Reason::Left, ""));
    assert_eq!(sent(&mut session), [ClientMessage::Game(b"last".into()), goodbye]);

    // A hand-over's welcome that was already on its way.
    session.handle_message(&ServerMessage::Welcome(welcome()));
    assert!(!session.is_joined());
    assert_eq!(key_of_next_join(&mut session, Join::default()), None);
}

#[test]
fn it_pings_every_two_seconds_and_trusts_only_answers_to_its_own() {
    let mut session = playing();
    let mut pings = Vec::new();
    for millis in (0..=5000).step_by(100) {
        session.advance_to(Instant::from_millis(millis));
        pings.extend(sent(&mut session));
    }
    assert_eq!(pings, [2000, 4000].map(|millis| ClientMessage::Ping(Instant::from_millis(millis))));

    for sent_millis in [4990, 4000] {
        session.handle_message(&ServerMessage::Pong(Pong::new(Instant::from_millis(sent_millis), Instant::ZERO)));
    }
    assert_eq!(events(&mut session), [SessionEvent::RoundTrip(Duration::from_secs(1))]);
    assert_eq!(session.client().round_trip(), Some(Duration::from_secs(1)));

    session.advance_to(Instant::MAX);
    assert_eq!(session.poll_message(), None);
}

#[test]
fn game_messages_keep_their_place_among_requests_as_bytes_and_as_messages() {
    let mut session = playing();
    session.client_mut().travel(Role::Hero, [900, 0, 0]).unwrap();
    session.send_game(b"between".into()).unwrap();
    session.client_mut().stop(Role::Hero).unwrap();
    session.advance_to(Instant::from_millis(2000));

    let mut twin = session.clone();
    let messages: Vec<_> = iter::from_fn(|| twin.poll_message()).collect();
    use ClientMessage::{Game, Ping, Request};
    assert!(matches!(messages[..], [Request(_), Game(_), Request(_), Ping(_)]), "{messages:?}");
    let mut bytes = Vec::new();
    messages.iter().for_each(|message| message.write_frame(&mut bytes));
    assert_eq!(session.poll_bytes(), Some(bytes));
}

#[test]
fn what_waits_is_bounded() {
    let mut session = playing();
    let accepted = (0..100).take_while(|_| session.send_game(vec![0; 1000]).is_ok()).count();
    assert_eq!(accepted, 32);
    let full = SessionError::QueueFull { length: 1000, waiting: 32 * 1005, limit: 32 << 10 };
    assert_eq!(session.send_game(vec![0; 1000]), Err(full));
    assert_eq!(sent(&mut session).len(), 32);
    assert_eq!(session.send_game(vec![0; 1000]), Ok(()));

    for number in 0..70_000_u32 {
        session.handle_message(&ServerMessage::Game(number.to_le_bytes().into()));
    }
    let kept = events(&mut session);
    assert_eq!(kept.len(), 65_536);
    assert_eq!(kept.last(), Some(&SessionEvent::Game(69_999_u32.to_le_bytes().into())));
}

#[test]
fn bad_input_is_named_and_a_new_join_recovers() {
    let mut session = playing();
    let mut join = Join::default();
    join.token = "x".repeat(2049);
    assert_eq!(session.join(join), Err(SessionError::TokenTooLong { length: 2049, limit: 2048 }));
    assert!(session.is_joined());

    assert!(matches!(session.handle_bytes(&[2, 0x0a, 5]), Err(SessionError::Decode(_))));
    let too_long = FrameError::TooLong { length: 1 << 28, limit: 4 << 20 };
    assert_eq!(session.handle_bytes(&[0x80, 0x80, 0x80, 0x80, 1]), Err(SessionError::Frame(too_long)));
    session.join(Join::default()).unwrap();
    assert_eq!(session.handle_bytes(&[0]), Ok(()));
}

#[test]
fn a_welcome_to_another_scene_or_as_a_new_player_ends_the_route() {
    for (resumed, scene, goes_on) in [(true, 0, true), (true, 1, false), (false, 0, false)] {
        let mut session = playing();
        session.client_mut().travel(Role::Hero, [9000, 0, 0]).unwrap();
        let mut again = welcome();
        again.resumed = resumed;
        again.scene = scene;
        session.handle_message(&ServerMessage::Welcome(again));
        // The welcome alone must tell, as it has to with a server of the first release.
        let ServerMessage::Update(mut update) = first_update() else { panic!("it is an update") };
        crate::returning::as_first_release(&mut update);
        session.handle_message(&ServerMessage::Update(update));
        assert_eq!(session.client().goal(Role::Hero).is_some(), goes_on);
    }
}
