//! Three NATS servers, two gateways and three nodes, whose bots keep changing scenes through each fault.
//!
//! Whether a player is lost or doubled, how long it waited and what it lost are all judged by the bots.

mod bot;
mod crowd;
mod faults;
mod fleet;
mod nats;
mod report;
mod trail;
mod trial;

pub(crate) use report::Fault;
pub(crate) use trial::{Trial, run};
