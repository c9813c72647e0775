//! Actions as data.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{Action, BuildError, BuildErrorKind, Curve, NESTING_MAX, Node, Position, TargetId, secs};

/// An action on a [`Node`], as plain data for files and editors. Times are in seconds.
///
/// Each variant is the function or method of the same name, and its fields are the arguments. `shake` and `punch` act
/// on the position. Unknown fields are refused. Read untrusted data with a format that bounds its own recursion, as
/// `serde_json` does.
///
/// ```
/// use action_system::ActionData;
///
/// let json = r#"{"sequence": ["show", {"ease": {"curve": "quad_in", "action": {"fade_in": {"duration": 0.5}}}}]}"#;
/// let action = serde_json::from_str::<ActionData>(json)?.build()?;
/// assert_eq!(action.duration(), Some(std::time::Duration::from_millis(500)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is documented at the function of its name")]
pub enum ActionData {
    MoveBy { duration: f64, delta: [f32; 2] },
    MoveTo { duration: f64, to: [f32; 2] },
    JumpBy { duration: f64, delta: [f32; 2], height: f64, jumps: u32 },
    JumpTo { duration: f64, to: [f32; 2], height: f64, jumps: u32 },
    BezierBy { duration: f64, control1: [f32; 2], control2: [f32; 2], delta: [f32; 2] },
    BezierTo { duration: f64, control1: [f32; 2], control2: [f32; 2], to: [f32; 2] },
    CardinalSplineBy { duration: f64, points: Vec<[f32; 2]>, tension: f64 },
    CardinalSplineTo { duration: f64, points: Vec<[f32; 2]>, tension: f64 },
    CatmullRomBy { duration: f64, points: Vec<[f32; 2]> },
    CatmullRomTo { duration: f64, points: Vec<[f32; 2]> },
    RotateBy { duration: f64, delta: f32 },
    RotateTo { duration: f64, to: f32 },
    ScaleBy { duration: f64, factor: [f32; 2] },
    ScaleTo { duration: f64, to: [f32; 2] },
    SkewBy { duration: f64, delta: [f32; 2] },
    SkewTo { duration: f64, to: [f32; 2] },
    TintBy { duration: f64, delta: [i16; 3] },
    TintTo { duration: f64, to: [u8; 3] },
    FadeTo { duration: f64, to: u8 },
    FadeIn { duration: f64 },
    FadeOut { duration: f64 },
    Blink { duration: f64, times: u32 },
    MoveByAtSpeed { speed: f64, delta: [f32; 2] },
    MoveToAtSpeed { speed: f64, to: [f32; 2] },
    Shake { duration: f64, strength: [f32; 2], shakes: u32, seed: u64 },
    Punch { duration: f64, strength: [f32; 2], swings: u32 },
    Animate { per_frame: f64, frames: Vec<u32> },
    Follow { leader: TargetId, offset: [f32; 2] },
    Delay(f64),
    Show,
    Hide,
    ToggleVisibility,
    Place([f32; 2]),
    FlipX(bool),
    FlipY(bool),
    Signal(u64),
    RemoveSelf,
    Sequence(Vec<ActionData>),
    Spawn(Vec<ActionData>),
    Stagger { interval: f64, actions: Vec<ActionData> },
    Repeat { times: u32, action: Box<ActionData> },
    RepeatForever(Box<ActionData>),
    Speed { factor: f64, action: Box<ActionData> },
    Ease { curve: Curve, action: Box<ActionData> },
    On { target: TargetId, action: Box<ActionData> },
    Reverse(Box<ActionData>),
    Yoyo(Box<ActionData>),
    TakeOver(Box<ActionData>),
}

impl ActionData {
    /// Builds the action. Keep the result and clone it to run it many times.
    ///
    /// # Errors
    /// The first fault in the tree, with its place.
    pub fn build(&self) -> Result<Action<Node>, BuildError> {
        let action = self.build_at(1);
        action.check().map(|()| action)
    }

