//! The runs that the fixtures hold. Each is recorded from its start, and saved where it ends.
//!
//! The tours hold nearly everything. Pursuit on the move and flights into walls are apart, so that a correction to
//! those touches only a small fixture.

use std::time::Duration;

use move_core::*;
use move_nav::{Cell, Grid, HeightMap, Heights, Surface};
use move_scene::{ClientId, Command, EVERY_PHASE, Eye, Scene, Tie, Unit, Viewer, Visibility, Watch, Zone};

pub(crate) struct Script {
    pub(crate) name: &'static str,
    pub(crate) stage: fn() -> Scene<Grid>,
    pub(crate) play: fn(&mut Scene<Grid>),
}

pub(crate) const SCRIPTS: &[Script] = &[
    Script { name: "tour-default", stage: || stage(Rules::default(), Heights::Level), play: tour },
    Script { name: "tour-strict", stage: || stage(Rules::strict(), Heights::Unknown), play: tour },
    Script { name: "tour-mobile", stage: || stage(Rules::mobile(), slope()), play: tour },
    Script { name: "tour-classic", stage: || stage(Rules::classic(), Heights::Level), play: tour },
    Script { name: "pursuit", stage: || stage(Rules::default(), Heights::Level), play: pursuit },
    Script { name: "wall", stage: || stage(Rules::default(), Heights::Level), play: wall },
    Script { name: "fight", stage: || stage(Rules::default(), Heights::Level), play: fight },
    Script { name: "pause", stage: || stage(Rules::default(), Heights::Level), play: pause },
    Script { name: "echoes", stage: || stage(Rules::adaptive(), Heights::Level), play: echoes },
    Script { name: "views", stage: || stage(Rules::default(), Heights::Level), play: views },
];

const ROOM_SIZE: i32 = 1000;

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn slope() -> Heights {
    Heights::Map(HeightMap::new(2, 2, [0, 90, 40, -60]).unwrap())
}

/// Open ground, with a wall down the east side that cuts off a strip and a pond.
fn stage(rules: Rules, heights: Heights) -> Scene<Grid> {
    let surface = |cell: Cell| match (cell.column, cell.row) {
        (90, _) => Surface::Wall,
        (95.., 70..) => Surface::Water,
        _ => Surface::Ground,
    };
    let grid = Grid::from_fn(100, 80, surface).unwrap().with_search_limit(50_000).with_heights(heights);
    let mut scene = Scene::starting_at(Instant::from_millis(5000), grid, rules);
    let mut sight = scene.sight();
    sight.radius = 2500;
    scene.set_sight(sight).unwrap();
    scene
}

pub(crate) fn revision_of(scene: &Scene<Grid>, unit: UnitId) -> Option<u32> {
    let mut mover = scene.unit(unit).unwrap().to_mover();
    std::iter::from_fn(|| mover.poll_notice()).find_map(|notice| match notice {
        Notice::Correction(correction) => Some(correction.revision),
        _ => None,
    })
}

/// A unit with a square of ground to itself.
#[derive(Clone, Copy)]
struct Actor {
    id: UnitId,
    home: [i32; 3],
}

impl Actor {
    fn new(scene: &mut Scene<Grid>) -> Self {
        let number = scene.unit_count() as i32;
        Self::at(scene, number % 8 * ROOM_SIZE + 350, number / 8 * ROOM_SIZE + 350)
    }

    fn at(scene: &mut Scene<Grid>, x: i32, z: i32) -> Self {
        let home = Point::new(x, 0, z).on_ground(scene.terrain()).round();
        let attributes = Attributes::from_speed(600).with_ramps(2000, 2500);
        let unit = Unit::at(home).with_attributes(attributes).with_grants(Grants::athlete());
        Self { id: scene.spawn(unit).unwrap(), home }
    }

    fn spot(self, east: i32, south: i32) -> [i32; 3] {
        [self.home[0] + east, self.home[1], self.home[2] + south]
    }

    fn order(self, scene: &mut Scene<Grid>, command: impl Into<Command>) {
        scene.command(self.id, command).unwrap();
    }
}

