//! A [`Hub`](crate::Hub) behind TCP and WebSocket: a task for each connection, and a pool of threads for the scenes.

mod agenda;
mod census;
mod clock;
mod context;
mod errands;
mod file_limit;
mod folder;
mod game;
mod keeper;
mod lateness;
mod listener;
mod origins;
mod page;
mod place;
mod pool;
mod process_metrics;
mod proxies;
mod relay;
mod remote;
mod server;
mod snapshots;
mod startup;
mod stored;
mod tls;
mod transport;
mod web;
mod writer;

pub use file_limit::raise_file_limit;
pub use game::{Game, Opening};
pub use lateness::{UNHEALTHY_LATENESS, UNREADY_LATENESS, check_lateness};
pub use page::Page;
pub use pool::thread_count;
pub use process_metrics::ProcessMetrics;
pub use remote::Remote;
pub use server::{Addresses, Server};
