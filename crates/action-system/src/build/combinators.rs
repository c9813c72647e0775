//! Actions that change no value themselves: groups, waits and calls.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::tree::{Built, Callback, Kind, Length, Tree};
use crate::{Action, BuildError, BuildErrorKind, Context, SIZE_MAX, Span};

impl<T> Action<T> {
    /// This action, then `next`. A long chain of these does not count as nesting.
    pub fn then(self, next: Self) -> Self {
        let mut parts: Vec<_> = match self.tree.as_deref() {
            Ok(Tree { kind: Kind::Sequence(children), .. }) => {
                children.iter().map(|child| Self::from_tree(Ok(child.tree.clone()))).collect()
            }
            _ => [Self::from_tree(self.tree)].into(),
        };
        parts.push(next);
        Self { tree: sequence(parts).tree, ..self }
    }

    /// This action and `other`, starting together.
    pub fn with(self, other: Self) -> Self {
        Self { tree: spawn([Self::from_tree(self.tree), other]).tree, ..self }
    }

    /// This action, with `other` starting `at` that long after its start.
    pub fn insert(self, at: impl Into<Span>, other: Self) -> Self {
        self.with(sequence([delay(at), other]))
    }
}

fn group<T>(
    place: &str,
    actions: impl IntoIterator<Item = Action<T>>,
    join: fn(Vec<Arc<Tree<T>>>) -> Built<T>,
) -> Action<T> {
    let trees = actions.into_iter().enumerate().map(|(index, action)| match action.tree {
        _ if index >= SIZE_MAX => Err(BuildError::new(place, BuildErrorKind::TooLarge)),
        tree => tree.map_err(|error| error.inside(format_args!("{place}[{index}]"))),
    });
    match trees.collect() {
        Ok(trees) => Action::new(place, join(trees)),
        Err(error) => Action::from_tree(Err(error)),
    }
}

/// Plays the actions one after another, with no time lost between them.
pub fn sequence<T>(actions: impl IntoIterator<Item = Action<T>>) -> Action<T> {
    group("sequence", actions, Tree::sequence)
}

/// Starts the actions together, in this order, and lasts as long as the longest.
pub fn spawn<T>(actions: impl IntoIterator<Item = Action<T>>) -> Action<T> {
    group("spawn", actions, Tree::spawn)
}

/// Starts each action `interval` after the start of the one before. Aim them with [`Action::on`].
pub fn stagger<T>(interval: impl Into<Span>, actions: impl IntoIterator<Item = Action<T>>) -> Action<T> {
    let interval = interval.into();
    if let Err(fault) = interval.nanos() {
        return Action::new("stagger", Err(fault));
    }
    let delayed = actions.into_iter().enumerate().map(|(index, action)| match index {
        0 => action,
        _ => sequence([delay(interval.times(index)), action]),
    });
    group("stagger", delayed, Tree::spawn)
}

/// Waits.
pub fn delay<T>(duration: impl Into<Span>) -> Action<T> {
    Action::new("delay", duration.into().nanos().and_then(Tree::delay))
}

/// Calls a function once, at its exact instant. The function sees every target as it is at that instant, and actions
/// that it starts get the rest of the frame.
pub fn call<T>(function: impl Fn(&mut Context<'_, T>) + Send + Sync + 'static) -> Action<T> {
    let callback: Callback<T> = Arc::new(move |context: &mut Context<'_, T>| {
        function(context);
        true
    });
    Action::new("call", Tree::build(Kind::Call(callback), Length::ZERO))
}

/// Waits, then calls a function. An action started there moves exactly as it would in a [`sequence`].
pub fn perform_with_delay<T>(
    wait: impl Into<Span>,
    function: impl Fn(&mut Context<'_, T>) + Send + Sync + 'static,
) -> Action<T> {
    sequence([delay(wait), call(function)])
}

/// Reports [`EventKind::Signal`](crate::EventKind::Signal), for code that would rather read events than be called.
pub fn signal<T: 'static>(id: u64) -> Action<T> {
    call(move |context| context.signal(id))
}

/// Removes the target and cancels all its actions. See [`Context::remove`].
pub fn remove_self<T: 'static>() -> Action<T> {
    call(|context| context.remove(context.target_id()))
}

/// Calls a function when it starts, and then at the end of each update, after all tweens, until it breaks.
///
/// This is the way to follow something that is not a function of time, and the one kind of action whose result depends
/// on the frame rate. In a loop it ends at most once per instant.
///
/// ```
/// use std::ops::ControlFlow;
/// use std::time::Duration;
/// use action_system::{Node, Runner, each_update};
///
/// let spin = each_update::<Node>(|context| {
///     let angle = 90.0 * context.now().as_secs_f32();
///     let Some(node) = context.target() else { return ControlFlow::Break(()) };
///     node.rotation = angle;
///     ControlFlow::Continue(())
/// });
/// let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
/// runner.run(0, spin)?;
/// runner.advance(Duration::from_secs(2), &mut nodes)?;
/// assert_eq!(nodes[0].rotation, 180.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn each_update<T>(function: impl Fn(&mut Context<'_, T>) -> ControlFlow<()> + Send + Sync + 'static) -> Action<T> {
    let callback: Callback<T> = Arc::new(move |context: &mut Context<'_, T>| function(context).is_break());
    Action::new("each_update", Tree::build(Kind::Sampled(callback), Length::Unknown))
}

/// Waits until the condition holds for the target. It is tried at the start, and then at the end of each update.
pub fn wait_until<T: 'static>(condition: impl Fn(&T) -> bool + Send + Sync + 'static) -> Action<T> {
    each_update(move |context| match context.target() {
        Some(target) if !condition(target) => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    })
}