#[derive(Clone, Copy)]
struct Player {
    client: ClientId,
    actor: Actor,
}

impl Player {
    fn new(scene: &mut Scene<Grid>) -> Self {
        let actor = Actor::new(scene);
        let client = scene.connect().unwrap();
        scene.give_control(client, Role::Hero, actor.id).unwrap();
        Self { client, actor }
    }

    fn ask(self, scene: &mut Scene<Grid>, mut request: Request) -> Option<Verdict> {
        request.revision = revision_of(scene, self.actor.id);
        scene.handle_request(self.client, &request).ok()
    }

    fn run(self, state: State) -> Request {
        let mut request = Request::run(self.actor.home, &[self.actor.spot(500, 0), self.actor.spot(500, 400)]);
        request.gait.state = Some(state);
        request
    }

    fn jump(self, from: i32, to: i32) -> Request {
        let mut request = Request::run(self.actor.spot(from, 0), &[]);
        request.jump = Some(JumpRequest::new(self.actor.spot(to, 0), millis(500), 120));
        request
    }

    fn use_up_gait_changes(self, scene: &mut Scene<Grid>) {
        for state in [State::Walk, State::Sprint, State::Gallop, State::Run] {
            self.ask(scene, self.run(state)).unwrap();
        }
    }

    fn change_rules(self, scene: &mut Scene<Grid>, change: impl FnOnce(&mut Rules)) {
        let mut rules = *scene.rules();
        change(&mut rules);
        self.actor.order(scene, rules);
    }
}

fn tour(scene: &mut Scene<Grid>) {
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(-50).only(State::Walk)).unwrap();
    table.add_row(1, Modifier::percent(40).only(State::Sprint)).unwrap();
    table.add_row(2, Modifier::percent(50).only(Attitude::Ride)).unwrap();
    table.add_row(3, Modifier::locking(450).only(SpeedType::Combat)).unwrap();
    scene.set_speed_table(table).unwrap();
    scene.edit_terrain(|grid| grid.set_surface(Cell::new(85, 5), Surface::Wall)).unwrap();

    let players = std::array::from_fn(|_| Player::new(scene));
    start_routines(scene);
    start_holds(scene);
    start_riders(scene);
    come_and_go(scene);
    scene.advance(millis(2000));
    start_speeds(scene);
    start_flights(scene);
    start_players(scene, players);
    leave_slots_free(scene);
}

fn start_routines(scene: &mut Scene<Grid>) {
    let [wanderer, dozer, distracted, guard, sentry, stuck, pet, hunter] = std::array::from_fn(|_| Actor::new(scene));
    let mut restless = Wander::new(wanderer.home, 300, 7);
    restless.pause_min = Duration::ZERO;
    restless.pause_max = millis(5);
    wanderer.order(scene, restless);
    let mut sleepy = Wander::new(dozer.home, 300, u64::MAX);
    sleepy.pause_min = millis(3000);
    dozer.order(scene, sleepy);
    distracted.order(scene, Wander::new(distracted.home, 300, 9).resume_after(millis(700)));
    distracted.order(scene, Move::along([distracted.spot(500, 0), distracted.spot(0, 500), distracted.spot(500, 500)]));
    guard.order(scene, Patrol::around([guard.spot(400, 0), guard.spot(400, 400), guard.home]));
    let mut beat = Patrol::back_and_forth([sentry.spot(200, 0), sentry.spot(200, 300), sentry.home]);
    beat.pause = millis(2500);
    sentry.order(scene, beat.resume_after(millis(100)));
    stuck.order(scene, Patrol::around([[9050, 0, 500], stuck.home]));
    // Both are within their gap of a leader that stands, so neither has to plan a walk.
    let leader = Actor::new(scene);
    pet.order(scene, Follow::behind(leader.id, 9000));
    hunter.order(scene, Follow::chase(leader.id, 9000).with_leash(hunter.home, 800));
}

