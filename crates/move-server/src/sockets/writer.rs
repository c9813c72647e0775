//! Writes one connection's bytes to its socket.
//!
//! It is a task of its own, since it runs for every socket in every tick. It reads no clock and sets no timer unless
//! the socket is full.

use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::Poll;

use move_net::{Goodbye, Reason};
use tokio::sync::Mutex;
use tokio::time::timeout;

use super::context::Context;
use super::transport::Sink;
use crate::outbox::Outbox;
use crate::settings::millis;

/// Ends when the goodbye is written. If it is cancelled, the sink is free again.
pub(super) async fn write_all(context: Arc<Context>, outbox: Arc<Outbox>, sink: Arc<Mutex<Sink>>) -> io::Result<()> {
    let mut sink = sink.lock().await;
    let sent_bytes = context.shared().metrics.sent_bytes.clone();
    let mut bytes = Vec::new();
    while poll_fn(|task| outbox.poll_take(&mut bytes, task.waker(), &sent_bytes)).await {
        let mut write = pin!(sink.write(&bytes));
        match poll_fn(|task| Poll::Ready(write.as_mut().poll(task))).await {
            Poll::Ready(result) => result?,
            Poll::Pending => Box::pin(wait_for_room(&context, &outbox, write)).await?,
        }
    }
    sink.finish(outbox.goodbye().map(|goodbye| goodbye.reason)).await
}

async fn wait_for_room(
    context: &Context,
    outbox: &Outbox,
    mut write: Pin<&mut impl Future<Output = io::Result<()>>>,
) -> io::Result<()> {
    let limit_ms = context.settings().limits.silence_ms;
    let awake = || context.shared().pauses.awake(context.now());
    let deadline = awake() + millis(limit_ms);
    while awake() < deadline {
        if let Ok(result) = timeout(deadline.since(awake()), &mut write).await {
            return result;
        }
    }
    outbox.close(Goodbye::new(Reason::NotReading, format!("an update went unread for {limit_ms} ms")));
    // The goodbye cannot start in the middle of a frame.
    write.await
}
