//! Easing curves. They use only IEEE arithmetic and `libm`, so every platform gets the same bits.

mod creator;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, LN_2, PI, TAU};
use core::fmt;

use crate::BuildErrorKind;
use crate::error::require;

const BACK: f64 = 1.70158;
/// Keeps stacked overshoots finite.
const PROGRESS_MAX: f64 = 1e6;
const TURNS_MAX: usize = 1024;

/// Maps progress in time to progress in value.
///
/// The ten families with `In`, `Out`, `InOut` and `OutIn` are Robert Penner's. Each is exactly 0 at 0 and exactly 1 at 1.
///
/// ```
/// use action_system::Curve;
///
/// assert_eq!(Curve::QuadIn.at(0.5), 0.25);
/// assert!(Curve::BackOut.at(0.7) > 1.0);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[expect(missing_docs, reason = "Penner's curves are known by their names")]
pub enum Curve {
    Linear,
    SineIn,
    SineOut,
    SineInOut,
    QuadIn,
    QuadOut,
    QuadInOut,
    CubicIn,
    CubicOut,
    CubicInOut,
    QuartIn,
    QuartOut,
    QuartInOut,
    QuintIn,
    QuintOut,
    QuintInOut,
    ExpoIn,
    ExpoOut,
    ExpoInOut,
    CircIn,
    CircOut,
    CircInOut,
    BackIn,
    BackOut,
    BackInOut,
    BounceIn,
    BounceOut,
    BounceInOut,
    /// With a period of at least 0.01. The usual one is 0.3.
    ElasticIn(f64),
    /// With a period of at least 0.01. The usual one is 0.3.
    ElasticOut(f64),
    /// With a period of at least 0.01. Cocos uses 0.3, Penner 0.45.
    ElasticInOut(f64),
    /// Cocos's `EaseIn`: `u^rate`, for a positive rate.
    In(f64),
    /// Cocos's `EaseOut`: `u^(1/rate)`, which is not the mirror image of [`In`](Self::In).
    Out(f64),
    /// Cocos's `EaseInOut`: [`In`](Self::In), then its mirror image.
    InOut(f64),
    /// Cocos's `EaseBezierAction`: a one-dimensional cubic with these four control values.
    Bezier([f64; 4]),
    /// CSS's `cubic-bezier(x1, y1, x2, y2)`. Both x must be from 0 to 1.
    CssBezier([f64; 4]),
    SineOutIn,
    QuadOutIn,
    CubicOutIn,
    QuartOutIn,
    QuintOutIn,
    ExpoOutIn,
    CircOutIn,
    BackOutIn,
    BounceOutIn,
    /// With a period of at least 0.01.
    ElasticOutIn(f64),
    /// Smoothstep: `3u² − 2u³`.
    Smooth,
    /// Smootherstep: `6u⁵ − 15u⁴ + 10u³`.
    Fade,
    /// Always 0, also at the end: the value stays at its start.
    Constant,
    /// Made by [`Curve::custom`] or [`Curve::custom_with_turns`]. It has no form as data.
    #[cfg_attr(feature = "serde", serde(skip))]
    Custom(CustomCurve),
}

/// The function inside [`Curve::Custom`]. It equals only its own clones.
#[derive(Clone)]
pub struct CustomCurve {
    function: Arc<dyn Fn(f64) -> f64 + Send + Sync>,
    turns: Option<Arc<[f64]>>,
}

impl fmt::Debug for CustomCurve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomCurve").field("turns", &self.turns).finish_non_exhaustive()
    }
}

impl PartialEq for CustomCurve {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
    }
}

impl Curve {
    /// Any pure function, for easing a single tween.
    pub fn custom(function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        Self::Custom(CustomCurve { function: Arc::new(function), turns: None })
    }

    /// Any pure function, for easing any action. `turns` lists every input from 0 to 1 at which the function changes
    /// between rising and falling: none if it only rises, and at most 1,024.
    pub fn custom_with_turns(function: impl Fn(f64) -> f64 + Send + Sync + 'static, turns: &[f64]) -> Self {
        Self::Custom(CustomCurve { function: Arc::new(function), turns: Some(turns.into()) })
    }