fn start_holds(scene: &mut Scene<Grid>) {
    let [corpse, captive] = std::array::from_fn(|_| Actor::new(scene));
    corpse.order(scene, Command::Face(Heading(12_345)));
    corpse.order(scene, Command::Hold(Hold::Death, None));
    captive.order(scene, Command::SetSpecialsDuring(SpecialsDuring::NONE));
    captive.order(scene, Command::Hold(Hold::Stun, Some(millis(2800))));
    captive.order(scene, Command::Hold(Hold::Root, Some(millis(3100))));
    captive.order(scene, Command::Hold(Hold::Custom(7), Some(millis(4000))));
    captive.order(scene, Command::Hold(Hold::Custom(8), None));
    captive.order(scene, Command::Release(Hold::Custom(8)));
}

fn start_riders(scene: &mut Scene<Grid>) {
    let [rider, passenger, driver] = std::array::from_fn(|_| Actor::new(scene));
    rider.order(scene, Mount::ride(2).with_seats(2));
    scene.board(passenger.id, rider.id).unwrap();
    rider.order(scene, Patrol::around([rider.spot(500, 0), rider.spot(0, 500)]));
    driver.order(scene, Mount::ride(2));
    driver.order(scene, Command::Dismount);
    driver.order(scene, Mount::vehicle(3));
}

fn come_and_go(scene: &mut Scene<Grid>) {
    let traveller = Actor::new(scene);
    traveller.order(scene, Move::route_to(traveller.spot(500, 500)));
    let mover = scene.extract(traveller.id).unwrap();
    scene.adopt(mover, 77).unwrap();

    let keeper = scene.connect().unwrap();
    for role in [Role::Pet, Role::Puppet, Role::Cart] {
        let actor = Actor::new(scene);
        scene.give_control(keeper, role, actor.id).unwrap();
    }
    scene.take_control(scene.controlled(keeper, Role::Puppet).unwrap()).unwrap();
    scene.reconnect(keeper).unwrap();
}

fn start_speeds(scene: &mut Scene<Grid>) {
    let [buffed, ghost, quitter] = std::array::from_fn(|_| Actor::new(scene));
    let mut attributes = Attributes::from_speed(500).with_ramps(900, 1100);
    attributes.swim = Some(Terms { a: 300, b: 9000, c: 5, d: 11_000, e: -7 });
    attributes.floor = 50;
    attributes.ceiling = 2000;
    attributes.allow_zero_speed = true;
    buffed.order(scene, attributes);
    buffed.order(scene, Command::SetGaitSpeeds(1));
    let mut modifier = Modifier::percent(-30);
    modifier.acc = Some(700);
    modifier.dec = Some(800);
    buffed.order(scene, Command::AddModifier { key: 1, modifier, lasting: None });
    buffed.order(scene, Command::ClearEffects);
    buffed.order(scene, Command::AddModifier { key: u64::MAX, modifier, lasting: Some(millis(900)) });
    buffed.order(scene, Command::AddEffect { key: 2, id: 3, lasting: Some(millis(1500)) });
    buffed.order(scene, Command::AddEffect { key: 3, id: 2, lasting: None });
    buffed.order(scene, Command::RemoveEffect(3));
    buffed.order(scene, Move::along([buffed.spot(500, 0), buffed.spot(0, 500)]).with_gait(SpeedType::Combat).brake());

    let mut glide = Move::to(ghost.spot(550, 550)).through_walls();
    glide.resume_speed = Some(100);
    ghost.order(scene, glide);
    ghost.order(scene, Command::SetGait { parts: State::Gallop.into(), accelerate: false });
    quitter.order(scene, Move::to(quitter.spot(500, 0)));
    scene.advance(millis(150));
    quitter.order(scene, Command::Stop);
    quitter.order(scene, Command::Teleport(quitter.spot(0, 300).into()));
    quitter.order(scene, Move::to(quitter.spot(500, 300)));
    scene.advance(millis(150));
    quitter.order(scene, Jump::new(quitter.spot(400, 400), millis(900), 150));
}

