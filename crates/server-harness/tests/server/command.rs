//! The commands `serve`, `replay` and `decode`, as a user runs them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use move_core::Request;
use move_net::{Join, Reason};
use serde_json::{Value, json};
use server_harness::peer::Peer;

use crate::game::correction;

pub(crate) fn harness() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_server-harness"));
    command.env_remove("SUREFOOT_TOKEN");
    command
}

pub(crate) fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Its JSON lines, or its error.
pub(crate) fn answer(command: &mut Command) -> Result<Vec<Value>, String> {
    let output = command.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    output.status.success().then(|| out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()).ok_or(error)
}

/// A server that stops by itself after a minute, whatever becomes of the test.
pub(crate) fn serve(more: &[&str]) -> (Child, SocketAddr) {
    let mut command = harness();
    command.args(["serve", "--listen", "127.0.0.1:0", "--seconds", "60"]).args(more);
    let (mut child, mut line) = (command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(), String::new());
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (child, line.trim().strip_prefix("listening on ").unwrap().parse().unwrap())
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly_and_its_recording_replays() {
    for signal in ["INT", "TERM"] {
        let file = scratch(&format!("{signal}.recording"));
        let (mut child, address) = serve(&["--npcs", "20", "--record", file.to_str().unwrap()]);
        let (mut peer, _) = Peer::join(address, Join::default()).unwrap();
        let spawn = correction(&mut peer);
        let [x, y, z] = spawn.movement.from;
        let mut hop = Request::run([x + 4000, y, z], &[[x, y, z]]);
        hop.revision = Some(spawn.revision);
        peer.send(hop).unwrap();
        correction(&mut peer);

        assert!(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap().success());
        assert_eq!(peer.goodbye().unwrap().reason, Reason::Shutdown);
        drop(peer);
        assert!(child.wait().unwrap().success());

        let replay = |file: &Path| answer(harness().arg("replay").arg(file).args(["--player", "0", "--json"]));
        let [pull_back, summary] = &replay(&file).unwrap()[..] else { panic!("one pull-back, then the summary") };
        assert_eq!((&pull_back["cause"], &pull_back["to"]), (&json!("off_track"), &json!([x, y, z].map(f64::from))));
        assert_eq!((&summary["requests"], &summary["cut_bytes"]), (&json!(1), &json!(0)));

        let mut bytes = fs::read(&file).unwrap();
        fs::write(&file, &bytes[..bytes.len() - 3]).unwrap();
        let cut = replay(&file).unwrap();
        assert!(cut[0] == *pull_back && cut[1]["cut_bytes"] != 0);
        // The top byte of the second entry's length, which then runs past the end of the file.
        let length_top = 6 + 8 + u32::from_le_bytes(bytes[6..10].try_into().unwrap()) as usize + 3;
        bytes[length_top] ^= 1;
        fs::write(&file, &bytes).unwrap();
        assert!(replay(&file).unwrap_err().contains("entry 1 of the recording: the data is damaged"));
        bytes[length_top] ^= 1;
        *bytes.iter_mut().nth_back(6).unwrap() ^= 1;
        fs::write(&file, bytes).unwrap();
        assert!(replay(&file).unwrap_err().contains("entry"));
    }
}

#[test]
fn a_killed_server_leaves_a_recording_that_a_restart_keeps() {
    let file = scratch("killed.recording");
    _ = fs::remove_file(&file);
    for _ in 0..2 {
        let (mut child, address) = serve(&["--npcs", "20", "--record", file.to_str().unwrap()]);
        let (mut peer, _) = Peer::join(address, Join::default()).unwrap();
        for _ in 0..5 {
            let [x, y, z] = correction(&mut peer).movement.from;
            peer.send(Request::run([x, y, z], &[[-500, y, z]])).unwrap();
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    for file in [file.with_added_extension("old"), file] {
        assert_ne!(answer(harness().arg("replay").arg(file).arg("--json")).unwrap()[0]["pull_backs"], 0);
    }
}

#[test]
fn the_manual_gives_the_default_settings() {
    let manual = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/harness.md")).unwrap();
    let text = manual.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    struct File {
        server: server_harness::server::Settings,
        game: server_harness::game::Settings,
    }
    assert_eq!(toml::from_str::<File>(text).unwrap(), File::default());
}

#[test]
fn a_wrong_setting_is_named() {
    let cases = [
        ("[server]\ntick = 5", "unknown field `tick`"),
        ("[server.limits]\njoin_ms = \"soon\"", "join_ms"),
        ("[server.limits]\nframe_bytes = 1", "`server.limits.frame_bytes` is 1"),
        ("[server]\norigins = [\"game.example\"]", "`server.origins`"),
        ("[game]\npreset = \"lax\"", "`game.preset` is \"lax\""),
        ("[game]\nmap = \"maps/absent.map\"", "absent.map"),
        ("[map]\ncellsize = 5", "unknown field `cellsize`"),
        ("[map]\ncell_size = \"big\"", "invalid value 'big' for '--cell-size"),
        ("[server]\nlogins = true", "SUREFOOT_LOGIN_SECRET"),
        ("[server]\nproxies = [\"gateway\"]", "`server.proxies`"),
        ("[server.tls]\ncertificate = \"absent.pem\"\nkey = \"key.pem\"", "absent.pem"),
        ("[game]\nrecord = \"absent/run\"", "cannot record to"),
    ];
    for (text, expected) in cases {
        fs::write(scratch("settings.toml"), text).unwrap();
        let mut command = harness();
        command
            .args(["serve", "--listen", "127.0.0.1:0", "--seconds", "0", "--settings"])
            .arg(scratch("settings.toml"));
        let error = answer(&mut command).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn decode_answers_every_line() {
    let stop = "08001001180220034000";
    fs::write(scratch("requests.hex"), format!("\u{feff}{stop} 3000 A86A07\r\n\n0x\n{stop}3")).unwrap();
    let decode = |more: &[&str]| answer(harness().arg("decode").arg(scratch("requests.hex")).args(more)).unwrap();
    let expected = [
        json!({"index":0, "now_x":1, "now_y":2, "now_z":3, "move_state":0, "near_block":false, "values":[], "truncated":false}),
        json!({"error": "missing_field", "message": "line 2: the required field `index` is absent"}),
        json!({"error": "malformed", "message": "line 3: column 2 is not a hex digit"}),
        json!({"error": "malformed", "message": "line 4: the count of hex digits is odd"}),
    ];
    assert_eq!(decode(&[]), expected);
    assert_eq!(decode(&["--extensions"])[0]["revision"], 7);
}

#[test]
fn a_recording_whose_results_were_corrected_since_plays_to_its_end_if_asked() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../move-scene/tests/stored/fixtures/pursuit-v1.rec");
    assert!(answer(harness().args(["replay", file])).unwrap_err().contains("first differ at 6.3"));
    let summary = &answer(harness().args(["replay", file, "--keep-going", "--json"])).unwrap()[0];
    assert_eq!((summary["diverged_ms"].as_f64(), summary["end_ms"].as_f64()), (Some(6300.0), Some(13_320.0)));
}

#[test]
fn the_commands_take_a_mesh() {
    let [picture, recording] = ["courtyard.png", "courtyard.recording"].map(scratch);
    let mut demo = harness();
    demo.args("demo --map courtyard --bots 4 --seconds 2 --json --picture".split(' ')).arg(&picture);
    let report = &answer(demo.arg("--record").arg(&recording)).unwrap()[0];
    assert_eq!((&report["pull_backs"], &report["dropped"]), (&json!(0), &json!(0)));
    assert!(fs::metadata(picture).unwrap().len() > 1000);
    assert!(answer(harness().arg("replay").arg(recording).arg("--json")).unwrap()[0]["requests"] != 0);

    let route = "route courtyard --from-point 4400,400,2000 --to-point 4400,0,3200";
    assert_eq!(answer(harness().args(route.split(' '))).unwrap()[0]["link_legs"], json!([1]));
    let compact = harness().args(["map", "courtyard"]).output().unwrap().stdout;
    assert!(move_nav::NavMesh::from_bytes(&compact).is_ok());
    for (flags, cause) in
        [("--map courtyard --cell-size 50", "--cell-size is for grids"), ("--mirror", "is for navigation meshes")]
    {
        assert!(answer(harness().arg("simulate").args(flags.split(' '))).unwrap_err().contains(cause));
    }
}
