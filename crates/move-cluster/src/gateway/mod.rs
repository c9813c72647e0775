//! A gateway's logic. It keeps only what belongs to its open connections.

mod admission;
mod call;
mod router;

pub(crate) use router::{Desk, start};
