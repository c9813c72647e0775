//! The scripted scenario that C, Java and C# also play. This one uses the Rust API alone, and none of the ABI.

use std::time::Duration;

use move_client::{Client, Session, SessionEvent, Settings};
use move_core::{
    Attitude, EventKind, Fixed, Follow, Grants, Heading, Hold, Instant, Modifier, Mount, Panic, Patrol, Request, Role,
    Rules, Special, SpeedTable, Terms, UnitId, Wander,
};
use move_nav::{AnyMap, Grid, Surface};
use move_net::Join;
use move_scene::{ClientId, Command, Digest, Hit, Keep, Replay, Scene, Unit, Watch, Zone};
use move_server::{Hub, PlayerId, Post, World, anyhow};

struct Hash(u64);

impl Hash {
    fn add(&mut self, number: impl Into<i64>) {
        self.0 = (self.0 ^ number.into() as u64).wrapping_mul(0x100_0000_01b3);
        self.0 ^= self.0 >> 32;
    }

    fn add_exact(&mut self, value: Fixed) {
        self.add(value.to_bits());
    }
}

struct Yard {
    scene: Scene<AnyMap>,
    player: Option<(PlayerId, ClientId)>,
}

impl World for Yard {
    fn join(&mut self, player: PlayerId, _: Option<&[u8]>) -> anyhow::Result<()> {
        self.player = Some((player, self.scene.connect()?));
        Ok(())
    }

    fn request(&mut self, _: PlayerId, request: &Request) {
        _ = self.scene.handle_request(self.player.unwrap().1, request);
    }

    fn tick(&mut self, now: Instant, _: &mut Post<'_>) -> anyhow::Result<()> {
        self.scene.advance_to(now);
        Ok(())
    }

    fn rejoin(&mut self, _: PlayerId) {}

    fn leave(&mut self, _: PlayerId) {}

    fn unit_count(&self) -> usize {
        0
    }
}

