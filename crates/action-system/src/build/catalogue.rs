//! The Cocos actions. Each works on any target that has the property it changes.

use alloc::sync::Arc;
use core::ops::ControlFlow;

use super::shape::{Shape, along};
use super::spline::Spline;
use super::tweens::{Checked, check_speed, comparable, finite, to_at_speed, tween};
use crate::curve::cubic;
use crate::error::require;
use crate::value::magnitude;
use crate::{
    Action, Color, FlipX, FlipY, Frame, Opacity, Position, Property, Rotation, Scale, Skew, Span, TargetId, Value,
    Vector, Visible, each_update, secs,
};

/// Progress that misses a step's edge by a rounding error counts as on it.
const EDGE: f64 = 1e-9;
const CATMULL_ROM_TENSION: f64 = 0.5;

/// Moves by `delta`. All actions on the position add up when they run together, the `_to` forms too.
pub fn move_by<T: 'static, V: Vector>(duration: impl Into<Span>, delta: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("move_by", duration, by(delta, true))
}

/// Moves by the difference between `to` and where the target is when this starts.
pub fn move_to<T: 'static, V: Vector>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("move_to", duration, finite("to", to).map(|to| Shape::to(to).adding()))
}

/// As [`move_by`], at `speed` units per second.
pub fn move_by_at_speed<T: 'static, V: Vector>(speed: f64, delta: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    let shape = check_speed(speed).and(by(delta, true));
    let seconds = if shape.is_ok() { magnitude(V::AXES, |axis| delta.axis(axis)) / speed } else { 0.0 };
    tween::<T, Position>("move_by_at_speed", secs(seconds), shape)
}

/// As [`move_to`], at `speed` units per second. The duration is found when it starts.
pub fn move_to_at_speed<T: 'static, V: Vector>(speed: f64, to: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("move_to_at_speed", secs(0), to_at_speed(speed, to).map(Shape::adding))
}

/// Moves by `delta` in `jumps` parabolas of this height.
pub fn jump_by<T: 'static, V: Vector>(duration: impl Into<Span>, delta: V, height: f64, jumps: u32) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    let shape = |delta: V| Shape::path(move |u, axis| delta.axis(axis) * u + hop(height, jumps, u, axis));
    tween::<T, Position>("jump_by", duration, finite("height", height).and(finite("delta", delta)).map(shape))
}

/// Moves to `to` in `jumps` parabolas of this height.
pub fn jump_to<T: 'static, V: Vector>(duration: impl Into<Span>, to: V, height: f64, jumps: u32) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    let sample = move |start: V, u| along((start, to), u).offset(|axis| hop(height, jumps, u, axis));
    let shape = finite("height", height).and(finite("to", to)).map(|_| Shape::free(sample).adding());
    tween::<T, Position>("jump_to", duration, shape)
}

/// Moves by `delta` along a cubic Bézier curve whose controls are relative to the start.
pub fn bezier_by<T: 'static, V: Vector>(duration: impl Into<Span>, control1: V, control2: V, delta: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    let offset = move |u, axis| cubic([0.0, control1.axis(axis), control2.axis(axis), delta.axis(axis)], u);
    tween::<T, Position>(
        "bezier_by",
        duration,
        finite("a point", [control1, control2, delta]).map(|_| Shape::path(offset)),
    )
}

/// Moves to `to` along a cubic Bézier curve whose controls are absolute.
pub fn bezier_to<T: 'static, V: Vector>(duration: impl Into<Span>, control1: V, control2: V, to: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    let sample = move |start: V, u| {
        to.offset(|axis| cubic([start, control1, control2, to].map(|point| point.axis(axis) - to.axis(axis)), u))
    };
    tween::<T, Position>(
        "bezier_to",
        duration,
        finite("a point", [control1, control2, to]).map(|_| Shape::free(sample).adding()),
    )
}

/// Moves through points that are relative to the start. Each segment gets equal time.
/// Tension 0 is the textbook Catmull-Rom spline, and 1 gives straight lines.
pub fn cardinal_spline_by<T: 'static, V: Vector>(duration: impl Into<Span>, points: &[V], tension: f64) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("cardinal_spline_by", duration, Spline::new(points, tension).map(Spline::relative))
}

/// As [`cardinal_spline_by`], through absolute points. The target jumps to the first.
pub fn cardinal_spline_to<T: 'static, V: Vector>(duration: impl Into<Span>, points: &[V], tension: f64) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("cardinal_spline_to", duration, Spline::new(points, tension).map(Spline::absolute))
}

/// [`cardinal_spline_by`] with tension 0.5, as in Cocos.
pub fn catmull_rom_by<T: 'static, V: Vector>(duration: impl Into<Span>, points: &[V]) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("catmull_rom_by", duration, Spline::new(points, CATMULL_ROM_TENSION).map(Spline::relative))
}

