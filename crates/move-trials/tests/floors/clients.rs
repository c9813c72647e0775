use std::collections::VecDeque;

use move_client::{Client, ClientEvent, Settings};
use move_nav::{AnyMap, Cell, Grid, Surface};
use move_net::{decode_update, encode_update};

use crate::*;

const TICK: Duration = Duration::from_millis(25);
/// Each way.
const DELAY_TICKS: usize = 3;

struct Game {
    scene: Scene<AnyMap>,
    id: ClientId,
    hero: UnitId,
    client: Client<AnyMap>,
    up: VecDeque<Vec<Request>>,
    down: VecDeque<Vec<u8>>,
    heard: Vec<ClientEvent>,
    events: Vec<EventKind>,
}

impl Game {
    fn new(at: [i32; 3]) -> Self {
        Self::join(Scene::new(courtyard().into(), Rules::default()), courtyard().into(), at)
    }

    fn join(mut scene: Scene<AnyMap>, map: AnyMap, at: [i32; 3]) -> Self {
        let (id, hero) = (scene.connect().unwrap(), runner(&mut scene, at));
        scene.give_control(id, Role::Hero, hero).unwrap();
        let (up, down) = (vec![Vec::new(); DELAY_TICKS].into(), vec![Vec::new(); DELAY_TICKS].into());
        let client = Client::new(map, Settings::default());
        let mut game = Self { scene, id, hero, client, up, down, heard: Vec::new(), events: Vec::new() };
        game.run(500);
        game
    }

    fn run(&mut self, millis: u32) {
        for _ in 0..millis / TICK.as_millis() as u32 {
            for request in self.up.pop_front().unwrap() {
                let _ = self.scene.handle_request(self.id, &request);
            }
            self.events.extend(wait(&mut self.scene, TICK.as_millis() as u64));
            let mut bytes = Vec::new();
            self.scene.publish().for_each(|(_, view)| encode_update(&view.to_update(), &mut bytes));
            self.down.push_back(bytes);
            self.client.advance_to(self.client.now() + TICK);
            if let Some(bytes) = self.down.pop_front().filter(|bytes| !bytes.is_empty()) {
                self.client.handle_update(&decode_update(&bytes).unwrap());
            }
            self.up.push_back(std::iter::from_fn(|| self.client.poll_request()).collect());
            self.heard.extend(std::iter::from_fn(|| self.client.poll_event()));
        }
    }

    /// Where both ends have the hero.
    #[track_caller]
    fn place(&self) -> [i32; 3] {
        let own = self.client.own_pose(Role::Hero).unwrap().position;
        assert!(own.is_within_ball(12.into(), at(&self.scene, self.hero).into()), "{own}");
        assert!(!self.heard.iter().any(|event| matches!(event, ClientEvent::Refused(..))), "{:?}", self.events);
        own.round()
    }

    /// With the revision of a client that has had its spawn and nothing since.
    fn cheat(&mut self, mut request: Request) -> Result<Verdict, SceneError> {
        request.revision = Some(1);
        self.scene.handle_request(self.id, &request)
    }
}

#[test]
fn a_click_goes_up_the_ramp_over_the_bridge_and_down_the_drop() {
    let mut game = Game::new(UNDER_BRIDGE);
    for (goal, millis) in [(ON_BRIDGE, 15_000), (BELOW_DROP, 6000)] {
        game.client.travel(Role::Hero, goal).unwrap();
        game.run(millis);
        assert_eq!(game.place(), goal);
        assert_eq!(game.heard.last(), Some(&ClientEvent::Arrived(Role::Hero, goal.into())));
    }
    assert!(game.heard.contains(&ClientEvent::LinkTaken(Role::Hero, 1)));
    assert!(game.events.contains(&EventKind::LinkTaken { id: 1 }));
}

#[test]
fn a_client_with_no_leave_to_jump_takes_a_teleport_link() {
    let mut settings = MeshSettings::default();
    settings.teleport_areas.extend([drop_area(&courtyard())]);
    let map = AnyMap::from(courtyard_with(&settings));
    let mut game = Game::join(Scene::new(map.clone(), Rules::default()), map, EAST_TERRACE);
    game.scene.command(game.hero, Grants::default()).unwrap();
    game.client.travel(Role::Hero, BELOW_DROP).unwrap();
    game.run(1700);
    assert_eq!(game.place(), BELOW_DROP);
}

#[test]
fn the_host_leads_a_player_across_a_link() {
    let mut game = Game::new(EAST_TERRACE);
    game.scene.travel(game.hero, BELOW_DROP).unwrap();
    game.run(3000);
    assert_eq!(game.place(), BELOW_DROP);
}

#[test]
fn a_link_is_taken_only_where_it_is_and_only_its_way() {
    for (start, claim, to) in [(EAST_TERRACE, DROP_START, DROP_END), (DROP_END, DROP_END, DROP_START)] {
        let mut game = Game::new(start);
        let mut request = Request::run(claim, &[]);
        request.jump = Some(JumpRequest::new(to, ms(700), 100));
        assert!(game.cheat(request).is_err());
        game.run(2000);
        assert_eq!(at(&game.scene, game.hero), start);
    }
}

#[test]
fn no_lie_about_y_changes_a_floor() {
    let beside = [2800, 400, 1600];
    let mut jump = Request::run(UNDER_BRIDGE, &[]);
    jump.jump = Some(JumpRequest::new(beside, ms(300), 100));
    let lies =
        [Request::run(ON_BRIDGE, &[beside]), Request::run(UNDER_BRIDGE, &[beside]), Request::stop(ON_BRIDGE), jump];
    let mut ends_only = Rules::classic();
    ends_only.classic.as_mut().unwrap().ends_only = true;
    for rules in [Rules::default(), Rules::classic(), ends_only] {
        for lie in &lies {
            let mut game = Game::join(Scene::new(courtyard().into(), rules), courtyard().into(), UNDER_BRIDGE);
            let _ = game.cheat(lie.clone());
            game.scene.advance(ms(1500));
            assert_eq!(at(&game.scene, game.hero)[1], 0, "{lie:?}");
        }
    }
}

