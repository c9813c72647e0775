//! Carries bytes from one socket to its [`Connection`], gives that the time, and sees both to their end.

use std::future::poll_fn;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use move_net::{Goodbye, Reason};
use parking_lot::Mutex;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use super::context::Context;
use super::errands;
use super::transport::{Sink, Source};
use super::writer::write_all;
use crate::connection::Connection;
use crate::outbox::Outbox;

/// How long a client has to take its goodbye.
const LINGER: Duration = Duration::from_secs(1);
/// A server that stops reads on for this long, so that it judges what was sent before.
const LAST_WORDS: Duration = Duration::from_millis(200);
/// Closing a socket with unread bytes resets it, which can destroy the goodbye. So this many reads are thrown away.
const LINGER_READS_MAX: usize = 256;
/// Before the game is asked again about an account whose last session it is still storing.
const LOGIN_PAUSE: Duration = Duration::from_millis(200);

/// Its lock is never waited for, as only one task has it.
struct Relay<'a> {
    context: &'a Context,
    peer: IpAddr,
    connection: Mutex<Connection>,
}

type Writing = AbortOnDropHandle<io::Result<()>>;

pub(super) async fn run(context: &Arc<Context>, peer: IpAddr, mut source: Source, sink: Sink) {
    let connection = context.hub.connect(context.now());
    let outbox = connection.outbox.clone();
    let sink = Arc::new(tokio::sync::Mutex::new(sink));
    let writing = AbortOnDropHandle::new(tokio::spawn(write_all(context.clone(), outbox.clone(), sink.clone())));
    let relay = Relay { context, peer, connection: Mutex::new(connection) };
    if let Err(error) = relay.run_until_goodbye(&mut source, &outbox, writing).await {
        let connection = relay.connection.into_inner();
        let player = connection.player().map(|player| player.0);
        connection.lose(context.now());
        tracing::debug!(%peer, player, "connection lost: {error}");
    }
    _ = timeout(LINGER, async { sink.lock().await.finish(None).await }).await;
}

impl Relay<'_> {
    /// An error means that the connection was lost first.
    async fn run_until_goodbye(&self, source: &mut Source, outbox: &Outbox, mut writing: Writing) -> io::Result<()> {
        let mut has_written_all = false;
        // A token of its own, because each poll locks it.
        let stopping = self.context.stopping.child_token();
        tokio::select! {
            biased;
            () = poll_fn(|task| outbox.poll_goodbye(task.waker())) => {}
            () = async { stopping.cancelled().await; Box::pin(sleep(LAST_WORDS)).await } => self.close(Goodbye::new(Reason::Shutdown, "the server is stopping")),
            result = &mut writing => {
                result??;
                has_written_all = true;
            }
            result = self.read_all(source) => result?,
        }
        // If a scene said the goodbye, the player's absence starts here and not after the lingering.
        self.connection.lock().advance_to(self.context.now());
        self.log_goodbye();

        let linger = async {
            if !has_written_all {
                writing.await??;
            }
            let mut ignored = Vec::new();
            for _ in 0..LINGER_READS_MAX {
                source.read(&mut ignored).await?;
            }
            io::Result::Ok(())
        };
        _ = timeout(LINGER, linger).await;
        Ok(())
    }

    fn close(&self, goodbye: Goodbye) {
        self.connection.lock().close(self.context.now(), goodbye);
    }

    fn log_goodbye(&self) {
        let peer = self.peer;
        let connection = self.connection.lock();
        let Some(goodbye) = connection.goodbye() else { return };
        let player = connection.player().map(|player| player.0);
        match goodbye.reason {
            Reason::Left | Reason::Shutdown => tracing::debug!(%peer, player, "{goodbye}"),
            _ => tracing::info!(%peer, player, text = goodbye.text, "dropped for {}", goodbye.reason),
        }
    }

    /// Asks the game about a join that waits for its login, if there is one. The time to join bounds it.
    async fn log_in(&self) {
        if let Some(remote) = &self.context.remote {
            let visitor = self.connection.lock().pass_on(self.context.now(), self.peer);
            return visitor.into_iter().for_each(|visitor| remote.take_in(visitor));
        }
        for tries in 0.. {
            let Some(join) = self.connection.lock().pending_login().cloned() else { return };
            let patience = self.connection.lock().deadline().since(self.context.now());
            let ask = async {
                sleep(LOGIN_PAUSE * tries.min(1)).await;
                errands::log_in(self.context, join, self.peer).await
            };
            let answer = timeout(patience, ask).await;
            let now = self.context.now();
            let mut connection = self.connection.lock();
            match answer {
                Ok(Ok(login)) => connection.admit(now, login),
                Ok(Err(goodbye)) => connection.close(now, goodbye),
                Err(_) => connection.advance_to(now),
            }
        }
    }

    /// Ends when there is a goodbye.
    async fn read_all(&self, source: &mut Source) -> io::Result<()> {
        let mut bytes = Vec::new();
        while self.connection.lock().goodbye().is_none() {
            if self.connection.lock().pending_login().is_some() {
                Box::pin(self.log_in()).await;
                continue;
            }
            // The clock first, since reading it is what notices a pause.
            let now = self.context.now();
            let patience = self.connection.lock().deadline().since(now);
            let read = timeout(patience, source.read(&mut bytes)).await;
            let now = self.context.now();
            let mut connection = self.connection.lock();
            match read {
                Ok(Ok(())) if bytes.is_empty() => connection.handle_empty_message(now),
                Ok(Ok(())) => connection.handle_bytes(now, &bytes),
                Ok(Err(error)) => match error.kind() {
                    io::ErrorKind::InvalidData => connection.close(now, Goodbye::new(Reason::Protocol, error)),
                    io::ErrorKind::FileTooLarge => connection.close(now, Goodbye::new(Reason::FrameTooLong, error)),
                    _ => return Err(error),
                },
                Err(_) => connection.advance_to(now),
            }
        }
        Ok(())
    }
}
