//! Who sees whom, as the manual says it, one pair at a time.

use std::collections::{BTreeMap, BTreeSet};

use move_core::{Point, Role, UnitId};
use move_scene::{ClientId, EVERY_PHASE, Eye, SceneError, Tie, UnitRef, Viewer, Visibility};

use super::edit::Edit;
use super::stage::{Mirror, Stage};
use crate::tally;

#[derive(Debug, Default)]
pub(super) struct Model {
    visibilities: BTreeMap<UnitId, Visibility>,
    viewers: BTreeMap<ClientId, Viewer>,
    ties: BTreeMap<(ClientId, UnitId), Tie>,
}

fn admits(visibility: Visibility, viewer: Viewer) -> bool {
    let phases = [visibility.phase, viewer.phase];
    let shares_phase = phases[0] == phases[1] || phases.contains(&EVERY_PHASE);
    !visibility.is_hidden && visibility.layers & viewer.layers != 0 && shares_phase
}

fn distance_squared(from: Point, to: Point) -> u64 {
    let ([x, _, z], [to_x, _, to_z]) = (from.round(), to.round());
    u64::from(x.abs_diff(to_x)).pow(2) + u64::from(z.abs_diff(to_z)).pow(2)
}

impl Model {
    pub(super) fn take(&mut self, edit: &Edit, outcome: Result<Vec<(UnitId, Visibility)>, SceneError>, scene: &Stage) {
        let Ok(added) = outcome else { return };
        self.visibilities.extend(added);
        match *edit {
            Edit::Visibility(unit, visibility) => _ = self.visibilities.insert(unit, visibility),
            Edit::Viewer(client, viewer) => _ = self.viewers.insert(client, viewer),
            Edit::Tie(client, unit, Some(tie)) => _ = self.ties.insert((client, unit), tie),
            Edit::Tie(client, unit, None) => _ = self.ties.remove(&(client, unit)),
            Edit::Disconnect(client) => _ = self.viewers.remove(&client),
            Edit::Despawn(unit) => {
                for (&client, viewer) in self.viewers.iter_mut().filter(|(_, it)| it.eye == Some(Eye::On(unit))) {
                    viewer.eye = scene.viewer(client).expect("it is there").eye;
                    assert!(matches!(viewer.eye, Some(Eye::At(_))), "an eye stays where its unit was");
                }
            }
            _ => {}
        }
    }

    fn viewer(&self, client: ClientId) -> Viewer {
        self.viewers.get(&client).copied().unwrap_or_default()
    }

    pub(super) fn check_rules(&self, scene: &Stage) {
        scene.units().for_each(|unit| assert_eq!(unit.visibility(), self.visibilities[&unit.id()]));
        for client in scene.clients() {
            assert_eq!(scene.viewer(client), Ok(self.viewer(client)));
            for unit in scene.units().take(12).map(|unit| unit.id()) {
                assert_eq!(scene.tie(client, unit), Ok(self.ties.get(&(client, unit)).copied()));
            }
        }
    }

    /// `old_tags` are those of the units that it saw before this publication.
    pub(super) fn check_view(
        &self,
        scene: &Stage,
        client: ClientId,
        old_tags: &BTreeMap<UnitId, u32>,
        mirror: &Mirror,
    ) {
        let view = View::new(self, scene, client, old_tags);
        for known in mirror.values() {
            let unit = scene.unit(known.unit).expect("a unit in view is in the scene");
            assert!(view.may_see(&unit), "client {client} has {}, which it may not see", known.unit);
            assert_eq!(known.tag, unit.tag());
            if view.is_deaf_to(&unit) {
                continue;
            }
            assert_eq!(known.look.carrier, unit.look().carrier);
            assert!(known.look.carrier.is_none_or(|slot| mirror.contains_key(&slot)), "a carrier is in view");
            let faced = known.look.faces.and_then(|faced| scene.unit(faced)).map(|faced| faced.visibility());
            let is_kept_from =
                |faced: Visibility| !admits(faced, view.viewer) && admits(unit.visibility(), view.viewer);
            assert!(
                !faced.is_some_and(|faced| faced.is_hidden || is_kept_from(faced)),
                "{} gives one away",
                known.unit
            );
        }
        let seen: BTreeSet<_> = mirror.values().map(|known| known.unit).collect();
        if scene.sight().period.is_zero() {
            assert_eq!(seen, view.expected(), "the view of client {client}");
        }
        for unit in scene.units().filter(|unit| view.is_always_seen(unit) && unit.carrier().is_none()) {
            assert!(seen.contains(&unit.id()) || view.is_deaf_to(&unit), "client {client} always sees {}", unit.id());
        }
    }
}

