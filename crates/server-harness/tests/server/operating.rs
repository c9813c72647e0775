//! `serve`, as its operator meets it: logins, dungeons, logs, signals, recordings and bad files.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use move_core::Request;
use move_net::{ClientMessage, Join, SessionKey};
use serde_json::Value;
use server_harness::peer::Peer;
use server_harness::server::sum_of;
use tempfile::TempDir;

use crate::command::{answer, harness};
use crate::game::correction;
use crate::ledger::{self, with_token};
use crate::probe::{eventually, order};
use crate::web::get;

const SECRET: &str = "a secret that is only for these tests";

/// A server in a folder of its own, with a log in JSON.
struct Running {
    child: Child,
    folder: TempDir,
    listen: SocketAddr,
    web: SocketAddr,
    metrics: SocketAddr,
}

impl Running {
    fn start(settings: &str) -> Self {
        Self::launch(harness(), tempfile::tempdir().unwrap(), settings)
    }

    fn launch(mut command: Command, folder: TempDir, settings: &str) -> Self {
        let path = |name| folder.path().join(name);
        fs::write(path("settings.toml"), settings).unwrap();
        let flags = "serve --log-format json --seconds 60 --listen 127.0.0.1:0 --web 127.0.0.1:0 --metrics 127.0.0.1:0";
        command.args(flags.split(' ')).arg("--settings").arg(path("settings.toml"));
        let mut child = command.stdout(Stdio::piped()).stderr(fs::File::create(path("log")).unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut address = || {
            let line = lines.next().unwrap_or_else(|| panic!("{}", fs::read_to_string(path("log")).unwrap())).unwrap();
            line.split([' ', '/']).find_map(|word| word.parse().ok()).unwrap()
        };
        let [listen, web, metrics] = [(); 3].map(|()| address());
        Self { child, folder, listen, web, metrics }
    }

    fn metric(&self, series: &str) -> f64 {
        sum_of(&get(self.metrics, "/metrics"), &format!("surefoot_{series}"))
    }

    fn expect_log(&self, text: &str) {
        eventually(|| {
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
            let lines = log.split_inclusive('\n').filter(|line| line.ends_with('\n'));
            lines
                .map(|line| serde_json::from_str::<Value>(line).unwrap())
                .any(|line| line["message"].as_str().unwrap().contains(text))
        });
    }

    /// Returns its folder.
    fn kill(mut self) -> TempDir {
        std::mem::replace(&mut self.folder, tempfile::tempdir().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn token(secret: &str, flags: &str) -> String {
    let output = harness().env("SUREFOOT_LOGIN_SECRET", secret).arg("token").args(flags.split(' ')).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[test]
fn a_signed_token_gives_an_account_a_scene_and_a_place() {
    let mut command = harness();
    command.env("SUREFOOT_LOGIN_SECRET", SECRET);
    let server = Running::launch(command, tempfile::tempdir().unwrap(), "[game]\nscenes = 2");
    let good = token(SECRET, "ann --scene 1 --at 6650,0,3550");
    let (mut ann, welcome) = Peer::join(server.listen, with_token(&good)).unwrap();
    assert_eq!((welcome.scene, correction(&mut ann).movement.from), (1, [6650, 0, 3550]));
    ann.send(ClientMessage::Goodbye(move_net::Goodbye::new(move_net::Reason::Left, ""))).unwrap();
    server.expect_log("logged out");

    let key = jsonwebtoken::EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
    let signed = |claims: Value| jsonwebtoken::encode(&Default::default(), &claims, &key).unwrap();
    // The header says `"alg":"none"`.
    let unsigned = format!("eyJhbGciOiJub25lIn0.{}.", good.split('.').nth(1).unwrap());
    let cases = [
        (token(&SECRET.to_uppercase(), "ann"), "signature is wrong"),
        (signed(serde_json::json!({"sub": "ann", "exp": 1_000_000_000})), "has expired"),
        (signed(serde_json::json!({"sub": "ann"})), "is no JWT"),
        (signed(serde_json::json!({"sub": "ann", "exp": 9_000_000_000_u64, "aud": "shop"})), "`aud`"),
        (unsigned, "is no JWT"),
        (String::new(), "is no JWT"),
        (token(SECRET, "ann --scene 2"), "the last is 1"),
        (token(SECRET, "bob --at -500,0,0"), "nobody can stand at"),
    ];
    for (token, cause) in cases {
        let error = Peer::join(server.listen, with_token(&token)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mut bots = harness();
    bots.env("SUREFOOT_LOGIN_SECRET", SECRET).args("bots --bots 3 --seconds 1 --json --server".split(' '));
    assert_eq!(answer(bots.arg(server.listen.to_string())).unwrap()[0]["dropped"], 0);
}

#[test]
fn a_dungeon_has_its_own_map_and_changes_of_scene_have_a_rate() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cell.map"), "type octile\nheight 1\nwidth 1\nmap\n.\n").unwrap();
    let settings = "[game]\nscenes = 2\nhop_ms = 600000\ndungeon = 'cell.map'\n[dungeon_map]\ncell_size = 40";
    let server = Running::launch(harness(), folder, settings);
    let (mut peer, _) = Peer::join(server.listen, Join::default()).unwrap();
    order(&mut peer, "scene 2");
    assert_eq!(ledger::answer(&mut peer), "refused: there is no scene 2");
    order(&mut peer, "dungeon");
    assert_eq!(peer.welcome().unwrap().scene, 2);
    assert_eq!(correction(&mut peer).movement.from, [20, 0, 20]);
    for scene in [0, 1] {
        order(&mut peer, &format!("scene {scene}"));
        assert_eq!(peer.welcome().unwrap().scene, scene);
    }
    order(&mut peer, "scene 0");
    assert!(ledger::answer(&mut peer).starts_with("refused: the next change of scene can be in"));
    eventually(|| server.metric("scenes") == 2.0);
}

#[test]
fn a_refused_origin_is_logged_with_the_setting() {
    let server = Running::start("");
    let mut socket = crate::web::connect(server.web);
    socket.write_all(b"GET /ws HTTP/1.1\r\nhost: game\r\norigin: https://\"servicewechat.com\r\n\r\n").unwrap();
    server.expect_log(r#""https://\"servicewechat.com"; to allow it, add it to `server.origins`"#);
}

#[test]
fn every_metric_in_the_manual_is_served_and_no_other() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/production.md")).unwrap();
    let rows = manual.split("## Metrics").nth(1).unwrap().split("\n#").next().unwrap().lines();
    let names = rows
        .filter_map(|row| row.strip_prefix("| ")?.split('|').next())
        .flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let names: Vec<_> = names.collect();
    let text = get(Running::start("").metrics, "/metrics");
    for name in &names {
        assert!(text.contains(&format!("\nsurefoot_{name}")), "{name}");
    }
    assert_eq!(names.len(), text.matches("# TYPE").count());
}

#[cfg(unix)]
#[test]
fn neither_a_hang_up_nor_the_limit_on_file_sizes_loses_anyone() {
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "ulimit -f 16 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_server-harness")])
        .env_remove("SUREFOOT_TOKEN");
    let server = Running::launch(limited, tempfile::tempdir().unwrap(), "[game]\nnpcs = 100\nrecord = 'run'");
    let (mut peer, _) = Peer::join(server.listen, Join::default()).unwrap();
    server.expect_log("File too large");
    eventually(|| server.metric("failures_total{reason=\"recording\"}") == 1.0);
    assert!(Command::new("sh").arg("-c").arg(format!("kill -HUP {}", server.child.id())).status().unwrap().success());
    server.expect_log("SIGHUP");
    order(&mut peer, "scene 9");
    assert!(ledger::answer(&mut peer).starts_with("refused"));
}

#[test]
fn a_crash_is_still_on_record_after_restarts_and_rotations() {
    let settings = "[game]\nrecord = 'run'\nrecord_file_seconds = 1";
    let server = Running::start(settings);
    let (mut peer, _) = Peer::join(server.listen, Join::default()).unwrap();
    let from = correction(&mut peer).movement.from;
    peer.send(Request::run(from, &[[-500, 0, 0]])).unwrap();
    correction(&mut peer);
    let file = server.folder.path().join("run");
    let pull_backs =
        || answer(harness().arg("replay").arg(&file).args(["--all", "--json"])).map(|it| it[0]["pull_backs"].clone());
    eventually(|| file.with_extension("old.000001").exists() && pull_backs() == Ok(1.into()));

    let mut folder = server.kill();
    for _ in 0..2 {
        let server = Running::launch(harness(), folder, "[game]\nrecord = 'run'");
        eventually(|| fs::metadata(&file).unwrap().len() > 0);
        folder = server.kill();
    }
    assert_eq!(pull_backs(), Ok(1.into()));
}

#[test]
fn a_recording_that_is_larger_than_a_read_replays() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run");
    let grid = move_nav::Grid::new(9, 9).unwrap();
    let mut scene = move_scene::Scene::new(grid, move_core::Rules::default());
    let spawn =
        |scene: &mut move_scene::Scene<_>| (0..12_000).for_each(|_| _ = scene.spawn(move_scene::Unit::at([50, 0, 50])));
    spawn(&mut scene);
    scene.start_recording(move_scene::Keep::All).unwrap();
    let first = scene.take_recording();
    spawn(&mut scene);
    let rest = scene.stop_recording();
    assert!(first.len().min(rest.len()) > 1 << 20);
    fs::write(&file, [first, rest].concat()).unwrap();
    let summary = &answer(harness().arg("replay").arg(file).arg("--json")).unwrap()[0];
    assert_eq!((&summary["entries"], &summary["cut_bytes"]), (&12_002.into(), &0.into()));
}

#[cfg(unix)]
#[test]
fn endless_input_is_refused_with_its_limit() {
    let cases = [("trace", "is over 16 MiB"), ("decode", "is over 16 MiB"), ("serve --settings", "is over 1 MiB")];
    for (command, limit) in cases {
        let error = answer(harness().args(command.split(' ')).arg("/dev/zero")).unwrap_err();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn the_map_table_says_what_the_flags_can_and_a_flag_overrides_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cell.map"), "type octile\nheight 1\nwidth 1\nmap\n.\n").unwrap();
    let start_of =
        |server: &Running| correction(&mut Peer::join(server.listen, Join::default()).unwrap().0).movement.from;
    let server = Running::launch(harness(), folder, "[game]\nmap = 'cell.map'\n[map]\ncell_size = 40");
    assert_eq!(start_of(&server), [20, 0, 20]);
    let mut overriding = harness();
    overriding.args("serve --listen 127.0.0.1:0 --seconds 0 --cell-size 0 --settings".split(' '));
    assert!(
        answer(overriding.arg(server.folder.path().join("settings.toml")))
            .is_err_and(|error| error.contains("cell size"))
    );

    let mesh =
        "[game]\nmap = 'courtyard'\n[map]\nmirror = true\nscale = 50.0\nwater_area = [1, 3]\narea_cost = ['2=250']";
    assert!(start_of(&Running::start(mesh))[0] < 0);
}

/// The folder was written by a server that was killed with these three players in it, one of them in a dungeon.
#[test]
fn a_stored_data_folder_opens_even_with_other_settings() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/server/fixtures/data");
    let players: Vec<([u8; 16], u32, [i32; 3])> =
        serde_json::from_slice(&fs::read(stored.join("players.json")).unwrap()).unwrap();
    assert_eq!(players.len(), 3);
    for more in ["npcs = 2", "npcs = 5\npreset = 'mobile'"] {
        let folder = tempfile::tempdir().unwrap();
        fs::copy(stored.join("checkpoint"), folder.path().join("checkpoint")).unwrap();
        let server = Running::launch(harness(), folder, &format!("{STORED_SETTINGS}{more}"));
        for &(key, scene, at) in &players {
            let mut join = Join::default();
            join.session = Some(SessionKey(key));
            let (mut peer, welcome) = Peer::join(server.listen, join).unwrap();
            assert_eq!((welcome.resumed, welcome.scene, correction(&mut peer).movement.from), (true, scene, at));
        }
        assert_eq!(server.metric("units{scene=\"0\"}"), if more == "npcs = 2" { 3.0 } else { 6.0 });
    }
}

const STORED_SETTINGS: &str = "[server]\ndata = '.'\n[game]\nscenes = 2\ndungeon = 'courtyard'\n";

#[test]
#[ignore = "it writes the fixture if that is missing"]
fn write_data_folder() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/server/fixtures/data");
    if stored.exists() {
        return;
    }
    let server = Running::start(&format!("{STORED_SETTINGS}npcs = 2"));
    let players = [None, Some("scene 1"), Some("dungeon")].map(|wish| {
        let (mut peer, mut welcome) = Peer::join(server.listen, Join::default()).unwrap();
        if let Some(wish) = wish {
            order(&mut peer, wish);
            welcome = peer.welcome().unwrap();
        }
        (welcome.session.0, welcome.scene, correction(&mut peer).movement.from)
    });
    let count = server.metric("checkpoint_seconds_count");
    eventually(|| server.metric("checkpoint_seconds_count") > count + 2.0);
    let folder = server.kill();
    fs::create_dir_all(&stored).unwrap();
    fs::copy(folder.path().join("checkpoint"), stored.join("checkpoint")).unwrap();
    fs::write(stored.join("players.json"), serde_json::to_vec(&players).unwrap()).unwrap();
}
