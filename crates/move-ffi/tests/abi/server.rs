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
        let mut game = Self::connected(None);
        let [(0, player_event::Kind::Joined(joined))] = &game.tick()[..] else { panic!("it did not join") };
        let hero = spawn(game.scenes[0], 50, 50);
        act(
            game.scenes[0],
            "Scene.GiveControl",
            api::GiveControlArguments { client: joined.client, role: 0, unit: hero },
        );
        game.tick();
        (game, joined.client, hero)
    }

    fn connected(settings: Option<api::ServerSettings>) -> Self {
        let terrain_map = new_terrain();
        let hub = call::<api::HubAnswer>(0, "HubFactory.New", api::NewHubArguments { settings }).hub;
        let scenes = [(); 2].map(|()| new_scene(terrain_map));
        let stages =
            scenes.map(|scene| call::<api::StageAnswer>(hub, "Hub.AddScene", api::AddSceneArguments { scene }).stage);
        let client = api::NewClientArguments { terrain_map, settings: None };
        let session = call::<api::SessionAnswer>(0, "SessionFactory.New", client).session;
        let mut game = Self { hub, scenes, stages, session, connection: 0, now: 0, heard: Vec::new() };
        game.connect();
        game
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
        [(0, player_event::Kind::Left(player_event::Left { player: 1, client, units: vec![hero], account: None }))]
    );
    assert!(game.heard.ends_with(&[session_event::Kind::Game(b"bye".to_vec()), session_event::Kind::Goodbye(goodbye)]));
}

#[test]
fn an_account_logs_in_with_its_party_and_not_again_until_its_departure_is_finished() {
    let (old, client, _) = Game::joined();
    let party = call::<api::BytesAnswer>(old.scenes[0], "Scene.ExtractParty", api::ClientArguments { client }).value;
    let mut game = Game::connected(Some(api::ServerSettings { logins: Some(true), ..Default::default() }));
    let account = "ann".to_owned();
    let log_in = |game: &mut Game| {
        game.tick();
        assert!(call::<api::JoinAnswer>(game.connection, "Connection.PendingLogin", Nothing {}).value.is_some());
        let login = api::Login { account: account.clone(), scene: 1, luggage: Some(party.clone()) };
        act(game.connection, "Connection.Admit", api::AdmitArguments { now: game.now, login });
        game.tick()
    };
    let [(1, player_event::Kind::Joined(joined))] = &log_in(&mut game)[..] else { panic!("it did not join") };
    assert_eq!(joined.account.as_ref(), Some(&account));
    let adoption = api::AdoptPartyArguments { client: joined.client, save: joined.luggage.clone().unwrap() };
    let units = call::<api::UnitsAnswer>(game.scenes[1], "Scene.AdoptParty", adoption).value;
    assert_eq!(game.position(1, units[0]), point(50, 50));

    let goodbye = api::Goodbye { reason: api::Reason::Kicked as i32, text: String::new() };
    let kick = api::KickAccountArguments { account: account.clone(), goodbye };
    assert!(call::<api::FlagAnswer>(game.hub, "Hub.Kick", kick).value);
    let [(1, player_event::Kind::Left(left))] = &game.tick()[..] else { panic!("it did not leave") };
    assert_eq!((left.account.as_ref(), &left.units), (Some(&account), &units));
    assert_eq!(call::<api::DepartureAnswer>(game.hub, "Hub.PollDeparture", Nothing {}).value.unwrap().account, account);

    game.connect();
    assert_eq!(log_in(&mut game), []);
    act(game.hub, "Hub.FinishDeparture", api::AccountArguments { account: account.clone() });
    // The first answer may be from before the state was stored.
    assert_eq!([(); 2].map(|()| log_in(&mut game).len()), [0, 1]);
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
