//! A real client on a late link, whose unit the host keeps interfering with.

use std::collections::VecDeque;
use std::time::Duration;

use move_client::{Client, Settings};
use move_core::{
    Attributes, Charge, EventKind, Fixed, Flee, Grants, HISTORY, Hold, Instant, Modifier, Panic, Passage, Patrol,
    Point, RefusalCode, Request, Role, Rules, Terrain, UnitId, Update,
};
use move_nav::{Cell, Grid};
use move_scene::{ClientId, Command, Scene, Unit, Zone};

use crate::dice::Dice;
use crate::scene::{input, players, world};

const TICK: Duration = Duration::from_millis(25);
const HERO: UnitId = UnitId::new(0);
const OGRE: UnitId = UnitId::new(1);
const SETTLE_TICKS: u32 = 240;
/// The longest route on these maps takes less, even at the lowest speed.
const ALONE_TICKS_MAX: u32 = 200_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    Open,
    /// The client has no frames, and its updates pile up.
    Asleep,
    /// The client plays on, and nothing gets through.
    Cut,
}

struct Game {
    scene: Scene<Grid>,
    id: ClientId,
    client: Client<Grid>,
    delay: Duration,
    /// A speed that cannot be used keeps the one before, and under lag the two ends may have had different ones.
    has_kept_a_speed: bool,
    /// Until then, the client may be claiming lost moves at the speed that it was told on its return.
    makes_up_until: Instant,
    /// The host has changed that speed meanwhile.
    has_crossed_make_up: bool,
    link: Link,
    up: VecDeque<(Instant, Request)>,
    down: VecDeque<(Instant, Update)>,
}

/// Checks that the client is never refused or pulled back, and that both ends agree once all is still: after a stop,
/// or when it is simply left alone. The first step chooses the map and the link.
pub fn honest<'a>(mut steps: impl Iterator<Item = &'a [u8]>) {
    let first = &mut Dice::new(steps.next().unwrap_or_default());
    let is_left_alone = first.any();
    let mut game = Game::new(first);
    for step in steps {
        let dice = &mut Dice::new(step);
        let ticks = dice.pick(&[0, 1, 2, 4, 7, 12, 30]);
        match dice.below(16) {
            0..=5 => game.command(dice),
            6 => game.miss(Link::Asleep, dice),
            7 => game.miss(Link::Cut, dice),
            _ => players::play(dice, &mut game.client),
        }
        game.run(ticks);
    }
    if is_left_alone {
        game.leave_alone();
    } else {
        game.client.stop(Role::Hero).expect("it has a hero");
    }
    game.run(SETTLE_TICKS);
    game.check_agreement();
}

impl Game {
    fn new(dice: &mut Dice) -> Self {
        let grid = world::grid(dice).with_cell_size(100).expect("that is a size");
        let mut settings = Settings::default();
        (settings.accelerate, settings.brake) = dice.any();
        settings.travel_near = dice.any();
        let (rate, delay) = (dice.pick(&[0, 2000, 600]), TICK * dice.below(5));
        trace!("{grid:?}, {settings:?}, ramps of {rate}, {delay:?} each way");
        let rules = dice.pick(&[Rules::default(), Rules::default(), Rules::adaptive()]);
        trace!("{rules:?}");
        let mut scene = Scene::new(grid.clone(), rules);
        scene.set_speed_table(world::table(50)).expect("no unit has rows");
        let mut grants = Grants::athlete();
        grants.swim = !dice.one_in(3);
        grants.strafe = dice.maybe(2, world::strafe);
        let hero = Unit::at(grid.centre(Cell::new(5, 6)))
            .with_attributes(Attributes::from_speed(600).with_ramps(rate, rate))
            .with_gait_speeds(world::GAITS)
            .with_grants(grants);
        let (hero, id) = (scene.spawn(hero).expect("there is room"), scene.connect().expect("there is room"));
        scene.give_control(id, Role::Hero, hero).expect("both are there");
        let ogre = scene.spawn(Unit::at(grid.centre(Cell::new(5, 6))).with_speed(300)).expect("there is room");
        let rounds = Patrol::around([(); 3].map(|()| world::spot(dice, &grid)));
        // It stands still if a point is out of range.
        let _ = scene.command(ogre, rounds);
        if let Some(percent) = dice.maybe(2, |dice| dice.pick(&[-50, -30, 40])) {
            let mud = Zone::circle(grid.centre(Cell::new(5, 3 + dice.below(4))), 100 + dice.below(250));
            trace!("{percent}% in {mud:?}");
            scene.add_zone(mud.with_modifier(Modifier::percent(percent))).expect("that is a shape");
        }
        let (client, up, down) = (Client::new(grid, settings), VecDeque::new(), VecDeque::new());
        let mut game = Self {
            scene,
            id,
            client,
            delay,
            has_kept_a_speed: false,
            makes_up_until: Instant::MIN,
            has_crossed_make_up: false,
            link: Link::Open,
            up,
            down,
        };
        // A slow that crosses the link costs the client credit, so it first earns some.
        game.scene.advance(Duration::from_secs(3));
        game.run(8);
        game
    }

