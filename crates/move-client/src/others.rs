//! The units in view, as the server last told them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::iter;

use move_core::{Course, FlightKind, Instant, Look, Movement, Sighting, Trajectory, UnitId, Update};

use crate::outbox::Outbox;
use crate::pose::{Blend, rounded_facing};
use crate::sketch::{Clocks, SketchedPose, Stretch};
use crate::{ClientEvent, Pose, Settings};

/// The most units that a client keeps in view. More are ignored.
pub const OTHERS_MAX: usize = 1 << 16;
/// The most movements of one unit that wait out the delay. Past that, the oldest is skipped.
const DELAYED_MAX: usize = 32;

/// A movement that came from the server.
#[derive(Debug, Clone)]
pub(crate) struct Told {
    pub(crate) trajectory: Trajectory,
    pub(crate) flight: Option<FlightKind>,
    rounds_corners: bool,
}

impl Told {
    pub(crate) fn new(movement: &Movement) -> Self {
        let mut told = Self { trajectory: Trajectory::new(movement), flight: None, rounds_corners: false };
        told.label(movement);
        told
    }

    /// A movement with no direction of its own, such as a jump on the spot, keeps the facing before it.
    pub(crate) fn replace(&mut self, movement: &Movement) {
        self.trajectory.replace(movement);
        self.label(movement);
    }

    fn label(&mut self, movement: &Movement) {
        self.flight = if let Course::Flight(flight) = movement.course { Some(flight.kind) } else { None };
        self.rounds_corners = self.flight.is_none() && movement.facing.is_none();
    }

    pub(crate) fn pose(&self, at: Instant, unit: UnitId, tag: u32, look: Look) -> Pose {
        let (trajectory, facing) = (&self.trajectory, self.trajectory.facing_at(at));
        let facing =
            if self.rounds_corners { rounded_facing(|at| trajectory.position_at(at), at, facing) } else { facing };
        let flight = self.flight.filter(|_| at < trajectory.end());
        Pose { unit, tag, position: trajectory.position_at(at), facing, speed: trajectory.speed_at(at), flight, look }
    }
}

#[derive(Debug, Clone)]
struct Other {
    unit: UnitId,
    tag: u32,
    look: Look,
    told: Told,
    /// With a delay, what is shown until each later movement starts, oldest first.
    before: Vec<(Told, Blend, Instant)>,
    blend: Blend,
    /// The last three in floats, with the newest first. Empty until it is next sketched.
    stretches: Vec<Stretch>,
}

/// The two clocks of a frame.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) now: Instant,
    /// The instant of the server's clock at which others are shown.
    pub(crate) shown: Instant,
    pub(crate) settings: &'a Settings,
}

impl Other {
    fn pose(&self, frame: Frame<'_>) -> Pose {
        let earlier = self.before.iter().find(|&&(_, _, until)| frame.shown < until);
        let (told, blend) = earlier.map_or((&self.told, &self.blend), |(told, blend, _)| (told, blend));
        blend.apply(told.pose(frame.shown, self.unit, self.tag, self.look), frame.now)
    }

    fn sketch(&mut self, clocks: &Clocks) -> SketchedPose {
        if self.stretches.is_empty() {
            let before = self.before.iter().rev().map(|(told, blend, until)| (told, blend, *until));
            for (told, blend, until) in iter::once((&self.told, &self.blend, Instant::MAX)).chain(before) {
                self.stretches.push(Stretch::new(&told.trajectory, told.flight, told.rounds_corners, blend, until));
            }
        }
        let shown = self.stretches.iter().rposition(|stretch| stretch.is_shown(clocks)).unwrap_or(0);
        self.stretches[shown].pose(clocks, self.unit, self.tag, self.look)
    }

    /// A passenger's own movement is still where it boarded, so it goes on from where its carrier is shown.
    fn alight(&mut self, sighting: &Sighting, seat: Option<Pose>, frame: Frame<'_>) {
        self.before.clear();
        self.told.replace(&sighting.movement);
        self.look = sighting.look;
        let truth = self.told.pose(frame.shown, self.unit, self.tag, self.look);
        let blend = |seat| Blend::between(&seat, &truth, frame.now, frame.settings.blend_others, frame.settings);
        self.blend = seat.map(blend).unwrap_or_default();
    }

    fn change(&mut self, sighting: &Sighting, sent: Instant, frame: Frame<'_>) {
        // The two meet when the new one takes over, which with a delay is still to come.
        let meeting = Frame { now: frame.now + sent.since(frame.shown), shown: frame.shown.max(sent), ..frame };
        let old = self.pose(meeting);
        self.before.retain(|&(_, _, until)| frame.shown < until);
        if frame.shown < sent {
            self.before.drain(..(self.before.len() + 1).saturating_sub(DELAYED_MAX));
            self.before.push((self.told.clone(), self.blend, sent));
        }
        self.told.replace(&sighting.movement);
        self.look = sighting.look;
        let truth = Pose { flight: self.told.flight, ..self.told.pose(meeting.shown, self.unit, self.tag, self.look) };
        self.blend = Blend::between(&old, &truth, meeting.now, frame.settings.blend_others, frame.settings);
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Others(BTreeMap<u32, Other>);

impl Others {
    pub(crate) fn apply(&mut self, update: &Update, frame: Frame<'_>, out: &mut Outbox) {
        for other in update.left.iter().filter_map(|slot| self.0.remove(slot)) {
            out.tell(ClientEvent::Left(other.unit));
        }
        for sighting @ &Sighting { unit, tag, look, .. } in &update.entered {
            let other = Other {
                unit,
                tag,
                look,
                told: Told::new(&sighting.movement),
                before: Vec::new(),
                blend: Blend::default(),
                stretches: Vec::new(),
            };
            let has_room = self.0.len() < OTHERS_MAX;
            match self.0.entry(unit.slot) {
                Entry::Occupied(mut known) => out.tell(ClientEvent::Left(known.insert(other).unit)),
                Entry::Vacant(place) if has_room => drop(place.insert(other)),
                Entry::Vacant(_) => continue,
            }
            out.tell(ClientEvent::Entered(unit));
        }
        for sighting in &update.changed {
            let carrier = self.0.get(&sighting.unit.slot).and_then(|other| other.look.carrier);
            let seat = carrier.and_then(|carrier| self.pose(carrier, frame));
            let Some(other) = self.0.get_mut(&sighting.unit.slot) else { continue };
            other.stretches.clear();
            if carrier.is_some() && carrier != sighting.look.carrier {
                other.alight(sighting, seat, frame);
            } else {
                other.change(sighting, update.now, frame);
            }
        }
    }

    pub(crate) fn clear(&mut self, out: &mut Outbox) {
        std::mem::take(&mut self.0).into_values().for_each(|other| out.tell(ClientEvent::Left(other.unit)));
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = u32> {
        self.0.keys().copied()
    }

    /// Each by its own movement, in order of slot.
    pub(crate) fn sketch(&mut self, clocks: &Clocks, poses: &mut Vec<SketchedPose>) {
        for other in self.0.values_mut() {
            poses.push(other.sketch(clocks));
        }
    }

    /// Its unit, tag and look.
    pub(crate) fn labels(&self, slot: u32) -> Option<(UnitId, u32, Look)> {
        self.0.get(&slot).map(|other| (other.unit, other.tag, other.look))
    }

    pub(crate) fn pose(&self, slot: u32, frame: Frame<'_>) -> Option<Pose> {
        self.0.get(&slot).map(|other| other.pose(frame))
    }
}
