//! A client and a scene with 100 ms between them. The server slows the player, and nobody is pulled back.

use std::collections::VecDeque;
use std::time::Duration;

use move_client::{Client, ClientEvent, Settings};
use move_core::{Attributes, Instant, Modifier, OpenGround, Role, Rules};
use move_scene::{Command, Scene, Unit};

const TICK: Duration = Duration::from_millis(50);
const DELAY: Duration = Duration::from_millis(100);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut scene, mut client) =
        (Scene::new(OpenGround, Rules::default()), Client::new(OpenGround, Settings::default()));
    let runner = Attributes::from_speed(600).with_floor(60);
    let hero = scene.spawn(Unit::at([0, 0, 0]).with_attributes(runner))?;
    let player = scene.connect()?;
    scene.give_control(player, Role::Hero, hero)?;
    let (mut up, mut down) = (VecDeque::new(), VecDeque::new());

    for tick in 1..=100 {
        let now = Instant::ZERO + TICK * tick;
        while let Some((_, request)) = up.pop_front_if(|(due, _)| *due <= now) {
            scene.handle_request(player, &request)?;
        }
        if tick == 20 {
            scene.command(
                hero,
                Command::AddModifier { key: 1, modifier: Modifier::percent(-50), lasting: Some(TICK * 20) },
            )?;
        }
        scene.advance_to(now);
        scene.drain_events().for_each(drop);
        down.extend(scene.publish().map(|(_, view)| (now + DELAY, view.to_update())));

        client.advance_to(now);
        while let Some((_, update)) = down.pop_front_if(|(due, _)| *due <= now) {
            client.handle_update(&update);
        }
        while let Some(event) = client.poll_event() {
            println!("{now}: {event:?}");
            if let ClientEvent::Spawned(role, _) = event {
                client.travel(role, [1200, 0, 900])?;
            }
        }
        up.extend(std::iter::from_fn(|| client.poll_request()).map(|request| (now + DELAY, request)));
    }
    assert_eq!(client.own_pose(Role::Hero).map(|pose| pose.position), scene.unit(hero).map(|hero| hero.position()));
    Ok(())
}
