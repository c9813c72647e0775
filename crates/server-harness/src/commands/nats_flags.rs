//! The flags that say where a cluster's NATS is.

use std::path::PathBuf;

use move_cluster::Settings;

#[derive(Debug, clap::Args)]
pub(super) struct NatsFlags {
    /// The NATS servers, with commas between them [default: nats://127.0.0.1:4222].
    #[arg(long, env = "SUREFOOT_NATS", hide_env_values = true, value_name = "URLS", value_delimiter = ',')]
    nats: Option<Vec<String>>,
    /// The cluster's name, which starts those of its streams and subjects [default: surefoot].
    #[arg(long, value_name = "NAME")]
    cluster: Option<String>,
    /// How many NATS servers keep each stream. Use 1 for a single server [default: 3].
    #[arg(long, value_name = "N")]
    replicas: Option<u32>,
    /// A NATS .creds file.
    #[arg(long, value_name = "FILE")]
    nats_credentials: Option<PathBuf>,
    /// A NATS user.
    #[arg(long, env = "SUREFOOT_NATS_USER", value_name = "NAME")]
    nats_user: Option<String>,
    /// That user's password.
    #[arg(long, env = "SUREFOOT_NATS_PASSWORD", hide_env_values = true, value_name = "SECRET")]
    nats_password: Option<String>,
    /// A NATS token.
    #[arg(long, env = "SUREFOOT_NATS_TOKEN", hide_env_values = true, value_name = "SECRET")]
    nats_token: Option<String>,
}

impl NatsFlags {
    pub(super) fn over(self, mut settings: Settings) -> Settings {
        settings.nats = self.nats.unwrap_or(settings.nats);
        settings.name = self.cluster.unwrap_or(settings.name);
        settings.replicas = self.replicas.unwrap_or(settings.replicas);
        settings.credentials = self.nats_credentials.or(settings.credentials);
        settings.user = self.nats_user.or(settings.user);
        settings.password = self.nats_password.or(settings.password);
        settings.token = self.nats_token.or(settings.token);
        settings
    }
}
