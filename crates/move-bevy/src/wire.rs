//! One connection's bytes, for either end.

use std::io::{self, ErrorKind, Read, Write};
use std::{fmt, mem};

use bevy_ecs::prelude::*;

/// From a stream in one frame. The rest waits in the stream for the next.
const READ_BYTES_MAX: usize = 1 << 20;
/// More than a server ever queues for a client.
const INCOMING_BYTES_MAX: usize = 16 << 20;

trait Stream: Read + Write + Send + Sync {}
impl<S: Read + Write + Send + Sync> Stream for S {}

/// The bytes of one connection, which must be ordered and reliable.
///
/// Give it a stream with [`over`](Self::over), or move its bytes yourself. Despawn its entity if the transport fails.
/// When the connection ends for another reason, the plugin despawns it, and writes [`WireClosed`].
#[derive(Component, Default)]
pub struct Wire {
    stream: Option<Box<dyn Stream>>,
    pub(crate) incoming: Vec<u8>,
    pub(crate) outgoing: Vec<u8>,
    /// Why it is to be closed.
    pub(crate) fault: Option<String>,
}

/// A plugin has ended a connection, and despawned its entity.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct WireClosed {
    /// The entity that had the [`Wire`].
    pub entity: Entity,
    /// Why. It may hold the other end's text.
    pub cause: String,
}

impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wire").field("outgoing", &self.outgoing.len()).finish_non_exhaustive()
    }
}

impl Wire {
    /// The plugin reads and writes this stream in each frame, so it must not block: see `TcpStream::set_nonblocking`.
    pub fn over(stream: impl Read + Write + Send + Sync + 'static) -> Self {
        Self { stream: Some(Box::new(stream)), ..Self::default() }
    }

    /// Takes bytes that have arrived, split anywhere. Over 16 MiB between two frames end the connection.
    pub fn receive(&mut self, bytes: &[u8]) {
        if self.incoming.len() + bytes.len() > INCOMING_BYTES_MAX {
            return self.fail(format_args!("over {INCOMING_BYTES_MAX} bytes came between two frames"));
        }
        self.incoming.extend_from_slice(bytes);
    }

    /// The bytes to send, which are whole frames. No more come until they are taken, so leave them while the transport is full.
    pub fn take_outgoing(&mut self) -> Vec<u8> {
        mem::take(&mut self.outgoing)
    }

    pub(crate) fn read(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        match stream.take(READ_BYTES_MAX as u64).read_to_end(&mut self.incoming) {
            Ok(READ_BYTES_MAX) => {}
            Ok(_) => self.fail("the other end closed the connection"),
            Err(error) => self.note(&error),
        }
    }

    pub(crate) fn write(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        let mut unsent = &self.outgoing[..];
        let mut outcome = Ok(());
        while outcome.is_ok() && !unsent.is_empty() {
            outcome = match stream.write(unsent) {
                Ok(0) => Err(ErrorKind::WriteZero.into()),
                written => written.map(|count| unsent = &unsent[count..]),
            };
        }
        let (sent, outcome) = (self.outgoing.len() - unsent.len(), outcome.and_then(|()| stream.flush()));
        self.outgoing.drain(..sent);
        outcome.unwrap_or_else(|error| self.note(&error));
    }

    fn note(&mut self, error: &io::Error) {
        if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) {
            self.fail(error);
        }
    }

    /// The first cause stands.
    pub(crate) fn fail(&mut self, cause: impl fmt::Display) {
        self.fault.get_or_insert_with(|| cause.to_string());
    }
}

/// For the wires of one end. It runs before the next frame's bytes are read, so the game has had a frame to take the last.
pub(crate) fn close_failed<End: Component>(
    wires: Query<(Entity, &Wire), With<End>>,
    mut commands: Commands,
    mut closed: MessageWriter<WireClosed>,
) {
    for (entity, wire) in &wires {
        if let Some(cause) = &wire.fault {
            closed.write(WireClosed { entity, cause: cause.clone() });
            commands.entity(entity).despawn();
        }
    }
}
