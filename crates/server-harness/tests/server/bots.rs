//! Real clients against the real game.

use std::fs;
use std::net::TcpListener;

use crate::command::{answer, harness, scratch, serve};

#[test]
fn in_the_demo_both_sides_agree_and_the_recording_replays() {
    // Small, so that trips are short.
    let (map, picture, recording) = (scratch("yard.map"), scratch("yard.png"), scratch("yard.recording"));
    fs::write(&map, "type octile\nheight 5\nwidth 6\nmap\n......\n..@@..\n..@@..\n......\n......\n").unwrap();
    let mut command = harness();
    command.args(["demo", "--bots", "10", "--seconds", "5", "--json", "--map"]).arg(&map);
    let report = &answer(command.arg("--picture").arg(&picture).arg("--record").arg(&recording)).unwrap()[0];
    assert_eq!([&report["bots"], &report["refusals"], &report["pull_backs"]], [10, 0, 0], "{report}");
    assert!(report["arrivals_confirmed"] != 0 && report["arrival_gap_max"] == 0.0, "{report}");
    assert!(report["trail_p99"].is_u64() && fs::read(picture).unwrap().starts_with(b"\x89PNG"));
    assert_ne!(answer(harness().arg("replay").arg(&recording).arg("--json")).unwrap()[0]["requests"], 0);
}

#[test]
fn bots_need_the_token_and_say_why_they_failed() {
    let (mut server, address) = serve(&["--token", "sesame", "--scenes", "2"]);
    let bots = |address: String, token| {
        let flags = ["bots", "--bots", "4", "--scenes", "2", "--seconds", "2", "--json", "--token", token];
        answer(harness().args(flags).args(["--server", &address]))
    };
    assert_eq!(bots(address.to_string(), "sesame").unwrap()[0]["bots"], 4);
    assert!(bots(address.to_string(), "barley").unwrap_err().contains("wrong_token"));
    server.kill().unwrap();
    server.wait().unwrap();

    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = rude.local_addr().unwrap().to_string();
    std::thread::spawn(move || rude.incoming().take(4).for_each(drop));
    assert!(bots(address, "").unwrap_err().contains("4 connections failed"));
}
