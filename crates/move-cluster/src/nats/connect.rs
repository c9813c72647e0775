//! Connects to NATS, and says which setting is at fault if that fails.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use async_nats::{Client, ConnectErrorKind, ConnectOptions, Event, ServerAddr};
use parking_lot::Mutex;

use crate::broker::PIECE_BYTES_MAX;
use crate::settings::Settings;

/// A server that has hung is left after three of these.
const PING_EVERY: Duration = Duration::from_secs(1);
const CONNECTING_TIME_MAX: Duration = Duration::from_secs(2);
const RECONNECT_PAUSE: Duration = Duration::from_millis(200);
/// Messages that wait to be written, and to be read. Beyond the first a sender waits, and beyond the second they are lost.
const QUEUE_LENGTHS: [usize; 2] = [1024, 8192];
/// A piece, and what goes round it.
const PAYLOAD_BYTES_MIN: usize = PIECE_BYTES_MAX + (64 << 10);

/// What NATS or its client last found fault with, since the connection was made.
pub(super) type LastFault = Arc<Mutex<Option<String>>>;

pub(super) async fn connect(settings: &Settings, last_fault: LastFault) -> anyhow::Result<Client> {
    let parse = |(index, text): (usize, &String)| {
        // The text is not shown, since it may hold a password.
        text.parse::<ServerAddr>().with_context(|| format!("address {} of `cluster.nats` is not a NATS URL", index + 1))
    };
    let servers = settings.nats.iter().enumerate().map(parse).collect::<anyhow::Result<Vec<_>>>()?;
    let places: Vec<_> = servers.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect();
    let options = options(settings).await?.event_callback(move |event| {
        note(event, &last_fault);
        std::future::ready(())
    });
    let client = options.connect(servers).await.map_err(|error| {
        let advice = match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                "check `cluster.credentials`, `cluster.user` and `cluster.password`, or `cluster.token`"
            }
            ConnectErrorKind::Tls => "check `cluster.tls`",
            _ => "check `cluster.nats`, and `cluster.tls` if that server speaks TLS",
        };
        anyhow!("cannot connect to NATS at {}: {error}; {advice}", places.join(", "))
    })?;

    let info = client.server_info();
    ensure!(info.jetstream, "the NATS server {:?} does not have JetStream turned on", info.server_name);
    ensure!(
        info.max_payload >= PAYLOAD_BYTES_MIN,
        "NATS's `max_payload` is {}, and must be at least {PAYLOAD_BYTES_MIN}",
        info.max_payload
    );
    Ok(client)
}

async fn options(settings: &Settings) -> anyhow::Result<ConnectOptions> {
    let mut options = ConnectOptions::new()
        .name(settings.node.as_deref().unwrap_or(&settings.name))
        .ping_interval(PING_EVERY)
        .connection_timeout(CONNECTING_TIME_MAX)
        .reconnect_delay_callback(|attempts| if attempts > 1 { RECONNECT_PAUSE } else { Duration::ZERO })
        .client_capacity(QUEUE_LENGTHS[0])
        .subscription_capacity(QUEUE_LENGTHS[1]);
    if let Some(path) = &settings.credentials {
        let unusable = || format!("cannot use `cluster.credentials`, {}", path.display());
        options = options.credentials_file(path).await.with_context(unusable)?;
    }
    if let Some((user, password)) = settings.user.clone().zip(settings.password.clone()) {
        options = options.user_and_password(user, password);
    }
    if let Some(token) = settings.token.clone() {
        options = options.token(token);
    }
    let Some(tls) = settings.tls.clone() else { return Ok(options) };
    for (key, path) in [("authority", &tls.authority), ("certificate", &tls.certificate), ("key", &tls.key)] {
        if let Some(path) = path {
            std::fs::File::open(path)
                .with_context(|| format!("cannot read `cluster.tls.{key}`, {}", path.display()))?;
        }
    }
    options = options.require_tls(true);
    if let Some(authority) = tls.authority {
        options = options.add_root_certificates(authority);
    }
    if let Some((certificate, key)) = tls.certificate.zip(tls.key) {
        options = options.add_client_certificate(certificate, key);
    }
    Ok(options)
}

fn note(event: Event, last_fault: &LastFault) {
    match event {
        Event::Connected => *last_fault.lock() = None,
        Event::Disconnected => tracing::warn!("the connection to NATS is lost"),
        Event::ServerError(_) | Event::ClientError(_) | Event::SlowConsumer(_) => {
            let text = event.to_string();
            if last_fault.lock().replace(text.clone()).is_none_or(|last| last != text) {
                tracing::warn!(fault = text, "NATS has a fault");
            }
        }
        _ => {}
    }
}
