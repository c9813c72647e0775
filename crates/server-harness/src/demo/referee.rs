//! Compares where bots say that their units are with where the server has them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{self, Duration};

use move_core::{Event, EventKind, Fixed, Instant, Mode, Point, StopReason, UnitId};
use move_nav::AnyMap;
use move_scene::{ClientId, Scene};
use parking_lot::Mutex;

use crate::game::Addon;
use crate::play::Style;
use crate::swarm::{Note, NoteKind};

/// Trails are counted by whole units, and any longer one as this.
const TRAIL_MAX: usize = 100_000;
/// The picture shows this many points of paths, and no later ones.
const POINTS_MAX: usize = 1_000_000;
/// With no lag the server can arrive first: a bot notices only at its next frame.
const ARRIVAL_EARLY_MAX: Duration = Duration::from_millis(400);
/// A correction has reached its bot by then, on any link that the demo is good for.
const RESET_LASTS: Duration = Duration::from_secs(1);

/// One bot's unit, as the server had it.
#[derive(Debug)]
pub(super) struct Walker {
    pub(super) style: Style,
    pub(super) path: Vec<Point>,
    /// Where both sides say that it arrived.
    pub(super) arrivals: Vec<Point>,
    /// The bot's arrivals and the server's last, while they wait for each other.
    claims: VecDeque<Claim>,
    arrival: Option<(Instant, Point)>,
    /// Until then, the bot may not have heard that the server took its unit over.
    reset_lasts: Instant,
}

#[derive(Debug, Clone, Copy)]
struct Claim {
    at: Instant,
    point: Point,
    has_set_off_again: bool,
}

#[derive(Debug, Default)]
pub(super) struct Findings {
    pub(super) walkers: BTreeMap<UnitId, Walker>,
    pub(super) arrivals_confirmed: u64,
    pub(super) arrival_gap_max: Fixed,
    /// How often each trail was seen.
    trail_counts: Vec<u64>,
    point_count: usize,
}

impl Findings {
    /// Rounded up to a whole unit. `None` if no bot moved.
    pub(super) fn trail_percentile(&self, percent: u64) -> Option<usize> {
        let (wanted, mut seen) = ((self.trail_counts.iter().sum::<u64>() * percent).div_ceil(100), 0);
        self.trail_counts.iter().position(|count| {
            seen += count;
            seen >= wanted
        })
    }

    fn take_note(&mut self, at: Instant, note: &Note, on_server: Point) {
        let new = || Walker {
            style: note.style,
            path: Vec::new(),
            arrivals: Vec::new(),
            claims: VecDeque::new(),
            arrival: None,
            reset_lasts: Instant::MIN,
        };
        let walker = self.walkers.entry(note.unit).or_insert_with(new);
        match note.kind {
            NoteKind::Arrived if at < walker.reset_lasts => {}
            NoteKind::Arrived => walker.claims.push_back(Claim { at, point: note.position, has_set_off_again: false }),
            NoteKind::Moving => {
                walker.claims.iter_mut().for_each(|claim| claim.has_set_off_again = true);
                let trail = note.position.distance(on_server).ceil().saturating_to_num::<usize>().min(TRAIL_MAX);
                self.trail_counts.resize(self.trail_counts.len().max(trail + 1), 0);
                self.trail_counts[trail] += 1;
            }
        }
        if self.point_count < POINTS_MAX {
            self.point_count += 1;
            walker.path.push(on_server);
        }
        self.match_arrivals(note.unit);
    }

    fn take_event(&mut self, event: &Event) {
        let Some(walker) = self.walkers.get_mut(&event.unit) else { return };
        match event.kind {
            EventKind::Arrived { point, mode: Mode::Normal } => walker.arrival = Some((event.at, point)),
            // That was only the end of a piece of the route.
            EventKind::Started => walker.arrival = None,
            // The unit took off before it got there.
            EventKind::MoveAccepted { mode: Mode::Jump } => walker.claims.retain(|claim| claim.at > event.at),
            // The next trip reached the server before the last one ended there, so the server will not say that it did.
            EventKind::Stopped { reason: StopReason::Replaced, .. } => {
                _ = walker.claims.pop_front_if(|it| it.has_set_off_again)
            }
            _ => return,
        }
        self.match_arrivals(event.unit);
    }

    fn match_arrivals(&mut self, unit: UnitId) {
        let Some(walker) = self.walkers.get_mut(&unit) else { return };
        let (Some(claim), Some((at, point))) = (walker.claims.front().copied(), walker.arrival) else { return };
        walker.arrival = None;
        if at + ARRIVAL_EARLY_MAX >= claim.at {
            walker.claims.pop_front();
            self.arrivals_confirmed += 1;
            self.arrival_gap_max = self.arrival_gap_max.max(point.distance(claim.point));
            if self.point_count < POINTS_MAX {
                walker.path.push(point);
                walker.arrivals.push(point);
            }
        }
    }
}

/// The bots hand it their notes, and the scene runs it as its plugin.
#[derive(Debug, Clone, Default)]
pub(super) struct Referee {
    notes: Arc<Mutex<Vec<(Instant, Note)>>>,
    pub(super) findings: Arc<Mutex<Findings>>,
}

impl Referee {
    /// The server took the unit over, so an arrival that its bot predicted around now will not happen.
    pub(super) fn note_reset(&self, unit: UnitId, now: Instant) {
        if let Some(walker) = self.findings.lock().walkers.get_mut(&unit) {
            walker.claims.clear();
            (walker.arrival, walker.reset_lasts) = (None, now + RESET_LASTS);
        }
    }

    /// `epoch` is zero on the server's clock.
    pub(super) fn hand_in(&self, note: Note, epoch: time::Instant) {
        self.notes.lock().push((Instant::ZERO + note.at.duration_since(epoch), note));
    }
}

impl Addon<AnyMap> for Referee {
    fn tick(&mut self, scene: &mut Scene<AnyMap>, events: &[Event], _: &mut Vec<(ClientId, Vec<u8>)>) {
        let due: Vec<_> = self.notes.lock().extract_if(.., |(at, _)| *at <= scene.now()).collect();
        let mut findings = self.findings.lock();
        for (at, note) in due {
            if let Some(unit) = scene.unit(note.unit) {
                findings.take_note(at, &note, unit.position_at(at));
            }
        }
        events.iter().for_each(|event| findings.take_event(event));
    }
}

#[cfg(test)]
mod tests {
    use move_core::{Move, Rules};
    use move_scene::Unit;

    use super::*;

    #[test]
    fn a_bot_that_disagrees_with_the_server_shows_in_both_figures() {
        let (mut scene, mut referee) =
            (Scene::new(move_nav::Grid::new(20, 20).unwrap().into(), Rules::default()), Referee::default());
        let unit = scene.spawn(Unit::at([100, 0, 100]).with_speed(600)).unwrap();
        scene.command(unit, Move::to([700, 0, 100])).unwrap();
        let epoch = time::Instant::now();
        for (millis, kind, x) in [(500, NoteKind::Moving, 430), (900, NoteKind::Arrived, 707)] {
            let (at, position) = (epoch + Duration::from_millis(millis), Point::new(x, 0, 100));
            referee.hand_in(Note { at, unit, style: Style::Click, kind, position }, epoch);
        }
        for _ in 0..30 {
            scene.advance(Duration::from_millis(50));
            let events: Vec<_> = scene.drain_events().collect();
            referee.tick(&mut scene, &events, &mut Vec::new());
        }
        let findings = referee.findings.lock();
        assert_eq!((findings.trail_percentile(99), findings.arrival_gap_max), (Some(30), 7.into()));
    }
}
