//! A scene's log and checkpoints. Whoever wrote the log's last entry owns the scene.
//!
//! Each entry is written on the condition that it follows the one before. So a new owner's first entry is a fence,
//! past which the old owner can write nothing.

mod entry;
mod pen;
mod recovery;

pub(crate) use entry::{Base, Entry, Phase, read_last};
pub(crate) use pen::{Pen, create, erase, trim, write_checkpoint};
pub(crate) use recovery::{Remains, recover};
