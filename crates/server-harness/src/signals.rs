//! The signals that stop a server, and those that must not.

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

/// From now on neither SIGHUP nor a write past the file-size limit ends the process. Such a write fails instead.
pub(crate) fn outlive_hang_ups_and_full_files() -> io::Result<()> {
    #[cfg(unix)]
    {
        // tokio's handlers outlast its runtime.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let _in_runtime = runtime.enter();
        for number in [libc::SIGHUP, libc::SIGXFSZ] {
            drop(tokio::signal::unix::signal(number.into())?);
        }
    }
    Ok(())
}

/// Calls `act` for each SIGHUP. The future never ends.
#[cfg(unix)]
pub(crate) fn on_hang_up(act: impl Fn()) -> io::Result<impl Future<Output = ()>> {
    let mut hang_ups = tokio::signal::unix::signal(libc::SIGHUP.into())?;
    Ok(async move {
        while hang_ups.recv().await.is_some() {
            act();
        }
        std::future::pending().await
    })
}

#[cfg(windows)]
pub(crate) fn on_hang_up(_: impl Fn()) -> io::Result<impl Future<Output = ()>> {
    Ok(std::future::pending())
}

#[cfg(windows)]
fn signalled() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
