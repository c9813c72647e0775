//! HTTP: the WebSocket at `/ws`, static pages, the metrics, and the checks of health.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt};
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::census::Service;
use super::place::Place;
use super::relay;
use super::transport::{READ_BYTES, Sink, Source, Stream};
use crate::settings::millis;

/// The life of a connection that does not become a WebSocket.
const HTTP_TIME_MAX: Duration = Duration::from_secs(60);
const HEADER_BYTES_MAX: usize = 16 << 10;
/// A WebSocket message may hold this many frames of the largest size.
const FRAMES_PER_MESSAGE_MAX: usize = 16;
const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

const TEXT_TYPE: &str = "text/plain; charset=utf-8";

pub(super) async fn run(place: &Place, socket: Box<dyn Stream>) {
    let context = &place.context;
    let limits = &context.settings().limits;
    let upgrade = Mutex::new(None);
    let answer = service_fn(|request| std::future::ready(Ok::<_, Infallible>(answer(place, request, &upgrade))));
    let http = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(millis(limits.join_ms))
        .max_buf_size(HEADER_BYTES_MAX)
        .serve_connection(TokioIo::new(socket), answer)
        .with_upgrades()
        // Or the compiler cannot prove that this task may be sent to another thread.
        .boxed();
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
    relay::run(context, place.peer(), Source::Web(source), Sink::Web(sink)).await;
}

fn answer(place: &Place, mut request: Request<Incoming>, upgrade: &Mutex<Option<OnUpgrade>>) -> Response<Full<Bytes>> {
    let context = &place.context;
    let refuse = |status, text: &str| respond(status, TEXT_TYPE, format!("{text}\n").into());
    let report = |check: Result<(), String>| match check {
        Ok(()) => respond(StatusCode::OK, TEXT_TYPE, "ok\n".into()),
        Err(why) => refuse(StatusCode::SERVICE_UNAVAILABLE, &why),
    };
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let mut response = refuse(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served");
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return response;
    }
    match (place.service, request.uri().path()) {
        (Service::Metrics, "/metrics") => respond(StatusCode::OK, METRICS_TYPE, context.render_metrics().into()),
        (Service::Metrics, "/healthz") => report(context.check_health()),
        (Service::Metrics, "/readyz") => report(context.check_readiness()),
        (Service::Metrics, _) => refuse(StatusCode::NOT_FOUND, "this address has /metrics, /healthz and /readyz"),
        (_, "/ws") => {
            let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
            if let Some(Err(why)) = forwarded_for(place, &request).map(|client| place.claim_for(client)) {
                return refuse(StatusCode::SERVICE_UNAVAILABLE, &why);
            }
            if !context.gate.origins.allow(text(header::ORIGIN), text(header::HOST)) {
                context.gate.origins.warn(text(header::ORIGIN).unwrap_or_default(), place.peer());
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
            match context.gate.pages.iter().find(|page| page.path == path) {
                Some(page) => respond(StatusCode::OK, page.content_type, page.body.clone()),
                None => refuse(StatusCode::NOT_FOUND, "no such page; the WebSocket is at /ws"),
            }
        }
    }
}

/// A proxy that sends a PROXY header passes the request on unread, so this one would be the client's own.
fn forwarded_for(place: &Place, request: &Request<Incoming>) -> Option<std::net::IpAddr> {
    let proxies = &place.context.gate.proxies;
    let values = request.headers().get_all("x-forwarded-for").iter().map(|value| value.to_str().unwrap_or_default());
    proxies.forwarded_for(values).filter(|_| place.is_behind_proxy() && !proxies.send_header)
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
