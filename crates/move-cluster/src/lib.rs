#![doc = include_str!("../README.md")]

mod atlas;
mod broker;
mod clock;
mod gateway;
mod house;
mod letters;
mod log;
mod mail;
mod meters;
mod nats;
mod node;
mod planted;
mod process;
mod register;
mod running;
mod scene;
mod settings;
#[cfg(test)]
mod simulation;
mod status;
mod store;
mod traveller;

pub use move_server;
pub use running::{Gateway, Node};
pub use settings::{Settings, Tls};
pub use status::{NodeStatus, SceneStatus, Status};
