//! Coverage-guided fuzzing on stable Rust, with libFuzzer.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};

use crate::shell;

struct Target {
    name: &'static str,
    about: &'static str,
    input_bytes_max: u32,
}

const TARGETS: &[Target] = &[
    Target {
        name: "wire",
        about: "raw bytes into the framer and every decoder, and ours against prost's",
        input_bytes_max: 1024,
    },
    Target {
        name: "scene",
        about: "hostile requests into a live scene, among the host's commands and ticks",
        input_bytes_max: 1024,
    },
    Target {
        name: "floors",
        about: "units and a lying client on a mesh, with a link and a door",
        input_bytes_max: 1024,
    },
    Target { name: "views", about: "the rules for who sees whom, against a model", input_bytes_max: 1024 },
    Target { name: "client", about: "hostile updates into a client, among the player's input", input_bytes_max: 1024 },
    Target { name: "actions", about: "action trees with any numbers, under any commands", input_bytes_max: 512 },
    Target {
        name: "assets",
        about: "maps, meshes, height maps, route problems and speed tables",
        input_bytes_max: 8192,
    },
    Target { name: "saves", about: "saves and recordings that were changed and sealed again", input_bytes_max: 512 },
    Target { name: "abi", about: "random calls on the C ABI, with any handles and arguments", input_bytes_max: 2048 },
];

/// The instrumentation that `cargo fuzz` asks for, less the sanitizer, which needs a nightly compiler.
const RUSTFLAGS: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Cllvm-args=-simplifycfg-branch-fold-threshold=0 \
    -Cdebug-assertions -Coverflow-checks -Ccodegen-units=1";
/// One input that takes longer, or more memory, is a finding.
const LIMITS: [&str; 2] = ["-timeout=20", "-rss_limit_mb=2048"];
const SHRINK_ROUNDS_MAX: usize = 8;
const SHRINK_TRIES_MAX: usize = 2000;
const SHRINK_TIME_MAX: std::time::Duration = std::time::Duration::from_secs(60);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The one target to run. By default all run, in turn.
    #[arg(value_parser = TARGETS.iter().map(|target| target.name).collect::<Vec<_>>())]
    target: Option<String>,
    /// How long each target runs.
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=i32::MAX as i64))]
    seconds: u32,
    /// Names the targets, and runs none.
    #[arg(long)]
    list: bool,
    /// Runs the target once on this input, and prints each step.
    #[arg(long, value_name = "FILE", requires = "target", conflicts_with = "seconds")]
    replay: Option<PathBuf>,
}

/// What libFuzzer and the target printed.
#[derive(Debug, Default, PartialEq)]
struct Report {
    runs: u64,
    edges: u64,
    tally: Vec<(String, u64)>,
    /// The place and the message of a panic, or libFuzzer's own complaint.
    failure: Option<(String, String)>,
}

