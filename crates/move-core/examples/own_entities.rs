//! A host with its own entity list, millisecond tick and terrain, and no other Surefoot crate.

use move_core::{
    Attributes, Context, Event, EventKind, Fixed, Instant, Move, MoveError, Mover, Passage, Point, Request, Rules,
    Terrain, UnitId,
};

/// All is open west of a cliff.
struct Plateau {
    cliff_x: Fixed,
}

impl Terrain for Plateau {
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        if from.x >= self.cliff_x || passage == Passage::Water {
            return Some(from);
        }
        let share = (to.x >= self.cliff_x).then(|| (self.cliff_x - from.x) / (to.x - from.x))?;
        Some(Point { x: self.cliff_x, ..from.toward(to, from.distance(to) * share) })
    }
}

struct Entity {
    name: &'static str,
    mover: Mover,
}

fn main() -> Result<(), MoveError> {
    let (terrain, mut events) = (Plateau { cliff_x: 2000.into() }, Vec::<Event>::new());
    let runner = Attributes::from_speed(600).with_ramps(1200, 1200).with_floor(60);
    let mut entities = Vec::new();
    for (slot, name) in (0..).zip(["guard", "player"]) {
        entities.push(Entity { name, mover: Mover::new(UnitId::new(slot), Instant::ZERO, Point::ZERO, runner)? });
    }

    let cx = &mut Context::new(&terrain, &mut events);
    entities[0].mover.walk(cx, &Move::along([[300, 0, 0], [300, 0, 900]]).brake())?;
    entities[1].mover.give_control(cx, Rules::default())?;
    let mut requests = [
        (100, Request::run([0, 0, 0], &[[1500, 0, 0]])),
        (1100, Request::run([450, 0, 0], &[[450, 0, 600]])),
        (3300, Request::run([450, 0, 600], &[[2500, 0, 600]])),
    ]
    .into_iter()
    .peekable();

    for millis in (0..4000).step_by(33) {
        let cx = &mut Context::new(&terrain, &mut events);
        if let Some((_, request)) = requests.next_if(|&(arrives, _)| arrives <= millis) {
            // A refusal also comes as an event for the host, and as a notice for the client.
            let _ = entities[1].mover.handle_request(cx, &request);
        }
        entities.iter_mut().for_each(|entity| entity.mover.advance_to(cx, Instant::from_millis(millis)));
        for Event { at, unit, kind, .. } in events.drain(..) {
            let name = entities[unit.slot as usize].name;
            match kind {
                EventKind::Arrived { point, .. } => println!("{at}: the {name} arrives at {point}"),
                EventKind::PulledBack(pull_back) => println!("{at}: the {name} is pulled back: {}", pull_back.cause),
                _ => {}
            }
        }
        // A real host sends these to the player's client.
        while entities[1].mover.poll_notice().is_some() {}
    }
    assert_eq!(entities[1].mover.position(), Point::new(450, 0, 600));
    Ok(())
}
