//! Accepts connections, up to their limits, and takes them through a proxy's header and TLS.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use move_net::{Goodbye, Reason, ServerMessage};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{sleep, timeout};

use super::census::Service;
use super::context::Context;
use super::place::Place;
use super::transport::{Sink, Source, Stream};
use super::{proxies, relay, web};
use crate::metrics::Failure;
use crate::settings::millis;

/// Left to itself, the kernel would hide megabytes for a client that does not read.
const SEND_BUFFER_BYTES: u32 = 64 << 10;
const BACKLOG: u32 = 4096;
/// Accepting fails when the process is out of files, and would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const RELOAD_EVERY: Duration = Duration::from_secs(5);

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows it would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

pub(super) async fn accept_all(context: Arc<Context>, listener: TcpListener, service: Service) {
    while let Some(accepted) = context.stopping.run_until_cancelled(listener.accept()).await {
        let (socket, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        match Place::take(&context, service, peer.ip()) {
            Ok(place) => _ = context.tasks.spawn(serve(place, socket)),
            Err(why) => _ = turn_away(&context, socket, service, why),
        }
    }
}

/// Takes up a renewed certificate by itself.
pub(super) async fn watch_certificates(context: Arc<Context>) {
    let Some(certificates) = &context.gate.certificates else { return };
    let mut has_failed = false;
    while context.stopping.run_until_cancelled(sleep(RELOAD_EVERY)).await.is_some() {
        let outcome = tokio::task::block_in_place(|| certificates.reload());
        if let Some(error) = outcome.as_ref().err().filter(|_| !has_failed) {
            tracing::error!("{error:#}; the old certificate stays in use");
            context.shared().metrics.count_failure(Failure::Certificate);
        }
        has_failed = outcome.is_err();
    }
}

enum Opened {
    Plain(TcpStream),
    Secure(Box<dyn Stream>),
}

async fn serve(place: Place, socket: TcpStream) {
    let context = &place.context;
    // An update is one small write that must not wait for the last one's acknowledgement.
    _ = socket.set_nodelay(true);
    // These are boxed, or every plain client's task would be as large as a handshake or a browser's.
    let opening = Box::pin(timeout(millis(context.settings().limits.join_ms), open(&place, socket)));
    let opened = match context.stopping.run_until_cancelled(opening).await {
        Some(Ok(Ok(Some(opened)))) => opened,
        Some(Ok(Err(error))) => return tracing::debug!(peer = %place.peer(), "a connection did not open: {error}"),
        _ => return,
    };
    let (source, sink) = match (opened, place.service) {
        (Opened::Plain(socket), Service::Tcp) => {
            let (source, sink) = socket.into_split();
            (Source::Bytes(Box::new(source)), Sink::Bytes(Box::new(sink)))
        }
        (Opened::Secure(stream), Service::Tcp) => {
            let (source, sink) = tokio::io::split(stream);
            (Source::Bytes(Box::new(source)), Sink::Bytes(Box::new(sink)))
        }
        (Opened::Plain(socket), _) => return Box::pin(web::run(&place, Box::new(socket))).await,
        (Opened::Secure(stream), _) => return Box::pin(web::run(&place, stream)).await,
    };
    relay::run(context, place.peer(), source, sink).await;
}

/// `None` if the client was turned away.
async fn open(place: &Place, mut socket: TcpStream) -> io::Result<Option<Opened>> {
    let gate = &place.context.gate;
    if place.is_behind_proxy()
        && gate.proxies.send_header
        && let Some(client) = proxies::read_header(&mut socket).await?
        && let Err(why) = place.claim_for(client)
    {
        return turn_away(&place.context, socket, place.service, why).map(|()| None);
    }
    Ok(Some(match gate.certificates.as_ref().filter(|_| place.service != Service::Metrics) {
        Some(certificates) => Opened::Secure(certificates.accept(socket).await?),
        None => Opened::Plain(socket),
    }))
}

/// Says why in one write that does not wait, so that the excess costs no task. A TLS client could not read it.
fn turn_away(context: &Context, socket: TcpStream, service: Service, why: String) -> io::Result<()> {
    let mut bytes = Vec::new();
    match service {
        Service::Tcp | Service::Web if context.gate.certificates.is_some() => return Ok(()),
        Service::Tcp => ServerMessage::Goodbye(Goodbye::new(Reason::Full, why)).write_frame(&mut bytes),
        _ => write!(bytes, "HTTP/1.1 503 Service Unavailable\r\ncontent-length: {}\r\n\r\n{why}", why.len())?,
    }
    socket.into_std()?.write_all(&bytes)
}
