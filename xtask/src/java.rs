//! `cargo xtask java`: a client built on Google's Java protobuf library walks on the real server.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::ensure;

use crate::harness::Server;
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
    shell::run(
        Command::new("protoc").arg("-I").arg(&protos).arg("--java_out").arg(&work).args(shell::files_under(&protos)?),
    )?;
    shell::run(javac().args(shell::files_under(&work.join("surefoot"))?))?;
    let sources = shell::files_under(&shell::root().join("crates/server-harness/peers/java"))?;
    shell::run(javac().args(["-Xlint:all", "-Werror"]).args(sources))?;

    let map = work.join("open.map");
    fs::write(&map, format!("type octile\nheight 20\nwidth 20\nmap\n{}", format!("{}\n", ".".repeat(20)).repeat(20)))?;
    let server = Server::start(&map)?;
    shell::run(Command::new("java").arg("-cp").arg(&class_path).arg("Walker").arg(server.address.port().to_string()))
}
