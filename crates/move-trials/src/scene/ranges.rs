//! Groups, zones, watches and hit checks: what a host may ask for, and what must hold of the answers.

use std::collections::{BTreeMap, BTreeSet};

use move_core::{Event, EventKind, Fixed, HISTORY, Instant, Point, Source, UnitId, WatchId, ZoneId};
use move_nav::Grid;
use move_scene::{Hit, Scene, SceneError, UnitRef, Watch, Zone};

use super::world::{self, spot};
use crate::dice::Dice;

/// Ids are drawn from below this, so some are dead or of the other kind.
const IDS: u32 = 8;

/// A circle that can be checked by distance alone.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Circle {
    centre: Point,
    radius: u32,
}

#[derive(Debug, Clone)]
pub(crate) enum Edit {
    SetGroups(UnitId, u32),
    AddZone(Zone, Option<Circle>),
    /// With the other unit and the distance, if it is for one unit and from centre to centre.
    AddWatch(UnitId, Watch, Option<(UnitId, u32)>),
    RemoveZone(ZoneId),
    RemoveWatch(WatchId),
}

fn unit(dice: &mut Dice, scene: &Scene<Grid>) -> UnitId {
    let place = dice.pick(&[0, 0, 1, 2, 3, 4]);
    scene.units().nth(place).map_or(UnitId::new(place as u32), |unit| unit.id())
}

fn groups(dice: &mut Dice) -> u32 {
    dice.pick(&[3, 1, 2, u32::MAX, 1 << 31, 0])
}

/// Often where a unit is or soon will be.
fn place(dice: &mut Dice, scene: &Scene<Grid>) -> Point {
    let ahead = scene.unit(unit(dice, scene)).map(|unit| unit.position_at(scene.now() + dice.span()));
    ahead.filter(|_| dice.any()).unwrap_or_else(|| spot(dice, scene.terrain()).into())
}

fn zone(dice: &mut Dice, scene: &Scene<Grid>) -> Edit {
    let circle = Circle { centre: place(dice, scene), radius: dice.amount(400) };
    let shape = dice.below(4);
    let mut zone = match shape {
        0..=1 => Zone::circle(circle.centre, circle.radius),
        2 => Zone::rectangle(circle.centre, spot(dice, scene.terrain())),
        _ => Zone::polygon((0..2 + dice.below(5)).map(|_| spot(dice, scene.terrain()))),
    };
    if dice.any() {
        zone = zone.with_modifier(world::modifier(dice));
    }
    match dice.below(6) {
        0..=2 => Edit::AddZone(zone, (shape <= 1).then_some(circle)),
        3 => Edit::AddZone(zone.between_heights(dice.signed(20), dice.signed(200)), None),
        4 => Edit::AddZone(zone.for_groups(groups(dice)), None),
        _ => Edit::AddZone(zone.edge_to_edge(), None),
    }
}

impl Edit {
    pub(crate) fn draw(dice: &mut Dice, scene: &Scene<Grid>) -> Self {
        let owner = unit(dice, scene);
        match dice.below(12) {
            0..=3 => zone(dice, scene),
            4..=5 => {
                let other = unit(dice, scene);
                let distance = dice.amount(600);
                Self::AddWatch(owner, Watch::unit(other, distance), Some((other, distance)))
            }
            6..=7 => Self::AddWatch(owner, Watch::groups(groups(dice), dice.amount(600)).edge_to_edge(), None),
            8..=9 => Self::SetGroups(owner, groups(dice)),
            10 => Self::RemoveZone(ZoneId(dice.below(IDS).into())),
            _ => Self::RemoveWatch(WatchId(dice.below(IDS).into())),
        }
    }

    pub(crate) fn apply(&self, scene: &mut Scene<Grid>) -> Result<(), SceneError> {
        match *self {
            Self::SetGroups(unit, groups) => scene.set_groups(unit, groups),
            Self::AddZone(ref zone, _) => scene.add_zone(zone.clone()).map(drop),
            Self::AddWatch(owner, watch, _) => scene.add_watch(owner, watch).map(drop),
            Self::RemoveZone(zone) => scene.remove_zone(zone),
            Self::RemoveWatch(watch) => scene.remove_watch(watch),
        }
    }
}

/// Who is in what, as the events tell it.
#[derive(Debug, Default)]
pub(super) struct Ledger {
    /// By id, which counts up from 0.
    added: Vec<Edit>,
    members: BTreeMap<u64, BTreeSet<UnitId>>,
}