    /// The curve's value at `u`. It is always a number within ±10⁶; a formula that gives NaN counts as 0.
    pub fn at(&self, u: f64) -> f64 {
        let value = match *self {
            Self::In(rate) => power(u, rate),
            Self::Out(rate) => power(u, 1.0 / rate),
            Self::InOut(rate) => Side::InOut.apply(u, |u| power(u, rate)),
            Self::ElasticIn(period) => Side::In.apply(u, |u| elastic(u, period)),
            Self::ElasticOut(period) => Side::Out.apply(u, |u| elastic(u, period)),
            Self::ElasticInOut(period) => Side::InOut.apply(u, |u| elastic(u, period)),
            Self::ElasticOutIn(period) => Side::OutIn.apply(u, |u| elastic(u, period)),
            Self::Smooth => cubic([0.0, 0.0, 1.0, 1.0], u.clamp(0.0, 1.0)),
            Self::Fade => smootherstep(u.clamp(0.0, 1.0)),
            Self::Constant => 0.0,
            Self::Bezier(controls) => cubic(controls, u),
            Self::CssBezier(controls) => css_bezier(controls, u),
            Self::Custom(ref custom) => (custom.function)(u),
            _ => self.penner().map_or(u, |penner| penner.at(u)),
        };
        if value.is_nan() { 0.0 } else { value.clamp(-PROGRESS_MAX, PROGRESS_MAX) }
    }

    pub(crate) fn penner(&self) -> Option<Penner> {
        let (family, side) = match self {
            Self::SineIn => (Family::Sine, Side::In),
            Self::SineOut => (Family::Sine, Side::Out),
            Self::SineInOut => (Family::Sine, Side::InOut),
            Self::SineOutIn => (Family::Sine, Side::OutIn),
            Self::QuadIn => (Family::Quad, Side::In),
            Self::QuadOut => (Family::Quad, Side::Out),
            Self::QuadInOut => (Family::Quad, Side::InOut),
            Self::QuadOutIn => (Family::Quad, Side::OutIn),
            Self::CubicIn => (Family::Cubic, Side::In),
            Self::CubicOut => (Family::Cubic, Side::Out),
            Self::CubicInOut => (Family::Cubic, Side::InOut),
            Self::CubicOutIn => (Family::Cubic, Side::OutIn),
            Self::QuartIn => (Family::Quart, Side::In),
            Self::QuartOut => (Family::Quart, Side::Out),
            Self::QuartInOut => (Family::Quart, Side::InOut),
            Self::QuartOutIn => (Family::Quart, Side::OutIn),
            Self::QuintIn => (Family::Quint, Side::In),
            Self::QuintOut => (Family::Quint, Side::Out),
            Self::QuintInOut => (Family::Quint, Side::InOut),
            Self::QuintOutIn => (Family::Quint, Side::OutIn),
            Self::ExpoIn => (Family::Expo, Side::In),
            Self::ExpoOut => (Family::Expo, Side::Out),
            Self::ExpoInOut => (Family::Expo, Side::InOut),
            Self::ExpoOutIn => (Family::Expo, Side::OutIn),
            Self::CircIn => (Family::Circ, Side::In),
            Self::CircOut => (Family::Circ, Side::Out),
            Self::CircInOut => (Family::Circ, Side::InOut),
            Self::CircOutIn => (Family::Circ, Side::OutIn),
            Self::BackIn => (Family::Back, Side::In),
            Self::BackOut => (Family::Back, Side::Out),
            Self::BackInOut => (Family::Back, Side::InOut),
            Self::BackOutIn => (Family::Back, Side::OutIn),
            Self::BounceIn => (Family::Bounce, Side::In),
            Self::BounceOut => (Family::Bounce, Side::Out),
            Self::BounceInOut => (Family::Bounce, Side::InOut),
            Self::BounceOutIn => (Family::Bounce, Side::OutIn),
            _ => return None,
        };
        Some(Penner { family, side })
    }

