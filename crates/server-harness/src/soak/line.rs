//! A bot's socket, which never blocks, and for which being lost is no error.

use std::io::{self, Read, Write};
use std::net::TcpStream;

#[derive(Default)]
pub(super) struct Line(Option<TcpStream>);

impl Line {
    pub(super) fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self(Some(socket)))
    }

    #[cfg(feature = "cluster")]
    pub(super) fn is_lost(&self) -> bool {
        self.0.is_none()
    }

    /// All that has arrived.
    pub(super) fn read(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let is_waiting = |error: io::Error| error.kind() == io::ErrorKind::WouldBlock;
        self.0.take_if(|socket| !socket.read_to_end(&mut bytes).is_err_and(is_waiting));
        bytes
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        self.0.take_if(|socket| socket.write_all(bytes).is_err());
    }
}
