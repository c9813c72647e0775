//! A unit to spawn.

use move_core::{Attributes, Grants, Heading, Point, Terms};

use crate::visibility::Visibility;

/// What to [spawn](crate::Scene::spawn).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Unit {
    /// Where.
    pub position: Point,
    /// Which way it faces.
    pub facing: Heading,
    /// Its own speed.
    pub attributes: Attributes,
    /// The id of its gaits in the scene's speed table.
    pub gait_speeds: Option<u32>,
    /// What a client that controls it may ask for.
    pub grants: Grants,
    /// A number of the host's own that observers get, such as which model to draw.
    pub tag: u32,
    /// The radius of its body. See [`Mover::set_radius`](move_core::Mover::set_radius).
    #[cfg_attr(feature = "serde", serde(default))]
    pub radius: u32,
    /// A bit for each of the host's 32 groups that it is in. Zones, watches and hit checks can be for some groups only.
    #[cfg_attr(feature = "serde", serde(default))]
    pub groups: u32,
    /// Who may see it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub visibility: Visibility,
}

impl Unit {
    /// A unit at a point, with no speed yet.
    pub fn at(position: impl Into<Point>) -> Self {
        Self {
            position: position.into(),
            facing: Heading::default(),
            attributes: Attributes::default(),
            gait_speeds: None,
            grants: Grants::default(),
            tag: 0,
            radius: 0,
            groups: 0,
            visibility: Visibility::default(),
        }
    }

    /// Sets its base speed, in units per second.
    #[must_use]
    pub fn with_speed(mut self, speed: i32) -> Self {
        self.attributes.base = Terms::speed(speed);
        self
    }

    /// Sets all its attributes.
    #[must_use]
    pub fn with_attributes(self, attributes: Attributes) -> Self {
        Self { attributes, ..self }
    }

    /// Sets the id of its gaits.
    #[must_use]
    pub fn with_gait_speeds(self, id: u32) -> Self {
        Self { gait_speeds: Some(id), ..self }
    }

    /// Sets its grants.
    #[must_use]
    pub fn with_grants(self, grants: Grants) -> Self {
        Self { grants, ..self }
    }

    /// Sets its radius.
    #[must_use]
    pub fn with_radius(self, radius: u32) -> Self {
        Self { radius, ..self }
    }

    /// Sets its groups.
    #[must_use]
    pub fn with_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Sets its visibility.
    #[must_use]
    pub fn with_visibility(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }

    /// Sets its tag.
    #[must_use]
    pub fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }
}
