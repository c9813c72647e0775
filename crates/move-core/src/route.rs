//! A planned route, cut at its first link, since a walk goes only that far.

use alloc::vec::Vec;

use crate::{Point, RouteError, Step, Terrain, Trip};

pub(crate) struct Route {
    pub(crate) points: Vec<Point>,
    /// The rest, which begins with a link.
    pub(crate) beyond: Vec<Step>,
}

/// What a unit does when its walk ends at a link.
#[derive(Debug, Clone)]
pub(crate) struct Onward {
    /// Never empty.
    pub(crate) steps: Vec<Step>,
    /// How many waypoints came before these. `None` if they raise no events.
    pub(crate) waypoints_before: Option<u16>,
    /// For the last walk.
    pub(crate) brakes: bool,
    pub(crate) keeps_attitude: bool,
}

/// A body that fits through no way squeezes through the narrow ones.
pub(crate) fn plan(terrain: &dyn Terrain, trip: Trip) -> Result<Vec<Step>, RouteError> {
    let narrow = Trip { radius: 0, ..trip };
    if trip.radius == 0 {
        return terrain.plan(&trip);
    }
    terrain.plan(&Trip { goes_near: false, ..trip }).or_else(|_| terrain.plan(&narrow))
}

impl Route {
    pub(crate) fn new(mut steps: Vec<Step>) -> Self {
        let first_link = steps.iter().position(|step| matches!(step, Step::Cross(_)));
        let beyond = first_link.map_or(Vec::new(), |place| steps.split_off(place));
        Self { points: steps.into_iter().map(Step::end).collect(), beyond }
    }

    pub(crate) fn ends_at_link(&self) -> bool {
        !self.beyond.is_empty()
    }

    /// Only the link, for a behaviour that plans again from its far end.
    pub(crate) fn first_link(&self) -> Option<Onward> {
        let steps = alloc::vec![*self.beyond.first()?];
        Some(Onward { steps, waypoints_before: None, brakes: false, keeps_attitude: false })
    }
}
