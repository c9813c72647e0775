//! Where NATS is, and how long things may take.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use serde::Deserialize;

const NAME_BYTES_MAX: usize = 64;

/// The `[cluster]` table of a settings file. Give every process of a cluster the same, but for `node`.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The NATS servers, such as `nats://10.0.0.1:4222` or `tls://nats.example:4222`. Default `nats://127.0.0.1:4222`.
    pub nats: Vec<String>,
    /// It starts the name of each stream and subject, so that several worlds can share a NATS. Default `surefoot`.
    pub name: String,
    /// What a node is called in [`Status`](crate::Status). By default it is only a number.
    pub node: Option<String>,
    /// A NATS `.creds` file, with a user's JWT and seed. Default none.
    pub credentials: Option<PathBuf>,
    /// A NATS user, with `password`. Default none.
    pub user: Option<String>,
    /// That user's password. Default none.
    pub password: Option<String>,
    /// A NATS token. Default none.
    pub token: Option<String>,
    /// With this, only TLS is spoken to NATS. Default none.
    pub tls: Option<Tls>,
    /// How many NATS servers keep each stream. It counts when the streams are made. Default 3.
    pub replicas: u32,
    /// How long a node's lease lasts. It counts when the streams are made. Default 15,000, since NATS can take 9 s to
    /// elect a leader.
    pub lease_ms: u32,
    /// The longest that a scene keeps its inputs before it writes them to its log. Default 200.
    pub log_ms: u32,
    /// The time between a scene's checkpoints, which is the most that is replayed. Default 5,000.
    pub checkpoint_ms: u32,
}

/// The `[cluster.tls]` table of a settings file. All its files are PEM.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tls {
    /// Who signed the NATS servers' certificates. By default, any authority that the system trusts.
    pub authority: Option<PathBuf>,
    /// This process's own certificate, if NATS asks for one.
    pub certificate: Option<PathBuf>,
    /// Its private key.
    pub key: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            nats: vec!["nats://127.0.0.1:4222".to_owned()],
            name: "surefoot".to_owned(),
            node: None,
            credentials: None,
            user: None,
            password: None,
            token: None,
            tls: None,
            replicas: 3,
            lease_ms: 15_000,
            log_ms: 200,
            checkpoint_ms: 5000,
        }
    }
}

/// It shows no secret, and so no address either.
impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Settings");
        fields.field("name", &self.name).field("node", &self.node).field("credentials", &self.credentials);
        fields.field("tls", &self.tls).field("replicas", &self.replicas).field("lease_ms", &self.lease_ms);
        fields.field("log_ms", &self.log_ms).field("checkpoint_ms", &self.checkpoint_ms).finish_non_exhaustive()
    }
}

impl Settings {
    /// Checks every value.
    ///
    /// # Errors
    /// The first that is wrong, with its key.
    pub fn validate(&self) -> anyhow::Result<()> {
        let ranges = [
            ("replicas", self.replicas, 1, 5),
            ("lease_ms", self.lease_ms, 5000, 600_000),
            ("log_ms", self.log_ms, 1, 2000),
            ("checkpoint_ms", self.checkpoint_ms, 100, 600_000),
        ];
        for (key, value, low, high) in ranges {
            ensure!((low..=high).contains(&value), "`cluster.{key}` is {value}, and must be from {low} to {high}");
        }
        ensure!(!self.nats.is_empty(), "`cluster.nats` names no server");
        check_name("name", &self.name, "-_")?;
        self.node.iter().try_for_each(|node| check_name("node", node, "-_."))?;
        ensure!(self.user.is_some() == self.password.is_some(), "`cluster.user` and `cluster.password` go together");
        let ways = [self.credentials.is_some(), self.user.is_some(), self.token.is_some()];
        ensure!(
            ways.into_iter().filter(|&is_set| is_set).count() <= 1,
            "set only one of `cluster.credentials`, `cluster.user` and `cluster.token`"
        );
        ensure!(
            self.tls.as_ref().is_none_or(|tls| tls.certificate.is_some() == tls.key.is_some()),
            "`cluster.tls.certificate` and `cluster.tls.key` go together"
        );
        Ok(())
    }
}

fn check_name(key: &str, name: &str, marks: &str) -> anyhow::Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || marks.contains(letter));
    ensure!(
        is_plain && (1..=NAME_BYTES_MAX).contains(&name.len()),
        "`cluster.{key}` is {name:?}, and must have 1 to {NAME_BYTES_MAX} ASCII letters, digits or marks of `{marks}`"
    );
    Ok(())
}

pub(crate) fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}
