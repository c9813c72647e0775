//! What links single clients to single units: ties, and eyes that follow a unit. All are by slot.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::error::SceneError;
use crate::visibility::{TIES_PER_CLIENT_MAX, Tie};

#[derive(Debug, Clone, Default)]
pub(crate) struct Ties {
    /// By client and unit.
    ties: BTreeMap<(u32, u32), Tie>,
    /// The same by unit and client.
    by_unit: BTreeSet<(u32, u32)>,
    /// By unit and client.
    eyes: BTreeSet<(u32, u32)>,
}

fn all_of(first: u32) -> RangeInclusive<(u32, u32)> {
    (first, 0)..=(first, u32::MAX)
}

impl Ties {
    pub(crate) fn is_empty(&self) -> bool {
        self.ties.is_empty()
    }

    pub(crate) fn get(&self, client: u32, unit: u32) -> Option<Tie> {
        self.ties.get(&(client, unit)).copied()
    }

    pub(crate) fn of_client(&self, client: u32) -> impl Iterator<Item = (u32, Tie)> {
        self.ties.range(all_of(client)).map(|(&(_, unit), &tie)| (unit, tie))
    }

    pub(crate) fn clients_of(&self, unit: u32) -> impl Iterator<Item = u32> {
        self.by_unit.range(all_of(unit)).map(|&(_, client)| client)
    }

    /// `count` is how many the client has, and is kept up.
    pub(crate) fn set(&mut self, client: u32, unit: u32, tie: Option<Tie>, count: &mut u32) -> Result<(), SceneError> {
        let Some(tie) = tie else {
            self.by_unit.remove(&(unit, client));
            *count -= u32::from(self.ties.remove(&(client, unit)).is_some());
            return Ok(());
        };
        if *count as usize >= TIES_PER_CLIENT_MAX && self.get(client, unit).is_none() {
            return Err(SceneError::Full { what: "ties for one client", limit: TIES_PER_CLIENT_MAX });
        }
        self.ties.insert((client, unit), tie);
        *count += u32::from(self.by_unit.insert((unit, client)));
        Ok(())
    }

    /// The clients whose eye is on a unit.
    pub(crate) fn spectators_of(&self, unit: u32) -> impl Iterator<Item = u32> {
        self.eyes.range(all_of(unit)).map(|&(_, client)| client)
    }

    pub(crate) fn move_eye(&mut self, client: u32, from: Option<u32>, to: Option<u32>) {
        from.into_iter().for_each(|unit| _ = self.eyes.remove(&(unit, client)));
        self.eyes.extend(to.map(|unit| (unit, client)));
    }
}
