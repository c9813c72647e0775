use alloc::sync::Arc;
use core::fmt;
use core::time::Duration;

use super::reverse::reverse;
use super::tree::{Built, FOREVER, Tree};
use crate::easing::Stage;
use crate::time::{self, Rate};
use crate::{BuildError, BuildErrorKind, Curve, Node, TargetId};

/// A description of change over time, for targets of type `T`. It is cheap to clone and can run many times at once.
///
/// Building never fails or panics. A fault travels up the tree, and [`Runner::run`](crate::Runner::run) or
/// [`check`](Self::check) reports it with its place.
///
/// ```
/// use action_system::{Action, delay, move_by, secs, sequence};
///
/// let bad: Action = sequence([delay(secs(1)), move_by(secs(-2), [5., 0.])]);
/// let message = bad.check().unwrap_err().to_string();
/// assert_eq!(message, "sequence[1].move_by: a duration must be from 0 s to 36 years, not -2 s");
/// ```
#[must_use = "an action does nothing until a runner runs it"]
pub struct Action<T = Node> {
    pub(crate) tree: Result<Arc<Tree<T>>, BuildError>,
    pub(crate) tag: Option<u64>,
    pub(crate) kept: bool,
}

impl<T> Clone for Action<T> {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Action<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut action = f.debug_struct("Action");
        match &self.tree {
            Ok(tree) => action.field("parts", &tree.size).field("duration", &self.duration()),
            Err(error) => action.field("error", error),
        };
        action.field("tag", &self.tag).finish()
    }
}

impl<T> Action<T> {
    pub(crate) fn new(place: &str, built: Built<T>) -> Self {
        Self::from_tree(built.map_err(|kind| BuildError::new(place, kind)))
    }

    pub(crate) fn from_tree(tree: Result<Arc<Tree<T>>, BuildError>) -> Self {
        Self { tree, tag: None, kept: false }
    }

    fn wrap(self, place: &str, wrap: impl FnOnce(Arc<Tree<T>>) -> Built<T>) -> Self {
        let inner = self.tree.map_err(|error| error.inside(place));
        Self { tree: inner.and_then(|tree| wrap(tree).map_err(|kind| BuildError::new(place, kind))), ..self }
    }

    /// Says whether the action can run.
    ///
    /// # Errors
    /// The first fault in the tree.
    pub fn check(&self) -> Result<(), BuildError> {
        self.tree.as_ref().map(drop).map_err(BuildError::clone)
    }

    /// How long the action takes. `None` if it is invalid or endless, or if that depends on what happens as it plays.
    pub fn duration(&self) -> Option<Duration> {
        self.tree.as_ref().ok()?.length.known().map(time::duration)
    }

    /// Plays this action, which may be a whole tree of known duration, at the progress that the curve gives.
    ///
    /// Each child starts, and each call or instant acts, once: when the curve first reaches it. A curve that runs back
    /// retraces the same path. Outside 0…1 the first or last child extrapolates.
    pub fn ease(self, curve: Curve) -> Self {
        self.wrap("ease", |tree| {
            curve.check()?;
            if curve == Curve::Linear { Ok(tree) } else { tree.warp(Stage::Curve(curve)) }
        })
    }

    /// Plays this action and then retraces it, in twice the time. It works for `_to` actions too.
    /// Calls fire on the way out only.
    pub fn yoyo(self) -> Self {
        self.wrap("yoyo", |tree| tree.warp(Stage::Yoyo))
    }

    /// The action that undoes this one, starting from whatever state the target is then in.
    ///
    /// A sequence reverses its order, a spawn's children end together, and curves are mirrored. An action that heads
    /// for an absolute value, splines apart, has no reverse and makes the result invalid.
    pub fn reverse(self) -> Self {
        Self { tree: self.tree.and_then(|tree| reverse(&tree)).map_err(|error| error.inside("reverse")), ..self }
    }

    /// Starts this action anew `times` times, so relative actions accumulate.
    pub fn repeat(self, times: u32) -> Self {
        self.wrap("repeat", |tree| tree.repeat(times.into()))
    }

    /// Starts this action anew for ever. That is invalid for an action that takes no time.
    pub fn repeat_forever(self) -> Self {
        self.wrap("repeat_forever", |tree| tree.repeat(FOREVER))
    }

    /// Runs this action's clock `factor` times as fast, for a factor from 10⁻⁶ to 10⁶, rounded to nine decimals.
    pub fn speed(self, factor: f64) -> Self {
        let rate = Rate::new(factor).filter(|_| factor >= 1e-6);
        let fault = BuildErrorKind::Parameter { name: "factor", expected: "from 0.000001 to 1000000", value: factor };
        self.wrap("speed", |tree| tree.scope(rate.ok_or(fault)?, None))
    }

    /// Aims this action at another target, as Cocos's `TargetedAction` does. It still stops and pauses with the action
    /// that it is part of. If that target is gone, it takes its time and does nothing.
    pub fn on(self, target: TargetId) -> Self {
        self.wrap("on", |tree| tree.scope(Rate::ONE, Some(target)))
    }

    /// The newest takes over: each tween in this action, as it starts, ends the effect of the tweens that other runs are
    /// playing on the same value. Those still take their time, and their runs go on with what comes next.
    ///
    /// ```
    /// use std::time::Duration;
    /// use action_system::{Node, Runner, move_to, secs};
    ///
    /// let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
    /// runner.run(0, move_to(secs(4), [400., 0.]))?;
    /// runner.advance(Duration::from_secs(1), &mut nodes)?;
    /// runner.run(0, move_to(secs(1), [0., 50.]).take_over())?;
    /// runner.advance(Duration::from_secs(9), &mut nodes)?;
    /// assert_eq!(nodes[0].position, [0., 50.]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn take_over(self) -> Self {
        self.wrap("take_over", |tree| Ok(tree.taking_over()))
    }

    /// Labels the run for [`Select`](crate::Select) and its events. Only the tag of the outermost action counts.
    pub fn tag(self, tag: u64) -> Self {
        Self { tag: Some(tag), ..self }
    }

    /// Keeps the run alive at either end until it is stopped, so that it can be sought or played the other way.
    /// Only the outermost action can be kept.
    pub fn keep(self) -> Self {
        Self { kept: true, ..self }
    }
}
