//! The answer to "why am I slow?".

use alloc::vec::Vec;
use core::fmt;

use super::sum::Sum;
use super::{Attributes, Modifier, Source, Terms};
use crate::Gait;

/// A modifier that matches the gait, and where it came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contribution {
    /// The effect that it belongs to.
    pub source: Source,
    /// The effect's id, if it came from a speed table.
    pub id: Option<u32>,
    /// The rule.
    pub modifier: Modifier,
}

/// Everything that went into a speed. Its `Display` is a line for a log or a support desk.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The gait that it is for.
    pub gait: Gait,
    /// The unit's own numbers.
    pub attributes: Attributes,
    /// The modifiers that match, oldest first.
    pub contributions: Vec<Contribution>,
    /// The unit's terms plus theirs.
    pub terms: Terms,
    /// The lowest lock, if any.
    pub lock: Option<u32>,
    /// The result after lock, floor and ceiling. `None` if it cannot be used, so that the previous target stays.
    pub speed: Option<u32>,
}

impl Breakdown {
    /// What a gait comes to under these attributes and rows, without a unit.
    pub fn of(attributes: Attributes, rows: &[Modifier], gait: Gait) -> Self {
        Self::new(
            attributes,
            gait,
            rows.iter().map(|&modifier| Contribution { source: Source::Gaits, id: None, modifier }),
        )
    }

    pub(super) fn new(attributes: Attributes, gait: Gait, all: impl Iterator<Item = Contribution>) -> Self {
        let contributions: Vec<_> = all.filter(|part| part.modifier.when.matches(gait)).collect();
        let sum = Sum::of(&attributes, gait, contributions.iter().map(|part| &part.modifier));
        Self { gait, attributes, contributions, terms: sum.terms, lock: sum.lock, speed: sum.speed(&attributes) }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Terms { a, b, c, d, e }, result) = (self.terms, self.terms.evaluate());
        write!(f, "{}: ({a}*{b}/10000 + {c})*{d}/10000 + {e} = {result}", self.gait)?;
        match (self.speed, self.lock) {
            (None, _) => write!(f, ", which cannot be used")?,
            (Some(speed), Some(_)) => write!(f, ", locked to {speed}")?,
            (Some(speed), None) if i64::from(speed) != result => write!(f, ", limited to {speed}")?,
            _ => {}
        }
        for Contribution { source, id, modifier } in &self.contributions {
            write!(f, "; {source}")?;
            if let Some(id) = id {
                write!(f, " (id {id})")?;
            }
            let Terms { a, b, c, d, e } = modifier.terms;
            for (name, value) in [("A", a), ("B", b), ("C", c), ("D", d), ("E", e)] {
                if value != 0 {
                    write!(f, " {name}{value:+}")?;
                }
            }
            if modifier.lock != 0 {
                write!(f, " lock {}", modifier.lock)?;
            }
        }
        Ok(())
    }
}
