//! Designers' speed rules, by id.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::{EFFECTS_MAX, Modifier};

/// Why a speed rule could not be stored or applied. Nothing has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpeedError {
    /// The table has no such id.
    #[error("the speed table has no id {id}")]
    UnknownId {
        /// The id asked for.
        id: u32,
    },
    /// The id already has [`SpeedTable::ROWS_PER_ID_MAX`] rows.
    #[error("id {id} has more than {} rows", SpeedTable::ROWS_PER_ID_MAX)]
    TooManyRows {
        /// The id that is full.
        id: u32,
    },
    /// The unit already has [`EFFECTS_MAX`] effects.
    #[error("a unit has at most {EFFECTS_MAX} effects")]
    TooManyEffects,
}

/// Gaits, buffs and mounts. Rows that share an id apply together.
///
/// ```
/// use move_core::{Modifier, SpeedTable, State};
///
/// let mut table = SpeedTable::new();
/// table.add_row(1, Modifier::percent(-60).only(State::Walk))?;
/// table.add_row(1, Modifier::percent(50).only(State::Sprint))?;
/// assert_eq!(table.rows(1)?.len(), 2);
/// # Ok::<(), move_core::SpeedError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SpeedTable {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "bounded_rows"))]
    rows: Rows,
}

type Rows = BTreeMap<u32, Arc<[Modifier]>>;

#[cfg(feature = "serde")]
fn bounded_rows<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Rows, D::Error> {
    let rows: Rows = serde::Deserialize::deserialize(deserializer)?;
    match rows.iter().find(|(_, rows)| rows.len() > SpeedTable::ROWS_PER_ID_MAX) {
        Some((&id, _)) => Err(serde::de::Error::custom(SpeedError::TooManyRows { id })),
        None => Ok(rows),
    }
}

impl SpeedTable {
    /// The most rows that one id may have.
    pub const ROWS_PER_ID_MAX: usize = 64;

    /// An empty table.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a row after those that `id` has.
    ///
    /// # Errors
    /// If the id is full.
    pub fn add_row(&mut self, id: u32, row: Modifier) -> Result<(), SpeedError> {
        let rows = self.rows(id).unwrap_or_default();
        if rows.len() >= Self::ROWS_PER_ID_MAX {
            return Err(SpeedError::TooManyRows { id });
        }
        self.rows.insert(id, rows.iter().copied().chain([row]).collect());
        Ok(())
    }

    /// The rows of an id, in the order added.
    ///
    /// # Errors
    /// If the id is unknown.
    pub fn rows(&self, id: u32) -> Result<&[Modifier], SpeedError> {
        self.shared_rows(id).map(|rows| &**rows)
    }

    /// The ids, lowest first.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.rows.keys().copied()
    }

    pub(crate) fn shared_rows(&self, id: u32) -> Result<&Arc<[Modifier]>, SpeedError> {
        self.rows.get(&id).ok_or(SpeedError::UnknownId { id })
    }
}
