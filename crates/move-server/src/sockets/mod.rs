//! A [`Hub`](crate::Hub) behind TCP and WebSocket: a task for each connection, and a thread for each scene.

mod census;
mod context;
mod file_limit;
mod listener;
mod page;
mod process_metrics;
mod relay;
mod server;
mod transport;
mod web;

pub use file_limit::raise_file_limit;
pub use page::Page;
pub use server::{Addresses, Server};