struct View<'a> {
    model: &'a Model,
    scene: &'a Stage,
    client: ClientId,
    viewer: Viewer,
    eye: Option<Point>,
    is_blind: bool,
    old_tags: &'a BTreeMap<UnitId, u32>,
}

impl<'a> View<'a> {
    fn new(model: &'a Model, scene: &'a Stage, client: ClientId, old_tags: &'a BTreeMap<UnitId, u32>) -> Self {
        let own = || Role::ALL.iter().filter_map(|&role| scene.unit(scene.controlled(client, role)?));
        let viewer = model.viewer(client);
        let eye = match viewer.eye {
            Some(Eye::At(point)) => Some(point),
            Some(Eye::On(unit)) => scene.unit(unit).map(|unit| unit.position()),
            _ => own().next().map(|unit| unit.position()),
        };
        let is_blind = own().any(|unit| scene.now() > unit.to_mover().sees_until());
        Self { model, scene, client, viewer, eye, is_blind, old_tags }
    }

    fn owns(&self, unit: &UnitRef<'_>) -> bool {
        unit.owner().is_some_and(|(owner, _)| owner == self.client)
    }

    fn is_deaf_to(&self, unit: &UnitRef<'_>) -> bool {
        self.is_blind && !self.owns(unit)
    }

    fn tie(&self, unit: &UnitRef<'_>) -> Option<Tie> {
        self.model.ties.get(&(self.client, unit.id())).copied()
    }

    fn it_or_a_passenger(&self, unit: &UnitRef<'_>, holds: impl Fn(&UnitRef<'_>) -> bool) -> bool {
        holds(unit) || unit.passengers().filter_map(|rider| self.scene.unit(rider)).any(|rider| holds(&rider))
    }

    fn may_see(&self, unit: &UnitRef<'_>) -> bool {
        admits(self.model.visibilities[&unit.id()], self.viewer)
            || self.tie(unit).is_some()
            || self.it_or_a_passenger(unit, |unit| self.owns(unit))
    }

    fn is_always_seen(&self, unit: &UnitRef<'_>) -> bool {
        self.tie(unit) == Some(Tie::Always)
            || (self.owns(unit) && (self.viewer.always_sees_own || self.viewer.eye.is_some()))
    }

    fn margin(&self, unit: &UnitRef<'_>) -> u32 {
        if self.old_tags.contains_key(&unit.id()) { self.scene.sight().margin } else { 0 }
    }

    fn is_near(&self, unit: &UnitRef<'_>) -> bool {
        let (sight, margin) = (self.scene.sight(), self.margin(unit));
        let reach = self.viewer.radius.unwrap_or(sight.radius).max(unit.visibility().seen_from) + margin;
        self.eye.is_some_and(|eye| {
            distance_squared(eye, unit.position()) <= u64::from(reach).pow(2)
                && sight.height.is_none_or(|height| eye.y.dist(unit.position().y) <= height + margin)
        })
    }

    fn expected(&self) -> BTreeSet<UnitId> {
        let is_in_reach = |unit: &UnitRef<'_>| match self.is_deaf_to(unit) {
            true => self.old_tags.get(&unit.id()) == Some(&unit.tag()),
            false => self.is_near(unit) || self.it_or_a_passenger(unit, |unit| self.is_always_seen(unit)),
        };
        let mut units: Vec<_> = self.scene.units().filter(|unit| self.may_see(unit) && is_in_reach(unit)).collect();
        drop_lone_riders(&mut units);
        if let Some(cap) = self.viewer.cap.or(self.scene.sight().cap).filter(|_| !self.is_blind) {
            let is_kept =
                |unit: &UnitRef<'_>| self.it_or_a_passenger(unit, |it| self.owns(it) || self.is_always_seen(it));
            units.sort_by_key(|unit| {
                let distance = self.eye.map_or(0, |eye| distance_squared(eye, unit.position()).isqrt() as i64);
                (!is_kept(unit), distance - i64::from(unit.visibility().importance + 2 * self.margin(unit)), unit.id())
            });
            let room = units.iter().filter(|unit| is_kept(unit)).count().max(cap as usize);
            (units.len() > room).then(|| tally::count("capped"));
            units.truncate(room);
            drop_lone_riders(&mut units);
        }
        units.iter().filter(|unit| unit.carrier().is_some()).for_each(|_| tally::count("rider"));
        self.is_blind.then(|| tally::count("blind"));
        units.iter().map(UnitRef::id).collect()
    }
}

fn drop_lone_riders(units: &mut Vec<UnitRef<'_>>) {
    let ids: BTreeSet<_> = units.iter().map(UnitRef::id).collect();
    units.retain(|unit| unit.carrier().is_none_or(|carrier| ids.contains(&carrier)));
}
