//! Runs one scenario on three platforms, and compares its two hashes with the pinned ones.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use crate::shell;

const PINNED_STATES: &str = include_str!("../../crates/move-determinism/pinned.txt");
const PINNED_OUTPUTS: &str = include_str!("../../crates/move-determinism/pinned-outputs.txt");
const WASM: &str = "wasm32-unknown-unknown";
const RUN_WASM: &str = "WebAssembly.instantiate(require('fs').readFileSync(process.argv[1])).then(({ instance }) => \
    console.log(['scenario_hash', 'outputs_hash'].map(name => \
    BigInt.asUintN(64, instance.exports[name]()).toString(16).padStart(16, '0')).join(' ')))";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Succeed even if a platform's tools are missing. It is still reported as missing.
    #[arg(long)]
    allow_missing: bool,
}

/// How to build for a platform, and run the result here.
struct Plan {
    tuple: String,
    linker: Option<String>,
    runner: Vec<String>,
}

impl Plan {
    fn new(architecture: &str, host: &str) -> Self {
        let (tuple, linker, runner) = if architecture == "wasm32" {
            (WASM.to_owned(), None, vec!["node".to_owned(), "-e".to_owned(), RUN_WASM.to_owned()])
        } else if host.starts_with(architecture) {
            (host.to_owned(), None, Vec::new())
        } else {
            let (gnu, qemu) = (format!("{architecture}-linux-gnu"), format!("qemu-{architecture}"));
            let qemu = Some(format!("{qemu}-static")).filter(|it| is_installed(it)).unwrap_or(qemu);
            let runner = vec![qemu, "-L".to_owned(), format!("/usr/{gnu}")];
            (format!("{architecture}-unknown-linux-gnu"), Some(format!("{gnu}-gcc")), runner)
        };
        Self { tuple, linker, runner }
    }

    fn missing(&self) -> anyhow::Result<Vec<String>> {
        let libraries = shell::read(Command::new("rustc").args(["--print", "target-libdir", "--target", &self.tuple]))?;
        let target = (!PathBuf::from(libraries.trim()).is_dir()).then(|| format!("`rustup target add {}`", self.tuple));
        let tools = self.linker.iter().chain(self.runner.first()).filter(|tool| !is_installed(tool)).cloned();
        Ok(target.into_iter().chain(tools).collect())
    }

    fn hashes(&self) -> anyhow::Result<String> {
        let is_wasm = self.tuple == WASM;
        let mut command = shell::cargo("rustc", "");
        command.args(["--package", "move-determinism", "--target", &self.tuple]);
        command.args(if is_wasm { &["--lib", "--crate-type", "cdylib"][..] } else { &["--bin", "move-determinism"] });
        command.args(["--message-format", "json-render-diagnostics"]);
        if let Some(linker) = &self.linker {
            command.env(format!("CARGO_TARGET_{}_LINKER", self.tuple.to_uppercase().replace('-', "_")), linker);
        }
        let built = |line| {
            let message = serde_json::from_str::<serde_json::Value>(line).ok()?;
            let mut files = message["filenames"].as_array()?.iter().filter_map(|file| file.as_str());
            Some(message["executable"].as_str().or_else(|| files.find(|file| file.ends_with(".wasm")))?.to_owned())
        };
        let program = shell::read(&mut command)?.lines().find_map(built).context("cargo built no scenario")?;
        let words: Vec<_> = self.runner.iter().chain([&program]).collect();
        Ok(shell::read(Command::new(words[0]).args(&words[1..]))?.trim().to_owned())
    }
}

fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let host = shell::read(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let pinned = format!("{} {}", PINNED_STATES.trim(), PINNED_OUTPUTS.trim());
    let mut rows = vec![format!("{:8} {:16} outputs", "", "states"), format!("{:8} {pinned}", "pinned")];
    let mut differing = 0;
    let mut missing = 0;
    for architecture in ["x86_64", "aarch64", "wasm32"] {
        let plan = Plan::new(architecture, host.trim());
        let needs = plan.missing()?;
        let result = if needs.is_empty() {
            let hashes = plan.hashes().with_context(|| format!("cannot run the scenario on {architecture}"))?;
            differing += usize::from(hashes != pinned);
            format!("{hashes} {}", if hashes == pinned { "same" } else { "DIFFERENT" })
        } else {
            missing += 1;
            format!("missing: it needs {}", needs.join(" and "))
        };
        rows.push(format!("{architecture:8} {result}"));
    }
    println!("{}", rows.join("\n"));
    ensure!(
        differing == 0,
        "{differing} of 3 platforms differ from the pinned hashes. If all agree and the change is meant, put the first \
         in crates/move-determinism/pinned.txt and the second in pinned-outputs.txt"
    );
    ensure!(missing == 0 || args.allow_missing, "{missing} of 3 platforms were not checked");
    Ok(())
}
