//! Version 1, frozen. These files never change, and name no type from the rest of the crate.
//!
//! A type here is read from postcard, so the order of its fields and variants is the layout. It is written as CBOR
//! under the names of version 2, which is all the conversion that there is.

mod public;
mod unit;

pub use public::*;
pub use unit::{Id, Request, Unit};
