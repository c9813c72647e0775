//! Zones and watches by brute force, on a scene that has none. It tests every pair every 100 µs, and every microsecond
//! while some pair is near enough to a border to cross it within one step.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use move_core::{EventKind, Instant, Modifier, OpenGround, Point, UnitId, WatchId, ZoneId};
use move_scene::{Command, Scene};

use super::script::{Step, Trigger};

const STEP: Duration = Duration::from_micros(100);
const HYSTERESIS: f64 = 0.125;
const MUD_KEY: u64 = 99;

struct Seen {
    id: UnitId,
    position: Point,
    radius: f64,
    groups: u32,
    /// The furthest that it goes in one step.
    stride: f64,
}

pub(super) struct Model {
    pub(super) scene: Scene<OpenGround>,
    pub(super) events: Vec<(Instant, UnitId, EventKind)>,
    triggers: BTreeMap<u64, Trigger>,
    issued: u64,
    inside: BTreeSet<(u64, UnitId)>,
    percents: BTreeMap<UnitId, i32>,
}

/// How far outside it is, or `None` if the trigger is not for it.
fn gap(trigger: &Trigger, owner: Option<&Seen>, unit: &Seen) -> Option<f64> {
    let is_wanted = trigger.groups.is_none_or(|groups| groups & unit.groups != 0)
        && trigger.target.is_none_or(|target| target == unit.id)
        && trigger.owner != Some(unit.id);
    if !is_wanted {
        return None;
    }
    let point = unit.position - owner.map_or(Point::ZERO, |owner| owner.position);
    let radii = if trigger.edge_to_edge { unit.radius + owner.map_or(0.0, |owner| owner.radius) } else { 0.0 };
    let y = point.y.to_bits() as f64 / 65_536.0;
    let above = trigger.heights.map_or(f64::MIN, |[low, high]| (f64::from(low) - y).max(y - f64::from(high)));
    Some((trigger.figure.signed_distance(point) - radii).max(above))
}

impl Model {
    pub(super) fn new(scene: Scene<OpenGround>) -> Self {
        Self {
            scene,
            events: Vec::new(),
            triggers: BTreeMap::new(),
            issued: 0,
            inside: BTreeSet::new(),
            percents: BTreeMap::new(),
        }
    }

    pub(super) fn take(&mut self, at: Instant, step: &Step) {
        self.scene.advance_to(self.scene.now());
        loop {
            let is_close = self.look();
            if self.scene.now() == at {
                break;
            }
            // A unit may start or turn when it wakes, so no step goes past that.
            let wakes = self.scene.units().flat_map(|unit| [Some(unit.next_wake()), unit.next_replan().map(|it| it.1)]);
            let next = self.scene.now() + if is_close { Duration::from_micros(1) } else { STEP };
            self.scene.advance_to(wakes.flatten().fold(next.min(at), Instant::min));
        }
        self.scene.advance_to(at);
        match *step {
            Step::Add(ref trigger) if self.is_alive(trigger) => {
                self.triggers.insert(self.issued, trigger.clone());
                self.issued += 1;
            }
            Step::Add(_) => {}
            Step::Remove(id) => self.end(|other, _| other == id, None),
            Step::Despawn(unit) => {
                step.apply(&mut self.scene);
                self.end(|_, trigger| [trigger.owner, trigger.target].contains(&Some(unit)), Some(unit));
            }
            _ => step.apply(&mut self.scene),
        }
        self.look();
    }

    fn is_alive(&self, trigger: &Trigger) -> bool {
        [trigger.owner, trigger.target].into_iter().flatten().all(|unit| self.scene.unit(unit).is_some())
    }

    fn end(&mut self, ends: impl Fn(u64, &Trigger) -> bool, gone: Option<UnitId>) {
        let leaving = self.inside.iter().filter(|&&(id, unit)| ends(id, &self.triggers[&id]) || Some(unit) == gone);
        self.flip(leaving.copied().collect());
        self.triggers.retain(|&id, trigger| !ends(id, trigger));
    }

    /// Returns whether any pair is close to crossing.
    fn look(&mut self) -> bool {
        let see = |unit: move_scene::UnitRef<'_>| Seen {
            id: unit.id(),
            position: unit.position(),
            radius: unit.radius().into(),
            groups: unit.groups(),
            stride: unit.velocity().to_f64().iter().map(|rate| rate.abs() * STEP.as_secs_f64()).sum(),
        };
        let units: Vec<Seen> = self.scene.units().map(see).collect();
        let leeway = f64::from((self.scene.now().as_micros().trailing_zeros() / 5).min(4)) / 1024.0;
        let mut is_close = false;
        let mut flips = Vec::new();
        for (&id, trigger) in &self.triggers {
            let owner = units.iter().find(|unit| Some(unit.id) == trigger.owner);
            for unit in &units {
                let is_inside = self.inside.contains(&(id, unit.id));
                let gap = gap(trigger, owner, unit).unwrap_or(f64::MAX);
                let left = if is_inside { HYSTERESIS - gap } else { gap };
                is_close |= left <= unit.stride + owner.map_or(0.0, |owner| owner.stride) + 0.03;
                if left < leeway || (left == leeway && !is_inside) {
                    flips.push((id, unit.id));
                }
            }
        }
        let has_flipped = !flips.is_empty();
        if has_flipped {
            self.flip(flips);
        }
        is_close || has_flipped
    }

    fn flip(&mut self, mut flips: Vec<(u64, UnitId)>) {
        flips.sort_by_key(|pair| (!self.inside.contains(pair), self.triggers[&pair.0].owner.is_some(), *pair));
        for &(id, other) in &flips {
            let enters = !self.inside.remove(&(id, other)) && self.inside.insert((id, other));
            let (unit, kind) = match (self.triggers[&id].owner, enters) {
                (None, true) => (other, EventKind::EnteredZone { zone: ZoneId(id), key: 0 }),
                (None, false) => (other, EventKind::LeftZone { zone: ZoneId(id), key: 0 }),
                (Some(owner), true) => (owner, EventKind::EnteredRange { watch: WatchId(id), key: 0, other }),
                (Some(owner), false) => (owner, EventKind::LeftRange { watch: WatchId(id), key: 0, other }),
            };
            self.events.push((self.scene.now(), unit, kind));
        }
        flips.into_iter().for_each(|(_, unit)| self.update_speed(unit));
    }

    fn update_speed(&mut self, unit: UnitId) {
        let zones = self.inside.iter().rev().filter(|pair| pair.1 == unit);
        let percent = zones.into_iter().find_map(|(id, _)| self.triggers[id].percent).unwrap_or(0);
        if self.percents.insert(unit, percent).unwrap_or(0) != percent {
            let modifier = Modifier::percent(percent);
            // It may be gone.
            let _ = self.scene.command(unit, Command::AddModifier { key: MUD_KEY, modifier, lasting: None });
        }
    }
}
