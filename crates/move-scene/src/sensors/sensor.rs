//! A zone or a watch that has passed its checks, and the units that are in it.

use std::collections::BTreeSet;

use move_core::{Event, EventKind, Instant, Modifier, MoveError, UnitId, WatchId, ZoneId};

use super::watch::{Target, Watch};
use super::zone::Zone;
use crate::error::SceneError;
use crate::space::{Area, Filter, Flat, check_heights, check_size};
use crate::units::Units;

/// Events of one instant come in this order: zones, then watches, each by age.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    Zone(ZoneId),
    Watch(WatchId),
}

impl Name {
    pub(crate) fn unknown(self) -> SceneError {
        match self {
            Self::Zone(zone) => SceneError::UnknownZone(zone),
            Self::Watch(watch) => SceneError::UnknownWatch(watch),
        }
    }
}

/// What the host asked for.
#[derive(Debug, Clone)]
pub(super) enum Order {
    Zone(ZoneId, Box<Zone>),
    Watch(WatchId, UnitId, Watch),
}

#[derive(Debug, Clone)]
pub(crate) struct Sensor {
    pub(super) order: Order,
    /// A watch's is round the origin, and goes with its owner.
    pub(super) area: Area,
    pub(super) heights: Option<[i64; 2]>,
    /// Empty in a watch for one unit.
    pub(super) filter: Filter,
    pub(super) edge_to_edge: bool,
    /// The slots of the units that are in it.
    pub(super) members: BTreeSet<u32>,
}

impl Sensor {
    pub(crate) fn zone(id: ZoneId, zone: Zone) -> Result<Self, SceneError> {
        Ok(Self {
            area: zone.area()?,
            heights: check_heights(zone.heights)?,
            filter: Filter::new(zone.groups)?,
            edge_to_edge: zone.edge_to_edge,
            members: BTreeSet::new(),
            order: Order::Zone(id, Box::new(zone)),
        })
    }

    pub(crate) fn watch(id: WatchId, units: &Units, owner: UnitId, watch: Watch) -> Result<Self, SceneError> {
        units.get(owner)?;
        let filter = match watch.target {
            Target::Unit(other) if other == owner => {
                return Err(MoveError::OutOfRange { what: "a watch for the unit itself" }.into());
            }
            Target::Unit(other) => units.get(other).map(|_| Filter::default())?,
            Target::Groups(groups) => Filter::new(Some(groups))?,
        };
        Ok(Self {
            area: Area::Circle { centre: Flat::default(), radius: check_size(watch.distance, "the distance")? },
            heights: watch.height.map(|height| check_size(height, "the height")).transpose()?.map(|it| [-it, it]),
            filter,
            edge_to_edge: watch.edge_to_edge,
            members: BTreeSet::new(),
            order: Order::Watch(id, owner, watch),
        })
    }

    pub(super) fn name(&self) -> Name {
        match self.order {
            Order::Zone(zone, _) => Name::Zone(zone),
            Order::Watch(watch, ..) => Name::Watch(watch),
        }
    }

    /// The slot of the unit that a watch goes with.
    #[inline]
    pub(super) fn owner(&self) -> Option<usize> {
        if let Order::Watch(_, owner, _) = self.order { Some(owner.slot as usize) } else { None }
    }

    /// The slot of the one unit that a watch is for.
    #[inline]
    pub(super) fn target(&self) -> Option<usize> {
        match self.order {
            Order::Watch(_, _, Watch { target: Target::Unit(other), .. }) => Some(other.slot as usize),
            _ => None,
        }
    }

    /// Whether it is for the unit in this slot, which answers to `filter`.
    #[inline]
    pub(super) fn is_for(&self, slot: usize, filter: Filter) -> bool {
        self.target() == Some(slot) || (self.filter.meets(filter) && self.owner() != Some(slot))
    }

    pub(super) fn modifier(&self) -> Option<Modifier> {
        if let Order::Zone(_, zone) = &self.order { zone.modifier } else { None }
    }

    pub(super) fn event(&self, at: Instant, unit: UnitId, enters: bool) -> Event {
        match self.order {
            Order::Zone(zone, ref order) => {
                let key = order.key;
                let kind =
                    if enters { EventKind::EnteredZone { zone, key } } else { EventKind::LeftZone { zone, key } };
                Event::new(at, unit, kind)
            }
            Order::Watch(watch, owner, Watch { key, .. }) if enters => {
                Event::new(at, owner, EventKind::EnteredRange { watch, key, other: unit })
            }
            Order::Watch(watch, owner, Watch { key, .. }) => {
                Event::new(at, owner, EventKind::LeftRange { watch, key, other: unit })
            }
        }
    }
}
