//! The real server over loopback. Every wait is bounded, and no test depends on how fast the machine is.

mod bots;
mod command;
mod game;
mod gates;
mod hosting;
mod ledger;
mod limits;
mod manual;
mod operating;
mod probe;
mod sessions;
mod web;