impl Report {
    fn read(log: &str) -> Self {
        let (mut report, mut lines) = (Self::default(), log.lines());
        let number_after = |line: &str, label| line.split_once(label)?.1.split_whitespace().next()?.parse().ok();
        while let Some(line) = lines.next() {
            report.runs = number_after(line, "stat::number_of_executed_units:").unwrap_or(report.runs);
            report.edges = number_after(line, " cov:").unwrap_or(report.edges);
            if let Some((name, count)) = line.strip_prefix("tally: ").and_then(|rest| rest.split_once(' ')) {
                report.tally.extend(count.parse().ok().map(|count| (name.to_owned(), count)));
            } else if let Some((_, place)) = line.split_once(" panicked at ") {
                report.failure = Some((place.to_owned(), lines.next().unwrap_or_default().to_owned()));
            } else if let Some(complaint) = line.strip_prefix("SUMMARY: ") {
                report.failure.get_or_insert((complaint.to_owned(), String::new()));
            }
        }
        report
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    if args.list {
        TARGETS.iter().for_each(|target| println!("{:8} {}", target.name, target.about));
        return Ok(());
    }
    let targets: Vec<_> = TARGETS.iter().filter(|it| args.target.as_ref().is_none_or(|name| name == it.name)).collect();
    if let Some(file) = &args.replay {
        ensure!(file.is_file(), "{} is not a file", file.display());
        let mut command = Command::new(build(&targets)?.join(targets[0].name));
        return shell::run(command.args(LIMITS).arg(file).env("SUREFOOT_TRACE", "1"));
    }
    let (programs, scratch) = (build(&targets)?, shell::scratch("fuzz")?);
    let mut reports = Vec::new();
    for target in targets {
        eprintln!("fuzzing {} for {} s", target.name, args.seconds);
        let program = programs.join(target.name);
        let report = fuzz(&program, target, args.seconds, &scratch)?;
        let saved = report.failure.as_ref().map(|(place, _)| save_finding(&program, target, place, &scratch));
        reports.push((target.name, report, saved.transpose()?));
    }

    println!("\n{:8} {:>12} {:>8} {:>9}", "target", "runs", "edges", "findings");
    for (name, report, saved) in &reports {
        println!("{name:8} {:>12} {:>8} {:>9}", report.runs, report.edges, usize::from(saved.is_some()));
    }
    println!("\n{:8} {:28} {:>12}", "target", "outcome", "reached");
    for (name, report, _) in &reports {
        report.tally.iter().for_each(|(outcome, count)| println!("{name:8} {outcome:28} {count:>12}"));
    }
    for (name, report, saved) in &reports {
        if let (Some((place, message)), Some(file)) = (&report.failure, saved) {
            println!("\n{name}: {place} {message}\n  replay: cargo xtask fuzz {name} --replay {}", file.display());
        }
    }
    match reports.iter().filter(|(_, _, saved)| saved.is_some()).count() {
        0 => Ok(()),
        count => bail!("{count} of {} targets found something; `cargo test` replays what was saved", reports.len()),
    }
}

/// Returns the folder that the programs are in.
fn build(targets: &[&Target]) -> anyhow::Result<PathBuf> {
    // Naming the platform keeps the flags off build scripts.
    let host = shell::read(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let mut command = shell::cargo("build", "fuzz");
    command.args(["--release", "--target", host.trim(), "--message-format", "json-render-diagnostics"]);
    command.args(targets.iter().flat_map(|target| ["--bin", target.name]));
    command.env("RUSTFLAGS", RUSTFLAGS).env_remove("CARGO_ENCODED_RUSTFLAGS");
    let messages = shell::read(&mut command).context("cannot build the fuzz targets, which need a C++ compiler too")?;
    let folder = |line| {
        let message = serde_json::from_str::<serde_json::Value>(line).ok()?;
        Some(Path::new(message["executable"].as_str()?).parent()?.to_owned())
    };
    messages.lines().find_map(folder).context("cargo built no fuzz target")
}

fn folder(kind: &str, target: &Target) -> anyhow::Result<PathBuf> {
    let folder = shell::root().join("fuzz").join(kind).join(target.name);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

fn fuzz(program: &Path, target: &Target, seconds: u32, scratch: &Path) -> anyhow::Result<Report> {
    let log = scratch.join(format!("{}.log", target.name));
    let mut command = Command::new(program);
    // New inputs go into the first folder.
    command.args([folder("corpus", target)?, folder("inputs", target)?]).args(LIMITS).arg("-print_final_stats=1");
    command.args([format!("-max_total_time={seconds}"), format!("-max_len={}", target.input_bytes_max)]);
    command.arg("-len_control=0").arg(format!("-exact_artifact_path={}", scratch.join(target.name).display()));
    command.env("SUREFOOT_TALLY", "1").env_remove("SUREFOOT_TRACE").stdout(Stdio::null()).stderr(File::create(&log)?);
    let status = command.status().with_context(|| format!("cannot start {}", program.display()))?;
    let report = Report::read(&String::from_utf8_lossy(&fs::read(&log)?));
    let has_ended_well = status.success() && report.runs > 0;
    ensure!(has_ended_well || report.failure.is_some(), "the fuzzer ended with {status}: see {}", log.display());
    Ok(report)
}

/// Shrinks the input, and saves it where `cargo test` replays it. Returns its path.
fn save_finding(program: &Path, target: &Target, place: &str, scratch: &Path) -> anyhow::Result<PathBuf> {
    eprintln!("shrinking a finding: {place}");
    let (file, started) = (scratch.join(target.name), std::time::Instant::now());
    let found = fs::read(&file).with_context(|| format!("the fuzzer left no input at {}", file.display()))?;
    let fails_alike = |bytes: &[u8]| {
        let mut command = Command::new(program);
        command.args(LIMITS).arg(&file).env("RUST_BACKTRACE", "0").env_remove("SUREFOOT_TRACE");
        started.elapsed() < SHRINK_TIME_MAX
            && fs::write(&file, bytes).and_then(|()| command.output()).is_ok_and(|output| {
                Report::read(&String::from_utf8_lossy(&output.stderr)).failure.is_some_and(|(other, _)| other == place)
            })
    };
    let bytes = shrink(found, fails_alike);
    let hash = bytes.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let saved = folder("inputs", target)?.join(format!("finding-{hash:08x}"));
    fs::write(&saved, bytes).with_context(|| format!("cannot write {}", saved.display()))?;
    Ok(std::env::current_dir().ok().and_then(|here| Some(saved.strip_prefix(here).ok()?.to_owned())).unwrap_or(saved))
}

/// Cuts ever shorter stretches out while it still fails. libFuzzer's own shrinking may end on another failure.
fn shrink(mut bytes: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> Vec<u8> {
    let mut tries = 0..SHRINK_TRIES_MAX;
    for _ in 0..SHRINK_ROUNDS_MAX {
        let before = bytes.len();
        for length in std::iter::successors(Some(before / 2), |length| Some(length * 2 / 3)).take_while(|&it| it > 0) {
            let mut end = bytes.len();
            while end >= length && tries.next().is_some() {
                let shorter = [&bytes[..end - length], &bytes[end..]].concat();
                if fails(&shorter) {
                    bytes = shorter;
                }
                end -= length;
            }
        }
        if bytes.len() == before {
            break;
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_read_from_the_log_with_the_figures() {
        let log = "#2\tINITED cov: 10 ft: 11\n#9\tNEW    cov: 42 ft: 50\ntally: too_fast 3\n\
            thread '<unnamed>' (7) panicked at src/a.rs:1:2:\nboom\nSUMMARY: libFuzzer: deadly signal\n\
            stat::number_of_executed_units: 12\n";
        let failure = Some(("src/a.rs:1:2:".into(), "boom".into()));
        assert_eq!(Report::read(log), Report { runs: 12, edges: 42, tally: vec![("too_fast".into(), 3)], failure });
        assert!(Report::read("SUMMARY: libFuzzer: timeout").failure.is_some());
    }

    #[test]
    fn shrinking_keeps_only_what_the_failure_needs() {
        assert_eq!(shrink((0..=255).collect(), |bytes| bytes.contains(&7) && bytes.contains(&200)), [7, 200]);
    }

    #[test]
    fn every_entry_point_is_listed() {
        let files = fs::read_dir(shell::root().join("fuzz/fuzz_targets")).unwrap();
        let mut files: Vec<_> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        let mut listed: Vec<_> = TARGETS.iter().map(|target| format!("{}.rs", target.name)).collect();
        files.sort();
        listed.sort();
        assert_eq!(files, listed);
    }
}
