//! TCP and WebSocket as the same stream of bytes.

use std::io;

use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use move_net::Reason;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::{Error, Message};

pub(super) const READ_BYTES: usize = 2048;

/// The close codes from here on are for an application's own use.
const OWN_CLOSE_CODES: u16 = 4000;

/// A socket, with or without TLS.
pub(crate) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

type WebSocket = WebSocketStream<TokioIo<Upgraded>>;

pub(super) enum Source {
    Bytes(Box<dyn AsyncRead + Send + Unpin>),
    Web(SplitStream<WebSocket>),
}

pub(super) enum Sink {
    Bytes(Box<dyn AsyncWrite + Send + Unpin>),
    Web(SplitSink<WebSocket, Message>),
}

impl Source {
    /// Replaces `bytes` with the next that arrive. They are empty for a WebSocket message that carries none.
    ///
    /// The end of the stream is an error. So are a text message (`InvalidData`) and too long a one (`FileTooLarge`).
    pub(super) async fn read(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        bytes.clear();
        match self {
            Self::Bytes(socket) => {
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
            Self::Bytes(socket) => {
                socket.write_all(bytes).await?;
                socket.flush().await
            }
            Self::Web(socket) => socket.send(Message::binary(bytes.to_vec())).await.map_err(io::Error::other),
        }
    }

    /// Closes it after a goodbye for this reason. With none, it answers the client's own close.
    pub(super) async fn finish(&mut self, reason: Option<Reason>) -> io::Result<()> {
        let socket = match self {
            Self::Bytes(socket) => return socket.shutdown().await,
            Self::Web(socket) => socket,
        };
        if let Some(reason) = reason {
            let code = match reason {
                Reason::Left => CloseCode::Normal,
                Reason::Shutdown => CloseCode::Away,
                _ => CloseCode::from(OWN_CLOSE_CODES + reason as u16),
            };
            // This fails if the client has closed first, and that close still needs its answer.
            _ = socket.send(Message::Close(Some(CloseFrame { code, reason: reason.name().into() }))).await;
        }
        socket.close().await.map_err(io::Error::other)
    }
}
