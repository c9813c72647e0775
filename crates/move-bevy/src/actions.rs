//! action-system's actions on components.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use action_system::{Action, Event, EventKind, Position, Property, Rotation, Runner, Scale, TargetId, Targets};
use bevy_app::{App, Plugin, PostUpdate};
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Quat, Vec3};
use bevy_time::Time;
use bevy_transform::TransformSystems;
use bevy_transform::components::Transform;
use ref_cast::RefCast;

use crate::MoveSystems;

/// What actions can play on: any mutable component, and [`Spatial`].
pub trait Animated: Send + Sync + 'static {
    /// Where it is kept.
    type Component: Component<Mutability = Mutable>;

    /// It, in that component.
    fn of(component: &mut Self::Component) -> &mut Self;
}

impl<C: Component<Mutability = Mutable>> Animated for C {
    type Component = C;

    fn of(component: &mut C) -> &mut C {
        component
    }
}

/// A `Transform`, on which the catalogue's moves, rotations and scales work. All three take a `Vec3`.
///
/// A rotation is in degrees about x, y and z, applied as yaw, pitch and roll. For a quaternion, tween [`Orientation`].
#[derive(RefCast, Debug, Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Spatial(pub Transform);

impl Animated for Spatial {
    type Component = Transform;

    fn of(transform: &mut Transform) -> &mut Self {
        Self::ref_cast_mut(transform)
    }
}

action_system::property!(Position: Vec3 = Spatial.0.translation);
action_system::property!(Scale: Vec3 = Spatial.0.scale);
action_system::property! {
    /// A [`Spatial`]'s rotation as a quaternion, which turns the short way round.
    pub struct Orientation: Quat = Spatial.0.rotation
}

impl Property<Spatial> for Rotation {
    type Value = Vec3;

    fn get(target: &Spatial) -> Vec3 {
        let (y, x, z) = target.0.rotation.to_euler(EulerRot::YXZ);
        Vec3::new(x, y, z).map(f32::to_degrees)
    }

    fn set(target: &mut Spatial, degrees: Vec3) {
        let Vec3 { x, y, z } = degrees.map(f32::to_radians);
        target.0.rotation = Quat::from_euler(EulerRot::YXZ, y, x, z);
    }
}

/// Plays actions on one kind of target, by Bevy's virtual time. Add one for each kind.
pub struct ActionsPlugin<T = Spatial>(PhantomData<fn(T)>);

impl<T> Default for ActionsPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Animated> Plugin for ActionsPlugin<T> {
    fn build(&self, app: &mut App) {
        app.insert_resource(Actions::<T>(Runner::new()))
            .add_message::<ActionNews<T>>()
            .add_systems(PostUpdate, play::<T>.in_set(MoveSystems::Actions).before(TransformSystems::Propagate));
    }
}

/// The [`Runner`], to stop, pause or seek. An entity's target id is its `to_bits`.
#[derive(Resource)]
pub struct Actions<T: Animated = Spatial>(Runner<T>);

impl<T: Animated> Deref for Actions<T> {
    type Target = Runner<T>;

    fn deref(&self) -> &Runner<T> {
        &self.0
    }
}

impl<T: Animated> DerefMut for Actions<T> {
    fn deref_mut(&mut self) -> &mut Runner<T> {
        &mut self.0
    }
}

/// One of the runner's events.
#[derive(Message)]
pub struct ActionNews<T: Animated = Spatial> {
    /// What happened, and when.
    pub event: Event,
    /// What the action was started on.
    pub entity: Entity,
    kind: PhantomData<fn(T)>,
}

/// Starts actions on an entity.
pub trait Play {
    /// The action gets the whole of this frame. If it is invalid, the error goes to Bevy's error handler.
    fn play<T: Animated>(&mut self, action: Action<T>) -> &mut Self;
}

impl Play for EntityCommands<'_> {
    fn play<T: Animated>(&mut self, action: Action<T>) -> &mut Self {
        let target = self.id().to_bits();
        self.commands().queue(move |world: &mut World| -> Result {
            let missing = || format!("an action needs the `ActionsPlugin<{}>`", std::any::type_name::<T>());
            world.get_resource_mut::<Actions<T>>().ok_or_else(missing)?.run(target, action)?;
            Ok(())
        });
        self
    }
}

struct Components<'a, 'w, 's, T: Animated>(&'a mut Query<'w, 's, &'static mut T::Component>);

impl<T: Animated> Targets<T> for Components<'_, '_, '_, T> {
    fn target_mut(&mut self, id: TargetId) -> Option<&mut T> {
        Some(T::of(self.0.get_mut(Entity::try_from_bits(id)?).ok()?.into_inner()))
    }
}

fn play<T: Animated>(
    mut actions: ResMut<Actions<T>>,
    time: Res<Time>,
    mut components: Query<&'static mut T::Component>,
    mut commands: Commands,
    mut news: MessageWriter<ActionNews<T>>,
) -> Result {
    let outcome = actions.advance(time.delta(), &mut Components::<T>(&mut components));
    for &event in actions.events() {
        if let EventKind::Removed(target) = event.kind {
            commands.entity(Entity::from_bits(target)).try_despawn();
        }
        news.write_batch(Entity::try_from_bits(event.target).map(|entity| ActionNews {
            event,
            entity,
            kind: PhantomData,
        }));
    }
    Ok(outcome?)
}
