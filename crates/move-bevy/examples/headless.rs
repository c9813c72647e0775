//! A server and a client as two apps, over TCP on loopback. The hero walks round a wall, and a guard comes to meet it.
//! On the way the connection is cut, and the client resumes.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Startup, Update};
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin};
use bevy_transform::components::Transform;
use move_bevy::Wire;
use move_bevy::client::{ClientNews, ClientPlugin, LocalClient, Own, Seen, ToServer};
use move_bevy::move_client::{Client, ClientEvent, SessionEvent};
use move_bevy::move_core::{EventKind, Role, Rules};
use move_bevy::move_scene::{Scene, Unit};
use move_bevy::server::{Body, ControlledBy, Host, Orders, Player, PlayerLeft, ServerPlugin, ToPlayer, UnitNews};
use move_nav::{Grid, Surface};

const PATIENCE: Duration = Duration::from_secs(30);
/// The hub bounds players, and leaves open connections to its host.
const CONNECTIONS_MAX: usize = 64;

#[derive(Resource)]
struct Listener(TcpListener);

#[derive(Resource)]
struct Address(SocketAddr);

#[derive(Component)]
struct Guard;

fn main() -> Result {
    let is_wall = |column, row| column == 6 && row < 5;
    let map =
        Grid::from_fn(12, 8, |cell| if is_wall(cell.column, cell.row) { Surface::Wall } else { Surface::Ground })?;
    let listener = TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let address = Address(listener.local_addr()?);

    let host = Host::new(Scene::new(map.clone(), Rules::default()), Default::default())?;
    let server = thread::spawn(|| {
        headless()
            .add_plugins(ServerPlugin::<Grid>::default())
            .insert_resource(host)
            .insert_resource(Listener(listener))
            .add_systems(Startup, post_guard)
            .add_systems(Update, (accept, welcome, meet, close))
            .run()
    });
    let played = headless()
        .add_plugins(ClientPlugin::<Grid>::default())
        .insert_resource(LocalClient::new(Client::new(map, Default::default()), Default::default()))
        .insert_resource(address)
        .add_systems(Update, (connect, play, cut_once, leave))
        .run();
    let served = server.join().map_err(|_| "the server panicked")?;
    if played.is_success() && served.is_success() { Ok(()) } else { Err("the two never met".into()) }
}

fn headless() -> App {
    let give_up = |time: Res<Time>, mut exit: MessageWriter<AppExit>| {
        exit.write_batch((time.elapsed() > PATIENCE).then(AppExit::error));
    };
    let mut app = App::new();
    app.add_plugins((TimePlugin, ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))))
        .add_systems(Update, give_up);
    app
}

fn wire(stream: TcpStream) -> io::Result<Wire> {
    stream.set_nonblocking(true)?;
    stream.set_nodelay(true)?;
    Ok(Wire::over(stream))
}

// The server.

fn post_guard(mut commands: Commands) {
    commands.spawn((Guard, Body(Unit::at([1150, 0, 750]).with_speed(400))));
}

fn accept(listener: Res<Listener>, open: Query<(), With<ToPlayer>>, mut commands: Commands) {
    let room = CONNECTIONS_MAX.saturating_sub(open.iter().len());
    for wire in listener.0.incoming().map_while(io::Result::ok).take(room).flat_map(wire) {
        commands.spawn((ToPlayer::default(), wire));
    }
}

fn welcome(players: Query<Entity, Added<Player>>, mut commands: Commands) {
    for player in &players {
        commands.spawn((Body(Unit::at([50, 0, 50]).with_speed(600)), ControlledBy { player, role: Role::Hero }));
    }
}

fn meet(mut news: MessageReader<UnitNews>, guard: Single<Entity, With<Guard>>, mut commands: Commands) {
    for news in news.read().filter(|news| news.entity != Some(*guard)) {
        if let EventKind::Arrived { point, .. } = news.event.kind {
            commands.entity(*guard).travel(point);
        }
    }
}

fn close(mut departures: MessageReader<PlayerLeft>, mut exit: MessageWriter<AppExit>) {
    for _ in departures.read() {
        println!("server: the player has left");
        exit.write(AppExit::Success);
    }
}

// The client.

/// A real game would connect on a task, and wait between tries.
fn connect(address: Res<Address>, open: Query<(), With<ToServer>>, mut commands: Commands) -> Result {
    if open.is_empty() {
        commands.spawn((ToServer::default(), wire(TcpStream::connect(address.0)?)?));
    }
    Ok(())
}

fn play(mut news: MessageReader<ClientNews>, mut client: ResMut<LocalClient<Grid>>) -> Result {
    for news in news.read() {
        match &news.event {
            SessionEvent::Welcome(welcome) => println!("client: welcomed, resumed = {}", welcome.resumed),
            SessionEvent::Client(ClientEvent::Spawned(role, _)) => client.travel(*role, [950, 0, 50])?,
            SessionEvent::Client(ClientEvent::Arrived(_, point)) => println!("client: arrived at {point}"),
            _ => {}
        }
    }
    Ok(())
}

fn cut_once(
    hero: Single<&Transform, With<Own>>,
    open: Single<Entity, With<ToServer>>,
    mut commands: Commands,
    mut is_done: Local<bool>,
) {
    if hero.translation.x > 3.0 && !std::mem::replace(&mut *is_done, true) {
        commands.entity(*open).despawn();
    }
}

fn leave(
    hero: Single<&Transform, With<Own>>,
    guard: Single<&Transform, (With<Seen>, Without<Own>)>,
    mut client: ResMut<LocalClient<Grid>>,
    mut exit: MessageWriter<AppExit>,
) {
    if hero.translation.distance(guard.translation) < 0.01 {
        println!("client: the guard has come to {}", guard.translation);
        client.session_mut().leave();
        exit.write(AppExit::Success);
    }
}
