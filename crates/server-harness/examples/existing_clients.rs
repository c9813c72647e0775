//! For a team that already has clients and a transport: bare `MoveRequest` bytes come in, and plain updates go out.
//!
//! None of Surefoot's sessions, frames or sockets is used, and the client sends only fields 1 to 13.

use std::time::Duration;

use move_core::{Course, Notice, Point, Role, Rules, UnitId, Update};
use move_nav::Grid;
use move_net::RequestDecoder;
use move_scene::{ClientId, Scene, Unit};

const TICK: Duration = Duration::from_millis(50);

/// The game's own packet: an opcode, and a body.
struct Packet<'a> {
    opcode: u16,
    body: &'a [u8],
}

const OPCODE_MOVE: u16 = 0x0401;

/// index 0, at (150, 0, 150), path (750, 0, 150), state run.
const RUN_EAST: &[u8] = b"\x08\x00\x10\x96\x01\x18\x00\x20\x96\x01\x28\xee\x05\x28\x00\x28\x96\x01\x40\x02";
/// index 0, at (1950, 0, 1950), state stop: a claim to be where the unit never went.
const HOP: &[u8] = b"\x08\x00\x10\x9e\x0f\x18\x00\x20\x9e\x0f\x40\x00";

struct Host {
    scene: Scene<Grid>,
    /// What the game would turn into its own messages. `move_net::UpdateEncoder` is the ready-made way.
    sent: Vec<(ClientId, Update)>,
}

impl Host {
    fn log_in(&mut self, at: Point) -> anyhow::Result<(ClientId, UnitId)> {
        let (client, hero) = (self.scene.connect()?, self.scene.spawn(Unit::at(at).with_speed(600))?);
        self.scene.give_control(client, Role::Hero, hero)?;
        Ok((client, hero))
    }

    fn receive(&mut self, from: ClientId, packet: &Packet<'_>) {
        if packet.opcode == OPCODE_MOVE {
            match RequestDecoder::default().decode(packet.body) {
                // A refusal reaches the client in its next update.
                Ok(wire) => _ = self.scene.handle_request(from, &wire.request),
                Err(error) => println!("client {from} sent a bad request: {error}"),
            }
        }
    }

    fn run_for(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.scene.advance(TICK);
            self.scene.drain_events().for_each(|event| println!("{}: {:?}", event.at, event.kind));
            self.sent.extend(self.scene.publish().map(|(client, view)| (client, view.to_update())));
        }
    }

    fn sent_to(&self, client: ClientId) -> impl Iterator<Item = &Update> {
        self.sent.iter().filter(move |(to, _)| *to == client).map(|(_, update)| update)
    }
}

fn main() -> anyhow::Result<()> {
    let mut host = Host { scene: Scene::new(Grid::new(20, 20)?, Rules::default()), sent: Vec::new() };
    let (runner, hero) = host.log_in(Point::new(150, 0, 150))?;
    let (watcher, _) = host.log_in(Point::new(550, 0, 550))?;
    host.run_for(10);

    host.receive(runner, &Packet { opcode: OPCODE_MOVE, body: &RUN_EAST[..7] });
    host.receive(runner, &Packet { opcode: OPCODE_MOVE, body: RUN_EAST });
    host.run_for(30);
    let mut seen = host.sent_to(watcher).flat_map(|update| &update.changed).filter(|sighting| sighting.unit == hero);
    assert!(seen.any(|it| matches!(&it.movement.course, Course::Walk(walk) if walk.path.ends_with(&[[750, 0, 150]]))));
    drop(seen);

    // Such a client sends no revision, so for 3 s after a spawn a false claim is dropped as merely out of date.
    host.run_for(30);
    host.sent.clear();
    host.receive(runner, &Packet { opcode: OPCODE_MOVE, body: HOP });
    host.run_for(1);
    let sent_back_to = host.sent_to(runner).flat_map(|update| &update.notices).find_map(|(_, notice)| match notice {
        Notice::Correction(correction) => Some(correction.movement.from),
        _ => None,
    });
    assert_eq!(sent_back_to, Some([750, 0, 150]));
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}
