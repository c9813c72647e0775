//! The address of a client that comes through a proxy. Only listed proxies are believed.

use std::io;
use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, ensure};
use ipnet::IpNet;
use ppp::{v1, v2};
use tokio::io::{AsyncRead, AsyncReadExt};

use crate::settings::Settings;

/// Shorter than any header of either version.
const START_BYTES: usize = 8;
const TEXT_BYTES_MAX: usize = 107;
const BINARY_HEAD_BYTES: usize = 16;

pub(super) struct Proxies {
    networks: Vec<IpNet>,
    /// They begin each connection with a PROXY header.
    pub(super) send_header: bool,
}

impl Proxies {
    pub(super) fn new(settings: &Settings) -> anyhow::Result<Self> {
        let parse = |text: &String| {
            let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            network.ok().with_context(|| format!("`server.proxies` has {text:?}, which is no address or network"))
        };
        let networks: Vec<_> = settings.proxies.iter().map(parse).collect::<anyhow::Result<_>>()?;
        ensure!(!settings.proxy_protocol || !networks.is_empty(), "`server.proxy_protocol` needs `server.proxies`");
        Ok(Self { networks, send_header: settings.proxy_protocol })
    }

    pub(super) fn has(&self, address: IpAddr) -> bool {
        self.networks.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// The client in the values of `X-Forwarded-For`: the last that is no proxy, since a client can make up those before.
    pub(super) fn forwarded_for<'a>(&self, values: impl DoubleEndedIterator<Item = &'a str>) -> Option<IpAddr> {
        let parse = |text: &str| text.parse().ok().or_else(|| text.parse().ok().map(|it: SocketAddr| it.ip()));
        let addresses = values.rev().flat_map(|value| value.rsplit(',')).map_while(|text| parse(text.trim()));
        addresses.into_iter().find(|&address| !self.has(address))
    }
}

/// Reads a PROXY header of either version, and not a byte more. `None` is the proxy's own connection.
pub(super) async fn read_header(socket: &mut (impl AsyncRead + Unpin)) -> io::Result<Option<IpAddr>> {
    let bad =
        |why: &dyn std::fmt::Display| io::Error::new(io::ErrorKind::InvalidData, format!("no PROXY header: {why}"));
    let mut bytes = vec![0; START_BYTES];
    socket.read_exact(&mut bytes).await?;
    if bytes.starts_with(b"PROXY ") {
        while !bytes.ends_with(b"\r\n") && bytes.len() < TEXT_BYTES_MAX {
            bytes.push(socket.read_u8().await?);
        }
        return Ok(match v1::Header::try_from(&bytes[..]).map_err(|error| bad(&error))?.addresses {
            v1::Addresses::Tcp4(addresses) => Some(addresses.source_address.into()),
            v1::Addresses::Tcp6(addresses) => Some(addresses.source_address.into()),
            v1::Addresses::Unknown => None,
        });
    }
    if !v2::PROTOCOL_PREFIX.starts_with(&bytes) {
        return Err(bad(&"the connection starts with something else"));
    }
    bytes.resize(BINARY_HEAD_BYTES, 0);
    socket.read_exact(&mut bytes[START_BYTES..]).await?;
    bytes.resize(BINARY_HEAD_BYTES + usize::from(u16::from_be_bytes([bytes[14], bytes[15]])), 0);
    socket.read_exact(&mut bytes[BINARY_HEAD_BYTES..]).await?;
    let header = v2::Header::try_from(&bytes[..]).map_err(|error| bad(&error))?;
    Ok(match (header.command, header.addresses) {
        (v2::Command::Proxy, v2::Addresses::IPv4(addresses)) => Some(addresses.source_address.into()),
        (v2::Command::Proxy, v2::Addresses::IPv6(addresses)) => Some(addresses.source_address.into()),
        _ => None,
    })
}
