//! Builds and runs the release's tests, examples and documented code against today's crates.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::release::{self, Release};
use crate::harness::{self, Build};
use crate::shell;

/// Where the release's tests of the command line look for the program.
const HARNESS: &str = "CARGO_BIN_EXE_server-harness";

pub(super) fn compile(release: &Release) -> anyhow::Result<()> {
    let mut check = release.on_today.cargo("check")?;
    shell::run(check.args(["--all-targets", "--all-features", "--keep-going"]).env(HARNESS, "is not run"))
}

/// The names of those that fail. One that does not compile is an error, which no list excuses.
pub(super) fn failures(release: &Release) -> anyhow::Result<BTreeSet<String>> {
    let harness = harness::program(Build::AsTested)?;
    let cargo = |subcommand| -> anyhow::Result<Command> {
        let mut command = release.on_today.cargo(subcommand)?;
        command.arg("--all-features").env(HARNESS, &harness);
        Ok(command)
    };
    let mut outcomes = Outcomes::default();
    let mut build = cargo("build")?;
    build.args(["--tests", "--examples", "--message-format", "json-render-diagnostics"]);
    for line in shell::read(&mut build)?.lines() {
        let message: Value = serde_json::from_str(line)?;
        let Some(program) = message["executable"].as_str() else { continue };
        let folder = message["manifest_path"].as_str().and_then(|path| Path::new(path).parent());
        let folder = folder.context("a program has no package")?;
        let package = folder.file_name().unwrap_or_default().display();
        let target = message["target"]["name"].as_str().context("a program has no name")?;
        let mut command = Command::new(program);
        command.current_dir(folder);
        if message["profile"]["test"] == true {
            outcomes.run_tests(&format!("{package} {target}"), &mut command)?;
        } else if message["target"]["kind"][0] == "example" {
            // The one example that takes a file.
            command.args((target == "trace").then_some("tests/actions/cases.jsonl"));
            outcomes.note(format!("{package} example {target}"), shell::read(&mut command).is_ok());
        }
    }
    outcomes.run_tests("docs", cargo("test")?.args(["--doc", "--no-fail-fast"]))?;
    ensure!(outcomes.passed > 0, "none of the release's tests ran");
    println!("{} of the release's tests and examples pass, and {} fail", outcomes.passed, outcomes.failed.len());
    Ok(outcomes.failed)
}

#[derive(Default)]
struct Outcomes {
    passed: usize,
    failed: BTreeSet<String>,
}

impl Outcomes {
    fn note(&mut self, name: String, has_passed: bool) {
        if has_passed {
            self.passed += 1;
        } else {
            self.failed.insert(name);
        }
    }

    fn run_tests(&mut self, suite: &str, command: &mut Command) -> anyhow::Result<()> {
        eprintln!("running {suite}");
        let output = command.output().with_context(|| format!("cannot start {suite}"))?;
        let report = String::from_utf8_lossy(&output.stdout);
        let failed_before = self.failed.len();
        for (name, has_passed) in report.lines().filter_map(verdict) {
            let name = name.replace('\\', "/").replace(&format!("{}/", release::crates_folder()), "");
            self.note(format!("{suite} {name}"), has_passed);
        }
        if !output.status.success() {
            eprintln!("{report}{}", String::from_utf8_lossy(&output.stderr));
            // A crash must not hide behind a listed failure.
            let is_explained = self.failed.len() > failed_before && report.contains("test result: FAILED");
            ensure!(is_explained, "{suite} ended with {}", output.status);
            ensure!(!report.contains("Couldn't compile the test"), "some of the release's {suite} do not compile");
        }
        Ok(())
    }
}

/// A test's name and whether it passed, if this line of a report says so.
fn verdict(line: &str) -> Option<(&str, bool)> {
    match line.strip_prefix("test ")?.rsplit_once(" ... ")? {
        (name, "ok") => Some((name, true)),
        (name, "FAILED") => Some((name, false)),
        _ => None,
    }
}
