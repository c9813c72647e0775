//! TCP and WebSocket as the same stream of bytes.

use std::io;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Error, Message};

pub(super) const READ_BYTES: usize = 2048;

type WebSocket = WebSocketStream<TokioIo<Upgraded>>;

pub(super) enum Source {
    Tcp(OwnedReadHalf),
    Web(SplitStream<WebSocket>),
}

pub(super) enum Sink {
    Tcp(OwnedWriteHalf),
    Web(SplitSink<WebSocket, Message>),
}

impl Source {
    /// Replaces `bytes` with the next that arrive. They are empty for a WebSocket message that carries none.
    ///
    /// The end of the stream is an error. So are a text message (`InvalidData`) and too long a one (`FileTooLarge`).
    pub(super) async fn read(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        bytes.clear();
        match self {
            Self::Tcp(socket) => {
                bytes.reserve(READ_BYTES);
                if socket.read_buf(bytes).await? == 0 {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            Self::Web(socket) => match socket.next().await {
                Some(Ok(Message::Binary(data))) => bytes.extend_from_slice(&data),
                Some(Ok(Message::Text(_))) => {
                    return Err(io::Error::new(io::ErrorKind::InvalidData, "WebSocket messages must be binary"));
                }
                Some(Ok(Message::Close(_))) | None => return Err(io::ErrorKind::UnexpectedEof.into()),
                Some(Ok(_)) => {}
                Some(Err(Error::Capacity(error))) => return Err(io::Error::new(io::ErrorKind::FileTooLarge, error)),
                Some(Err(error)) => return Err(io::Error::other(error)),
            },
        }
        Ok(())
    }
}

impl Sink {
    pub(super) async fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Tcp(socket) => socket.write_all(bytes).await,
            Self::Web(socket) => socket.send(Message::binary(bytes.to_vec())).await.map_err(io::Error::other),
        }
    }

    pub(super) async fn finish(&mut self) -> io::Result<()> {
        match self {
            Self::Tcp(socket) => socket.shutdown().await,
            Self::Web(socket) => socket.close().await.map_err(io::Error::other),
        }
    }
}
