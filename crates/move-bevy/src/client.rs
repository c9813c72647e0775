//! A predicting client, with an entity for each unit in view.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use bevy_transform::components::Transform;
use move_client::move_net::Join;
use move_client::{Client, ClientEvent, Pose, Session, SessionEvent};
use move_core::{Instant, Role, Terrain, UnitId};

use crate::wire::close_failed;
use crate::{MoveSystems, Placement, Wire, WireClosed};

/// By then a server has given the client up too.
const SILENCE_MAX: Duration = Duration::from_secs(15);

/// Runs the [`LocalClient<T>`] while there is one. It needs Bevy's `TimePlugin`.
pub struct ClientPlugin<T>(PhantomData<fn(T)>);

impl<T> Default for ClientPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Terrain + Send + Sync + 'static> Plugin for ClientPlugin<T> {
    fn build(&self, app: &mut App) {
        let receiving = (close_failed::<ToServer>, receive::<T>, show::<T>, report::<T>).chain();
        let exists = resource_exists::<LocalClient<T>>;
        app.init_resource::<Placement>()
            .add_message::<ClientNews>()
            .add_message::<WireClosed>()
            .add_systems(PreUpdate, receiving.run_if(exists).in_set(MoveSystems::Receive))
            .add_systems(PostUpdate, send::<T>.run_if(exists).in_set(MoveSystems::Send));
    }
}

/// The player's client. Its commands, such as `travel` and `steer`, are those of the [`Client`] that it dereferences to.
#[derive(Resource)]
pub struct LocalClient<T: Terrain + Send + Sync + 'static> {
    session: Session<T>,
    /// What it asks for on each new connection.
    pub join: Join,
    entities: BTreeMap<UnitId, Entity>,
    /// Those of units that went out of view in this frame.
    left: BTreeMap<UnitId, Entity>,
    /// This frame's, until their entities are known.
    events: Vec<SessionEvent>,
    /// The scene of the last welcome.
    scene: Option<u32>,
}

/// Marks the [`Wire`] to the server. Spawning one joins, and after a lost connection takes the same units up again.
/// It replaces the one before.
#[derive(Component, Debug, Default)]
#[require(Wire)]
pub struct ToServer {
    /// Missing until it has joined.
    heard_at: Option<Instant>,
}

/// A unit in view, as it is to be drawn. The plugin spawns and despawns these entities: add your models to them.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
#[require(Transform)]
pub struct Seen(pub Pose);

/// On the entities of the client's own units.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Own(pub Role);

/// An event of the session or of its client.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientNews {
    /// What happened.
    pub event: SessionEvent,
    /// The unit that it is about, if any. One that has left the view is despawned already.
    pub entity: Option<Entity>,
}

impl<T: Terrain + Send + Sync + 'static> LocalClient<T> {
    /// It connects once there is a [`ToServer`].
    pub fn new(client: Client<T>, join: Join) -> Self {
        let (entities, left, events) = Default::default();
        Self { session: Session::new(client), join, entities, left, events, scene: None }
    }

    /// The session, to ask whether it is joined.
    pub fn session(&self) -> &Session<T> {
        &self.session
    }

    /// The session, to send the game's own messages, or to leave.
    pub fn session_mut(&mut self) -> &mut Session<T> {
        &mut self.session
    }

    /// The entity of a unit in view.
    pub fn entity(&self, unit: UnitId) -> Option<Entity> {
        self.entities.get(&unit).copied()
    }

    /// Returns whether the player is new, or in another scene. The ids that it knew may then name other units.
    fn take_events(&mut self) -> bool {
        let mut is_elsewhere = false;
        while let Some(event) = self.session.poll_event() {
            if let SessionEvent::Welcome(welcome) = &event {
                is_elsewhere |= self.scene.replace(welcome.scene) != Some(welcome.scene) || !welcome.resumed;
            }
            self.events.push(event);
        }
        is_elsewhere
    }

    fn subject(&self, event: &SessionEvent) -> Option<Entity> {
        use ClientEvent::*;
        let unit = match *event {
            SessionEvent::Client(Left(unit)) => return self.left.get(&unit).copied().or_else(|| self.entity(unit)),
            SessionEvent::Client(Spawned(_, unit) | Entered(unit)) => unit,
            SessionEvent::Client(
                Arrived(role, _) | GaveUp(role) | Corrected(role, _) | Refused(role, _) | LinkTaken(role, _),
            ) => self.own_pose(role)?.unit,
            _ => return None,
        };
        self.entity(unit).or_else(|| self.left.get(&unit).copied())
    }
}

