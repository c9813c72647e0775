//! A server and its clients as apps of their own, with frames of 10 ms and bytes moved by the test.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use move_bevy::client::*;
use move_bevy::move_client::move_net::{Goodbye, Reason};
use move_bevy::move_client::{Client, ClientEvent, SessionEvent};
use move_bevy::move_core::{EventKind, Instant, OpenGround, Point, Role, Rules, Special};
use move_bevy::move_scene::{Scene, Unit};
use move_bevy::server::*;
use move_bevy::{Placement, Plane, Wire, WireClosed};

struct End {
    app: App,
    /// Its wire, and the server's.
    wires: [Entity; 2],
}

struct Town {
    server: App,
    ends: Vec<End>,
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(10)));
    app
}

fn all<C: Component + Clone>(app: &mut App) -> Vec<(Entity, C)> {
    app.world_mut().query::<(Entity, &C)>().iter(app.world()).map(|(entity, found)| (entity, found.clone())).collect()
}

fn drain<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Kept<M>>().0.drain(..).collect()
}

#[derive(Resource)]
struct Kept<M: Message>(Vec<M>);

fn keep<M: Message + Clone>(app: &mut App) {
    let copy = |mut messages: MessageReader<M>, mut kept: ResMut<Kept<M>>| kept.0.extend(messages.read().cloned());
    app.insert_resource(Kept::<M>(Vec::new())).add_systems(bevy_app::Last, copy);
}

fn place(app: &App, entity: Entity) -> Vec3 {
    (app.world().get::<Transform>(entity).unwrap().translation * 1000.).round() / 1000.
}

fn carry(from: &mut App, wire: Entity, to: &mut App, other: Entity) {
    let bytes = from.world_mut().get_mut::<Wire>(wire).map(|mut wire| wire.take_outgoing());
    if let (Some(bytes), Some(mut other)) = (bytes, to.world_mut().get_mut::<Wire>(other)) {
        other.receive(&bytes);
    }
}

impl Town {
    fn new(scene: Scene<OpenGround>) -> Self {
        let mut server = app();
        server.add_plugins(ServerPlugin::<OpenGround>::default());
        server.insert_resource(Host::new(scene, Default::default()).unwrap());
        for keep in [keep::<UnitNews>, keep::<OrderFailed>, keep::<GameMessage>, keep::<WireClosed>] {
            keep(&mut server);
        }
        Self { server, ends: Vec::new() }
    }

    fn empty() -> Self {
        Self::new(Scene::new(OpenGround, Rules::default()))
    }

    /// Returns the player and its hero.
    fn join(&mut self) -> (Entity, Entity) {
        let mut app = app();
        app.add_plugins(ClientPlugin::<OpenGround>::default());
        app.insert_resource(LocalClient::new(Client::new(OpenGround, Default::default()), Default::default()));
        keep::<ClientNews>(&mut app);
        keep::<WireClosed>(&mut app);
        self.ends.push(End { app, wires: [Entity::PLACEHOLDER; 2] });
        self.connect(self.ends.len() - 1).run(100);
        let (player, _) = all::<Player>(&mut self.server).into_iter().max_by_key(|(_, player)| player.id).unwrap();
        let hero = self.spawn(0, ControlledBy { player, role: Role::Hero });
        self.run(200);
        (player, hero)
    }

    fn connect(&mut self, index: usize) -> &mut Self {
        let End { app, wires } = &mut self.ends[index];
        *wires =
            [app.world_mut().spawn(ToServer::default()).id(), self.server.world_mut().spawn(ToPlayer::default()).id()];
        self
    }

    fn spawn(&mut self, x: i32, more: impl Bundle) -> Entity {
        self.server.world_mut().spawn((Body(Unit::at([x, 0, 0]).with_speed(600)), more)).id()
    }

    fn command(&mut self, entity: Entity, give: impl FnOnce(&mut EntityCommands<'_>)) -> &mut Self {
        give(&mut self.server.world_mut().commands().entity(entity));
        self.server.world_mut().flush();
        self
    }

    fn client(&mut self, index: usize) -> Mut<'_, LocalClient<OpenGround>> {
        self.ends[index].app.world_mut().resource_mut()
    }

    fn host(&mut self) -> Mut<'_, Host<OpenGround>> {
        self.server.world_mut().resource_mut()
    }

    fn run(&mut self, millis: u64) -> &mut Self {
        for _ in 0..millis / 10 {
            self.server.update();
            for End { app, wires: [mine, servers] } in &mut self.ends {
                carry(&mut self.server, *servers, app, *mine);
                app.update();
                carry(app, *mine, &mut self.server, *servers);
            }
        }
        self
    }
}

