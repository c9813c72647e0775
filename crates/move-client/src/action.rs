//! The bridge to action-system.

use std::ops::ControlFlow;
use std::sync::{Arc, PoisonError, RwLock};

use action_system::{Action, each_update};
use move_core::{Terrain, UnitId};

use crate::{Client, Pose};

/// An action that keeps its target on a unit, until the unit is out of view or the client is dropped.
///
/// `place` maps the world to the target, such as x and z to a sprite's position. Advance the client before the
/// runner, and do not hold the write lock while the runner advances.
pub fn follow_unit<N: 'static, T: Terrain + Send + Sync + 'static>(
    client: &Arc<RwLock<Client<T>>>,
    unit: UnitId,
    place: impl Fn(&mut N, &Pose) + Send + Sync + 'static,
) -> Action<N> {
    let client = Arc::downgrade(client);
    each_update(move |context| {
        let pose = client.upgrade().and_then(|client| client.read().unwrap_or_else(PoisonError::into_inner).pose(unit));
        let (Some(pose), Some(node)) = (pose, context.target()) else { return ControlFlow::Break(()) };
        place(node, &pose);
        ControlFlow::Continue(())
    })
}
