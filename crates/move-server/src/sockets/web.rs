//! HTTP: the WebSocket at `/ws`, static pages, and `/metrics`.

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures_util::StreamExt;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::census::Service;
use super::context::Context;
use super::relay;
use super::transport::{READ_BYTES, Sink, Source};
use crate::settings::millis;

/// The life of a connection that does not become a WebSocket.
const HTTP_TIME_MAX: Duration = Duration::from_secs(60);
const HEADER_BYTES_MAX: usize = 16 << 10;
/// A WebSocket message may hold this many frames of the largest size.
const FRAMES_PER_MESSAGE_MAX: usize = 16;
const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(super) async fn run(context: &Context, service: Service, peer: SocketAddr, socket: TcpStream) {
    let limits = &context.settings().limits;
    let upgrade = Mutex::new(None);
    let answer =
        service_fn(|request| std::future::ready(Ok::<_, Infallible>(answer(context, service, request, &upgrade))));
    let http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(millis(limits.join_ms))
        .max_buf_size(HEADER_BYTES_MAX)
        .serve_connection(TokioIo::new(socket), answer)
        .with_upgrades();
    let Some(Ok(Ok(()))) = context.stopping.run_until_cancelled(timeout(HTTP_TIME_MAX, http)).await else { return };
    let Some(upgrade) = upgrade.lock().take() else { return };
    let Ok(upgraded) = upgrade.await else { return };

    let message_bytes_max = Some(FRAMES_PER_MESSAGE_MAX * limits.frame_bytes as usize);
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BYTES)
        .write_buffer_size(0)
        .max_message_size(message_bytes_max)
        .max_frame_size(message_bytes_max);
    let (sink, source) =
        WebSocketStream::from_raw_socket(TokioIo::new(upgraded), Role::Server, Some(config)).await.split();
    relay::run(context, peer, Source::Web(source), Sink::Web(sink)).await;
}

fn answer(
    context: &Context,
    service: Service,
    mut request: Request<Incoming>,
    upgrade: &Mutex<Option<OnUpgrade>>,
) -> Response<Full<Bytes>> {
    let refuse = |status, text: &str| respond(status, "text/plain; charset=utf-8", format!("{text}\n").into());
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let mut response = refuse(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served");
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    match (service, request.uri().path()) {
        (Service::Metrics, "/metrics") => respond(StatusCode::OK, METRICS_TYPE, context.render_metrics().into()),
        (Service::Metrics, _) => refuse(StatusCode::NOT_FOUND, "the metrics are at /metrics"),
        (_, "/ws") => {
            let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
            if !is_allowed(text(header::ORIGIN), text(header::HOST), &context.settings().origins) {
                return refuse(StatusCode::FORBIDDEN, "this origin is not in `server.origins`");
            }
            match create_response_with_body(&request, Full::default) {
                Ok(response) => {
                    *upgrade.lock() = Some(hyper::upgrade::on(&mut request));
                    response
                }
                Err(error) => refuse(StatusCode::BAD_REQUEST, &error.to_string()),
            }
        }
        (_, path) => {
            let path = if path == "/" { "/index.html" } else { path };
            match context.pages.iter().find(|page| page.path == path) {
                Some(page) => respond(StatusCode::OK, page.content_type, page.body.clone()),
                None => refuse(StatusCode::NOT_FOUND, "no such page; the WebSocket is at /ws"),
            }
        }
    }
}

fn respond(status: StatusCode, content_type: &'static str, body: Bytes) -> Response<Full<Bytes>> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, content_type)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-cache")
        .body(Full::new(body))
        .expect("the headers are valid")
}

/// Whether a page from `origin` may open a WebSocket. Only browsers send an origin.
///
/// The server's own pages may, if it was reached by number or as `localhost`. Any other name must be listed, because
/// whoever owns a name can point it at this machine.
fn is_allowed(origin: Option<&str>, host: Option<&str>, listed: &[String]) -> bool {
    let Some(origin) = origin else { return true };
    let is_nameless = |authority: Authority| {
        authority.host() == "localhost" || authority.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    };
    let is_own = |host: &str| origin.strip_prefix("http://") == Some(host) && host.parse().is_ok_and(is_nameless);
    host.is_some_and(is_own) || listed.iter().any(|listed| listed.eq_ignore_ascii_case(origin))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_own_and_listed_origins_are_allowed() {
        let check = |origin, host| super::is_allowed(Some(origin), Some(host), &["https://game.example".to_owned()]);
        assert!(check("http://127.0.0.1:80", "127.0.0.1:80") && check("http://[::1]:80", "[::1]:80"));
        assert!(check("http://localhost:80", "localhost:80") && check("https://game.example", "127.0.0.1:80"));
        assert!(!check("http://127.0.0.1:81", "127.0.0.1:80") && !check("null", "127.0.0.1:80"));
        assert!(
            !check("http://rebound.example", "rebound.example") && !check("https://game.example.test", "localhost")
        );
    }
}