/// [`cardinal_spline_to`] with tension 0.5, as in Cocos.
pub fn catmull_rom_to<T: 'static, V: Vector>(duration: impl Into<Span>, points: &[V]) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("catmull_rom_to", duration, Spline::new(points, CATMULL_ROM_TENSION).map(Spline::absolute))
}

/// Puts the target somewhere at once. Moves that are under way carry on from there.
pub fn place<T: 'static, V: Vector>(position: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    tween::<T, Position>("place", secs(0), finite("the position", position).map(|to| Shape::to(to).own_reverse()))
}

/// Turns by `delta` degrees. These add up when they run together.
pub fn rotate_by<T: 'static, V: Vector>(duration: impl Into<Span>, delta: V) -> Action<T>
where
    Rotation: Property<T, Value = V>,
{
    tween::<T, Rotation>("rotate_by", duration, by(delta, true))
}

/// Turns the short way to `to` degrees, after dropping whole turns from the start value. So 350 to 10 ends at 370.
pub fn rotate_to<T: 'static, V: Vector>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Rotation: Property<T, Value = V>,
{
    let ends = move |start: V| {
        let from = start.offset(|axis| libm::fmod(start.axis(axis), 360.0) - start.axis(axis));
        let whole_turns = |axis| {
            let gap = to.axis(axis) - from.axis(axis);
            libm::ceil((gap.abs() - 180.0) / 360.0).copysign(gap)
        };
        (from, to.offset(|axis| -360.0 * whole_turns(axis)))
    };
    tween::<T, Rotation>("rotate_to", duration, finite("to", to).map(|_| Shape::line(ends)))
}

/// Multiplies the scale by `factor`, linearly. It has no reverse if a factor is 0.
pub fn scale_by<T: 'static, V: Vector>(duration: impl Into<Span>, factor: V) -> Action<T>
where
    Scale: Property<T, Value = V>,
{
    tween::<T, Scale>("scale_by", duration, finite("factor", factor).map(|factor| scaled(factor, false)))
}

/// Scales to `to`.
pub fn scale_to<T: 'static, V: Vector>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Scale: Property<T, Value = V>,
{
    tween::<T, Scale>("scale_to", duration, finite("to", to).map(Shape::to))
}

/// Skews by `delta` degrees.
pub fn skew_by<T: 'static, V: Vector>(duration: impl Into<Span>, delta: V) -> Action<T>
where
    Skew: Property<T, Value = V>,
{
    tween::<T, Skew>("skew_by", duration, by(delta, false))
}

/// Skews to `to` degrees.
pub fn skew_to<T: 'static, V: Vector>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Skew: Property<T, Value = V>,
{
    tween::<T, Skew>("skew_to", duration, finite("to", to).map(Shape::to))
}

/// Adds a signed amount to red, green and blue. Each stays within 0…255.
pub fn tint_by<T: 'static>(duration: impl Into<Span>, delta: [i16; 3]) -> Action<T>
where
    Color: Property<T, Value = [u8; 3]>,
{
    tween::<T, Color>("tint_by", duration, Ok(tinted(delta, 1.0)))
}

/// Tints to `to`.
pub fn tint_to<T: 'static, V: Value>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Color: Property<T, Value = V>,
{
    tween::<T, Color>("tint_to", duration, comparable("to", to).map(Shape::to))
}

/// Fades to `to`.
pub fn fade_to<T: 'static, V: Value>(duration: impl Into<Span>, to: V) -> Action<T>
where
    Opacity: Property<T, Value = V>,
{
    tween::<T, Opacity>("fade_to", duration, comparable("to", to).map(Shape::to))
}

/// Fades to 255. The reverse is [`fade_out`].
pub fn fade_in<T: 'static>(duration: impl Into<Span>) -> Action<T>
where
    Opacity: Property<T, Value = u8>,
{
    tween::<T, Opacity>("fade_in", duration, Ok(Shape::either(255, 0)))
}

/// Fades to 0. The reverse is [`fade_in`].
pub fn fade_out<T: 'static>(duration: impl Into<Span>) -> Action<T>
where
    Opacity: Property<T, Value = u8>,
{
    tween::<T, Opacity>("fade_out", duration, Ok(Shape::either(0, 255)))
}

/// Hides and shows the target `times` times. When it ends or is stopped, the target is as visible as before.
pub fn blink<T: 'static>(duration: impl Into<Span>, times: u32) -> Action<T>
where
    Visible: Property<T, Value = bool>,
{
    let sample = move |start, u: f64| match u {
        1.0.. => start,
        _ => (0.5 + EDGE..1.0 - EDGE).contains(&fraction(u * f64::from(times))),
    };
    tween::<T, Visible>("blink", duration, Ok(Shape { restores: true, ..Shape::free(sample) }.own_reverse()))
}

/// Makes the target visible.
pub fn show<T: 'static>() -> Action<T>
where
    Visible: Property<T, Value = bool>,
{
    tween::<T, Visible>("show", secs(0), Ok(Shape::either(true, false)))
}