    pub(crate) fn check(&self) -> Result<(), BuildErrorKind> {
        let control = |value: f64| require(value.abs() <= PROGRESS_MAX, "a control value", "within ±1000000", value);
        let unit = |name, value: f64| require((0.0..=1.0).contains(&value), name, "from 0 to 1", value);
        match *self {
            Self::In(rate) | Self::Out(rate) | Self::InOut(rate) => {
                require(rate > 0.0 && rate.is_finite(), "the rate", "positive and finite", rate)
            }
            Self::ElasticIn(period)
            | Self::ElasticOut(period)
            | Self::ElasticInOut(period)
            | Self::ElasticOutIn(period) => {
                require(period >= 0.01 && period.is_finite(), "the period", "finite and at least 0.01", period)
            }
            Self::Bezier(controls) => controls.into_iter().try_for_each(control),
            Self::CssBezier([x1, y1, x2, y2]) => unit("x1", x1).and(control(y1)).and(unit("x2", x2)).and(control(y2)),
            Self::Custom(CustomCurve { turns: Some(ref turns), .. }) => {
                require(turns.len() <= TURNS_MAX, "the count of turning points", "at most 1024", turns.len() as f64)?;
                turns.iter().try_for_each(|&turn| unit("a turning point", turn))
            }
            _ => Ok(()),
        }
    }

    /// Inputs, in no order, that cut 0…1 into pieces on which a checked curve only rises or only falls.
    pub(crate) fn turns(&self) -> Option<Vec<f64>> {
        Some(match *self {
            Self::ElasticIn(period) => Side::In.place(elastic_turns(period)),
            Self::ElasticOut(period) => Side::Out.place(elastic_turns(period)),
            Self::ElasticInOut(period) => Side::InOut.place(elastic_turns(period)),
            Self::ElasticOutIn(period) => Side::OutIn.place(elastic_turns(period)),
            Self::Bezier(controls) => cubic_turns(controls).collect(),
            Self::CssBezier([x1, y1, x2, y2]) => {
                cubic_turns([0.0, y1, y2, 1.0]).map(|t| cubic([0.0, x1, x2, 1.0], t)).collect()
            }
            Self::Custom(ref custom) => custom.turns.as_ref()?.to_vec(),
            _ => self.penner().map(Penner::turns).unwrap_or_default(),
        })
    }
}

/// A curve without parameters, small enough to sit in a packed lane.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Penner {
    family: Family,
    side: Side,
}

#[derive(Debug, Clone, Copy)]
enum Family {
    Sine,
    Quad,
    Cubic,
    Quart,
    Quint,
    Expo,
    Circ,
    Back,
    Bounce,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Side {
    In,
    Out,
    InOut,
    OutIn,
}

impl Penner {
    #[inline(always)]
    pub(crate) fn at(self, u: f64) -> f64 {
        self.side.apply(
            u,
            #[inline(always)]
            |u| match self.family {
                Family::Sine => 1.0 - quarter_cosine(u),
                Family::Quad => u * u,
                Family::Cubic => u * u * u,
                Family::Quart => (u * u) * (u * u),
                Family::Quint => (u * u) * (u * u) * u,
                // Far outside 0…1, where only an outer curve's overshoot leads, it would overflow.
                Family::Expo => libm::exp2(10.0 * (u - 1.0)).min(PROGRESS_MAX),
                Family::Circ => 1.0 - libm::sqrt((1.0 - u * u).max(0.0)),
                Family::Back => u * u * ((self.overshoot() + 1.0) * u - self.overshoot()),
                Family::Bounce => 1.0 - bounce_out(1.0 - u),
            },
        )
    }

    fn overshoot(self) -> f64 {
        if self.side == Side::InOut { BACK * 1.525 } else { BACK }
    }

