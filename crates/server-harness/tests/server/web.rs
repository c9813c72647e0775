//! The WebSocket, pages and metrics.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use move_net::{ClientMessage, Framer, Join, Reason, ServerMessage};
use server_harness::server::{Server, sum_of};
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message, WebSocket};

use crate::probe::{expect_metric, join, start, start_with};

pub(crate) fn connect(address: SocketAddr) -> TcpStream {
    let socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    socket
}

pub(crate) fn get(address: SocketAddr, path: &str) -> String {
    let (mut socket, mut response) = (connect(address), String::new());
    write!(socket, "GET {path} HTTP/1.1\r\nhost: {address}\r\nconnection: close\r\n\r\n").unwrap();
    socket.read_to_string(&mut response).unwrap();
    response
}

pub(crate) fn open(server: &Server, origin: &str) -> Result<WebSocket<TcpStream>, String> {
    let address = server.addresses().web.unwrap();
    let request =
        ClientRequestBuilder::new(format!("ws://{address}/ws").parse().unwrap()).with_header("origin", origin);
    tungstenite::client(request, connect(address)).map(|(socket, _)| socket).map_err(|error| error.to_string())
}

fn messages(socket: &mut WebSocket<TcpStream>) -> impl Iterator<Item = ServerMessage> {
    (0..3000).map_while(|_| socket.read().ok().filter(Message::is_binary)).flat_map(|message| {
        let (data, mut framer, mut found) = (message.into_data(), Framer::new(1 << 20), Vec::new());
        let mut input = &data[..];
        while let Some(frame) = framer.next_frame(&mut input).unwrap() {
            found.extend(ServerMessage::decode(frame).unwrap());
        }
        assert!(framer.is_between_frames());
        found
    })
}

fn goodbye(socket: &mut WebSocket<TcpStream>) -> Option<Reason> {
    messages(socket).find_map(|message| if let ServerMessage::Goodbye(it) = message { Some(it.reason) } else { None })
}

#[test]
fn a_page_of_an_allowed_origin_plays_over_the_websocket() {
    let server = start_with(|settings| settings.origins = vec!["https://game.example".to_owned()]);
    assert!(open(&server, "https://other.example").unwrap_err().contains("403"));
    for origin in [format!("http://{}", server.addresses().web.unwrap()), "https://game.example".to_owned()] {
        let (mut socket, mut bytes) = (open(&server, &origin).unwrap(), Vec::new());
        ClientMessage::Join(Join::default()).write_frame(&mut bytes);
        ClientMessage::Game(b"history".into()).write_frame(&mut bytes);
        bytes.chunks(7).for_each(|piece| socket.send(Message::binary(piece.to_vec())).unwrap());
        assert!(messages(&mut socket).any(|message| message == ServerMessage::Game(b"join;".into())));
    }
}

#[test]
fn the_limits_hold_on_the_websocket() {
    let server = start(|_| {});
    let origin = format!("http://{}", server.addresses().web.unwrap());
    let cases = [
        (Message::text("hello"), 1, Reason::Protocol),
        (Message::binary(vec![0; 70_000]), 1, Reason::FrameTooLong),
        (Message::Ping(Default::default()), 700, Reason::Flood),
    ];
    for (message, count, reason) in cases {
        let mut socket = open(&server, &origin).unwrap();
        (0..count).for_each(|_| socket.write(message.clone()).unwrap());
        _ = socket.flush();
        expect_metric(&server, &format!("surefoot_goodbyes_total{{reason=\"{reason}\"}}"), 1);
        if reason == Reason::Protocol {
            assert_eq!(goodbye(&mut socket), Some(reason));
        }
    }
}

#[test]
fn a_request_that_never_ends_is_closed() {
    let server = start(|limits| limits.join_ms = 100);
    let mut socket = connect(server.addresses().web.unwrap());
    socket.write_all(b"GET / HT").unwrap();
    socket.read_to_end(&mut Vec::new()).unwrap();
    expect_metric(&server, "surefoot_connections", 0);
}

#[test]
fn pages_and_metrics_are_each_on_their_own_address() {
    let server = start(|_| {});
    let (web, metrics) = (server.addresses().web.unwrap(), server.addresses().metrics.unwrap());
    let page = get(web, "/");
    assert!(page.contains("content-type: text/html") && page.ends_with("<p>hello"), "{page}");
    for (address, path) in [(web, "/metrics"), (web, "/../index.html"), (metrics, "/")] {
        assert!(get(address, path).starts_with("HTTP/1.1 404"), "{path}");
    }

    let _player = join(&server);
    expect_metric(&server, "surefoot_units", 1);
    let text = get(metrics, "/metrics");
    assert!(sum_of(&text, "surefoot_tick_seconds_count") > 0.0 && sum_of(&text, "surefoot_received_bytes_total") > 0.0);
    assert!(text.contains("surefoot_refusals_total{reason=\"too_fast\"} 0\n"), "{text}");
}