impl<T: Terrain + Send + Sync + 'static> Deref for LocalClient<T> {
    type Target = Client<T>;

    fn deref(&self) -> &Client<T> {
        self.session.client()
    }
}

impl<T: Terrain + Send + Sync + 'static> DerefMut for LocalClient<T> {
    fn deref_mut(&mut self) -> &mut Client<T> {
        self.session.client_mut()
    }
}

fn receive<T: Terrain + Send + Sync + 'static>(
    mut local: ResMut<LocalClient<T>>,
    time: Res<Time<Real>>,
    mut wires: Query<(&mut ToServer, &mut Wire)>,
) {
    let LocalClient { session, join, .. } = &mut *local;
    let now = Instant::ZERO + time.elapsed();
    session.advance_to(now);
    let mut newcomers = wires.iter().filter(|(end, _)| end.heard_at.is_none()).count();
    let is_replaced = newcomers > 0;
    for (mut end, mut wire) in &mut wires {
        let is_new = end.heard_at.is_none();
        newcomers -= usize::from(is_new);
        if is_replaced && (!is_new || newcomers > 0) {
            wire.fail("a newer connection has replaced it");
            continue;
        }
        if is_new {
            session.join(join.clone()).unwrap_or_else(|error| wire.fail(error));
        }
        wire.read();
        if is_new || !wire.incoming.is_empty() {
            end.heard_at = Some(now);
        }
        session.handle_bytes(&wire.incoming).unwrap_or_else(|error| wire.fail(error));
        wire.incoming.clear();
        if end.heard_at.is_some_and(|heard_at| now.since(heard_at) > SILENCE_MAX) {
            wire.fail("the server is silent");
        }
    }
}

fn show<T: Terrain + Send + Sync + 'static>(
    mut local: ResMut<LocalClient<T>>,
    placement: Res<Placement>,
    mut shown: Query<(Entity, &mut Seen, &mut Transform, Option<&Own>)>,
    mut commands: Commands,
) {
    let mut outdated = if local.take_events() { std::mem::take(&mut local.entities) } else { BTreeMap::new() };
    let LocalClient { session, entities, left, .. } = &mut *local;
    let client = session.client();
    left.clear();
    for (entity, seen, ..) in &shown {
        let unit = seen.0.unit;
        // Also those of a client that this one has replaced.
        if entities.get(&unit) != Some(&entity) {
            commands.entity(entity).despawn();
        }
    }
    std::mem::swap(entities, left);
    let own: Vec<_> = Role::ALL.iter().filter_map(|&role| Some((client.own_pose(role)?.unit, Own(role)))).collect();
    for pose in client.poses() {
        let role = own.iter().find(|(unit, _)| *unit == pose.unit).map(|&(_, own)| own);
        let (entity, known_role) = match left.remove(&pose.unit).and_then(|entity| shown.get_mut(entity).ok()) {
            Some((entity, mut seen, mut transform, known_role)) => {
                seen.set_if_neq(Seen(pose));
                transform.set_if_neq(placement.placed(*transform, pose.position, pose.facing));
                (entity, known_role.copied())
            }
            None => {
                let transform = placement.placed(Transform::IDENTITY, pose.position, pose.facing);
                (commands.spawn((Seen(pose), transform)).id(), None)
            }
        };
        match role {
            _ if role == known_role => {}
            Some(role) => _ = commands.entity(entity).insert(role),
            None => _ = commands.entity(entity).remove::<Own>(),
        }
        entities.insert(pose.unit, entity);
    }
    for &entity in left.values() {
        commands.entity(entity).try_despawn();
    }
    left.append(&mut outdated);
}

fn report<T: Terrain + Send + Sync + 'static>(
    mut local: ResMut<LocalClient<T>>,
    mut wires: Query<&mut Wire, With<ToServer>>,
    mut news: MessageWriter<ClientNews>,
) {
    for event in std::mem::take(&mut local.events) {
        if let SessionEvent::Goodbye(goodbye) = &event {
            // It explains the closing that may have come with it.
            wires.iter_mut().for_each(|mut wire| wire.fault = Some(format!("the server said goodbye for {goodbye}")));
        }
        news.write(ClientNews { entity: local.subject(&event), event });
    }
}

fn send<T: Terrain + Send + Sync + 'static>(
    mut local: ResMut<LocalClient<T>>,
    mut wires: Query<(&ToServer, &mut Wire)>,
) {
    for (_, mut wire) in wires.iter_mut().filter(|(end, wire)| end.heard_at.is_some() && wire.fault.is_none()) {
        if wire.outgoing.is_empty() {
            wire.outgoing = local.session.poll_bytes().unwrap_or_default();
        }
        wire.write();
    }
}