    fn command(&mut self, dice: &mut Dice) {
        let spot = Point::from(world::spot(dice, self.scene.terrain()));
        let span = Duration::from_millis(dice.pick(&[100, 700, 2000]));
        let command = match dice.below(24) {
            0 => Panic::fear(spot, span).with_seed(dice.any::<u8>().into()).into(),
            1 => Panic::confusion(dice.amount(500), span).with_seed(dice.any::<u8>().into()).into(),
            2 => Charge::at(OGRE, dice.amount(200), span).into(),
            3 => Flee::from(OGRE, dice.amount(800)).into(),
            4 => Flee::from(spot, dice.amount(800)).into(),
            5..=6 => Command::Teleport(spot),
            7 => Grants::aquatic().into(),
            _ => input::command(dice, &self.scene),
        };
        if self.is_fair(&command) {
            trace!("{}: {command:?}", self.scene.now());
            let speed = |scene: &Scene<Grid>| scene.unit(HERO).map(|hero| hero.pace().speed);
            let before = speed(&self.scene);
            let _ = self.scene.command(HERO, command);
            self.has_crossed_make_up |= self.scene.now() <= self.makes_up_until && speed(&self.scene) != before;
        }
    }

    /// For a time, the client hears nothing of what the host does.
    fn miss(&mut self, link: Link, dice: &mut Dice) {
        trace!("{}: {link:?}", self.scene.now());
        self.link = link;
        let ticks = dice.pick(&[4, 20, 50, 200]);
        self.run(ticks);
        if dice.any() {
            self.command(dice);
        } else if link == Link::Cut {
            players::play(dice, &mut self.client);
        }
        self.run(ticks);
        self.link = Link::Open;
        trace!("{}: back", self.scene.now());
        if link == Link::Cut {
            self.client.reconnect();
            self.scene.reconnect(self.id).expect("it is never disconnected");
            self.makes_up_until = self.scene.now() + 2 * (self.delay + TICK);
            self.has_crossed_make_up = false;
        }
        self.tick();
    }

    /// Lets go of the stick, and waits for the end of the route, if the unit may move at all.
    fn leave_alone(&mut self) {
        self.client.steer(Role::Hero, None).expect("it has a hero");
        let is_under_way = |game: &Self| {
            let hero = game.scene.unit(HERO).expect("it is never removed");
            game.client.goal(Role::Hero).is_some() && hero.held_by().is_none() && hero.pace().speed > 0
        };
        self.run(SETTLE_TICKS);
        for _ in 0..ALONE_TICKS_MAX {
            if !is_under_way(self) {
                return;
            }
            self.tick();
        }
        panic!("it never gets to {:?}", self.client.goal(Role::Hero));
    }

    /// A body that goes backwards may take long to join its client, so one that still moves is given time.
    fn check_agreement(&mut self) {
        for _ in 0..ALONE_TICKS_MAX {
            let now = self.scene.now();
            let hero = self.scene.unit(HERO).expect("it is never removed");
            let shown = self.client.predicted_position(Role::Hero, self.client.now()).expect("it has a hero");
            // A stop within the slack of where the unit rests does not move it.
            let slack = Fixed::from(self.scene.rules().slack + 1);
            if !hero.is_moving() && hero.position() == hero.position_at(now - HISTORY / 2) {
                return assert!(shown.is_within(slack, hero.position()), "{shown} is shown for {}", hero.position());
            }
            // One that the host keeps moving is shown where it was a moment ago.
            if (0..20).any(|back| shown.is_within(slack, hero.position_at(now - TICK * back))) {
                return;
            }
            self.tick();
        }
        panic!("the two ends never meet");
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// Numbers that a game might have, and nothing that puts the unit on a wall.
    fn is_fair(&self, command: &Command) -> bool {
        let (grid, is_short) = (self.scene.terrain(), |span: Duration| span <= Duration::from_secs(2));
        match command {
            Command::Walk(order) => order.check_terrain,
            Command::Teleport(to) => grid.is_clear(*to, *to, Passage::LandAndWater),
            Command::Jump(jump) => is_short(jump.duration),
            Command::Special(special) => is_short(special.duration),
            Command::Hold(hold, _) => *hold != Hold::Carried,
            Command::AddModifier { modifier, .. } => {
                let is_percentage =
                    move_core::Modifier::percent(modifier.terms.d / 100).only(modifier.when) == *modifier;
                is_percentage && modifier.terms.d.abs() <= 5000
            }
            Command::SetAttributes(_) | Command::SetRules(_) | Command::SetGaitSpeeds(_) | Command::ClearCredit => {
                false
            }
            _ => true,
        }
    }

    fn tick(&mut self) {
        let now = self.scene.now();
        self.up.extend(std::iter::from_fn(|| players::poll_request(&mut self.client)).map(|it| (now + self.delay, it)));
        if self.link == Link::Cut {
            self.up.clear();
        }
        while let Some((_, request)) = self.up.pop_front_if(|(due, _)| *due <= now) {
            let verdict = self.scene.handle_request(self.id, &request);
            trace!("{now}: {request:?}: {verdict:?}");
        }
        self.scene.advance(TICK);
        for event in self.scene.drain_events() {
            if event.unit != HERO {
                continue;
            }
            trace!("  {event:?}");
            match event.kind {
                EventKind::SpeedRejected(_) => self.has_kept_a_speed = true,
                EventKind::PulledBack(pull_back)
                    if self.has_kept_a_speed || (self.has_crossed_make_up && now <= self.makes_up_until) =>
                {
                    assert_eq!(pull_back.cause.code(), RefusalCode::TOO_FAST, "{pull_back:?}");
                }
                EventKind::Refused(_) | EventKind::PulledBack(_) => panic!("{:?}", event.kind),
                _ => {}
            }
        }
        let now = self.scene.now();
        self.down.extend(self.scene.publish().map(|(_, view)| (now + self.delay, view.to_update())));
        match self.link {
            Link::Open => {}
            Link::Asleep => return,
            Link::Cut => self.down.clear(),
        }
        self.client.advance_to(now);
        while let Some((_, update)) = self.down.pop_front_if(|(due, _)| *due <= now) {
            trace!("  hears {:?}", update.notices);
            self.client.handle_update(&update);
        }
    }
}
