//! Logins, instances and checkpoints, for a game of the host's own.

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use move_net::{ClientMessage, Goodbye, Join, Reason};
use server_harness::peer::Peer;
use server_harness::server::Server;

use crate::ledger::{Ledger, answer, log_in, with_token, write};
use crate::probe::{eventually, expect_metric, order};
use crate::web::get;

fn start(ledger: &Ledger) -> Server {
    ledger.try_start(|_| {}).unwrap()
}

fn start_in(ledger: &Ledger, folder: &Path) -> anyhow::Result<Server> {
    ledger.try_start(|settings| settings.data = Some(folder.into()))
}

fn knock(server: &Server, token: &str) -> Peer {
    let mut peer = Peer::connect(server.addresses().listen).unwrap();
    peer.send(ClientMessage::Join(with_token(token))).unwrap();
    peer
}

#[test]
fn a_slow_login_holds_nobody_up_and_a_bad_one_is_told_why() {
    let ledger = Ledger::default();
    let server = start(&ledger);
    let disk = ledger.slow_disk.lock();
    let mut slow = knock(&server, "slow");
    order(&mut slow, "early");
    assert_eq!(write(&mut log_in(&server, "ann"), "a"), "a");
    assert_eq!(knock(&server, "banned").goodbye().unwrap().to_string(), "wrong_token: banned at 127.0.0.1");
    assert_eq!(knock(&server, "crash").goodbye().unwrap().text, "the login failed on the server");
    drop(disk);
    assert_eq!(answer(&mut slow), "early");
}

#[test]
fn an_account_is_in_the_game_once_and_its_state_is_stored_before_it_is_back() {
    let ledger = Ledger::default();
    let server = start(&ledger);
    let mut phone = log_in(&server, "ann");
    write(&mut phone, "a");
    let mut tablet = log_in(&server, "ann");
    assert_eq!(phone.goodbye().unwrap().reason, Reason::Replaced);
    assert_eq!(write(&mut tablet, "b"), "ab");

    assert!(server.kick("ann", Goodbye::new(Reason::Kicked, "rude")));
    let mut again = log_in(&server, "ann");
    assert_eq!(tablet.goodbye().unwrap().to_string(), "kicked: rude");
    assert_eq!(write(&mut again, "c"), "abc");
    assert!(!server.kick("bob", Goodbye::new(Reason::Kicked, "")));
    drop(again);
    server.stop().unwrap();
    assert_eq!(ledger.database.lock()["ann"], b"abc");
}

#[test]
fn a_panic_ends_only_its_scene() {
    let ledger = Ledger::default();
    let server = start(&ledger);
    let [mut ann, mut bob] = ["ann", "bob"].map(|account| log_in(&server, account));
    order(&mut ann, "enter cave");
    assert_eq!(ann.welcome().unwrap().scene, 1);
    order(&mut ann, "panic");
    assert_eq!(ann.goodbye().unwrap().reason, Reason::SceneClosed);
    assert_eq!(write(&mut bob, "b"), "b");
    eventually(|| ledger.database.lock().contains_key("ann"));
    expect_metric(&server, "surefoot_failures_total{reason=\"scene\"}", 1);

    let check = |path| get(server.addresses().metrics.unwrap(), path);
    assert!(check("/readyz").starts_with("HTTP/1.1 200"));
    order(&mut bob, "panic");
    bob.goodbye().unwrap();
    assert!(check("/readyz").starts_with("HTTP/1.1 503") && check("/readyz").ends_with("scene 0 has ended\n"));
    assert!(check("/healthz").starts_with("HTTP/1.1 200"));
}

#[test]
fn a_player_whose_instance_does_not_open_comes_back_with_its_state() {
    let server = start(&Ledger::default());
    let mut ann = log_in(&server, "ann");
    write(&mut ann, "a");
    order(&mut ann, "enter missing");
    assert_eq!(ann.welcome().unwrap().scene, 0);
    assert_eq!(write(&mut ann, "b"), "ab");
    expect_metric(&server, "surefoot_scenes", 1);
}

#[test]
fn idle_instances_are_not_ticked_and_close_at_once() {
    let ledger = Ledger::default();
    let server = ledger.try_start(|settings| settings.limits.scenes = 1001).unwrap();
    let scenes: Vec<_> = (0..1000).map(|_| server.open_scene(Vec::new()).unwrap()).collect();
    assert!(server.open_scene(Vec::new()).unwrap_err().to_string().contains("`server.limits.scenes`"));
    let ticks = || ledger.instance_ticks.load(Ordering::Relaxed);
    eventually(|| ticks() >= 1000);
    let mut ann = log_in(&server, "ann");
    (0..20).for_each(|_| _ = write(&mut ann, "a"));
    // A first tick that is late is made in two steps.
    assert!(ticks() <= 2000, "{}", ticks());
    assert!(scenes.into_iter().all(|scene| server.close_scene(scene)));
    expect_metric(&server, "surefoot_scenes", 1);
    assert!(!server.metrics().contains("scene=\"1\""));
}

#[test]
fn a_restart_keeps_sessions_instances_and_the_clock() {
    let ledger = Ledger::default();
    let folder = tempfile::tempdir().unwrap();
    let server = start_in(&ledger, folder.path()).unwrap();
    assert!(start_in(&ledger, folder.path()).err().unwrap().to_string().contains("another server is using"));
    let mut ann = log_in(&server, "ann");
    order(&mut ann, "enter cave");
    let before = ann.welcome().unwrap();
    write(&mut ann, "a");
    drop(ann);
    server.stop().unwrap();

    let server = start_in(&ledger, folder.path()).unwrap();
    let mut join = Join::default();
    join.session = Some(before.session);
    let (mut ann, after) = Peer::join(server.addresses().listen, join).unwrap();
    assert!(after.resumed && after.scene == 1 && after.now > before.now, "{after:?}");
    assert_eq!(write(&mut ann, "b"), "ab");
    assert_eq!(server.open_scene(Vec::new()).unwrap(), 2);
    assert!(ledger.database.lock().is_empty());
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let ledger = Ledger::default();
    let folder = tempfile::tempdir().unwrap();
    let newest = folder.path().join("checkpoint");
    for text in ["a", "b"] {
        let server = start_in(&ledger, folder.path()).unwrap();
        write(&mut log_in(&server, "ann"), text);
        server.stop().unwrap();
    }
    let bytes = fs::read(&newest).unwrap();
    fs::write(&newest, &bytes[..bytes.len() / 2]).unwrap();
    let server = start_in(&ledger, folder.path()).unwrap();
    assert!(write(&mut log_in(&server, "ann"), "c").starts_with('a'));
    expect_metric(&server, "surefoot_failures_total{reason=\"checkpoint\"}", 1);
    assert!(newest.with_extension("damaged").exists());
    server.stop().unwrap();

    [newest.clone(), newest.with_extension("old")].iter().for_each(|path| fs::write(path, "").unwrap());
    let error = format!("{:#}", start_in(&ledger, folder.path()).err().unwrap());
    assert!(error.contains("no sound one before it"), "{error}");
}
