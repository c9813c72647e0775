//! A node and a gateway as real processes: with threads, sockets and NATS.

mod engine;
mod gateway;
mod node;

pub use gateway::Gateway;
pub use node::Node;
