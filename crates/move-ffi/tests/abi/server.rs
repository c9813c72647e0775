//! A session against a hub with two scenes, with no sockets.

use move_ffi::{SurefootStatus, surefoot_close};

use crate::api::{self, Nothing, player_event, session_event};
use crate::typed::{act, buffer, call, failure, new_scene, new_terrain, point, spawn};

struct Game {
    hub: i64,
    scenes: [i64; 2],
    stages: [i64; 2],
    session: i64,
    connection: i64,
    now: i64,
    heard: Vec<session_event::Kind>,
}

impl Game {
    /// Its player is in scene 0, with a hero.
    fn joined() -> (Self, api::ClientId, api::UnitId) {
        let terrain_map = new_terrain();
        let hub = call::<api::HubAnswer>(0, "HubFactory.New", api::NewHubArguments::default()).hub;
        let scenes = [(); 2].map(|()| new_scene(terrain_map));
        let stages =
            scenes.map(|scene| call::<api::StageAnswer>(hub, "Hub.AddScene", api::AddSceneArguments { scene }).stage);
        let client = api::NewClientArguments { terrain_map, settings: None };
        let session = call::<api::SessionAnswer>(0, "SessionFactory.New", client).session;
        let mut game = Self { hub, scenes, stages, session, connection: 0, now: 0, heard: Vec::new() };
        game.connect();
        let [(0, player_event::Kind::Joined(joined))] = &game.tick()[..] else { panic!("it did not join") };
        let hero = spawn(scenes[0], 50, 50);
        act(scenes[0], "Scene.GiveControl", api::GiveControlArguments { client: joined.client, role: 0, unit: hero });
        game.tick();
        (game, joined.client, hero)
    }

    fn connect(&mut self) {
        self.connection =
            call::<api::ConnectionAnswer>(self.hub, "Hub.Connect", api::NowArguments { now: self.now }).connection;
        act(self.session, "Session.Join", api::Join::default());
    }

    fn tick(&mut self) -> Vec<(usize, player_event::Kind)> {
        self.now += 50_000;
        let now = api::NowArguments { now: self.now };
        act(self.session, "Client.AdvanceTo", now);
        let bytes = buffer(self.session, "Session.PollBytes");
        act(self.connection, "Connection.HandleBytes", api::ArrivedBytesArguments { now: self.now, bytes });
        let mut events = Vec::new();
        for (number, &stage) in self.stages.iter().enumerate() {
            let answer: api::PlayerEventsAnswer = call(stage, "Stage.AdvanceTo", now);
            events.extend(answer.value.into_iter().map(|event| (number, event.kind.unwrap())));
            act(stage, "Stage.Publish", Nothing {});
        }
        let bytes = buffer(self.connection, "Connection.TakeBytes");
        act(self.session, "Session.HandleBytes", api::BytesArguments { bytes });
        while let Some(event) = call::<api::SessionEventAnswer>(self.session, "Session.PollEvent", Nothing {}).value {
            self.heard.extend(event.kind);
        }
        events
    }

    fn walk_to(&mut self, x: i32) {
        act(self.session, "Client.Travel", api::RoleGoalArguments { role: 0, goal: point(x, 50) });
        (0..40).for_each(|_| assert_eq!(self.tick(), []));
    }

    fn position(&self, scene: usize, unit: api::UnitId) -> api::Point {
        call(self.scenes[scene], "Scene.Position", api::UnitArguments { unit })
    }
}

#[test]
fn a_player_walks_resumes_and_is_handed_over() {
    let (mut game, client, hero) = Game::joined();
    game.walk_to(650);
    surefoot_close(game.connection as u64);
    game.connect();
    game.tick();
    game.walk_to(950);
    assert_eq!(game.position(0, hero), point(950, 50));

    let nowhere = api::HandOverArguments { client, scene: 2, luggage: Vec::new() };
    assert_eq!(
        failure(game.stages[0], "Stage.HandOver", nowhere),
        (SurefootStatus::NotFound, "there is no scene 2".into())
    );
    let luggage = call::<api::BytesAnswer>(game.scenes[0], "Scene.Extract", api::UnitArguments { unit: hero }).value;
    act(game.stages[0], "Stage.HandOver", api::HandOverArguments { client, scene: 1, luggage });
    let events: Vec<_> = (0..2).flat_map(|_| game.tick()).collect();
    let [(1, player_event::Kind::Joined(joined))] = &events[..] else { panic!("{events:?}") };
    let hero =
        call(game.scenes[1], "Scene.Adopt", api::AdoptArguments { save: joined.luggage.clone().unwrap(), tag: 0 });
    act(game.scenes[1], "Scene.GiveControl", api::GiveControlArguments { client: joined.client, role: 0, unit: hero });
    game.tick();
    game.walk_to(1250);
    assert_eq!(game.position(1, hero), point(1250, 50));
    let metrics = call::<api::TextAnswer>(game.hub, "Hub.Metrics", Nothing {}).value;
    assert!(metrics.contains("surefoot_hand_overs_total 1") && metrics.contains("surefoot_pull_backs_total 0"));
}

#[test]
fn game_messages_go_both_ways_and_a_kicked_player_leaves_its_units() {
    let (mut game, client, hero) = Game::joined();
    act(game.session, "Session.SendGame", api::BytesArguments { bytes: b"hello".to_vec() });
    assert_eq!(
        game.tick(),
        [(0, player_event::Kind::Game(player_event::Game { player: 1, client, bytes: b"hello".to_vec() }))]
    );

    let goodbye = api::Goodbye { reason: api::Reason::Other as i32, text: "banned".to_owned() };
    act(game.stages[0], "Stage.SendGame", api::SendGameArguments { client, bytes: b"bye".to_vec() });
    act(game.stages[0], "Stage.Kick", api::KickArguments { client, goodbye: goodbye.clone() });
    assert_eq!(
        game.tick(),
        [(0, player_event::Kind::Left(player_event::Left { player: 1, client, units: vec![hero] }))]
    );
    assert!(game.heard.ends_with(&[session_event::Kind::Game(b"bye".to_vec()), session_event::Kind::Goodbye(goodbye)]));
}

#[test]
fn a_scene_belongs_to_one_stage_until_that_is_closed() {
    let (game, ..) = Game::joined();
    let scene = game.scenes[0];
    assert_eq!(failure(game.hub, "Hub.AddScene", api::AddSceneArguments { scene }).0, SurefootStatus::WrongState);
    assert_eq!(failure(scene, "Scene.Publish", Nothing {}).0, SurefootStatus::WrongState);
    surefoot_close(game.stages[0] as u64);
    buffer(scene, "Scene.Publish");

    act(game.scenes[1], "Scene.Advance", api::SpanArguments { span: 60_000_000 });
    let (status, message) = failure(game.stages[1], "Stage.AdvanceTo", api::NowArguments { now: 1_000_000 });
    assert!(status == SurefootStatus::BadArgument && message.contains("the scene's clock is at"), "{message}");
}
