//! A plain blocking client, for tests and tools that speak the protocol message by message.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use move_core::{Correction, Notice, Update};
use move_net::{ClientMessage, Framer, Goodbye, Join, ServerMessage, Welcome};

/// The longest that any one call waits.
const PATIENCE: Duration = Duration::from_secs(30);
/// The largest frame that it takes from a server.
const FRAME_BYTES_MAX: usize = 4 << 20;

/// One TCP connection to a server. Every call fails if the connection does, or after 30 s.
#[derive(Debug)]
pub struct Peer {
    socket: TcpStream,
    framer: Framer,
    received: VecDeque<ServerMessage>,
}

impl Peer {
    /// Connects, and sends nothing.
    pub fn connect(address: SocketAddr) -> anyhow::Result<Self> {
        let socket =
            TcpStream::connect_timeout(&address, PATIENCE).with_context(|| format!("cannot reach {address}"))?;
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        Ok(Self { socket, framer: Framer::new(FRAME_BYTES_MAX), received: VecDeque::new() })
    }

    /// Connects, joins, and waits for the welcome.
    pub fn join(address: SocketAddr, join: Join) -> anyhow::Result<(Self, Welcome)> {
        let mut peer = Self::connect(address)?;
        peer.send(ClientMessage::Join(join))?;
        let welcome = peer.welcome()?;
        Ok((peer, welcome))
    }

    /// Keeps the kernel from taking megabytes on behalf of a client that does not read.
    pub(crate) fn shrink_receive_buffer(&self) -> std::io::Result<()> {
        socket2::SockRef::from(&self.socket).set_recv_buffer_size(16 << 10)
    }

    /// Sends a message.
    pub fn send(&mut self, message: impl Into<ClientMessage>) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        message.into().write_frame(&mut bytes);
        self.send_bytes(&bytes)
    }

    /// Sends bytes as they are.
    pub fn send_bytes(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        Ok(self.socket.write_all(bytes)?)
    }

    /// The next message.
    pub fn receive(&mut self) -> anyhow::Result<ServerMessage> {
        let mut buffer = [0; 4096];
        loop {
            if let Some(message) = self.received.pop_front() {
                return Ok(message);
            }
            let count = self.socket.read(&mut buffer).context("nothing came from the server")?;
            ensure!(count > 0, "the server closed the connection");
            let mut input = &buffer[..count];
            while let Some(frame) = self.framer.next_frame(&mut input)? {
                self.received.extend(ServerMessage::decode(frame)?);
            }
        }
    }

    /// Passes over messages until `pick` takes one. A goodbye that it does not take is an error.
    pub fn wait_for<T>(&mut self, mut pick: impl FnMut(&ServerMessage) -> Option<T>) -> anyhow::Result<T> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            let message = self.receive()?;
            match (pick(&message), message) {
                (Some(picked), _) => return Ok(picked),
                (None, ServerMessage::Goodbye(goodbye)) => bail!("the server said goodbye: {goodbye}"),
                (None, _) => {}
            }
        }
        bail!("the message did not come within {PATIENCE:?}")
    }

    /// Waits for a welcome.
    pub fn welcome(&mut self) -> anyhow::Result<Welcome> {
        self.wait_for(|message| if let ServerMessage::Welcome(welcome) = message { Some(*welcome) } else { None })
    }

    /// Waits for a correction, of which the first says where its hero is.
    pub fn correction(&mut self) -> anyhow::Result<Correction> {
        self.wait_for(
            |message| if let ServerMessage::Update(update) = message { correction_in(update).cloned() } else { None },
        )
    }

    /// Waits for the goodbye.
    pub fn goodbye(&mut self) -> anyhow::Result<Goodbye> {
        self.wait_for(
            |message| if let ServerMessage::Goodbye(goodbye) = message { Some(goodbye.clone()) } else { None },
        )
    }
}

pub(crate) fn correction_in(update: &Update) -> Option<&Correction> {
    update.notices.iter().find_map(|(_, notice)| if let Notice::Correction(it) = notice { Some(it) } else { None })
}
