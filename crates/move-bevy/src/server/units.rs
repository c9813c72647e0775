//! Units as entities.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use move_core::{Event, Instant, Point, Role, Terrain, UnitId};
use move_scene::{Command, SceneError, Unit};

use super::{Host, Player};
use crate::Placement;

/// Puts its entity into the scene at the end of the frame, and is then replaced by [`InScene`].
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct Body(pub Unit);

/// The entity's unit. Its transform follows at each tick. Removing this, or despawning the entity, removes the unit.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[component(immutable)]
#[require(Transform)]
pub struct InScene(UnitId);

impl InScene {
    /// For the scene's queries, and for commands that name another unit.
    pub fn unit(&self) -> UnitId {
        self.0
    }
}

/// Gives a player control of the entity's unit. Removing it takes the control back.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct ControlledBy {
    /// The entity with the [`Player`].
    pub player: Entity,
    /// What the unit is to it.
    pub role: Role,
}

/// One of the scene's events.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitNews {
    /// What happened, and when.
    pub event: Event,
    /// To whom, unless that unit is gone or never had an entity.
    pub entity: Option<Entity>,
}

/// The scene has refused a [`Body`], a [`ControlledBy`] or one of the [`Orders`].
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderFailed {
    /// For which entity.
    pub entity: Entity,
    /// Why. It is missing if the entity has no unit, or `ControlledBy` names no player.
    pub error: Option<SceneError>,
}

enum Order {
    Command(Command),
    Travel(Point),
}

#[derive(Resource, Default)]
pub(super) struct Waiting(Vec<(Entity, Order)>);

/// Commands for an entity's unit. They are carried out in order at the end of the frame, after new bodies.
pub trait Orders {
    /// Any of the scene's commands.
    fn order(&mut self, command: impl Into<Command>) -> &mut Self;

    /// Sends it along a route.
    fn travel(&mut self, goal: impl Into<Point>) -> &mut Self;
}

impl Orders for EntityCommands<'_> {
    fn order(&mut self, command: impl Into<Command>) -> &mut Self {
        queue(self, Order::Command(command.into()));
        self
    }

    fn travel(&mut self, goal: impl Into<Point>) -> &mut Self {
        queue(self, Order::Travel(goal.into()));
        self
    }
}

fn queue(target: &mut EntityCommands<'_>, order: Order) {
    let entity = target.id();
    target.commands().queue(move |world: &mut World| -> Result {
        world.get_resource_mut::<Waiting>().ok_or("an order needs the `ServerPlugin`")?.0.push((entity, order));
        Ok(())
    });
}

impl<T: Terrain + Send + Sync + 'static> Host<T> {
    fn pair(&mut self, entity: Entity, unit: UnitId) {
        self.entities.insert(unit, entity);
        self.units.insert(entity, unit);
    }

    fn remove_unit_of(&mut self, entity: Entity) {
        let Some(unit) = self.units.remove(&entity) else { return };
        self.entities.remove(&unit);
        // The game may have taken it out of the scene itself.
        let _ = self.despawn(unit);
    }
}

/// The units that the scene came with.
pub(super) fn adopt<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    placement: Res<Placement>,
    mut commands: Commands,
) {
    let found: Vec<_> = host.units().map(|unit| (unit.id(), unit.position(), unit.facing())).collect();
    for (unit, position, facing) in found {
        host.pair(commands.spawn((InScene(unit), placement.placed(Transform::IDENTITY, position, facing))).id(), unit);
    }
}

pub(super) fn follow<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    placement: Res<Placement>,
    mut bodies: Query<(&InScene, &mut Transform)>,
    mut news: MessageWriter<UnitNews>,
    mut placed_at: Local<Instant>,
) {
    let Host { stage, entities, .. } = &mut *host;
    let events = stage.world_mut().events.drain(..);
    news.write_batch(events.map(|event| UnitNews { entity: entities.get(&event.unit).copied(), event }));
    if std::mem::replace(&mut *placed_at, host.now()) == host.now() {
        return;
    }
    for (body, mut transform) in &mut bodies {
        if let Some(unit) = host.unit(body.0) {
            transform.set_if_neq(placement.placed(*transform, unit.position(), unit.facing()));
        }
    }
}

pub(super) fn embody<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    placement: Res<Placement>,
    mut removed: RemovedComponents<InScene>,
    mut bodies: Query<(Entity, &Body, &mut Transform)>,
    mut commands: Commands,
    mut failures: MessageWriter<OrderFailed>,
) {
    removed.read().for_each(|entity| host.remove_unit_of(entity));
    for (entity, body, mut transform) in &mut bodies {
        commands.entity(entity).remove::<Body>();
        match host.spawn(body.0) {
            Ok(id) => {
                host.remove_unit_of(entity);
                host.pair(entity, id);
                commands.entity(entity).insert(InScene(id));
                if let Some(unit) = host.unit(id) {
                    *transform = placement.placed(*transform, unit.position(), unit.facing());
                }
            }
            Err(error) => _ = failures.write(OrderFailed { entity, error: Some(error) }),
        }
    }
}

type NewControl = Or<(Changed<ControlledBy>, Changed<InScene>)>;

pub(super) fn control<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    mut released: RemovedComponents<ControlledBy>,
    given: Query<(Entity, &InScene, &ControlledBy), NewControl>,
    players: Query<&Player>,
    mut failures: MessageWriter<OrderFailed>,
) {
    for entity in released.read() {
        if let Some(&unit) = host.units.get(&entity) {
            let _ = host.take_control(unit);
        }
    }
    for (entity, body, control) in &given {
        let player = players.get(control.player).map_err(|_| None);
        if let Err(error) =
            player.and_then(|player| host.give_control(player.client, control.role, body.0).map_err(Some))
        {
            failures.write(OrderFailed { entity, error });
        }
    }
}

pub(super) fn obey<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    mut waiting: ResMut<Waiting>,
    mut failures: MessageWriter<OrderFailed>,
) {
    for (entity, order) in waiting.0.drain(..) {
        let outcome = match (host.units.get(&entity).copied(), order) {
            (Some(unit), Order::Command(command)) => host.command(unit, command).map_err(Some),
            (Some(unit), Order::Travel(goal)) => host.travel(unit, goal).map_err(Some),
            (None, _) => Err(None),
        };
        failures.write_batch(outcome.err().map(|error| OrderFailed { entity, error }));
    }
}
