//! Each limit drops the client that passes it, with its reason, and nobody else.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use move_core::{Instant, Request};
use move_net::{ClientMessage, Fault, Reason, ServerMessage, write_frame};
use server_harness::peer::Peer;
use server_harness::rogue::Rogue;
use server_harness::server::{Server, sum_of};

use crate::probe::{TICK_MS, expect_metric, history, join, order, start};

fn goodbyes(reason: Reason) -> String {
    format!("surefoot_goodbyes_total{{reason=\"{reason}\"}}")
}

fn next_tick(peer: &mut Peer) -> Instant {
    peer.wait_for(|message| if let ServerMessage::Update(update) = message { Some(update.now) } else { None }).unwrap()
}

/// Runs `trouble` while the first player pings and reads, and checks that it gets every tick that the scene ran.
fn beside_an_honest_player(server: &Server, trouble: impl FnOnce() + Send) {
    let (mut honest, _) = join(server);
    let (first, mut count) = (next_tick(&mut honest), 0);
    let mut last = first;
    thread::scope(|scope| {
        let trouble = scope.spawn(trouble);
        while !trouble.is_finished() {
            (last, count) = (next_tick(&mut honest), count + 1);
            if count % 5 == 0 {
                honest.send(ClientMessage::Ping(last)).unwrap();
            }
        }
    });
    let skipped = sum_of(&server.metrics(), "surefoot_ticks_late_total") as u128;
    assert!(count + skipped >= last.since(first).as_millis() / u128::from(TICK_MS));
    assert_eq!(history(&mut honest), "join;");
}

#[test]
fn misbehaving_clients_are_dropped_with_their_reasons() {
    let server = start(|limits| (limits.join_ms, limits.silence_ms, limits.resume_ms) = (2000, 2000, 0));
    let (address, stop) = (server.addresses().listen, &AtomicBool::new(false));
    beside_an_honest_player(&server, || {
        thread::scope(|scope| {
            for &rogue in Rogue::ALL.iter().filter(|&&rogue| rogue != Rogue::Deaf) {
                let expected = rogue.deserves().filter(|_| rogue != Rogue::Trickle);
                scope.spawn(move || assert_eq!(rogue.run(address, stop).unwrap(), expected, "{rogue:?}"));
            }
        });
        expect_metric(&server, &goodbyes(Reason::Silence), 2);
        expect_metric(&server, "surefoot_units", 1);
        expect_metric(&server, "surefoot_connections", 1);
    });
}

#[test]
fn a_client_that_never_reads_is_dropped_by_the_queue_or_by_the_clock() {
    for (queue_bytes, silence_ms) in [(100_000, 600_000), (1 << 30, 2000)] {
        let server = start(|limits| (limits.queue_bytes, limits.silence_ms) = (queue_bytes, silence_ms));
        let stop = AtomicBool::new(false);
        beside_an_honest_player(&server, || {
            let (mut other, _) = join(&server);
            order(&mut other, "noise");
            other.wait_for(|message| matches!(message, ServerMessage::Game(_)).then_some(())).unwrap();
            drop(other);
            thread::scope(|scope| {
                scope.spawn(|| Rogue::Deaf.run(server.addresses().listen, &stop).unwrap());
                expect_metric(&server, &goodbyes(Reason::NotReading), 1);
                expect_metric(&server, "surefoot_connections", 1);
                stop.store(true, Ordering::Relaxed);
            });
        });
    }
}

#[test]
fn an_honest_burst_after_a_stall_is_taken_whole() {
    let server = start(|_| {});
    let ((mut peer, _), mut bytes) = (join(&server), Vec::new());
    (0..300).for_each(|_| ClientMessage::from(Request::stop([0; 3])).write_frame(&mut bytes));
    peer.send_bytes(&bytes).unwrap();
    assert_eq!(history(&mut peer), format!("join;{}", "0 points;".repeat(300)));
}

#[test]
fn connections_past_the_limit_are_told_so_until_one_leaves() {
    let server = start(|limits| limits.connections = 2);
    let (first, _second) = (join(&server), join(&server));
    assert_eq!(Peer::connect(server.addresses().listen).unwrap().goodbye().unwrap().reason, Reason::Full);

    // Its seat is kept for it, but not at the cost of a player who is there.
    drop(first);
    expect_metric(&server, "surefoot_connections", 1);
    let (mut third, _) = join(&server);
    assert_eq!(history(&mut third), "join;");
    expect_metric(&server, "surefoot_units", 2);
}

#[test]
fn a_bad_request_gets_a_complaint_and_the_connection_stays() {
    let request_with = |values: u8| {
        let request = [&[0x08, 0, 0x10, 0, 0x18, 0, 0x20, 0, 0x2a, values], &vec![1; values.into()][..]].concat();
        let (mut message, mut frame) = (vec![0x12], Vec::new());
        write_frame(&request, &mut message);
        write_frame(&message, &mut frame);
        frame
    };
    for (strict, long_path, expected) in [(false, Fault::PathCut, "join;32 points;"), (true, Fault::TooLong, "join;")] {
        let server = start(|limits| limits.strict_paths = strict);
        let (mut peer, _) = join(&server);
        for (values, fault) in [(4, Fault::RaggedPath), (99, long_path)] {
            peer.send_bytes(&request_with(values)).unwrap();
            let complaint =
                |message: &_| if let ServerMessage::Complaint(it) = message { Some(it.fault) } else { None };
            assert_eq!(peer.wait_for(complaint).unwrap(), fault);
        }
        assert_eq!(history(&mut peer), expected);
    }
}

#[test]
fn an_overrun_loses_no_time() {
    let server = start(|_| {});
    let (mut peer, _) = join(&server);
    let mut last = next_tick(&mut peer);
    order(&mut peer, "stall");
    let mut gaps = (0..3000).map(|_| {
        let now = next_tick(&mut peer);
        assert_eq!(now.as_micros() % (i64::from(TICK_MS) * 1000), 0);
        now.since(std::mem::replace(&mut last, now))
    });
    assert!(gaps.any(|gap| gap >= Duration::from_millis((29 * TICK_MS).into())));
    assert!(last <= Instant::ZERO + server.epoch().elapsed());
    assert!(sum_of(&server.metrics(), "surefoot_ticks_late_total") >= 29.0);
}
