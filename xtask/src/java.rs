//! `cargo xtask java`: a client built on Google's Java protobuf library walks on the real server.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::shell;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The protobuf-java library, of the same version as `protoc`. The default is Debian's libprotobuf-java.
    #[arg(long, value_name = "FILE", default_value = "/usr/share/java/protobuf.jar")]
    jar: PathBuf,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    ensure!(args.jar.is_file(), "{} is not there: install libprotobuf-java, or give --jar", args.jar.display());
    let (work, protos) = (shell::scratch("java")?, shell::root().join("crates/move-net/proto"));
    let class_path = env::join_paths([&args.jar, &work])?;
    let javac = || {
        let mut command = Command::new("javac");
        command.args(["-encoding", "UTF-8", "-cp"]).arg(&class_path).arg("-d").arg(&work);
        command
    };
    shell::run(Command::new("protoc").arg("-I").arg(&protos).arg("--java_out").arg(&work).args(files(&protos)?))?;
    shell::run(javac().args(files(&work.join("surefoot"))?))?;
    let sources = files(&shell::root().join("crates/server-harness/peers/java"))?;
    shell::run(javac().args(["-Xlint:all", "-Werror"]).args(sources))?;

    let map = work.join("open.map");
    fs::write(&map, format!("type octile\nheight 20\nwidth 20\nmap\n{}", format!("{}\n", ".".repeat(20)).repeat(20)))?;
    let mut server = Command::new(shell::build_harness("dev")?)
        .args(["serve", "--listen", "127.0.0.1:0", "--seconds", "120", "--npcs", "30", "--map"])
        .arg(&map)
        .env_remove("SUREFOOT_TOKEN")
        .stdout(Stdio::piped())
        .spawn()?;
    let first_line =
        server.stdout.as_mut().and_then(|out| BufReader::new(out).lines().next()?.ok()).unwrap_or_default();
    let walked = first_line
        .rsplit_once(':')
        .context("the server did not start")
        .and_then(|(_, port)| shell::run(Command::new("java").arg("-cp").arg(&class_path).args(["Walker", port])));
    server.kill()?;
    server.wait()?;
    walked
}

fn files(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    entries.map(|entry| Ok(entry?.path())).collect()
}