fn play() -> anyhow::Result<(u64, Vec<EventKind>)> {
    let millis = Duration::from_millis;
    let is_wall = |cell: move_nav::Cell| cell.column == 12 && cell.row < 18;
    let map = AnyMap::from(Grid::from_fn(24, 24, |cell| if is_wall(cell) { Surface::Wall } else { Surface::Ground })?);
    let mut table = SpeedTable::new();
    table.add_row(20, Modifier::percent(-50))?;
    table.add_row(10, Modifier::adding(Terms { a: 300, ..Terms::default() }).only(Attitude::Ride))?;
    let mut scene = Scene::new(map.clone(), Rules::mobile());
    scene.set_speed_table(table)?;
    scene.start_recording(Keep::All)?;

    let wolf = scene.spawn(Unit::at([2000, 0, 1300]).with_speed(450).with_radius(30).with_tag(7))?;
    let sheep = scene.spawn(Unit::at([600, 0, 1800]).with_speed(200))?;
    let guard = scene.spawn(Unit::at([300, 0, 900]).with_speed(300))?;
    scene.command(sheep, Wander::new([600, 0, 1800], 400, 5))?;
    scene.command(guard, Patrol::back_and_forth([[300, 0, 900], [1000, 0, 1100]]))?;
    let mud = Zone::polygon([[500, 0, 700], [1100, 0, 700], [800, 0, 1400]]);
    scene.add_zone(mud.with_modifier(Modifier::percent(-20)).with_key(3))?;
    scene.add_watch(wolf, Watch::groups(1, 900).with_key(9))?;

    let hub = Hub::new(move_server::Settings::default())?;
    let mut stage = hub.add_scene(Box::new(Yard { scene, player: None }))?;
    let mut connection = hub.connect(Instant::ZERO);
    let mut session = Session::new(Client::new(map, Settings::default()));
    session.join(Join::default())?;

    let mut hash = Hash(1);
    let mut hero = UnitId::new(0);
    let mut seen = Vec::new();
    let mut positions = Vec::new();
    for tick in 1..=240 {
        let now = Instant::from_millis(50 * tick);
        session.advance_to(now);
        match tick {
            10 => session.client_mut().travel(Role::Hero, [1800, 0, 500])?,
            170 => session.client_mut().steer(Role::Hero, Some(Heading(2000)))?,
            200 => session.client_mut().jump(Role::Hero)?,
            225 => session.client_mut().steer(Role::Hero, None)?,
            _ => {}
        }
        let sent = session.poll_bytes().unwrap_or_default();
        sent.iter().for_each(|&byte| hash.add(byte));
        connection.handle_bytes(now, &sent);
        stage.advance_to(now)?;

        let Yard { scene, player } = stage.world_mut();
        let (player, client) = player.unwrap();
        match tick {
            1 => {
                hero = scene
                    .spawn(Unit::at([250, 0, 250]).with_speed(600).with_grants(Grants::athlete()).with_groups(1))?;
                scene.give_control(client, Role::Hero, hero)?;
            }
            40 => scene.command(hero, Command::AddEffect { key: 1, id: 20, lasting: Some(millis(1000)) })?,
            60 => scene.command(sheep, Special::knockback([500, 0, 1700], 300, millis(400)))?,
            70 => scene.command(guard, Command::Hold(Hold::Custom(4), Some(millis(500))))?,
            80 => scene.command(hero, Mount::ride(10))?,
            180 => scene.command(wolf, Panic::fear([1800, 0, 500], millis(1500)).with_seed(2))?,
            190 => scene.command(hero, Command::Dismount)?,
            _ => {}
        }
        for event in scene.drain_events().collect::<Vec<_>>() {
            hash.add(event.at.as_micros());
            hash.add(event.unit.slot);
            match event.kind {
                EventKind::Arrived { point, .. } => hash.add_exact(point.x),
                EventKind::EnteredZone { key, .. } => hash.add(key as i64),
                EventKind::EnteredRange { key, other, .. } => {
                    hash.add(key as i64);
                    scene.command(wolf, Follow::attack(other, 50))?;
                }
                _ => {}
            }
            seen.push(event.kind);
        }
        let cone = Hit::cone([250, 0, 250], Heading(8192), 2000, 90).except(guard);
        scene.hits(cone)?.iter().for_each(|unit| hash.add(unit.slot));
        scene.positions(&mut positions);
        positions.iter().flat_map(|point| [point.x, point.y, point.z]).for_each(|value| hash.add_exact(value));

        stage.post(|yard, post| yard.scene.publish().for_each(|(_, view)| post.update(player, &view)));
        let mut received = Vec::new();
        connection.take_bytes(&mut received);
        // The welcome holds a random key, so only the length counts.
        hash.add(received.len() as i64);
        session.handle_bytes(&received)?;
        while let Some(event) = session.poll_event() {
            hash.add(matches!(event, SessionEvent::Client(_)));
        }
        let own = session.client().own_pose(Role::Hero).map(|pose| pose.unit);
        for pose in session.client().poses() {
            [pose.position.x, pose.position.y, pose.position.z, pose.speed]
                .into_iter()
                .for_each(|it| hash.add_exact(it));
            [pose.unit.slot, pose.tag, pose.facing.0.into()].into_iter().for_each(|it| hash.add(it));
            hash.add(pose.look.mount.map_or(-1, i64::from));
            hash.add(pose.flight.map_or(-1, |kind| kind.number()));
            hash.add(own == Some(pose.unit));
        }
    }

    let scene = &mut stage.world_mut().scene;
    let mut restored = Scene::<AnyMap>::restore(&scene.save()?)?;
    restored.advance(millis(1000));
    let mut digest = Digest::default();
    digest.add_scene(&restored);
    hash.add(digest.value() as i64);
    let recording = scene.stop_recording();
    for step in Replay::<AnyMap>::open(&recording)? {
        hash.add(step?.events.len() as i64);
    }
    Ok((hash.0, seen))
}

#[test]
fn the_scenario_gives_the_hash_that_the_bindings_are_held_to() {
    let (hash, events) = play().unwrap();
    for wanted in ["Arrived", "EnteredZone", "EnteredRange", "CaughtUp", "GaitChanged", "Held(Custom(4))", "Jump"] {
        assert!(events.iter().any(|event| format!("{event:?}").contains(wanted)), "it has no {wanted}");
    }
    assert_eq!(format!("{hash:016x}"), include_str!("../scenario.hash").trim());
}
