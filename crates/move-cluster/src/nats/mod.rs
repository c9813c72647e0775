//! The broker on a real NATS.

mod connect;
mod names;
mod streams;

pub(crate) use streams::Nats;
