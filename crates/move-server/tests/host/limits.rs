//! The limits, to the message and to the microsecond.

use std::time::Duration;

use move_core::Instant;
use move_net::{ClientMessage, Join, Reason};
use move_server::{Hub, Settings};

use crate::rig::{Host, reason};

fn frame(message: ClientMessage) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.write_frame(&mut bytes);
    bytes
}

#[test]
fn wrong_settings_and_a_hub_with_no_scene_say_so() {
    let mut settings = Settings::default();
    settings.tick_ms = 0;
    assert!(Hub::new(settings).unwrap_err().to_string().contains("`server.tick_ms` is 0"));

    let mut connection = Hub::new(Settings::default()).unwrap().connect(Instant::ZERO);
    connection.handle_bytes(Instant::ZERO, &frame(ClientMessage::Join(Join::default())));
    assert_eq!(connection.goodbye().unwrap().text, "no scene 0; there is none yet");
}

#[test]
fn bytes_that_are_no_join_end_the_connection_and_reach_no_scene() {
    let mut host = Host::new(|_| {});
    let cases = [
        (frame(ClientMessage::Ping(Instant::ZERO)), Reason::Protocol),
        (vec![2, 0x0a, 5], Reason::Protocol),
        (vec![0xff; 6], Reason::Protocol),
        (frame(ClientMessage::Game(vec![0; 4096])), Reason::FrameTooLong),
    ];
    for (bytes, expected) in cases {
        let mut connection = host.hub.connect(host.now);
        connection.handle_bytes(host.now, &bytes);
        connection.handle_bytes(host.now, &frame(ClientMessage::Join(Join::default())));
        assert_eq!(reason(&connection), Some(expected));
        assert_eq!(connection.player(), None);
    }
    host.run(1, &mut []);
    assert!(host.calls(0).is_empty());
}

#[test]
fn a_trickle_of_bytes_does_not_put_the_deadline_off() {
    let host = Host::new(|_| {});
    let mut connection = host.hub.connect(Instant::from_millis(1000));
    connection.handle_bytes(Instant::from_millis(5000), &[20, 0]);
    assert_eq!(connection.deadline(), Instant::from_millis(6000));
    connection.advance_to(connection.deadline() - Duration::from_micros(1));
    assert_eq!(reason(&connection), None);
    connection.advance_to(connection.deadline());
    assert_eq!(reason(&connection), Some(Reason::JoinTimeout));
}

#[test]
fn a_silent_player_is_dropped_and_may_resume() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    host.run(300, &mut []);
    player.read(host.now);
    host.reconnect(&mut player);
    host.run(1, &mut [&mut player]);
    assert_eq!(player.events(), ["silence: no message for 15000 ms", "resumed in 0"]);
}

#[test]
fn the_burst_passes_and_refills_at_the_rate() {
    let mut host = Host::new(|settings| settings.limits.message_burst = 10);
    let mut connection = host.join().connection;
    let ping = frame(ClientMessage::Ping(Instant::ZERO));
    connection.handle_bytes(host.now, &ping.repeat(10));
    let later = host.now + Duration::from_millis(30);
    connection.handle_bytes(later, &ping.repeat(2));
    connection.handle_empty_message(later);
    connection.handle_bytes(later, &[]);
    assert_eq!(reason(&connection), None);
    connection.handle_empty_message(later);
    assert_eq!(reason(&connection), Some(Reason::Flood));
    host.run(1, &mut []);
    assert_eq!(host.calls(0), ["join 1", "leave 1"]);
}

#[test]
fn only_the_player_whose_bytes_pile_up_is_dropped_and_it_may_resume() {
    let mut host = Host::new(|settings| settings.limits.queue_bytes = 4096);
    let mut deaf = host.join();
    let mut reader = host.join();
    for _ in 0..3 {
        assert_eq!(reason(&deaf.connection), None);
        deaf.session.send_game(vec![0xff; 3000]).unwrap();
        reader.session.send_game(vec![0xff; 3000]).unwrap();
        deaf.send(host.now);
        host.run(1, &mut [&mut reader]);
    }
    assert_eq!(reason(&reader.connection), None);
    deaf.read(host.now);
    host.reconnect(&mut deaf);
    host.run(1, &mut [&mut deaf]);
    assert_eq!(deaf.events(), ["not_reading: over 4096 bytes are unread", "resumed in 0"]);
}

#[test]
fn a_full_hub_gives_away_the_seat_of_the_player_absent_longest() {
    let mut host = Host::new(|settings| settings.limits.connections = 2);
    let first = host.join();
    let second = host.join();
    assert_eq!(host.join_with(Join::default()).events(), ["full: the server has its 2 players"]);

    second.connection.lose(host.now);
    first.connection.lose(host.now + Duration::from_micros(1));
    let _third = host.join();
    assert_eq!(host.calls(0), ["join 1", "join 2", "join 3", "leave 2"]);
}
