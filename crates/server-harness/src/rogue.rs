//! Clients that misbehave, to show that a server of our own drops them and stays up.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::ensure;
use move_core::Request;
use move_net::{ClientMessage, Join, Reason, write_frame};

use crate::peer::Peer;

const PAUSE: Duration = Duration::from_millis(20);
/// With a pause after each, about ten minutes.
const SENDS_MAX: usize = 30_000;
const FLOOD_MESSAGES: usize = 3000;

/// A way to misbehave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rogue {
    /// Sends thousands of requests at once.
    Flood,
    /// Connects and sends nothing.
    HalfOpen,
    /// Joins and sends nothing more.
    Mute,
    /// Sends a frame a byte at a time.
    Trickle,
    /// Keeps sending bad requests, and never reads the complaints.
    Deaf,
    /// Announces a frame of 256 MiB.
    Giant,
    /// Starts with bytes that are no join.
    Garbage,
    /// Joins and closes the socket without a word.
    Vanish,
}

impl Rogue {
    /// Every kind.
    pub const ALL: &[Self] =
        &[Self::Flood, Self::HalfOpen, Self::Mute, Self::Trickle, Self::Deaf, Self::Giant, Self::Garbage, Self::Vanish];

    /// The reason for which a server should drop it, if it stays to be dropped.
    pub fn deserves(self) -> Option<Reason> {
        match self {
            Self::Flood => Some(Reason::Flood),
            Self::HalfOpen => Some(Reason::JoinTimeout),
            Self::Mute | Self::Trickle => Some(Reason::Silence),
            Self::Deaf => Some(Reason::NotReading),
            Self::Giant => Some(Reason::FrameTooLong),
            Self::Garbage => Some(Reason::Protocol),
            Self::Vanish => None,
        }
    }

    /// Misbehaves on one connection until it is dropped, or `stop` is set. Returns the reason, if it read one.
    ///
    /// # Errors
    /// If the address is not on loopback, it cannot join, or it waits for a goodbye that does not come.
    pub fn run(self, server: SocketAddr, stop: &AtomicBool) -> anyhow::Result<Option<Reason>> {
        ensure!(server.ip().is_loopback(), "{server} is not on loopback");
        let mut peer = match self {
            Self::HalfOpen | Self::Garbage => Peer::connect(server)?,
            _ => Peer::join(server, Join::default())?.0,
        };
        let mut bytes = Vec::new();
        match self {
            Self::HalfOpen | Self::Mute => {}
            Self::Vanish => return Ok(None),
            Self::Giant => peer.send_bytes(&[0x80, 0x80, 0x80, 0x80, 1])?,
            Self::Garbage => peer.send_bytes(b"\x05hello")?,
            Self::Flood => {
                let request = ClientMessage::from(Request::run([0, 0, 0], &[[500, 0, 500]]));
                (0..FLOOD_MESSAGES).for_each(|_| request.write_frame(&mut bytes));
                // The server may close before it has them all.
                _ = peer.send_bytes(&bytes);
            }
            Self::Trickle => {
                peer.send_bytes(&[0x80, 0x20])?;
                send_until_dropped(&mut peer, &[0], stop);
                return Ok(None);
            }
            Self::Deaf => {
                peer.shrink_receive_buffer()?;
                write_frame(&[0xff], &mut bytes);
                send_until_dropped(&mut peer, &bytes, stop);
                return Ok(None);
            }
        }
        Ok(Some(peer.goodbye()?.reason))
    }
}

fn send_until_dropped(peer: &mut Peer, bytes: &[u8], stop: &AtomicBool) {
    for _ in 0..SENDS_MAX {
        if stop.load(Ordering::Relaxed) || peer.send_bytes(bytes).is_err() {
            return;
        }
        thread::sleep(PAUSE);
    }
}