    fn turns(self) -> Vec<f64> {
        self.side.place(match self.family {
            Family::Back => [2.0 * self.overshoot() / (3.0 * (self.overshoot() + 1.0))].into(),
            Family::Bounce => [1.0, 1.5, 2.0, 2.25, 2.5, 2.625].map(|x| 1.0 - x / 2.75).into(),
            _ => Vec::new(),
        })
    }
}

impl Side {
    /// Builds this side from the `In` form of a curve, and pins the ends.
    #[inline(always)]
    fn apply(self, u: f64, ease_in: impl Fn(f64) -> f64) -> f64 {
        let (input, base, scale) = match self {
            Self::In => (u, 0.0, 1.0),
            Self::Out => (1.0 - u, 1.0, -1.0),
            Self::InOut if u < 0.5 => (2.0 * u, 0.0, 0.5),
            Self::InOut => (2.0 - 2.0 * u, 1.0, -0.5),
            Self::OutIn if u < 0.5 => (1.0 - 2.0 * u, 0.5, -0.5),
            Self::OutIn => (2.0 * u - 1.0, 0.5, 0.5),
        };
        base + scale * if input == 0.0 || input == 1.0 { input } else { ease_in(input) }
    }

    /// Moves the turning points of the `In` form to where this side has them.
    fn place(self, turns: Vec<f64>) -> Vec<f64> {
        match self {
            Self::In => turns,
            Self::Out => turns.iter().map(|turn| 1.0 - turn).collect(),
            Self::InOut => turns.iter().flat_map(|turn| [turn / 2.0, 1.0 - turn / 2.0]).collect(),
            // An elastic curve jumps by a thousandth where its halves meet, and the jump may go against its way.
            Self::OutIn => turns.iter().flat_map(|turn| [0.5 - turn / 2.0, 0.5 + turn / 2.0]).chain([0.5]).collect(),
        }
    }
}

/// `cos(u·π/2)`. From 0 to 1 the Taylor series is good to 10⁻¹⁴, and quicker than `libm`.
#[inline]
fn quarter_cosine(u: f64) -> f64 {
    const TERMS: [f64; 10] = {
        let (mut terms, mut n) = ([1.0; 10], 1);
        while n < terms.len() {
            terms[n] = -terms[n - 1] * FRAC_PI_2 * FRAC_PI_2 / (2 * n * (2 * n - 1)) as f64;
            n += 1;
        }
        terms
    };
    if u.abs() > 1.0 {
        return libm::cos(u * FRAC_PI_2);
    }
    let (square, fourth) = (u * u, (u * u) * (u * u));
    let pair = |n: usize| TERMS[n] + TERMS[n + 1] * square;
    pair(0) + fourth * (pair(2) + fourth * (pair(4) + fourth * (pair(6) + fourth * pair(8))))
}

/// A whole rate has a value below 0, which an outer curve's overshoot can ask for. Any other rate rests at 0 there.
fn power(u: f64, rate: f64) -> f64 {
    let value = libm::pow(u, rate);
    if value.is_nan() { 0.0 } else { value }
}

fn smootherstep(u: f64) -> f64 {
    u * u * u * (10.0 + u * (6.0 * u - 15.0))
}

fn elastic(u: f64, period: f64) -> f64 {
    libm::exp2(10.0 * (u - 1.0)) * libm::cos((u - 1.0) * TAU / period)
}

fn elastic_turns(period: f64) -> Vec<f64> {
    let frequency = TAU / period;
    let phase = libm::atan(10.0 * LN_2 / frequency);
    (1..).map(|swing| 1.0 + (phase - f64::from(swing) * PI) / frequency).take_while(|turn| *turn > 0.0).collect()
}

fn bounce_out(u: f64) -> f64 {
    let (centre, floor) = match u * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    let x = u * 2.75 - centre;
    x * x + floor
}

pub(crate) fn cubic([a, b, c, d]: [f64; 4], u: f64) -> f64 {
    let v = 1.0 - u;
    v * v * v * a + 3.0 * u * v * (v * b + u * c) + u * u * u * d
}

/// The roots of the derivative, by the form of the quadratic formula that survives a vanishing square term.
fn cubic_turns([a, b, c, d]: [f64; 4]) -> impl Iterator<Item = f64> {
    let (square, linear, constant) = (d - a + 3.0 * (b - c), 2.0 * (a - 2.0 * b + c), b - a);
    let q = -0.5 * (linear + libm::sqrt(linear * linear - 4.0 * square * constant).copysign(linear));
    [q / square, constant / q].into_iter().filter(|root| *root > 0.0 && *root < 1.0)
}

fn css_bezier([x1, y1, x2, y2]: [f64; 4], u: f64) -> f64 {
    const ROUNDS_MAX: usize = 48;
    if u <= 0.0 || u >= 1.0 {
        // CSS continues along the tangent at the nearer end.
        let (end, points) = if u <= 0.0 { (0.0, [(x1, y1), (x2, y2)]) } else { (1.0, [(x2, y2), (x1, y1)]) };
        let slope = points.iter().find(|(x, _)| *x != end).map_or(0.0, |(x, y)| (y - end) / (x - end));
        return if u == end { end } else { end + slope * (u - end) };
    }
    // Newton's method, which halves the bracket instead whenever it would leave it.
    let (mut low, mut high, mut t) = (0.0, 1.0, u);
    for _ in 0..ROUNDS_MAX {
        let miss = cubic([0.0, x1, x2, 1.0], t) - u;
        if miss.abs() < 1e-14 {
            break;
        }
        *(if miss < 0.0 { &mut low } else { &mut high }) = t;
        let v = 1.0 - t;
        let guess = t - miss / (3.0 * (v * v * x1 + 2.0 * v * t * (x2 - x1) + t * t * (1.0 - x2)));
        t = if guess > low && guess < high { guess } else { (low + high) / 2.0 };
    }
    cubic([0.0, y1, y2, 1.0], t)
}

#[cfg(test)]
mod tests {
    use super::Curve::*;
    use super::*;

