//! The certificate, which can be replaced while the server runs.

#[cfg(feature = "tls")]
pub(super) use with_rustls::Certificates;
#[cfg(not(feature = "tls"))]
pub(super) use without_rustls::Certificates;

#[cfg(feature = "tls")]
mod with_rustls {
    use std::sync::Arc;
    use std::{fs, io};

    use anyhow::{Context, ensure};
    use parking_lot::Mutex;
    use tokio::net::TcpStream;
    use tokio_rustls::TlsAcceptor;
    use tokio_rustls::rustls::pki_types::pem::PemObject;
    use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
    use tokio_rustls::rustls::{ServerConfig, crypto};

    use crate::settings::Tls;
    use crate::sockets::transport::Stream;

    pub(crate) struct Certificates {
        files: Tls,
        /// The two files' contents, and what was made of them.
        loaded: Mutex<([Vec<u8>; 2], TlsAcceptor)>,
    }

    impl Certificates {
        pub(crate) fn load(files: Tls) -> anyhow::Result<Self> {
            let contents = read(&files)?;
            let acceptor = acceptor(&files, &contents)?;
            Ok(Self { files, loaded: Mutex::new((contents, acceptor)) })
        }

        pub(crate) fn reload(&self) -> anyhow::Result<()> {
            let contents = read(&self.files)?;
            if contents != self.loaded.lock().0 {
                let acceptor = acceptor(&self.files, &contents)?;
                *self.loaded.lock() = (contents, acceptor);
                tracing::info!("now using the new certificate in {}", self.files.certificate.display());
            }
            Ok(())
        }

        pub(crate) async fn accept(&self, socket: TcpStream) -> io::Result<Box<dyn Stream>> {
            let acceptor = self.loaded.lock().1.clone();
            Ok(Box::new(acceptor.accept(socket).await?))
        }
    }

    fn read(files: &Tls) -> anyhow::Result<[Vec<u8>; 2]> {
        let read = |path: &std::path::Path| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        Ok([read(&files.certificate)?, read(&files.key)?])
    }

    /// The process's own, if the host has installed one.
    fn provider() -> Arc<crypto::CryptoProvider> {
        let built_in = || Arc::new(crypto::aws_lc_rs::default_provider());
        crypto::CryptoProvider::get_default().cloned().unwrap_or_else(built_in)
    }

    fn acceptor(files: &Tls, [chain, key]: &[Vec<u8>; 2]) -> anyhow::Result<TlsAcceptor> {
        let [chain_name, key_name] = [files.certificate.display(), files.key.display()];
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>();
        let chain = chain.with_context(|| format!("{chain_name} is not PEM"))?;
        ensure!(!chain.is_empty(), "{chain_name} has no certificate in PEM");
        let key =
            PrivateKeyDer::from_pem_slice(key).with_context(|| format!("{key_name} has no unencrypted key in PEM"))?;
        let config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .with_context(|| format!("cannot use {key_name} as the key of {chain_name}"))?;
        Ok(Arc::new(config).into())
    }
}

#[cfg(not(feature = "tls"))]
mod without_rustls {
    use crate::settings::Tls;
    use crate::sockets::transport::Stream;

    pub(crate) enum Certificates {}

    impl Certificates {
        pub(crate) fn load(_: Tls) -> anyhow::Result<Self> {
            anyhow::bail!("`server.tls` needs move-server's feature `tls`")
        }

        pub(crate) fn reload(&self) -> anyhow::Result<()> {
            match *self {}
        }

        pub(crate) async fn accept(&self, _: tokio::net::TcpStream) -> std::io::Result<Box<dyn Stream>> {
            match *self {}
        }
    }
}
