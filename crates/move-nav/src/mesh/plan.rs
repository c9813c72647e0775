//! Whole routes: whether there is one, where it ends, and its steps.

use alloc::vec;
use alloc::vec::Vec;

use move_core::{Point, RouteError, Step, Trip};

use super::closest::distance_squared;
use super::funnel;
use super::ground::Ground;
use super::labels::Labels;
use super::limits::COST_PERCENT_MIN;
use super::regions::Regions;
use super::search::{self, Gate};
use super::walk::Exit;
use super::waypoints::Waypoint;

pub(super) struct Planner<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) regions: &'a Regions,
    pub(super) labels: &'a Labels,
    pub(super) search_limit: u32,
}

impl Planner<'_> {
    pub(super) fn can_reach(&self, faces @ [start, goal]: [u32; 2], takes_links: bool) -> bool {
        self.labels.are_together(self.regions, faces, takes_links)
            || (takes_links && self.labels.reach(self.regions, start, true).has(goal))
    }

    pub(super) fn plan(&self, trip: &Trip) -> Result<Vec<Step>, RouteError> {
        let start = self.ground.waypoint(trip.from).ok_or(RouteError::StartBlocked)?;
        let goal = self.ground.waypoint(trip.to);
        match goal {
            Some(goal) if self.can_reach([start.footing.face, goal.footing.face], trip.takes_links) => {
                self.steps(start, goal, trip.takes_links)
            }
            _ if trip.goes_near => match self.nearest_goal(start, trip)? {
                Some(goal) => self.steps(start, goal, trip.takes_links),
                None => Ok(vec![Step::Walk(trip.from)]),
            },
            Some(_) => Err(RouteError::Unreachable),
            None => Err(RouteError::GoalBlocked),
        }
    }

    /// `None` if the start is as near as any.
    fn nearest_goal(&self, start: Waypoint, trip: &Trip) -> Result<Option<Waypoint>, RouteError> {
        let reach = self.labels.reach(self.regions, start.footing.face, trip.takes_links);
        let closest = self.ground.closest(trip.to, reach.bounds, self.search_limit, |face| reach.has(face))?;
        let gap = |point: Point| distance_squared(point.round(), trip.to.round());
        Ok(closest.filter(|&end| gap(end) < gap(trip.from)).and_then(|end| self.ground.waypoint(end)))
    }

    /// The route is planned between whole points, so that it is clear as clients are told it. An end between whole
    /// units is then joined on: straight if that is clear too, and otherwise by way of its whole point.
    fn steps(&self, start: Waypoint, goal: Waypoint, takes_links: bool) -> Result<Vec<Step>, RouteError> {
        let (first, last) = (self.rounded(start), self.rounded(goal));
        let mut steps = self.steps_between(first, last, takes_links)?;
        let is_clear = |from: Point, to: Point| self.ground.leg(from, to).is_ok();
        if first.point != start.point && !matches!(steps[0], Step::Walk(next) if is_clear(start.point, next)) {
            steps.insert(0, Step::Walk(first.point));
        }
        if last.point != goal.point {
            let before = steps.len().checked_sub(2).map_or(start.point, |index| steps[index].end());
            steps.pop_if(|step| matches!(step, Step::Walk(_)) && is_clear(before, goal.point));
            steps.push(Step::Walk(goal.point));
        }
        Ok(steps)
    }

    /// The nearest whole point, unless a border is in the way.
    fn rounded(&self, end: Waypoint) -> Waypoint {
        let point = Point::from(end.point.round());
        let rounded = (point != end.point).then(|| self.ground.waypoint(point)).flatten();
        let joins = |one: &Waypoint, other: &Waypoint| self.ground.joins(one.footing, other.footing);
        rounded.filter(|rounded| joins(&end, rounded) && joins(rounded, &end)).unwrap_or(end)
    }

    fn steps_between(&self, start: Waypoint, goal: Waypoint, takes_links: bool) -> Result<Vec<Step>, RouteError> {
        if self.is_straight_and_cheapest(start, goal) {
            return Ok(vec![Step::Walk(goal.point)]);
        }
        let gates = search::corridor(self.ground, [start.footing, goal.footing], takes_links, self.search_limit)?;
        let mut steps = Vec::new();
        let mut from = start;
        for stretch in gates.split_inclusive(|gate| matches!(gate, Gate::Link(_))) {
            let Some(&Gate::Link(index)) = stretch.last() else {
                self.walk(from, stretch, goal, &mut steps)?;
                return Ok(steps);
            };
            let link = self.ground.geometry.parts.crossings[index as usize].link();
            let end = |point| self.ground.waypoint(point).ok_or(RouteError::Unreachable);
            if from.point != link.from {
                self.walk(from, stretch, end(link.from)?, &mut steps)?;
            }
            steps.push(Step::Cross(link));
            from = end(link.to)?;
        }
        if from.point != goal.point || steps.is_empty() {
            self.walk(from, &[], goal, &mut steps)?;
        }
        Ok(steps)
    }

    /// No link is shorter than its span, so nothing beats a clear leg over the cheapest ground.
    fn is_straight_and_cheapest(&self, start: Waypoint, goal: Waypoint) -> bool {
        let ground = self.ground;
        let is_cheapest = |face| ground.area(face).cost_percent == COST_PERCENT_MIN;
        let mut is_all_cheapest = true;
        let passed = |exit: Exit| is_all_cheapest &= is_cheapest(exit.face);
        ground.walk(start.footing.face, start.footing.at, goal.footing.at, passed).is_ok_and(|face| {
            is_all_cheapest
                && is_cheapest(face)
                && ground.joined_at(face, goal.footing.at, |other| other == goal.footing.face).is_some()
        })
    }

    /// Adds the legs through the edges among `gates`.
    fn walk(&self, start: Waypoint, gates: &[Gate], goal: Waypoint, steps: &mut Vec<Step>) -> Result<(), RouteError> {
        let edges = gates.iter().filter_map(|gate| if let Gate::Edge(edge) = *gate { Some(edge) } else { None });
        let bends = funnel::bends(&self.ground.geometry.parts, start.footing.at, edges, goal.footing.at);
        let waypoints = self.ground.waypoints(start.footing, &bends, goal.footing).ok_or(RouteError::Unreachable)?;
        steps.extend(waypoints.iter().chain([&goal]).map(|waypoint| Step::Walk(waypoint.point)));
        Ok(())
    }
}
