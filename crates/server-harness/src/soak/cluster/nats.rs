//! A NATS server in a process of its own.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::Context;

use crate::soak::process::{ANY_PORT, signal};

/// NATS cannot stop by itself. This shell kills it when its input closes, and so also if the trial is killed.
const WATCH: &str = r#"trap '' INT TERM; "$@" </dev/null >/dev/null 2>&1 & echo $!; read -r _; kill -9 $!; wait"#;

pub(super) struct NatsServer {
    pub(super) name: String,
    pub(super) port: u16,
    command: Command,
    /// The shell, and the server's id.
    running: Option<(Child, u32)>,
}

impl NatsServer {
    /// Starts those of one NATS cluster.
    pub(super) fn start_all(program: Option<&Path>, folder: &Path, count: usize) -> anyhow::Result<Vec<Self>> {
        let usual = ["nats-server", "/usr/sbin/nats-server"].map(PathBuf::from).to_vec();
        let works =
            |program: &PathBuf| Command::new(program).arg("--version").output().is_ok_and(|it| it.status.success());
        let program = program.map_or(usual, |program| vec![program.into()]).into_iter().find(works);
        let program =
            program.context("cannot run nats-server; install Debian's package, or name it with --nats-server")?;

        let reserved = (0..2 * count).map(|_| TcpListener::bind(ANY_PORT)).collect::<Result<Vec<_>, _>>()?;
        let ports = reserved.iter().map(|it| Ok(it.local_addr()?.port())).collect::<anyhow::Result<Vec<_>>>()?;
        drop(reserved);
        let routes: Vec<_> = ports[count..].iter().map(|port| format!("nats://127.0.0.1:{port}")).collect();
        let start = |index: usize| {
            let name = format!("nats-{index}");
            let mut command = Command::new("sh");
            command
                .args(["-c", WATCH, "sh"])
                .arg(&program)
                .args(["--jetstream", "--store_dir"])
                .arg(folder.join(&name));
            command.args(["--addr", "127.0.0.1", "--port", &ports[index].to_string(), "--name", &name]);
            command.args(["--cluster_name", "trial", "--cluster", &routes[index], "--routes", &routes.join(",")]);
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut server = Self { name, port: ports[index], command, running: None };
            server.start().map(|()| server)
        };
        (0..count).map(start).collect()
    }

    pub(super) fn start(&mut self) -> anyhow::Result<()> {
        let mut shell = self.command.spawn().context("this trial needs a Unix shell")?;
        let line = shell.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
        self.running = Some((shell, line.and_then(|line| line.parse().ok()).context("nats-server did not start")?));
        Ok(())
    }

    pub(super) fn id(&self) -> Option<u32> {
        self.running.as_ref().map(|&(_, id)| id)
    }

    pub(super) fn signal(&self, name: &str) -> anyhow::Result<()> {
        signal(self.id().context("that NATS server is not running")?, name)
    }

    /// With SIGKILL.
    pub(super) fn kill(&mut self) {
        // Waiting closes the shell's input.
        _ = self.running.take().map(|(mut shell, _)| shell.wait());
    }
}

impl Drop for NatsServer {
    fn drop(&mut self) {
        self.kill();
    }
}
