//! The ways in: TLS, proxies, and the close of a WebSocket.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::{fs, io};

use move_net::{ClientMessage, Framer, Goodbye, Join, Reason, ServerMessage};
use rustls::pki_types::CertificateDer;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use server_harness::peer::Peer;
use server_harness::server::{Server, Tls};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message, WebSocket};

use crate::probe::{start, start_with};
use crate::web::{connect, open};

fn frame(message: ClientMessage) -> Vec<u8> {
    let mut bytes = Vec::new();
    message.write_frame(&mut bytes);
    bytes
}

fn issue(files: &Tls) -> CertificateDer<'static> {
    let issued = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    fs::write(&files.certificate, issued.cert.pem()).unwrap();
    // As an editor on Windows saves it.
    fs::write(&files.key, issued.signing_key.serialize_pem().replace('\n', "\r\n")).unwrap();
    issued.cert.der().clone()
}

fn secure(address: SocketAddr, trusted: &CertificateDer<'static>) -> StreamOwned<ClientConnection, TcpStream> {
    let mut roots = RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    let builder = ClientConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
    let config =
        builder.with_safe_default_protocol_versions().unwrap().with_root_certificates(roots).with_no_client_auth();
    StreamOwned::new(
        ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap(),
        connect(address),
    )
}

fn is_welcome(mut bytes: &[u8]) -> bool {
    let mut framer = Framer::new(1 << 20);
    matches!(
        ServerMessage::decode(framer.next_frame(&mut bytes).unwrap().unwrap()),
        Ok(Some(ServerMessage::Welcome(_)))
    )
}

fn join_on(stream: &mut (impl Read + Write)) -> io::Result<bool> {
    stream.write_all(&frame(ClientMessage::Join(Join::default())))?;
    let mut bytes = [0; 256];
    stream.read_exact(&mut bytes)?;
    Ok(is_welcome(&bytes))
}

#[test]
fn tls_serves_both_transports_and_takes_a_new_certificate_without_dropping_anyone() {
    let folder = tempfile::tempdir().unwrap();
    let files = Tls::new(folder.path().join("chain.pem"), folder.path().join("key.pem"));
    let first = issue(&files);
    let server = start_with(|settings| settings.tls = Some(files.clone()));
    let listen = server.addresses().listen;
    let mut veteran = secure(listen, &first);
    assert!(join_on(&mut veteran).unwrap());
    assert!(Peer::join(listen, Join::default()).is_err());
    let web = server.addresses().web.unwrap();
    let (mut socket, _) = tungstenite::client(format!("wss://{web}/ws"), secure(web, &first)).unwrap();
    socket.send(Message::binary(frame(ClientMessage::Join(Join::default())))).unwrap();
    assert!(is_welcome(&socket.read().unwrap().into_data()));

    fs::write(&files.key, rcgen::KeyPair::generate().unwrap().serialize_pem()).unwrap();
    assert!(server.reload_certificates().unwrap_err().to_string().contains("key.pem as the key of"));
    assert!(join_on(&mut secure(listen, &first)).unwrap());
    let second = issue(&files);
    server.reload_certificates().unwrap();
    assert!(join_on(&mut secure(listen, &second)).unwrap());
    assert!(join_on(&mut secure(listen, &first)).is_err());
    veteran.read_exact(&mut [0; 1024]).unwrap();
}

fn behind(proxy: &str, sends_header: bool) -> Server {
    start_with(|settings| {
        settings.proxies = vec![proxy.to_owned()];
        settings.proxy_protocol = sends_header;
        settings.limits.connections_per_address = 1;
    })
}

#[test]
fn a_listed_proxy_names_each_client_in_a_proxy_header() {
    let join_after = |server: &Server, header: &[u8]| {
        let mut peer = Peer::connect(server.addresses().listen)?;
        peer.send_bytes(&[header, &frame(ClientMessage::Join(Join::default()))].concat())?;
        peer.welcome().map(|_| peer)
    };
    let text = |last| format!("PROXY TCP4 192.0.2.{last} 192.0.2.99 5000 7600\r\n").into_bytes();
    let binary =
        |last| [b"\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0c", &[192, 0, 2, last, 192, 0, 2, 99, 1, 1, 2, 2][..]].concat();
    let server = behind("127.0.0.0/8", true);
    let _players = [text(1), binary(2)].map(|header| join_after(&server, &header).unwrap());
    for header in [text(2), binary(1), Vec::new()] {
        assert!(join_after(&server, &header).is_err());
    }
    join_after(&server, &text(3)).unwrap();

    let stranger = behind("10.0.0.1", true);
    assert!(join_after(&stranger, &text(1)).is_err());
    join_after(&stranger, &[]).unwrap();
}

#[test]
fn only_a_listed_proxy_is_believed_about_whom_it_forwards() {
    let forward = |server: &Server, clients: &str| {
        let address = server.addresses().web.unwrap();
        let request = ClientRequestBuilder::new(format!("ws://{address}/ws").parse().unwrap());
        tungstenite::client(request.with_header("x-forwarded-for", clients), connect(address)).ok()
    };
    let server = behind("127.0.0.1", false);
    let _players = ["192.0.2.1", "192.0.2.2, 127.0.0.1"].map(|clients| forward(&server, clients).unwrap());
    assert!(forward(&server, "198.51.100.7, 192.0.2.1").is_none());

    let stranger = behind("10.0.0.1", false);
    let _players = [(); 2].map(|()| forward(&stranger, "192.0.2.1").unwrap());
}

fn close_code(socket: &mut WebSocket<TcpStream>) -> u16 {
    let code = |message| if let Message::Close(frame) = message { Some(frame.unwrap().code.into()) } else { None };
    (0..3000).find_map(|_| code(socket.read().unwrap())).unwrap()
}

#[test]
fn a_close_is_answered_and_each_goodbye_has_a_code() {
    let server = start(|_| {});
    let joined = || {
        let mut socket = open(&server, &format!("http://{}", server.addresses().web.unwrap())).unwrap();
        socket.send(Message::binary(frame(ClientMessage::Join(Join::default())))).unwrap();
        socket.read().unwrap();
        socket
    };
    let mut socket = joined();
    socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    assert_eq!(close_code(&mut socket), 1000);

    let last_words =
        [(ClientMessage::Goodbye(Goodbye::new(Reason::Left, "")), 1000), (ClientMessage::Join(Join::default()), 4011)];
    for (message, code) in last_words {
        let mut socket = joined();
        socket.send(Message::binary(frame(message))).unwrap();
        assert_eq!(close_code(&mut socket), code);
    }
    let mut socket = joined();
    server.stop().unwrap();
    assert_eq!(close_code(&mut socket), 1001);
}