    #[test]
    fn no_curve_turns_between_its_turning_points() {
        let penner = [SineInOut, ExpoOut, CircIn, BackIn, BackOut, BackInOut, BounceIn, BounceOut, BounceInOut];
        let elastic = [ElasticIn(0.3), ElasticOut(0.05), ElasticInOut(0.45), ElasticOut(5.0)];
        let cubics = [Bezier([0., 2., -1., 1.]), Bezier([0., 1., 1., 0.]), CssBezier([0.3, -0.8, 0.6, 1.9])];
        let creators = [QuadOutIn, BackOutIn, BounceOutIn, ElasticOutIn(0.4), ElasticOutIn(0.3), Smooth, Fade];
        for curve in penner.into_iter().chain(elastic).chain(cubics).chain(creators) {
            let mut cuts = curve.turns().unwrap();
            cuts.extend([0.0, 1.0]);
            cuts.sort_by(f64::total_cmp);
            for piece in cuts.windows(2) {
                let at = |i: i32| curve.at(piece[0] + (piece[1] - piece[0]) * f64::from(i) / 200.0);
                let sign = (at(199) - at(1)).signum();
                assert!((1..199).all(|i| (at(i + 1) - at(i)) * sign >= 0.0), "{curve:?} turns in {piece:?}");
            }
        }
    }

    #[test]
    fn the_series_is_the_cosine() {
        for u in (-150..=150).map(|i| f64::from(i) / 100.0) {
            assert!((quarter_cosine(u) - libm::cos(u * FRAC_PI_2)).abs() < 1e-14, "at {u}");
        }
    }

    #[test]
    fn a_css_curve_passes_through_its_own_points() {
        for [x1, y1, x2, y2] in [[0.25, 0.1, 0.25, 1.0], [1.0, 0.0, 0.0, 1.0], [0.0, 1.5, 0.0, -0.5]] {
            for t in (0..=50).map(|i| f64::from(i) / 50.0) {
                let got = CssBezier([x1, y1, x2, y2]).at(cubic([0.0, x1, x2, 1.0], t));
                assert!((got - cubic([0.0, y1, y2, 1.0], t)).abs() < 1e-6, "at {t}");
            }
        }
    }
}