fn start_flights(scene: &mut Scene<Grid>) {
    let [pushed, dasher, pulled, leaper, blinker] = std::array::from_fn(|_| Actor::new(scene));
    pushed.order(scene, Special::knockback(pushed.spot(-50, -20), 400, millis(800)).ease(Easing::Out));
    dasher.order(scene, Special::dash(450, millis(700)).ease(Easing::InOut));
    pulled.order(scene, Special::pull(pulled.spot(500, 100), 80, millis(900)).ease(Easing::In));
    leaper.order(scene, Special::leap(leaper.spot(300, 300), millis(1100), 250));
    blinker.order(scene, Special::blink(300));
}

fn start_players(scene: &mut Scene<Grid>, players: [Player; 14]) {
    let [late, jumper, hasty, fidget, halter, demoted, slowed, rooted, cheat, watched, led, thrown, pusher, guard] =
        players;
    // Its round ends while a request waits, so the next round is due and has not begun.
    guard.change_rules(scene, |rules| rules.gait_window = millis(900));
    guard.use_up_gait_changes(scene);
    guard.actor.order(scene, Patrol::around([guard.actor.spot(10, 0), guard.actor.home]));
    scene.advance(millis(1));
    assert_eq!(guard.ask(scene, guard.run(State::Walk)), Some(Verdict::Waiting));

    let mut braking = late.run(State::Run);
    braking.brake = true;
    late.ask(scene, braking).unwrap();
    jumper.ask(scene, jumper.jump(0, 280)).unwrap();
    slowed.change_rules(scene, |rules| {
        let mut classic = Classic::default();
        classic.ends_only = true;
        classic.hold_speed_changes = Some(millis(600));
        rules.classic = Some(classic);
    });
    slowed.ask(scene, slowed.run(State::Run)).unwrap();
    scene.advance(millis(200));

    late.ask(scene, Request::run(late.actor.spot(300, 0), &[late.actor.spot(300, 500)])).unwrap();
    slowed.actor.order(scene, Command::AddModifier { key: 1, modifier: Modifier::percent(-40), lasting: None });

    // It takes off further on than its body has got, and then asks for more.
    hasty.ask(scene, hasty.run(State::Run)).unwrap();
    hasty.ask(scene, hasty.jump(260, 500)).unwrap();
    hasty.ask(scene, hasty.jump(500, 300)).unwrap();
    let mut onward = Request::run(hasty.actor.spot(300, 0), &[hasty.actor.spot(300, 300)]);
    onward.gait = Gait::default().into();
    onward.resume_speed = Some(200);
    onward.pass_through = Some(-5);
    onward.facing = Some(Heading(999));
    onward.acknowledge = true;
    onward.progress = true;
    onward.brake = true;
    assert_eq!(hasty.ask(scene, onward), Some(Verdict::Waiting));

    fidget.use_up_gait_changes(scene);
    assert_eq!(fidget.ask(scene, fidget.run(State::Walk)), Some(Verdict::Waiting));
    halter.use_up_gait_changes(scene);
    halter.ask(scene, halter.run(State::Walk)).unwrap();
    halter.ask(scene, Request::stop(halter.actor.spot(60, 0))).unwrap();

    let mut grants = Grants::default();
    grants.combat_required = true;
    grants.ramp_required = true;
    demoted.actor.order(scene, grants);
    rooted.actor.order(scene, Command::Hold(Hold::Root, Some(millis(500))));
    assert_eq!(rooted.ask(scene, rooted.run(State::Run)), None);
    assert_eq!(cheat.ask(scene, Request::stop(cheat.actor.spot(450, 450))), None);
    watched.change_rules(scene, |rules| rules.observe_only = true);
    watched.actor.order(scene, Grants::trusting());
    watched.ask(scene, Request::stop(watched.actor.spot(450, 450))).unwrap();
    led.actor.order(scene, Move::to(led.actor.spot(500, 500)).brake());
    thrown.actor.order(scene, Special::knockback(thrown.actor.spot(-10, 0), 300, millis(600)));
    let mut pushing = Request::run(pusher.actor.home, &[]);
    pushing.near_block = true;
    pushing.pass_through = Some(42);
    pushing.facing = Some(Heading(30_000));
    pusher.ask(scene, pushing).unwrap();
    jumper.actor.order(scene, Command::AddModifier { key: 1, modifier: Modifier::percent(20), lasting: None });
    scene.advance(millis(10));
}

