//! The game's rules for who may see a unit, and for how a client looks.

use move_core::{MoveError, Point, UnitId};

/// As a unit's phase, it is in all of them. As a client's, it sees into all of them.
pub const EVERY_PHASE: u32 = u32::MAX;
/// The most units in one scene that have a [`Visibility::seen_from`].
pub const GIANTS_MAX: usize = 4096;
/// The most units that one client has a [`Tie`] to.
pub const TIES_PER_CLIENT_MAX: usize = 4096;

const DISTANCE_MAX: u32 = 1_000_000_000;

pub(crate) fn is_near(distance: u32) -> bool {
    distance <= DISTANCE_MAX
}

pub(crate) fn require_all<const COUNT: usize>(checks: [(&'static str, bool); COUNT]) -> Result<(), MoveError> {
    checks.into_iter().find(|&(_, holds)| !holds).map_or(Ok(()), |(what, _)| Err(MoveError::OutOfRange { what }))
}

/// Who may see a unit, and from how far. By default, any client that is near.
///
/// None of this binds the client that controls it, or one that has a [`Tie`] to it. It changes only what clients are
/// told: zones, watches, hit checks and chases go on as before.
///
/// A client is told nothing of a unit that it does not see, so a modified one can show no more.
///
/// ```
/// # use move_scene::{move_core::*, *};
/// # let mut scene = Scene::new(OpenGround, Rules::default());
/// # let (player, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
/// # scene.give_control(player, Role::Hero, hero)?;
/// let rogue = scene.spawn(Unit::at([100, 0, 0]).with_visibility(Visibility::default().hidden(true)))?;
/// scene.publish().for_each(drop);
/// assert_eq!(scene.observers(rogue)?.count(), 0);
///
/// scene.set_tie(player, rogue, Some(Tie::Revealed))?;
/// scene.publish().for_each(drop);
/// assert!(scene.observers(rogue)?.eq([player]));
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Visibility {
    /// A bit for each of 32 layers that it is on. A client must look at one of them. Default 1.
    pub layers: u32,
    /// Which copy of the place it is in. A client must look at the same. Default 0. See [`EVERY_PHASE`].
    pub phase: u32,
    /// No client sees it.
    pub is_hidden: bool,
    /// It comes into view from this far, if that is further than a client's radius. At most a billion.
    pub seen_from: u32,
    /// Under a cap, it counts as this much nearer than it is. At most a billion.
    pub importance: u32,
}

impl Default for Visibility {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Visibility {
    pub(crate) const PLAIN: Self = Self { layers: 1, phase: 0, is_hidden: false, seen_from: 0, importance: 0 };

    /// Hides it, or shows it.
    #[must_use]
    pub fn hidden(self, is_hidden: bool) -> Self {
        Self { is_hidden, ..self }
    }

    /// Sets its layers.
    #[must_use]
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets its phase.
    #[must_use]
    pub fn in_phase(self, phase: u32) -> Self {
        Self { phase, ..self }
    }

    /// Sets how far it is seen from.
    #[must_use]
    pub fn seen_from(self, seen_from: u32) -> Self {
        Self { seen_from, ..self }
    }

    /// Sets its importance.
    #[must_use]
    pub fn with_importance(self, importance: u32) -> Self {
        Self { importance, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), MoveError> {
        require_all([("seen_from", is_near(self.seen_from)), ("importance", is_near(self.importance))])
    }

    pub(crate) fn admits(&self, viewer: &Viewer) -> bool {
        let shares_phase = self.phase == viewer.phase || self.phase == EVERY_PHASE || viewer.phase == EVERY_PHASE;
        !self.is_hidden && shares_phase && self.layers & viewer.layers != 0
    }

    /// Whether this admits every client that `other` would if it were not hidden.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        !self.is_hidden && (self.phase == other.phase || self.phase == EVERY_PHASE) && other.layers & !self.layers == 0
    }
}

/// How one client looks at the scene. By default, from its hero and by the scene's [`Sight`](crate::Sight).
///
/// A change takes effect in the next update.
///
/// ```
/// # use move_scene::{move_core::*, *};
/// # let mut scene = Scene::new(OpenGround, Rules::default());
/// # let (player, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
/// # scene.give_control(player, Role::Hero, hero)?;
/// let tower = scene.spawn(Unit::at([8000, 0, 0]))?;
/// scene.set_viewer(player, Viewer::default().with_radius(10_000))?;
/// scene.publish().for_each(drop);
/// assert!(scene.observers(tower)?.eq([player]));
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Viewer {
    /// A bit for each layer that it looks at. Default 1.
    pub layers: u32,
    /// The copy of the place that it looks at. Default 0. See [`EVERY_PHASE`].
    pub phase: u32,
    /// In place of the scene's.
    pub radius: Option<u32>,
    /// In place of the scene's.
    pub cap: Option<u32>,
    /// Where it looks from, in place of its hero. With one, it need control no unit, and always sees those that it does.
    pub eye: Option<Eye>,
    /// It sees the units that it controls at any distance. Default false.
    pub always_sees_own: bool,
}

impl Default for Viewer {
    fn default() -> Self {
        Self::PLAIN
    }
}

impl Viewer {
    pub(crate) const PLAIN: Self =
        Self { layers: 1, phase: 0, radius: None, cap: None, eye: None, always_sees_own: false };

    /// Sets its layers.
    #[must_use]
    pub fn on_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Sets its phase.
    #[must_use]
    pub fn in_phase(self, phase: u32) -> Self {
        Self { phase, ..self }
    }

    /// Sets its radius.
    #[must_use]
    pub fn with_radius(self, radius: u32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Sets its cap.
    #[must_use]
    pub fn with_cap(self, cap: u32) -> Self {
        Self { cap: Some(cap), ..self }
    }

    /// Sets its eye.
    #[must_use]
    pub fn with_eye(self, eye: Eye) -> Self {
        Self { eye: Some(eye), ..self }
    }

    /// Has it see the units that it controls at any distance.
    #[must_use]
    pub fn always_seeing_own(self) -> Self {
        Self { always_sees_own: true, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), MoveError> {
        let is_in_range = !matches!(self.eye, Some(Eye::At(point)) if !point.is_in_range());
        require_all([("radius", self.radius.is_none_or(is_near)), ("eye", is_in_range)])
    }

    /// A client learns of its hero's tag, mount and led moves only by seeing it.
    pub(crate) fn sees_own_afar(&self) -> bool {
        self.always_sees_own || self.eye.is_some()
    }

    pub(crate) fn followed_unit(&self) -> Option<UnitId> {
        if let Some(Eye::On(unit)) = self.eye { Some(unit) } else { None }
    }
}

/// Where a spectator, or a player in a cut scene, looks from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Eye {
    /// A point.
    At(Point),
    /// A unit, which the client sees only if it may. When that leaves the scene, the eye stays where it was.
    On(UnitId),
}

/// One client's exception to one unit's [`Visibility`]. It ends when either leaves the scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Tie {
    /// It sees the unit when that is near, though it be hidden, or on another layer or in another phase.
    Revealed,
    /// The same at any distance and under any cap, as for a member of its party.
    Always,
}
