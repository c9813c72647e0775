//! Tweens of any property.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::f64::consts::PI;

use super::shape::Shape;
use super::tree::{Kind, Leaf, Length, Tree};
use crate::error::require;
use crate::play::tween::PropertyTween;
use crate::value::distance;
use crate::{Action, BuildErrorKind, Property, Span, Value, Vector, secs};

pub(super) type Checked<V> = Result<Shape<V>, BuildErrorKind>;

pub(super) fn tween<T: 'static, P: Property<T>>(
    name: &'static str,
    duration: impl Into<Span>,
    shape: Checked<P::Value>,
) -> Action<T> {
    let built = duration.into().nanos().and_then(|nanos| {
        let shape = shape?;
        let length = if shape.seconds.is_some() { Length::Unknown } else { Length::Known(nanos) };
        let tween = PropertyTween::<T, P>::erased(shape);
        Tree::build(Kind::Tween(Leaf { name, tween, stages: Vec::new(), takes_over: false }), length)
    });
    Action::new(name, built)
}

pub(super) fn finite<V: Vector>(name: &'static str, value: V) -> Result<V, BuildErrorKind> {
    (0..V::AXES).map(|axis| value.axis(axis)).try_for_each(|x| require(x.is_finite(), name, "finite", x))?;
    Ok(value)
}

/// All that can be asked of a value without axes: NaN is not equal to itself.
pub(super) fn comparable<V: Value>(name: &'static str, value: V) -> Result<V, BuildErrorKind> {
    require(value.eq(&value), name, "a number", f64::NAN).map(|()| value)
}

pub(super) fn check_speed(speed: f64) -> Result<(), BuildErrorKind> {
    require(speed > 0.0 && speed.is_finite(), "speed", "positive and finite", speed)
}

pub(super) fn to_at_speed<V: Vector>(speed: f64, to: V) -> Checked<V> {
    check_speed(speed)?;
    Ok(Shape { seconds: Some(Arc::new(move |from, to| distance(from, to) / speed)), ..Shape::to(finite("to", to)?) })
}

/// Tweens from the value that the property has when this starts, to `to`.
pub fn tween_to<T: 'static, P: Property<T>>(_: P, duration: impl Into<Span>, to: P::Value) -> Action<T> {
    tween::<T, P>("tween_to", duration, comparable("to", to).map(Shape::to))
}

/// As [`tween_to`], at `speed` units per second. The duration is found when it starts.
pub fn tween_to_at_speed<T: 'static, P: Property<T, Value: Vector>>(_: P, speed: f64, to: P::Value) -> Action<T> {
    tween::<T, P>("tween_to_at_speed", secs(0), to_at_speed(speed, to))
}

/// Jumps to `from` when this starts, and tweens back to the value that the property had.
pub fn tween_from<T: 'static, P: Property<T>>(_: P, duration: impl Into<Span>, from: P::Value) -> Action<T> {
    tween::<T, P>("tween_from", duration, comparable("from", from).map(|from| Shape::line(move |start| (from, start))))
}

/// Tweens from `from` to `to`, whatever the property was.
pub fn tween_between<T: 'static, P: Property<T>>(
    _: P,
    duration: impl Into<Span>,
    from: P::Value,
    to: P::Value,
) -> Action<T> {
    fn between<V: Value>(from: V, to: V) -> Shape<V> {
        Shape::line(move |_| (from, to)).reversed_by(move || between(to, from))
    }
    tween::<T, P>(
        "tween_between",
        duration,
        comparable("from", from).and(comparable("to", to)).map(|_| between(from, to)),
    )
}

/// Adds `delta` over time. Such tweens add up when they run together, and carry on from wherever you put the value.
pub fn tween_by<T: 'static, P: Property<T, Value: Vector>>(
    _: P,
    duration: impl Into<Span>,
    delta: P::Value,
) -> Action<T> {
    tween::<T, P>("tween_by", duration, finite("delta", delta).map(|delta| Shape::by(delta, 1.0, true)))
}

/// Sets the property to `sample(start value, progress)`, which must be a pure function.
pub fn tween_with<T: 'static, P: Property<T>>(
    _: P,
    duration: impl Into<Span>,
    sample: impl Fn(P::Value, f64) -> P::Value + Send + Sync + 'static,
) -> Action<T> {
    tween::<T, P>("tween_with", duration, Ok(Shape::free(sample)))
}

/// Sets the property at once. It is its own reverse.
pub fn set<T: 'static, P: Property<T>>(_: P, value: P::Value) -> Action<T> {
    tween::<T, P>("set", secs(0), comparable("the value", value).map(|value| Shape::to(value).own_reverse()))
}

/// Swings towards `strength` and back through the start, `swings` times in all and ever less far.
/// It adds to other motion and leaves nothing behind.
pub fn punch<T: 'static, P: Property<T, Value: Vector>>(
    _: P,
    duration: impl Into<Span>,
    strength: P::Value,
    swings: u32,
) -> Action<T> {
    let wave = move |u: f64| (1.0 - u) * libm::sin(u * PI * f64::from(swings));
    let shape = |strength: P::Value| Shape::path(move |u, axis| strength.axis(axis) * wave(u.clamp(0.0, 1.0)));
    tween::<T, P>("punch", duration, finite("strength", strength).map(shape))
}

/// Darts to `shakes` random offsets within ±`strength`, ever less far. The same seed gives the same shake everywhere.
/// It adds to other motion and leaves nothing behind.
pub fn shake<T: 'static, P: Property<T, Value: Vector>>(
    _: P,
    duration: impl Into<Span>,
    strength: P::Value,
    shakes: u32,
    seed: u64,
) -> Action<T> {
    let corner = move |index: u64, axis: usize| {
        if index == 0 || index > u64::from(shakes) {
            return 0.0;
        }
        let bits = mix(mix(mix(seed) ^ index) ^ axis as u64);
        (bits >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    };
    let noise = move |u: f64, axis| {
        let along = u * (f64::from(shakes) + 1.0);
        let index = along as u64;
        (1.0 - u) * corner(index, axis).interpolate(corner(index + 1, axis), along - index as f64)
    };
    let shape = |strength: P::Value| Shape::path(move |u, axis| strength.axis(axis) * noise(u.clamp(0.0, 1.0), axis));
    tween::<T, P>("shake", duration, finite("strength", strength).map(shape))
}

/// One round of SplitMix64. A shake is read at any time in any order, so it hashes instead of keeping a generator.
fn mix(seed: u64) -> u64 {
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}