#[test]
fn a_hero_sets_off_at_once_and_every_end_s_transform_arrives() {
    let mut town = Town::empty();
    let ((_, hero), _) = (town.join(), town.join());
    town.ends[1].app.insert_resource(Placement::new(Plane::Xy, 0.5));
    let unit = town.server.world().get::<InScene>(hero).unwrap().unit();
    let [mine, seen] = [0, 1].map(|index| town.client(index).entity(unit).unwrap());
    assert_eq!(all::<Own>(&mut town.ends[0].app), [(mine, Own(Role::Hero))]);
    town.ends[1].app.world_mut().get_mut::<Transform>(seen).unwrap().translation.z = 7.;

    town.client(0).travel(Role::Hero, [300, 0, 400]).unwrap();
    town.ends[0].app.update();
    assert!(town.ends[0].app.world().get::<Transform>(mine).unwrap().translation.z > 0.);
    town.run(2000);
    assert_eq!([place(&town.server, hero), place(&town.ends[0].app, mine)], [Vec3::new(3., 0., 4.); 2]);
    assert_eq!(place(&town.ends[1].app, seen), Vec3::new(150., -200., 7.));
    assert_eq!(Placement::new(Plane::Xy, 0.5).point(Vec3::new(150., -200., 7.)), Point::new(300, 0, 400));
    let turned = |app: &App, entity, front| app.world().get::<Transform>(entity).unwrap().rotation * front;
    assert!(turned(&town.server, hero, Vec3::Z).abs_diff_eq(Vec3::new(0.6, 0., 0.8), 0.001));
    assert!(turned(&town.ends[1].app, seen, Vec3::X).abs_diff_eq(Vec3::new(0.6, -0.8, 0.), 0.001));

    let is_arrival = |news: &UnitNews| matches!(news.event.kind, EventKind::Arrived { .. });
    assert_eq!(drain(&mut town.server).into_iter().rfind(is_arrival).unwrap().entity, Some(hero));
    let is_arrival = |news: &ClientNews| matches!(news.event, SessionEvent::Client(ClientEvent::Arrived(..)));
    assert_eq!(drain(&mut town.ends[0].app).into_iter().rfind(is_arrival).unwrap().entity, Some(mine));
}

#[test]
fn orders_work_in_the_frame_of_the_body_and_refusals_are_messages() {
    let mut town = Town::empty();
    town.join();
    let (wolf, lost, scenery) =
        (town.spawn(100, ()), town.spawn(i32::MAX, ()), town.server.world_mut().spawn_empty().id());
    let stray = town.spawn(0, ControlledBy { player: scenery, role: Role::Pet });
    town.command(wolf, |wolf| _ = wolf.travel([700, 0, 0]))
        .command(scenery, |rock| _ = rock.travel([0, 0, 0]))
        .run(2000);
    town.command(wolf, |wolf| _ = wolf.order(Special::knockback([0, 0, 0], 200, Duration::from_millis(300)))).run(600);
    assert_eq!(place(&town.server, wolf), Vec3::X * 9.);
    let failures = drain::<OrderFailed>(&mut town.server);
    let failures: Vec<_> = failures.iter().map(|failure| (failure.entity, failure.error.is_some())).collect();
    assert_eq!(failures, [(lost, true), (stray, false), (scenery, false)]);

    let unit = town.server.world().get::<InScene>(wolf).unwrap().unit();
    let seen = town.client(0).entity(unit).unwrap();
    assert_eq!(place(&town.ends[0].app, seen), Vec3::X * 9.);
    town.server.world_mut().despawn(wolf);
    assert_eq!((town.run(200).host().unit_count(), all::<Seen>(&mut town.ends[0].app).len()), (2, 2));
    let left = SessionEvent::Client(ClientEvent::Left(unit));
    assert!(
        drain::<ClientNews>(&mut town.ends[0].app).iter().any(|news| news.event == left && news.entity == Some(seen))
    );
}

#[test]
fn control_follows_its_component_and_a_leaver_takes_its_hero_but_not_the_cart() {
    let mut town = Town::empty();
    let (player, hero) = town.join();
    let cart = town.spawn(200, ControlledBy { player, role: Role::Cart });
    assert_eq!(all::<Own>(&mut town.run(200).ends[0].app).len(), 2);
    town.command(cart, |cart| _ = cart.remove::<ControlledBy>());
    assert_eq!(all::<Own>(&mut town.run(200).ends[0].app).len(), 1);
    town.command(cart, |cart| _ = cart.insert(ControlledBy { player, role: Role::Cart })).run(200);

    town.client(0).session_mut().send_game(b"bye".into()).unwrap();
    town.client(0).session_mut().leave();
    let said = drain::<GameMessage>(&mut town.run(200).server);
    assert_eq!((said.len(), said[0].player, &said[0].bytes[..]), (1, player, &b"bye"[..]));
    assert!([player, hero].iter().all(|&entity| town.server.world().get_entity(entity).is_err()));
    assert_eq!((town.host().unit_count(), town.server.world().get::<ControlledBy>(cart)), (1, None));
    assert_eq!(drain::<WireClosed>(&mut town.server).len(), 1);
}

