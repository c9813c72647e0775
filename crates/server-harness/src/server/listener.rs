//! Accepts connections, up to their limits.

use std::collections::HashMap;
use std::io::{self, Write};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use move_net::{Goodbye, Reason, ServerMessage};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::transport::{Sink, Source};
use super::{Limits, Shared, connection, web};

/// Left to itself, the kernel would hide megabytes for a client that does not read.
const SEND_BUFFER_BYTES: u32 = 64 << 10;
const BACKLOG: u32 = 4096;
/// Accepting fails when the process is out of files, and would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Prometheus has its own allowance, so that a full server can still be watched.
pub(super) const SCRAPERS_MAX: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Service {
    Tcp,
    Web,
    Metrics,
}

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // On Windows it would let another process take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Counts open connections.
#[derive(Debug, Default)]
pub(super) struct Census {
    clients: u32,
    scrapers: u32,
    by_address: HashMap<IpAddr, u32>,
}

impl Census {
    fn enter(&mut self, service: Service, address: IpAddr, limits: &Limits) -> Result<(), String> {
        if service == Service::Metrics {
            if self.scrapers == SCRAPERS_MAX {
                return Err(format!("{SCRAPERS_MAX} connections are reading the metrics"));
            }
            self.scrapers += 1;
            return Ok(());
        }
        if self.clients == limits.connections {
            return Err(format!("the server has its {} connections", limits.connections));
        }
        if let Some(household) = household(address) {
            let count = self.by_address.entry(household).or_default();
            if *count == limits.connections_per_address {
                return Err(format!("this address has its {count} connections"));
            }
            *count += 1;
        }
        self.clients += 1;
        Ok(())
    }

    fn leave(&mut self, service: Service, address: IpAddr) {
        if service == Service::Metrics {
            self.scrapers -= 1;
            return;
        }
        self.clients -= 1;
        if let Some(household) = household(address) {
            match self.by_address.get_mut(&household) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = self.by_address.remove(&household),
            }
        }
    }

    pub(super) fn clients(&self) -> u32 {
        self.clients
    }
}

/// What counts as one address. One IPv6 customer has a whole /64. Loopback is exempt, for bots and proxies.
fn household(address: IpAddr) -> Option<IpAddr> {
    match address.to_canonical() {
        address if address.is_loopback() => None,
        IpAddr::V6(address) => Some(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        address => Some(address),
    }
}

/// Gives a connection's place back, however its task ends.
struct Place {
    shared: Arc<Shared>,
    service: Service,
    peer: SocketAddr,
}

impl Drop for Place {
    fn drop(&mut self) {
        self.shared.census.lock().leave(self.service, self.peer.ip());
    }
}

pub(super) async fn accept_all(shared: Arc<Shared>, listener: TcpListener, service: Service) {
    while let Some(accepted) = shared.stopping.run_until_cancelled(listener.accept()).await {
        let (socket, peer) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let entered = shared.census.lock().enter(service, peer.ip(), &shared.settings.limits);
        match entered {
            Ok(()) => _ = shared.tasks.spawn(serve(Place { shared: shared.clone(), service, peer }, socket)),
            Err(why) => {
                tracing::debug!(%peer, "turned away: {why}");
                shared.metrics.count_goodbye(Reason::Full);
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
        connection::run(&place.shared, place.peer, Source::Tcp(source), Sink::Tcp(sink)).await;
    } else {
        // Boxed, or every TCP client's task would be as large as a browser's.
        Box::pin(web::run(&place.shared, place.service, place.peer, socket)).await;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_address_cannot_take_every_place() {
        let (mut census, limits) = (Census::default(), Limits { connections_per_address: 1, ..Limits::default() });
        let mut enter = |address: &str| census.enter(Service::Tcp, address.parse().unwrap(), &limits).is_ok();
        let addresses = ["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8::2", "::1", "::1"];
        assert_eq!(addresses.map(&mut enter), [true, false, true, true, false, true, true]);

        let first = addresses[0].parse().unwrap();
        census.leave(Service::Tcp, first);
        assert_eq!((census.clients(), census.by_address.len()), (4, 2));
        assert_eq!(census.enter(Service::Web, first, &limits), Ok(()));
    }
}
