//! What bots report as they play.

use move_core::{Point, UnitId};

use crate::play::Style;

/// Where a bot has its own unit.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Note {
    /// When.
    pub at: std::time::Instant,
    /// The unit.
    pub unit: UnitId,
    /// How the bot is played.
    pub style: Style,
    /// What the unit is doing.
    pub kind: NoteKind,
    /// Where it is.
    pub position: Point,
}

/// The occasion of a [`Note`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoteKind {
    /// It has set off, or has been under way for another 40 ms or so.
    Moving,
    /// It is at the end of its route.
    Arrived,
}
