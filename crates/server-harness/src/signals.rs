//! Ctrl-C and SIGTERM.

use std::io;
use std::time::Duration;

/// Takes over the signals from now on. The future ends at the first, or after `seconds`. It needs a runtime.
pub(crate) fn stop_requested(seconds: Option<u32>) -> io::Result<impl Future<Output = ()>> {
    let signalled = signalled()?;
    Ok(async move {
        match seconds {
            Some(seconds) => _ = tokio::time::timeout(Duration::from_secs(seconds.into()), signalled).await,
            None => signalled.await,
        }
    })
}

#[cfg(unix)]
fn signalled() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signalled() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
