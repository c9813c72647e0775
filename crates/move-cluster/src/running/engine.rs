//! The threads of a process, and its connection to NATS.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use move_server::Game;
use tokio::runtime::{Handle, Runtime};

use crate::nats::Nats;
use crate::process::{Machine, Parts, Process};
use crate::settings::{Settings, millis};

struct Tokio(Handle);

impl Machine for Tokio {
    fn spawn(&self, task: BoxFuture<'static, ()>) {
        self.0.spawn(task);
    }

    fn spawn_blocking(&self, job: Box<dyn FnOnce() + Send>) {
        self.0.spawn_blocking(job);
    }

    fn random(&self) -> u64 {
        getrandom::u64().expect("the system's randomness has worked since the start")
    }
}

pub(super) struct Engine {
    pub(super) process: Arc<Process>,
    /// `None` only as it is dropped.
    runtime: Option<Runtime>,
}

impl Engine {
    /// Also returns the process's messages.
    pub(super) fn start(
        server: move_server::Settings,
        mut cluster: Settings,
        game: Arc<dyn Game>,
    ) -> anyhow::Result<(Self, BoxStream<'static, Bytes>)> {
        server.validate()?;
        ensure!(server.data.is_none(), "a cluster keeps its checkpoints in NATS, so unset `server.data`");
        let id = getrandom::u64().context("the system has no randomness")?;
        let runtime = tokio::runtime::Builder::new_multi_thread().thread_name("cluster").enable_all().build()?;
        let (nats, lease, messages) = runtime.block_on(async {
            let nats = Nats::connect(&cluster).await?;
            let lease = nats.prepare(&cluster).await?;
            let messages = nats.subscribe(id).await?;
            anyhow::Ok((nats, lease, messages))
        })?;
        if lease != millis(cluster.lease_ms) {
            tracing::warn!(
                "`cluster.lease_ms` is {}, but the stream of leases has {lease:?}, which counts",
                cluster.lease_ms
            );
            cluster.lease_ms = lease.as_millis().try_into().unwrap_or(u32::MAX);
            cluster.validate().context("the `max_age` of the stream of leases cannot be used")?;
        }
        let machine = Box::new(Tokio(runtime.handle().clone()));
        let process = Process::start(Parts { id, machine, broker: Arc::new(nats), game, server, cluster })?;
        Ok((Self { process, runtime: Some(runtime) }, messages))
    }

    /// Blocks until the work is done, or fails with what is wrong after `limit`.
    pub(super) fn wait<R>(&self, what: &str, limit: Duration, work: impl Future<Output = R>) -> anyhow::Result<R> {
        let runtime = self.runtime.as_ref().context("it has stopped")?;
        runtime.block_on(async { tokio::time::timeout(limit, work).await.ok() }).with_context(|| {
            let trouble = self.process.store.trouble().map(|trouble| format!(": {trouble}"));
            format!("{what} took over {limit:?}{}", trouble.unwrap_or_default())
        })
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(|runtime| runtime.shutdown_timeout(Duration::from_secs(1)));
    }
}
