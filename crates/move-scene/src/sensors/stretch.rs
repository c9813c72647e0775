//! A unit's motion for as long as it is one straight line or one parabola.

use move_core::{Instant, Line, Mover, Point};

use crate::space::{Bounds, Flat, Segment, UNIT};

/// However fast a unit goes, its speed alone does not wake it more often than this.
const SPAN_MIN_MICROS: i64 = 250_000;
const RATE_BITS: u32 = 14;

/// How far a curve strays from a chord, over the ground and in height.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bulge {
    pub(super) flat: i64,
    pub(super) height: i64,
}

/// An even pace from one end of a stretch to the other. It is cheap, and settles most pairs.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Chord {
    from: Flat,
    start: i64,
    /// For each microsecond, with `RATE_BITS` more bits.
    rate: Flat,
    /// The unit is never further off.
    pub(super) error: i64,
}

impl Chord {
    fn new(from: Flat, to: Flat, start: i64, micros: i64, bulge: i64) -> Self {
        // An offset has at most 48 bits.
        let rate = |offset: i64| (offset << RATE_BITS) / micros.max(1);
        let rate = Flat { x: rate(to.x - from.x), z: rate(to.z - from.z) };
        Self { from, start, rate, error: bulge + 2 * (micros >> RATE_BITS) + UNIT / 16 }
    }

    /// Both instants must be part of the stretch.
    #[inline]
    pub(super) fn between(&self, from: i64, to: i64) -> Segment {
        let at = |micros: i64| {
            let along = |rate: i64| (rate * (micros - self.start)) >> RATE_BITS;
            Flat { x: self.from.x + along(self.rate.x), z: self.from.z + along(self.rate.z) }
        };
        Segment { from: at(from), to: at(to) }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Stretch {
    pub(super) chord: Chord,
    /// `None` while it ramps, brakes, catches up or flies.
    pub(super) line: Option<Line>,
    /// The first instant that is not part of it.
    pub(super) end: Instant,
    /// It holds the unit's centre throughout.
    pub(super) bounds: Bounds,
    /// The bulge of a chord of `micros`.
    bulge: Bulge,
    micros: i64,
}

impl Stretch {
    /// From `now` on, but for no more than about `reach` units.
    pub(super) fn new(body: &Mover, now: Instant, reach: u32) -> Self {
        let (line, end) = body.stretch(now);
        let mut stretch = Self { line, end, ..Self::default() };
        let first = stretch.position(body, now.as_micros());
        if stretch.is_at_rest() {
            return Self {
                bounds: Bounds::of(first),
                chord: Chord { from: first.into(), ..Chord::default() },
                ..stretch
            };
        }
        let mut micros = (end.as_micros() - 1 - now.as_micros()).max(0);
        let last = loop {
            let last = stretch.position(body, now.as_micros() + micros);
            stretch.bounds = Bounds::of(first).join(Bounds::of(last));
            if stretch.bounds.size() <= reach || micros < 2 * SPAN_MIN_MICROS {
                break last;
            }
            micros /= 2;
        };
        stretch.end = Instant::from_micros(now.as_micros() + micros + 1);
        stretch.micros = micros;
        if line.is_none() && micros > 1 {
            stretch.bulge = bulge_of(first, stretch.position(body, now.as_micros() + micros / 2), last, micros);
        }
        stretch.chord = Chord::new(first.into(), last.into(), now.as_micros(), micros, stretch.bulge.flat);
        // Over the ground no stretch turns back, so its ends bound it.
        stretch.bounds = stretch.bounds.widen(UNIT);
        stretch
    }

    #[inline]
    pub(super) fn is_at_rest(&self) -> bool {
        self.line.is_some_and(|line| line.is_at_rest())
    }

    fn position(&self, body: &Mover, micros: i64) -> Point {
        let at = Instant::from_micros(micros);
        self.line.map_or_else(|| body.planned_position(at), |line| line.position_at(at))
    }

    /// No chord of `micros` has more, but for rounding.
    #[inline]
    pub(super) fn bulge(&self, micros: i64) -> Bulge {
        if self.line.is_some() {
            return Bulge::default();
        }
        // Half the time has a quarter of the bulge.
        let halvings = (self.micros / micros.max(1)).max(1).ilog2().min(31);
        Bulge { flat: self.bulge.flat >> (2 * halvings), height: self.bulge.height >> (2 * halvings) }
    }
}

/// `middle` is at half of `micros`, rounded down. A parabola strays furthest at the very middle, by at most 9/8 as much.
fn bulge_of(first: Point, middle: Point, last: Point, micros: i64) -> Bulge {
    let along = |axis: fn(Point) -> move_core::Fixed| {
        let [first, middle, last] = [first, middle, last].map(|point| axis(point).to_bits());
        let chord = first + (last - first) / 2 - micros % 2 * (last - first) / (2 * micros);
        (middle - chord).abs() * 9 / 8
    };
    Bulge { flat: along(|point| point.x) + along(|point| point.z), height: along(|point| point.y) }
}