fn leave_slots_free(scene: &mut Scene<Grid>) {
    let mut unit = Unit::at([8550, 0, 7550]).with_speed(300).with_gait_speeds(1).with_tag(9);
    unit.facing = Heading(500);
    let [gone, _] = [unit; 2].map(|unit| scene.spawn(unit).unwrap());
    scene.despawn(gone).unwrap();
    let visitor = scene.connect().unwrap();
    scene.disconnect(visitor).unwrap();
}

fn pursuit(scene: &mut Scene<Grid>) {
    let runner = Actor::at(scene, 1350, 350);
    let pet = Actor::at(scene, 1150, 350);
    let hunter = Actor::at(scene, 350, 950);
    let outsider = Actor::at(scene, 9350, 350);
    runner.order(scene, Attributes::from_speed(200));
    runner.order(scene, Move::along([runner.spot(2000, 0), runner.spot(2000, 1500)]));
    pet.order(scene, Follow::behind(runner.id, 150));
    hunter.order(scene, Follow::chase(runner.id, 100).with_leash(hunter.home, 2500));
    outsider.order(scene, Follow::chase(runner.id, 100));
    scene.advance(millis(1300));
}

fn wall(scene: &mut Scene<Grid>) {
    let victim = Actor::at(scene, 8750, 350);
    victim.order(scene, Special::knockback(victim.spot(-100, 0), 900, millis(2000)).ease(Easing::Out));
    scene.advance(millis(100));
}

/// One player is owed a pause, and another has used up its work.
fn pause(scene: &mut Scene<Grid>) {
    let [_, costly] = [(); 2].map(|()| Player::new(scene));
    scene.forgive(millis(8000));
    scene.advance(millis(8000));
    costly.change_rules(scene, |rules| (rules.work_per_second, rules.work_burst) = (1000, 1000));
    let verdicts = (0..9).map(|turn| {
        let path = [costly.actor.spot(2000, turn), costly.actor.home].repeat(16);
        costly.ask(scene, Request::run(costly.actor.home, &path))
    });
    assert_eq!(verdicts.last(), Some(Some(Verdict::Waiting)));
}

/// One player is on time, one never echoes, and one is blind, flagged, and yet to hear of a slow.
fn echoes(scene: &mut Scene<Grid>) {
    let [prompt, old, blind] = [(); 3].map(|()| Player::new(scene));
    let start = scene.now();
    for _ in 0..18 {
        scene.advance(millis(1000));
        prompt.ask(scene, Request::echo(scene.now())).unwrap();
        blind.ask(scene, Request::echo(start)).unwrap();
    }
    prompt.actor.order(scene, Command::ClearCredit);
    for player in [prompt, old, blind] {
        player.ask(scene, player.run(State::Run)).unwrap();
    }
    blind.actor.order(scene, Command::AddModifier { key: 1, modifier: Modifier::percent(-50), lasting: None });
    scene.advance(millis(400));
}

/// One player is in stealth, and two watch from elsewhere.
fn views(scene: &mut Scene<Grid>) {
    let [rogue, friend, guest] = [(); 3].map(|()| Player::new(scene));
    let giant = Visibility::default().on_layers(6).in_phase(EVERY_PHASE).seen_from(9000).with_importance(500);
    let giant = scene.spawn(Unit::at([4050, 0, 4050]).with_visibility(giant)).unwrap();
    scene.set_visibility(rogue.actor.id, Visibility::default().hidden(true)).unwrap();
    scene.set_tag(giant, 8).unwrap();
    scene.set_tie(friend.client, rogue.actor.id, Some(Tie::Always)).unwrap();
    scene.set_tie(guest.client, giant, Some(Tie::Revealed)).unwrap();
    let viewer = Viewer::default().on_layers(3).in_phase(4).with_radius(700).with_cap(20).always_seeing_own();
    scene.set_viewer(friend.client, viewer.with_eye(Eye::On(giant))).unwrap();
    scene.set_viewer(guest.client, Viewer::default().with_eye(Eye::At(Point::new(10, 20, 30)))).unwrap();
    rogue.ask(scene, rogue.run(State::Run)).unwrap();
    scene.advance(millis(400));
}

