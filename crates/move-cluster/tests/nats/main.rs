//! The crate as a game uses it, on a real NATS. These tests need `nats-server`, so they run only with `--ignored`.

mod access;
mod examples;
mod game;
mod play;
mod player;
mod server;
