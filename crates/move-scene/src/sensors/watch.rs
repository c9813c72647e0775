//! A watch to add.

use move_core::UnitId;

/// A range round a unit that raises an event when another comes within it or leaves it. See
/// [`add_watch`](crate::Scene::add_watch).
///
/// Distances are over the ground and through walls, and at most [`RANGE_MAX`](crate::RANGE_MAX). By default they count
/// from centre to centre.
///
/// ```
/// use move_scene::move_core::{EventKind, Instant, OpenGround, Rules};
/// use move_scene::{Scene, Unit, Watch};
///
/// const PLAYERS: u32 = 1 << 0;
/// let mut scene = Scene::new(OpenGround, Rules::default());
/// let wolf = scene.spawn(Unit::at([0, 0, 0]))?;
/// let hero = scene.spawn(Unit::at([2000, 0, 0]).with_speed(500).with_groups(PLAYERS))?;
/// let aggro = scene.add_watch(wolf, Watch::groups(PLAYERS, 800))?;
/// scene.travel(hero, [0, 0, 0])?;
///
/// scene.advance_to(Instant::from_millis(5000));
/// let event = scene.drain_events().find(|event| event.unit == wolf).unwrap();
/// assert_eq!(event.kind, EventKind::EnteredRange { watch: aggro, key: 0, other: hero });
/// assert_eq!(event.at, Instant::from_millis(2400));
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Watch {
    pub(super) target: Target,
    pub(super) distance: u32,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) edge_to_edge: bool,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) key: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) height: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub(super) enum Target {
    Unit(UnitId),
    Groups(u32),
}

impl Watch {
    /// For one other unit. The watch ends when that unit is gone.
    pub fn unit(other: UnitId, distance: u32) -> Self {
        Self { target: Target::Unit(other), distance, edge_to_edge: false, key: 0, height: None }
    }

    /// For every other unit that is in any of these [groups](crate::Unit::groups).
    pub fn groups(groups: u32, distance: u32) -> Self {
        Self { target: Target::Groups(groups), distance, edge_to_edge: false, key: 0, height: None }
    }

    /// Counts the distance between the two units' [radii](crate::Unit::radius).
    #[must_use]
    pub fn edge_to_edge(self) -> Self {
        Self { edge_to_edge: true, ..self }
    }

    /// Leaves out units that are further than this above or below its owner, such as those on another floor.
    #[must_use]
    pub fn within_height(self, height: u32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Sets the host's number for it, which its events carry. Default 0.
    #[must_use]
    pub fn with_key(self, key: u64) -> Self {
        Self { key, ..self }
    }
}