fn fight(scene: &mut Scene<Grid>) {
    let [target, wolf, mage, bull, deer, coward, afraid, confused, stray] = std::array::from_fn(|_| Actor::new(scene));
    let [cart, rider] = std::array::from_fn(|_| Actor::new(scene));
    let player = Player::new(scene);
    let [otter, shark] = [Actor::at(scene, 9250, 7250), Actor::at(scene, 9750, 7750)];
    let door = scene.terrain().paint(Cell::new(90, 3), Surface::Ground).unwrap();
    scene.change_ground([door]).unwrap();
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(50)).unwrap();
    scene.set_speed_table(table).unwrap();

    target.order(scene, Command::SetRadius(50));
    wolf.order(scene, Command::SetRadius(30));
    wolf.order(scene, Follow::attack(target.id, 20));
    mage.order(scene, Follow::keep_range(target.id, 500, 900));
    deer.order(scene, Flee::from(bull.id, 2500));
    coward.order(scene, Flee::from(coward.spot(0, -100), 3000));
    afraid.order(scene, Panic::fear(afraid.spot(0, -100), millis(3000)).with_seed(5));
    confused.order(scene, Panic::confusion(300, millis(2500)));
    stray.order(scene, Follow::chase(target.id, 50).with_leash(stray.spot(2000, 0), 2100));
    cart.order(scene, Mount::vehicle(1).with_seats(1));
    cart.order(scene, Move::to(cart.spot(0, 3000)));
    shark.order(scene, Grants::aquatic());
    mage.order(scene, Command::KeepFacing(target.id.into()));
    coward.order(scene, Command::KeepFacing(Heading(4000).into()));
    cart.order(scene, Command::KeepFacing(Heading(5000).into()));
    cart.order(scene, Command::StopFacing);
    let mut strafing = Grants::athlete();
    strafing.strafe = Some(Strafe::new(80, 50).unwrap());
    player.actor.order(scene, strafing);
    start_senses(scene, target, wolf);
    scene.advance(millis(1500));

    bull.order(scene, Charge::at(deer.id, 40, millis(900)));
    player.actor.order(scene, Panic::fear(player.actor.spot(100, 0), millis(1000)));
    otter.order(scene, Move::along([otter.spot(600, 0), otter.spot(600, -600)]));
    shark.order(scene, Wander::new(shark.home, 400, 3));
    scene.board(rider.id, cart.id).unwrap();
    scene.advance(millis(200));
    target.order(scene, Command::Face(Heading(7777)));
    bull.order(scene, Command::SetRadius(60));
    scene.advance(millis(50));
}

fn start_senses(scene: &mut Scene<Grid>, target: Actor, wolf: Actor) {
    scene.set_groups(wolf.id, 0b101).unwrap();
    scene.add_watch(target.id, Watch::groups(0b100, 700).with_key(3)).unwrap();
    scene.add_watch(wolf.id, Watch::unit(target.id, 30).edge_to_edge()).unwrap();
    let watch = scene.add_watch(wolf.id, Watch::unit(target.id, 5000)).unwrap();
    scene.remove_watch(watch).unwrap();
    scene.add_zone(Zone::circle(target.home, 400).with_modifier(Modifier::percent(-40)).with_key(9)).unwrap();
    scene.add_zone(Zone::rectangle([0, 0, 2500], [8000, 0, 2600]).between_heights(-10, 50)).unwrap();
    let corners = [wolf.spot(-200, -200), wolf.spot(3000, 0), wolf.spot(0, 300)];
    scene.add_zone(Zone::polygon(corners).for_groups(1).edge_to_edge()).unwrap();
    let zone = scene.add_zone(Zone::circle(wolf.home, 10)).unwrap();
    scene.remove_zone(zone).unwrap();
}