#[test]
fn a_new_wire_resumes_with_the_same_entities() {
    let mut town = Town::empty();
    let (player, hero) = town.join();
    let (own, [old, servers]) = (all::<Own>(&mut town.ends[0].app), town.ends[0].wires);
    town.client(0).travel(Role::Hero, [900, 0, 0]).unwrap();
    town.run(300).server.world_mut().despawn(servers);
    town.run(300).connect(0).run(2000);
    assert_eq!((place(&town.server, hero), all::<Own>(&mut town.ends[0].app)), (Vec3::X * 9., own));
    assert_eq!(drain::<WireClosed>(&mut town.ends[0].app)[0].entity, old);

    let guest = town.server.world().get::<Player>(player).unwrap().clone();
    town.host().send(&guest, b"enough".into());
    town.host().kick(&guest, Goodbye::new(Reason::Kicked, "closing time"));
    let closed = drain::<WireClosed>(&mut town.run(200).ends[0].app);
    assert!(closed[0].cause.contains("closing time"), "{closed:?}");
    let news = drain::<ClientNews>(&mut town.ends[0].app);
    assert!(news.iter().any(|news| news.event == SessionEvent::Game(b"enough".into())));
}

#[test]
fn a_restarted_server_s_hero_is_a_new_entity_though_its_id_is_the_same() {
    let mut town = Town::empty();
    town.join();
    let (old, Seen(before)) = all::<Seen>(&mut town.ends[0].app)[0];

    town.server = Town::empty().server;
    let welcome = |players: Query<Entity, Added<Player>>, mut commands: Commands| {
        for player in &players {
            commands.spawn((Body(Unit::at([0, 0, 0])), ControlledBy { player, role: Role::Hero }));
        }
    };
    town.server.add_systems(bevy_app::Update, welcome);
    // The welcome and the first update come in one frame.
    town.connect(0).run(10);
    (0..30).for_each(|_| town.server.update());
    let [(new, Seen(after))] = all::<Seen>(&mut town.run(300).ends[0].app)[..] else { panic!("one hero") };
    assert_eq!(after.unit, before.unit);
    assert_ne!(new, old);
}

#[test]
fn a_scene_that_has_units_and_a_later_clock_goes_on() {
    let mut scene = Scene::starting_at(Instant::from_millis(9_000_000), OpenGround, Rules::default());
    let unit = scene.spawn(Unit::at([0, 0, 0]).with_speed(600)).unwrap();
    scene.travel(unit, [0, 0, 500]).unwrap();
    let mut town = Town::new(scene);
    let entity = town.run(1500).host().entity(unit).unwrap();
    assert_eq!(place(&town.server, entity), Vec3::Z * 5.);
}

#[test]
fn nonsense_and_silence_close_a_wire_at_either_end() {
    let mut town = Town::empty();
    let _ = (town.join(), town.join());
    let ([mine, _], [_, servers]) = (town.ends[0].wires, town.ends[1].wires);
    town.ends[0].app.world_mut().get_mut::<Wire>(mine).unwrap().receive(&[255; 12]);
    town.ends[1].wires[0] = Entity::PLACEHOLDER;
    town.server.world_mut().get_mut::<Wire>(servers).unwrap().receive(&[255; 12]);
    town.run(16_000);
    let causes = |app: &mut App| drain::<WireClosed>(app).into_iter().map(|closed| closed.cause).collect::<Vec<_>>();
    assert!(causes(&mut town.ends[0].app)[0].contains("length of a frame"));
    assert_eq!(causes(&mut town.ends[1].app), ["the server is silent"]);
    let servers = causes(&mut town.server);
    assert!(servers.len() == 2 && servers[1].contains("silence"), "{servers:?}");
}

/// One way of a stream that holds three bytes.
#[derive(Default, Clone)]
struct Straw(Arc<Mutex<Vec<u8>>>);

struct Straws(Straw, Straw);

impl Read for Straws {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut held = self.0.0.lock().unwrap();
        let count = (&held[..]).read(buffer)?;
        held.drain(..count);
        if count == 0 { Err(ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }
}

impl Write for Straws {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut held = self.1.0.lock().unwrap();
        let count = bytes.len().min(3 - held.len());
        held.extend(&bytes[..count]);
        if count == 0 { Err(ErrorKind::WouldBlock.into()) } else { Ok(count) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_stream_that_is_nearly_always_full_loses_nothing() {
    let mut town = Town::empty();
    let (_, hero) = town.join();
    let (up, down) = (Straw::default(), Straw::default());
    town.server.world_mut().spawn((ToPlayer::default(), Wire::over(Straws(up.clone(), down.clone()))));
    town.ends[0].app.world_mut().spawn((ToServer::default(), Wire::over(Straws(down, up))));
    town.run(3000).client(0).travel(Role::Hero, [400, 0, 0]).unwrap();
    assert_eq!(place(&town.run(3000).server, hero), Vec3::X * 4.);
}
