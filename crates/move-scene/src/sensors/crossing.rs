//! When a unit next crosses a border.
//!
//! Whether it has crossed at an instant depends only on that instant and on the positions then. The search for the
//! first such instant skips only spans that cannot hold one, so it does not matter when or how often it is run.

use move_core::{Instant, Point};

use super::stretch::{Bulge, Stretch};
use crate::space::{Area, Segment, UNIT};
use crate::units::Units;

/// A unit that is in stays so until it is this far out, so that rounding cannot make one on the border flicker.
const HYSTERESIS: i64 = UNIT / 8;
/// More than rounding can move two units off the curves through their rounded positions.
const NOISE: i64 = 16;
/// See [`leeway`]. It is well over twice the noise.
const LEEWAY_STEP: i64 = UNIT / 1024;
/// A search that has not ended after this many spans goes on later.
const SPANS_MAX: u32 = 256;
/// A crossing that is further off is placed only roughly at first, since a plan often changes before then.
const SOON_MICROS: i64 = 150_000;

/// How near to the border counts as across it, at an instant with this many trailing zero bits: at most 1/256 of a unit.
///
/// For a unit that runs along a border, only rounding says which side it is on, and no span could be skipped. With more
/// leeway at every 32nd microsecond, more again at every 1,024th and so on, a rounder instant soon decides.
#[inline]
fn leeway(zero_bits: u32) -> i64 {
    LEEWAY_STEP * i64::from((zero_bits / 5).min(4))
}

/// A unit on its stretch.
#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub(super) units: &'a Units,
    pub(super) slot: usize,
    pub(super) stretch: &'a Stretch,
}

impl Runner<'_> {
    #[inline]
    fn position(&self, at: Instant) -> Point {
        match &self.stretch.line {
            Some(line) => line.position_at(at),
            None => self.units.body(self.slot).map_or(Point::ZERO, |body| body.planned_position(at)),
        }
    }
}

/// One unit against one sensor.
pub(super) struct Crossing<'a> {
    pub(super) area: &'a Area,
    pub(super) heights: Option<[i64; 2]>,
    /// The radii that count.
    pub(super) radii: i64,
    pub(super) unit: Runner<'a>,
    /// The unit that the area goes with.
    pub(super) owner: Option<Runner<'a>>,
    pub(super) is_inside: bool,
}

/// Where the unit is, as the area sees it.
#[derive(Clone, Copy)]
struct Sample {
    micros: i64,
    point: Point,
}

struct Effort {
    now: i64,
    spans: u32,
}

impl Crossing<'_> {
    /// The first instant from `now` on at which it has crossed, if that is before either stretch ends. To spare
    /// work it may give an earlier one, though never `now`, at which to ask again.
    #[inline]
    pub(super) fn next(&self, now: Instant) -> Option<Instant> {
        let end = self.owner.map_or(Instant::MAX, |owner| owner.stretch.end).min(self.unit.stretch.end);
        let last = (end.as_micros() - 1).max(now.as_micros());
        if self.is_far_from_border(now.as_micros(), last) {
            return None;
        }
        self.solve(now, last)
    }

    /// A rough test, which leaves out the height.
    #[inline]
    fn is_far_from_border(&self, from: i64, to: i64) -> bool {
        let mut way = self.unit.stretch.chord.between(from, to);
        let mut error = self.unit.stretch.chord.error;
        if let Some(Runner { stretch, .. }) = self.owner {
            let owners = stretch.chord.between(from, to);
            way = Segment { from: way.from - owners.from, to: way.to - owners.to };
            error += stretch.chord.error;
        }
        if self.is_inside {
            self.heights.is_none() && self.area.keeps(way, self.radii - error)
        } else {
            !self.area.touches(way, self.radii + error + leeway(u32::MAX))
        }
    }

    #[inline(never)]
    fn solve(&self, now: Instant, last: i64) -> Option<Instant> {
        let first = self.sample(now.as_micros());
        let last = self.sample(last);
        if self.stays(first, last, leeway(u32::MAX)) {
            return None;
        }
        if self.has_crossed(first) {
            return Some(now);
        }
        self.search(first, last, &mut Effort { now: first.micros, spans: 0 }).map(Instant::from_micros)
    }

    #[inline]
    fn sample(&self, micros: i64) -> Sample {
        let at = Instant::from_micros(micros);
        let point = self.unit.position(at);
        Sample { micros, point: self.owner.map_or(point, |owner| point - owner.position(at)) }
    }

    /// After `from`, up to and including `to`. Each call halves the span, so they nest at most 63 deep.
    fn search(&self, from: Sample, to: Sample, effort: &mut Effort) -> Option<i64> {
        effort.spans += 1;
        match to.micros - from.micros {
            0 => None,
            1 => self.has_crossed(to).then_some(to.micros),
            _ if effort.spans > SPANS_MAX => Some(from.micros + 1),
            // The highest bit in which the two differ is the lowest that is set in the roundest instant between them.
            _ if self.stays(from, to, leeway(((from.micros ^ to.micros) as u64).ilog2())) => None,
            micros if from.micros - effort.now > micros.max(SOON_MICROS) => Some(from.micros + 1),
            micros => {
                let middle = self.sample(from.micros + micros / 2);
                self.search(from, middle, effort).or_else(|| self.search(middle, to, effort))
            }
        }
    }

    /// The definition of an event.
    fn has_crossed(&self, at: Sample) -> bool {
        !self.is_clear(at.point, at.point, leeway(at.micros.trailing_zeros()), Bulge::default())
    }

    /// Whether it is sure not to cross between the two.
    #[inline]
    fn stays(&self, from: Sample, to: Sample, leeway: i64) -> bool {
        let mut slack = Bulge::default();
        for runner in [Some(self.unit), self.owner].into_iter().flatten().filter(|it| !it.stretch.is_at_rest()) {
            let bulge = runner.stretch.bulge(to.micros - from.micros);
            slack.flat = slack.flat.max(NOISE) + bulge.flat;
            slack.height = slack.height.max(NOISE) + bulge.height;
        }
        self.is_clear(from.point, to.point, leeway, slack)
    }

    /// Whether all that is within `slack` of the segment is on the side that the unit is on.
    #[inline]
    fn is_clear(&self, from: Point, to: Point, leeway: i64, slack: Bulge) -> bool {
        let way = Segment { from: from.into(), to: to.into() };
        let lowest = from.y.min(to.y).to_bits() - slack.height;
        let highest = from.y.max(to.y).to_bits() + slack.height;
        if self.is_inside {
            let margin = HYSTERESIS - leeway;
            self.heights.is_none_or(|[low, high]| low - margin <= lowest && highest <= high + margin)
                && self.area.keeps(way, self.radii + margin - slack.flat)
        } else {
            self.heights.is_some_and(|[low, high]| highest < low - leeway || high + leeway < lowest)
                || !self.area.touches(way, self.radii + leeway + slack.flat)
        }
    }
}
