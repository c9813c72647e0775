//! The server over TCP and WebSocket, from [`move_server`].

pub use move_server::{
    Addresses, Checkpoint, Game, Limits, Login, Opening, Page, PlayerId, Post, Server, Settings, Tls, World,
};

/// The sum of the samples in Prometheus text that have this name, such as `surefoot_units`, or this name and labels.
#[doc(hidden)]
pub fn sum_of(text: &str, series: &str) -> f64 {
    let rests = text.lines().filter_map(|line| line.strip_prefix(series)).filter(|rest| rest.starts_with([' ', '{']));
    rests.filter_map(|rest| rest.rsplit(' ').next()?.parse::<f64>().ok()).sum()
}
