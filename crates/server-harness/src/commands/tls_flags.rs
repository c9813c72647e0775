//! The flags that turn TLS on.

use std::path::PathBuf;

use crate::server::Tls;

#[derive(Debug, clap::Args)]
pub(super) struct TlsFlags {
    /// The server's certificate and its chain, in PEM. With it, clients must use TLS.
    #[arg(long, value_name = "FILE", requires = "key")]
    certificate: Option<PathBuf>,
    /// That certificate's private key, in PEM.
    #[arg(long, value_name = "FILE", requires = "certificate")]
    key: Option<PathBuf>,
}

impl TlsFlags {
    pub(super) fn settings(self) -> Option<Tls> {
        Some(Tls::new(self.certificate?, self.key?))
    }
}
