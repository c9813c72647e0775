//! Between version 2 and the live types. Loading checks all that the live code takes for granted.
//! Each part of a unit converts its own state, in its `stored` module. Here is what they share.
//!
//! Live structs are taken apart with no `..`, so a new field does not compile until it is stored or passed over.

pub(crate) mod motion;
mod request;

/// The error is the part at fault.
pub(crate) fn require(holds: bool, what: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(what) }
}
