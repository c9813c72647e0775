//! Accepts connections, up to their limits.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use move_net::{Goodbye, Reason, ServerMessage};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::census::Service;
use super::context::Context;
use super::transport::{Sink, Source};
use super::{relay, web};

/// Left to itself, the kernel would hide megabytes for a client that does not read.
const SEND_BUFFER_BYTES: u32 = 64 << 10;
const BACKLOG: u32 = 4096;
/// Accepting fails when the process is out of files, and would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows it would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Gives a connection's place back, however its task ends.
struct Place {
    context: Arc<Context>,
    service: Service,
    peer: SocketAddr,
}

impl Drop for Place {
    fn drop(&mut self) {
        self.context.census.lock().leave(self.service, self.peer.ip());
    }
}

pub(super) async fn accept_all(context: Arc<Context>, listener: TcpListener, service: Service) {
    while let Some(accepted) = context.stopping.run_until_cancelled(listener.accept()).await {
        let (socket, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let entered = context.census.lock().enter(service, peer.ip(), &context.settings().limits);
        match entered {
            Ok(()) => _ = context.tasks.spawn(serve(Place { context: context.clone(), service, peer }, socket)),
            Err(why) => {
                tracing::debug!(%peer, "turned away: {why}");
                context.hub.shared.metrics.count_goodbye(Reason::Full);
                _ = turn_away(socket, service, why);
            }
        }
    }
}

async fn serve(place: Place, socket: TcpStream) {
    // An update is one small write that must not wait for the last one's acknowledgement.
    _ = socket.set_nodelay(true);
    if place.service == Service::Tcp {
        let (source, sink) = socket.into_split();
        relay::run(&place.context, place.peer, Source::Tcp(source), Sink::Tcp(sink)).await;
    } else {
        // Boxed, or every TCP client's task would be as large as a browser's.
        Box::pin(web::run(&place.context, place.service, place.peer, socket)).await;
    }
}

/// Says why in one write that does not wait, so that the excess costs no task.
fn turn_away(socket: TcpStream, service: Service, why: String) -> io::Result<()> {
    let mut bytes = Vec::new();
    match service {
        Service::Tcp => ServerMessage::Goodbye(Goodbye::new(Reason::Full, why)).write_frame(&mut bytes),
        _ => write!(bytes, "HTTP/1.1 503 Service Unavailable\r\ncontent-length: {}\r\n\r\n{why}", why.len())?,
    }
    socket.into_std()?.write_all(&bytes)
}