/// Makes the target invisible.
pub fn hide<T: 'static>() -> Action<T>
where
    Visible: Property<T, Value = bool>,
{
    tween::<T, Visible>("hide", secs(0), Ok(Shape::either(false, true)))
}

/// Hides a visible target, and shows a hidden one.
pub fn toggle_visibility<T: 'static>() -> Action<T>
where
    Visible: Property<T, Value = bool>,
{
    tween::<T, Visible>("toggle_visibility", secs(0), Ok(toggled()))
}

/// Sets whether the target is mirrored in x.
pub fn flip_x<T: 'static>(flipped: bool) -> Action<T>
where
    FlipX: Property<T, Value = bool>,
{
    tween::<T, FlipX>("flip_x", secs(0), Ok(Shape::either(flipped, !flipped)))
}

/// Sets whether the target is mirrored in y.
pub fn flip_y<T: 'static>(flipped: bool) -> Action<T>
where
    FlipY: Property<T, Value = bool>,
{
    tween::<T, FlipY>("flip_y", secs(0), Ok(Shape::either(flipped, !flipped)))
}

/// Shows each sprite frame for `per_frame`, and stays on the last. List a frame twice to hold it longer.
pub fn animate<T: 'static, V: Value>(per_frame: impl Into<Span>, frames: &[V]) -> Action<T>
where
    Frame: Property<T, Value = V>,
{
    let shape = require(!frames.is_empty(), "the count of frames", "at least 1", 0.0).map(|()| flipbook(frames.into()));
    tween::<T, Frame>("animate", per_frame.into().times(frames.len()), shape)
}

/// Keeps the target at `offset` from the target `leader`, until that one is gone. It is sampled once per update.
pub fn follow<T: 'static, V: Vector>(leader: TargetId, offset: V) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    following(leader, offset, None)
}

/// As [`follow`], but never outside the box with these two opposite corners: a camera inside its world.
pub fn follow_within<T: 'static, V: Vector>(leader: TargetId, offset: V, corners: [V; 2]) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    following(leader, offset, Some(corners))
}

fn following<T: 'static, V: Vector>(leader: TargetId, offset: V, corners: Option<[V; 2]>) -> Action<T>
where
    Position: Property<T, Value = V>,
{
    if let Err(fault) = finite("offset", offset).and(corners.map(|corners| finite("a corner", corners)).transpose()) {
        return Action::new("follow", Err(fault));
    }
    each_update(move |context| {
        let lead = context.other(leader).map(|leader| Position::get(leader));
        let (Some(lead), Some(follower)) = (lead, context.target()) else { return ControlFlow::Break(()) };
        let gap = |axis| {
            let to_corners = corners.map(|corners| corners.map(|corner| corner.axis(axis) - lead.axis(axis)));
            to_corners.map_or(offset.axis(axis), |[a, b]| offset.axis(axis).max(a.min(b)).min(a.max(b)))
        };
        Position::set(follower, lead.offset(gap));
        ControlFlow::Continue(())
    })
}

fn by<V: Vector>(delta: V, adds: bool) -> Checked<V> {
    finite("delta", delta).map(|delta| Shape::by(delta, 1.0, adds))
}

fn fraction(x: f64) -> f64 {
    x - libm::floor(x)
}

fn hop(height: f64, jumps: u32, u: f64, axis: usize) -> f64 {
    let f = fraction(u * f64::from(jumps));
    if axis == 1 { 4.0 * f * (1.0 - f) * height } else { 0.0 }
}

fn scaled<V: Vector>(factor: V, divides: bool) -> Shape<V> {
    let gain = move |axis| if divides { 1.0 / factor.axis(axis) } else { factor.axis(axis) } - 1.0;
    let line = Shape::line(move |start: V| (start, start.offset(|axis| start.axis(axis) * gain(axis))));
    let has_inverse = (0..V::AXES).all(|axis| factor.axis(axis) != 0.0);
    if has_inverse { line.inverted_by(move || scaled(factor, !divides)) } else { line }
}

/// Not a line to a clamped goal: a channel changes at the full rate until it reaches its limit.
fn tinted(delta: [i16; 3], sign: f64) -> Shape<[u8; 3]> {
    Shape::free(move |start: [u8; 3], u| start.offset(|axis| sign * delta.axis(axis) * u))
        .inverted_by(move || tinted(delta, -sign))
}

fn toggled() -> Shape<bool> {
    Shape::line(|start: bool| (start, !start)).inverted_by(toggled)
}

fn flipbook<V: Value>(frames: Arc<[V]>) -> Shape<V> {
    let own = frames.clone();
    Shape::free(move |_, u| own[((u * own.len() as f64 + EDGE) as usize).min(own.len() - 1)])
        .reversed_by(move || flipbook(frames.iter().rev().copied().collect()))
}