    fn build_at(&self, depth: usize) -> Action<Node> {
        if depth > NESTING_MAX {
            return Action::new("action", Err(BuildErrorKind::TooDeep));
        }
        let child = |data: &Self| data.build_at(depth + 1);
        match *self {
            Self::MoveBy { duration, delta } => crate::move_by(secs(duration), delta),
            Self::MoveTo { duration, to } => crate::move_to(secs(duration), to),
            Self::JumpBy { duration, delta, height, jumps } => crate::jump_by(secs(duration), delta, height, jumps),
            Self::JumpTo { duration, to, height, jumps } => crate::jump_to(secs(duration), to, height, jumps),
            Self::BezierBy { duration, control1, control2, delta } => {
                crate::bezier_by(secs(duration), control1, control2, delta)
            }
            Self::BezierTo { duration, control1, control2, to } => {
                crate::bezier_to(secs(duration), control1, control2, to)
            }
            Self::CardinalSplineBy { duration, ref points, tension } => {
                crate::cardinal_spline_by(secs(duration), points, tension)
            }
            Self::CardinalSplineTo { duration, ref points, tension } => {
                crate::cardinal_spline_to(secs(duration), points, tension)
            }
            Self::CatmullRomBy { duration, ref points } => crate::catmull_rom_by(secs(duration), points),
            Self::CatmullRomTo { duration, ref points } => crate::catmull_rom_to(secs(duration), points),
            Self::RotateBy { duration, delta } => crate::rotate_by(secs(duration), delta),
            Self::RotateTo { duration, to } => crate::rotate_to(secs(duration), to),
            Self::ScaleBy { duration, factor } => crate::scale_by(secs(duration), factor),
            Self::ScaleTo { duration, to } => crate::scale_to(secs(duration), to),
            Self::SkewBy { duration, delta } => crate::skew_by(secs(duration), delta),
            Self::SkewTo { duration, to } => crate::skew_to(secs(duration), to),
            Self::TintBy { duration, delta } => crate::tint_by(secs(duration), delta),
            Self::TintTo { duration, to } => crate::tint_to(secs(duration), to),
            Self::FadeTo { duration, to } => crate::fade_to(secs(duration), to),
            Self::FadeIn { duration } => crate::fade_in(secs(duration)),
            Self::FadeOut { duration } => crate::fade_out(secs(duration)),
            Self::Blink { duration, times } => crate::blink(secs(duration), times),
            Self::MoveByAtSpeed { speed, delta } => crate::move_by_at_speed(speed, delta),
            Self::MoveToAtSpeed { speed, to } => crate::move_to_at_speed(speed, to),
            Self::Shake { duration, strength, shakes, seed } => {
                crate::shake(Position, secs(duration), strength, shakes, seed)
            }
            Self::Punch { duration, strength, swings } => crate::punch(Position, secs(duration), strength, swings),
            Self::Animate { per_frame, ref frames } => crate::animate(secs(per_frame), frames),
            Self::Follow { leader, offset } => crate::follow(leader, offset),
            Self::Delay(duration) => crate::delay(secs(duration)),
            Self::Show => crate::show(),
            Self::Hide => crate::hide(),
            Self::ToggleVisibility => crate::toggle_visibility(),
            Self::Place(position) => crate::place(position),
            Self::FlipX(flipped) => crate::flip_x(flipped),
            Self::FlipY(flipped) => crate::flip_y(flipped),
            Self::Signal(id) => crate::signal(id),
            Self::RemoveSelf => crate::remove_self(),
            Self::Sequence(ref actions) => crate::sequence(actions.iter().map(child)),
            Self::Spawn(ref actions) => crate::spawn(actions.iter().map(child)),
            Self::Stagger { interval, ref actions } => crate::stagger(secs(interval), actions.iter().map(child)),
            Self::Repeat { times, ref action } => child(action).repeat(times),
            Self::RepeatForever(ref action) => child(action).repeat_forever(),
            Self::Speed { factor, ref action } => child(action).speed(factor),
            Self::Ease { ref curve, ref action } => child(action).ease(curve.clone()),
            Self::On { target, ref action } => child(action).on(target),
            Self::Reverse(ref action) => child(action).reverse(),
            Self::Yoyo(ref action) => child(action).yoyo(),
            Self::TakeOver(ref action) => child(action).take_over(),
        }
    }
}