#[test]
fn a_path_that_passes_over_itself_is_located_on_the_floor_that_is_claimed() {
    let mut game = Game::new([2700, 0, 1000]);
    let path =
        [[2700, 0, 2600], [1800, 0, 3000], [1800, 0, 4000], [1000, 0, 4000], [1000, 400, 1600], [3500, 400, 1600]];
    game.cheat(Request::run([2700, 0, 1000], &path)).unwrap();
    assert_eq!(game.scene.unit(game.hero).unwrap().path().last(), Some(path[5].into()));
    while at(&game.scene, game.hero)[1] < 400 || at(&game.scene, game.hero)[0] < 2700 {
        game.scene.advance(ms(10));
    }
    game.cheat(Request::stop(ON_BRIDGE)).unwrap();
    game.scene.advance(ms(500));
    assert_eq!(at(&game.scene, game.hero), ON_BRIDGE);
}

#[test]
fn the_stick_slides_along_a_wall_at_any_angle() {
    for rise in [7, 23, 40, 77] {
        // The wall runs from the origin through (100, rise), in metres, and the ground is on its +z side.
        let obj = format!("v 0 0 0\nv 100 0 {rise}\nv 100 0 200\nv 0 0 200\nf 1 2 3 4\n");
        let map = AnyMap::from(parse_mesh(obj.as_bytes(), &MeshSettings::default()).unwrap());
        let start = [1000, 0, 10 * rise + 100];
        let mut game = Game::join(Scene::new(map.clone(), Rules::default()), map, start);
        let along = Heading::of(Point::new(100, 0, rise)).unwrap();
        game.client.steer(Role::Hero, Some(Heading(along.0.wrapping_add(7000)))).unwrap();
        game.run(5000);
        game.client.steer(Role::Hero, None).unwrap();
        game.run(500);
        let [x, _, z] = game.place();
        assert!(Point::from(start).distance([x, 0, z].into()) > 2800, "{rise}: {x}, {z}");
        assert!(z - x * rise / 100 < 40, "{rise}: {x}, {z}");
    }
}

#[test]
fn a_door_reaches_clients_also_later_ones_and_is_undone_in_another_scene() {
    let is_open = |game: &Game| game.client.terrain().is_clear(OUTSIDE_GARDEN.into(), GARDEN.into(), Passage::Land);
    let mut game = Game::new(OUTSIDE_GARDEN);
    game.scene.change_ground([NavMesh::door(DOOR, false)]).unwrap();
    game.run(200);
    assert!(!is_open(&game) && game.heard.contains(&ClientEvent::GroundChanged));

    game.scene.disconnect(game.id).unwrap();
    let scene = Scene::restore(&game.scene.save().unwrap()).unwrap();
    let later = Game::join(scene, courtyard().into(), OUTSIDE_GARDEN);
    assert!(!is_open(&later) && !later.heard.contains(&ClientEvent::WrongMap));

    let mut elsewhere = Game::new(OUTSIDE_GARDEN);
    elsewhere.client = later.client;
    elsewhere.client.reconnect();
    elsewhere.scene.reconnect(elsewhere.id).unwrap();
    elsewhere.run(200);
    assert!(is_open(&elsewhere) && !elsewhere.heard.contains(&ClientEvent::WrongMap));
}

#[test]
fn a_grids_doors_reach_clients_too_and_a_route_is_planned_again() {
    let grid = Grid::new(40, 20).unwrap();
    let mut game = Game::join(Scene::new(grid.clone().into(), Rules::default()), grid.clone().into(), [50, 0, 550]);
    game.client.travel(Role::Hero, [3950, 0, 550]).unwrap();
    game.run(500);
    let wall = (0..12).map(|row| grid.paint(Cell::new(20, row), Surface::Wall).unwrap());
    game.scene.change_ground(wall).unwrap();
    game.run(10_000);
    assert_eq!(game.place(), [3950, 0, 550]);
    assert_eq!(game.client.terrain(), game.scene.terrain());
}

#[test]
fn a_client_with_another_map_is_told_so_when_it_joins() {
    let mut mirrored = MeshSettings::default();
    mirrored.mirror = true;
    let maps: [(AnyMap, bool); 3] = [
        (courtyard().into(), false),
        (courtyard_with(&mirrored).into(), true),
        (Grid::new(60, 60).unwrap().into(), true),
    ];
    for (map, is_wrong) in maps {
        let game = Game::join(Scene::new(courtyard().into(), Rules::default()), map, UNDER_BRIDGE);
        assert_eq!(game.heard.contains(&ClientEvent::WrongMap), is_wrong);
    }
}

#[test]
fn a_walk_along_the_very_shore_is_not_cut_short() {
    let mut game = Game::new([1990, 0, 4400]);
    let standing = |from, to| {
        let mut request = Request::run(from, &[to]);
        request.gait.attitude = Some(Attitude::Stand);
        request
    };
    game.cheat(standing([1990, 0, 4400], [2010, 0, 4600])).unwrap();
    wait(&mut game.scene, 175);
    // The claim is on the pond's west edge. The point of the track that is nearest to it is 0.4 into the water.
    game.cheat(standing([2000, 0, 4504], [2000, 0, 5000])).unwrap();
    wait(&mut game.scene, 2000);
    assert_eq!(at(&game.scene, game.hero), [2000, 0, 5000]);
}
