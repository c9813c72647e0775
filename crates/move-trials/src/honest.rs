//! A real client on a late link, whose unit the host keeps interfering with.

use std::collections::VecDeque;
use std::time::Duration;

use move_client::{Client, Settings};
use move_core::{
    Attributes, EventKind, Fixed, Grants, HISTORY, Hold, Instant, Passage, RefusalCode, Request, Role, Rules, Terrain,
    UnitId, Update,
};
use move_nav::{Cell, Grid};
use move_scene::{ClientId, Command, Scene, Unit};

use crate::dice::Dice;
use crate::scene::{input, players, world};

const TICK: Duration = Duration::from_millis(25);
const HERO: UnitId = UnitId::new(0);
const SETTLE_TICKS: u32 = 240;

struct Game {
    scene: Scene<Grid>,
    id: ClientId,
    client: Client<Grid>,
    delay: Duration,
    /// A speed that cannot be used keeps the one before, and under lag the two ends may have had different ones.
    has_kept_a_speed: bool,
    up: VecDeque<(Instant, Request)>,
    down: VecDeque<(Instant, Update)>,
}

/// Checks that the client is never refused or pulled back, and that both ends agree once all is still.
/// The first step chooses the map and the link.
pub fn honest<'a>(mut steps: impl Iterator<Item = &'a [u8]>) {
    let mut game = Game::new(&mut Dice::new(steps.next().unwrap_or_default()));
    for step in steps {
        let dice = &mut Dice::new(step);
        let ticks = dice.pick(&[0, 1, 2, 4, 7, 12, 30]);
        if dice.one_in(3) {
            let command = input::command(dice, &game.scene);
            if game.is_fair(&command) {
                trace!("{}: {command:?}", game.scene.now());
                let _ = game.scene.command(HERO, command);
            }
        } else {
            players::play(dice, &mut game.client);
        }
        (0..ticks).for_each(|_| game.tick());
    }
    game.client.stop(Role::Hero).expect("it has a hero");
    (0..SETTLE_TICKS).for_each(|_| game.tick());
    let hero = game.scene.unit(HERO).expect("it is never removed");
    let shown = game.client.predicted_position(Role::Hero, game.client.now()).expect("it has a hero");
    let is_still = !hero.is_moving() && hero.position() == hero.position_at(game.scene.now() - HISTORY / 2);
    // A stop within the slack of where the unit rests does not move it.
    let slack = Fixed::from(game.scene.rules().slack + 1);
    assert!(!is_still || shown.is_within(slack, hero.position()), "{shown} is shown for {}", hero.position());
}

impl Game {
    fn new(dice: &mut Dice) -> Self {
        let grid = world::grid(dice).with_cell_size(100).expect("that is a size");
        let mut settings = Settings::default();
        (settings.accelerate, settings.brake) = dice.any();
        let (rate, delay) = (dice.pick(&[0, 2000, 600]), TICK * dice.below(5));
        trace!("{grid:?}, {settings:?}, ramps of {rate}, {delay:?} each way");
        let mut scene = Scene::new(grid.clone(), Rules::default());
        scene.set_speed_table(world::table(50)).expect("no unit has rows");
        let hero = Unit::at(grid.centre(Cell::new(5, 6)))
            .with_attributes(Attributes::from_speed(600).with_ramps(rate, rate))
            .with_gait_speeds(world::GAITS)
            .with_grants(Grants::athlete());
        let (hero, id) = (scene.spawn(hero).expect("there is room"), scene.connect().expect("there is room"));
        scene.give_control(id, Role::Hero, hero).expect("both are there");
        let (client, up, down) = (Client::new(grid, settings), VecDeque::new(), VecDeque::new());
        let mut game = Self { scene, id, client, delay, has_kept_a_speed: false, up, down };
        // A slow that crosses the link costs the client credit, so it first earns some.
        game.scene.advance(Duration::from_secs(3));
        (0..8).for_each(|_| game.tick());
        game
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
            Command::SetAttributes(_) | Command::SetRules(_) | Command::SetGaitSpeeds(_) => false,
            _ => true,
        }
    }

    fn tick(&mut self) {
        let now = self.scene.now();
        self.up.extend(std::iter::from_fn(|| players::poll_request(&mut self.client)).map(|it| (now + self.delay, it)));
        while let Some((_, request)) = self.up.pop_front_if(|(due, _)| *due <= now) {
            let verdict = self.scene.handle_request(self.id, &request);
            trace!("{now}: {request:?}: {verdict:?}");
        }
        self.scene.advance(TICK);
        for event in self.scene.drain_events() {
            trace!("  {event:?}");
            match event.kind {
                EventKind::SpeedRejected(_) => self.has_kept_a_speed = true,
                EventKind::PulledBack(pull_back) if self.has_kept_a_speed => {
                    assert_eq!(pull_back.cause.code(), RefusalCode::TOO_FAST, "{pull_back:?}");
                }
                EventKind::Refused(_) | EventKind::PulledBack(_) => panic!("{:?}", event.kind),
                _ => {}
            }
        }
        let now = self.scene.now();
        self.down.extend(self.scene.publish().map(|(_, view)| (now + self.delay, view.to_update())));
        self.client.advance_to(now);
        while let Some((_, update)) = self.down.pop_front_if(|(due, _)| *due <= now) {
            self.client.handle_update(&update);
        }
    }
}
