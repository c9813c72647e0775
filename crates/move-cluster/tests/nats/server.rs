//! A single NATS server on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, fs, thread};

use move_cluster::Settings;
use tempfile::TempDir;

pub(crate) struct Nats {
    process: Child,
    pub(crate) port: u16,
    _folder: TempDir,
}

impl Nats {
    /// With JetStream, and these lines of its configuration.
    pub(crate) fn start(more: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = folder.path().join("store");
        Self::bare(folder, &format!("jetstream {{ store_dir: {store:?} }}\n{more}"))
    }

    pub(crate) fn bare(folder: TempDir, lines: &str) -> Self {
        let file = folder.path().join("nats.conf");
        fs::write(&file, format!("host: 127.0.0.1\nport: -1\n{lines}")).unwrap();
        let mut command = Command::new("nats-server");
        command.env("PATH", format!("{}:/usr/sbin", env::var("PATH").unwrap())).arg("-c").arg(file);
        let mut process = command.stderr(Stdio::piped()).spawn().expect("nats-server is installed");
        let mut log = BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let port = log.find_map(|line| line.split_once("client connections on 127.0.0.1:")?.1.parse().ok());
        thread::spawn(move || log.for_each(drop));
        Self { process, port: port.expect("nats-server starts"), _folder: folder }
    }

    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.nats = vec![format!("nats://127.0.0.1:{}", self.port)];
        settings.replicas = 1;
        settings
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