/// One who is in may be up to a unit outside.
fn check_member(unit: UnitRef<'_>, circle: Circle, members: &BTreeSet<UnitId>) {
    let is_member = members.contains(&unit.id());
    let reach = Fixed::from(circle.radius) + if is_member { Fixed::ONE } else { Fixed::ZERO };
    let at = unit.position();
    assert_eq!(circle.centre.is_within(reach, at), is_member, "unit {} at {at}, and {circle:?}", unit.id());
}

impl Ledger {
    /// The scene has accepted it.
    pub(super) fn take_edit(&mut self, edit: &Edit) {
        if matches!(edit, Edit::AddZone(..) | Edit::AddWatch(..)) {
            self.added.push(edit.clone());
        }
    }

    pub(super) fn check(&mut self, scene: &Scene<Grid>, events: &[Event]) {
        for event in events {
            let is_in_turn = match event.kind {
                EventKind::EnteredZone { zone, .. } => self.members.entry(zone.0).or_default().insert(event.unit),
                EventKind::LeftZone { zone, .. } => self.members.entry(zone.0).or_default().remove(&event.unit),
                EventKind::EnteredRange { watch, other, .. } => self.members.entry(watch.0).or_default().insert(other),
                EventKind::LeftRange { watch, other, .. } => self.members.entry(watch.0).or_default().remove(&other),
                _ => true,
            };
            assert!(is_in_turn, "entering and leaving take turns: {event:?}");
        }
        let mut in_zones = BTreeSet::new();
        for (edit, id) in self.added.iter().zip(0..) {
            let in_zone = scene.units_in_zone(ZoneId(id)).ok().map(BTreeSet::from_iter);
            in_zones.extend(in_zone.iter().flatten().copied());
            let told = in_zone.or_else(|| scene.units_in_range(WatchId(id)).ok().map(BTreeSet::from_iter));
            let members = self.members.entry(id).or_default();
            assert_eq!(told.as_ref().unwrap_or(&BTreeSet::new()), members, "the events tell who is in {id}");
            match *edit {
                _ if told.is_none() => {}
                Edit::AddZone(_, Some(circle)) => scene.units().for_each(|unit| check_member(unit, circle, members)),
                Edit::AddWatch(owner, _, Some((other, radius))) => {
                    let [owner, other] = [owner, other].map(|unit| scene.unit(unit).expect("it ends with its units"));
                    check_member(other, Circle { centre: owner.position(), radius }, members);
                }
                _ => {}
            }
        }
        for unit in scene.units().filter(|unit| !in_zones.contains(&unit.id())) {
            assert!(unit.effects().iter().all(|effect| effect.source() != Source::Zone), "mud sticks to {}", unit.id());
        }
    }

    /// The first instant up to `limit` at which a zone may change a unit's speed. `twin` is not ahead of `now`.
    pub(super) fn next_border(&self, twin: &Scene<Grid>, now: Instant, limit: Instant) -> Instant {
        if self.added.is_empty() {
            return limit;
        }
        let mut ahead = twin.clone();
        ahead.advance_to(limit);
        let is_border =
            |event: &Event| matches!(event.kind, EventKind::EnteredZone { .. } | EventKind::LeftZone { .. });
        let first = ahead.drain_events().find(|event| event.at > now && is_border(event));
        first.map_or(limit, |event| event.at)
    }
}

/// Makes a hit check on both scenes, whose indexes differ in age.
pub(super) fn check_hit(dice: &mut Dice, scene: &mut Scene<Grid>, twin: &mut Scene<Grid>) {
    let at = scene.now() - dice.span().min(2 * HISTORY);
    let past = scene.unit(unit(dice, scene)).map(|unit| unit.position_at(at));
    let origin = past.filter(|_| dice.any()).unwrap_or_else(|| place(dice, scene));
    let reach = dice.amount(600);
    let circle = Hit::circle(origin, reach).at(at);
    trace!("{}: {circle:?}", scene.now());
    if let Ok(mut found) = scene.hits(circle) {
        found.sort();
        let within = scene.units().filter(|unit| origin.is_within(reach.into(), unit.position_at(at)));
        assert_eq!(found, within.map(|unit| unit.id()).collect::<Vec<_>>(), "the index misses no unit");
    }
    let hit = match dice.any() {
        true => Hit::cone(origin, dice.heading(), reach, dice.amount(361)),
        false => Hit::line(origin, place(dice, scene), reach),
    };
    let hit = dice.pick(&[hit, hit.edge_to_edge(), hit.in_sight()]).at(at);
    assert_eq!(scene.hits(hit), twin.hits(hit), "the twin finds the same units");
}
