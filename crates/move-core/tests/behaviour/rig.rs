use std::time::Duration;

use move_core::*;

/// Boxes as `[west, north, east, south]`, and an optional ridge along x = 1000 that is 500 high.
#[derive(Default, Clone)]
pub(crate) struct Field {
    pub walls: Vec<[i32; 4]>,
    pub water: Vec<[i32; 4]>,
    pub ridge: bool,
}

/// The shares of a leg between which it is inside a box.
fn inside(from: Point, to: Point, [west, north, east, south]: [i32; 4]) -> Option<(f64, f64)> {
    let (from, to, mut span) = (from.to_f64(), to.to_f64(), (0.0_f64, 1.0_f64));
    for (axis, low, high) in [(0, f64::from(west), f64::from(east)), (2, north.into(), south.into())] {
        let step = to[axis] - from[axis];
        if step != 0.0 {
            let (a, b) = ((low - from[axis]) / step, (high - from[axis]) / step);
            span = (span.0.max(a.min(b)), span.1.min(a.max(b)));
        } else if !(low..=high).contains(&from[axis]) {
            return None;
        }
    }
    (span.0 <= span.1).then_some(span)
}

impl Terrain for Field {
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        let closed = self.walls.iter().chain(self.water.iter().filter(|_| passage == Passage::Land));
        let mut shares: Vec<_> = closed.filter_map(|&area| inside(from, to, area)).map(|span| span.0).collect();
        if passage == Passage::Water {
            let wet = self.water.iter().filter_map(|&area| inside(from, to, area)).find(|span| span.0 == 0.0);
            shares.extend(Some(wet.map_or(0.0, |span| span.1)).filter(|&share| share < 1.0));
        }
        let share = shares.into_iter().reduce(f64::min)?;
        Some(from.toward(to, Fixed::from_num(from.distance(to).to_num::<f64>() * share)))
    }

    fn is_water(&self, at: Point) -> bool {
        self.water.iter().any(|&area| inside(at, at, area).is_some())
    }

    fn ground_height(&self, at: Point) -> Option<Fixed> {
        Some(if self.ridge {
            (Fixed::from(500) - (at.x - Fixed::from(1000)).abs()).max(Fixed::ZERO)
        } else {
            Fixed::ZERO
        })
    }

    fn ground_detail(&self) -> Option<Fixed> {
        self.ridge.then(|| 50.into())
    }
}

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

pub(crate) fn at(millis: i64) -> Instant {
    Instant::from_millis(millis)
}

pub(crate) fn xz(x: i32, z: i32) -> [i32; 3] {
    [x, 0, z]
}

#[track_caller]
pub(crate) fn assert_near(got: impl fixed::traits::ToFixed, want: f64, tolerance: f64) {
    let got = Fixed::from_num(got).to_num::<f64>();
    assert!((got - want).abs() <= tolerance, "got {got}, want {want} ± {tolerance}");
}

/// One unit at the origin, with its terrain and all its events.
#[derive(Clone)]
pub(crate) struct Rig {
    pub mover: Mover,
    pub field: Field,
    pub events: Vec<Event>,
}

impl Rig {
    pub(crate) fn new(attributes: Attributes) -> Self {
        let mover = Mover::new(UnitId::new(1), Instant::ZERO, Point::ZERO, attributes).unwrap();
        Self { mover, field: Field::default(), events: Vec::new() }
    }

    pub(crate) fn runner() -> Self {
        Self::new(Attributes::from_speed(600))
    }

    /// A runner with a client, whose first notices are drained.
    pub(crate) fn player(rules: Rules) -> Self {
        Self::runner().controlled(rules)
    }

    pub(crate) fn controlled(mut self, rules: Rules) -> Self {
        self.host(|mover, cx| mover.give_control(cx, rules)).unwrap();
        self.notices();
        self
    }

    pub(crate) fn granted(mut self, grants: Grants) -> Self {
        self.host(|mover, cx| mover.set_grants(cx, grants));
        self
    }

    pub(crate) fn wall(mut self, area: [i32; 4]) -> Self {
        self.field.walls.push(area);
        self
    }

    pub(crate) fn host<R>(&mut self, command: impl FnOnce(&mut Mover, &mut Context<'_>) -> R) -> R {
        command(&mut self.mover, &mut Context::new(&self.field, &mut self.events))
    }

    pub(crate) fn until(&mut self, millis: i64) -> &mut Self {
        self.host(|mover, cx| mover.advance_to(cx, at(millis)));
        self
    }

    pub(crate) fn walk(&mut self, order: Move) -> Result<(), MoveError> {
        self.host(|mover, cx| mover.walk(cx, &order))
    }

    pub(crate) fn modify(&mut self, key: u64, modifier: Modifier, millis: Option<u64>) {
        self.host(|mover, cx| mover.add_modifier(cx, key, modifier, millis.map(ms))).unwrap();
    }

    pub(crate) fn hold(&mut self, hold: Hold, millis: Option<u64>) {
        self.host(|mover, cx| mover.hold(cx, hold, millis.map(ms))).unwrap();
    }

    pub(crate) fn special(&mut self, special: Special) -> Result<(), MoveError> {
        self.host(|mover, cx| mover.special(cx, special))
    }

    pub(crate) fn ask(&mut self, request: Request) -> Result<Verdict, MoveError> {
        self.host(|mover, cx| mover.handle_request(cx, &request))
    }

    /// A request to run along the x axis.
    pub(crate) fn run(&mut self, from: i32, to: i32) -> Result<Verdict, MoveError> {
        self.ask(Request::run(xz(from, 0), &[xz(to, 0)]))
    }

    pub(crate) fn x(&self) -> Fixed {
        self.mover.position().x
    }

    pub(crate) fn speed(&self) -> Fixed {
        self.mover.speed_at(self.mover.now())
    }

    pub(crate) fn notices(&mut self) -> Vec<Notice> {
        std::iter::from_fn(|| self.mover.poll_notice()).collect()
    }

    pub(crate) fn correction(&mut self) -> Option<Correction> {
        self.notices()
            .into_iter()
            .find_map(|notice| if let Notice::Correction(correction) = notice { Some(correction) } else { None })
    }

    pub(crate) fn status(&mut self) -> Option<Status> {
        self.notices()
            .into_iter()
            .find_map(|notice| if let Notice::Status(status) = notice { Some(status) } else { None })
    }

    /// The microseconds of the events that match.
    pub(crate) fn times(&self, matches: impl Fn(&EventKind) -> bool) -> Vec<i64> {
        self.events.iter().filter(|event| matches(&event.kind)).map(|event| event.at.as_micros()).collect()
    }

    pub(crate) fn stops(&self) -> Vec<StopReason> {
        self.events
            .iter()
            .filter_map(|event| if let EventKind::Stopped { reason, .. } = event.kind { Some(reason) } else { None })
            .collect()
    }

    pub(crate) fn arrivals(&self) -> Vec<i64> {
        self.times(|kind| matches!(kind, EventKind::Arrived { .. }))
    }
}

/// A copy with some fields changed.
pub(crate) fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

pub(crate) fn code<T>(outcome: Result<T, MoveError>) -> &'static str {
    outcome.map_or_else(|error| error.code().name(), |_| "ok")
}

/// A player that has rested for 10 s, so that its credit is full and no reset is recent.
pub(crate) fn rested(rules: Rules) -> Rig {
    with(Rig::player(rules), |rig| _ = rig.until(10_000))
}

pub(crate) fn progress(x: i32) -> Request {
    with(Request::default(), |request| (request.position, request.progress) = (xz(x, 0), true))
}

pub(crate) fn run_as(parts: impl Into<GaitParts>) -> Request {
    with(Request::run(xz(0, 0), &[xz(9000, 0)]), |request| request.gait = Gait::default().with(parts).into())
}

pub(crate) fn jump(from: i32, to: i32, millis: u64) -> Request {
    with(Request::default(), |request| {
        (request.position, request.jump) = (xz(from, 0), Some(JumpRequest::new(xz(to, 0), ms(millis), 100)));
    })
}

pub(crate) fn jumper() -> Rig {
    let rig = Rig::new(Attributes::from_speed(600).with_ramps(1200, 0)).granted(Grants::athlete());
    with(rig.controlled(Rules::default()), |rig| _ = rig.until(10_000))
}

/// A player with a lake from x = 600 to 1800.
pub(crate) fn by_the_lake(grants: Grants) -> Rig {
    let mut rig = Rig::runner().granted(grants).controlled(Rules::default());
    rig.field.water.push([600, -900, 1800, 900]);
    rig.until(10_000);
    rig
}

pub(crate) fn swim(from: i32, to: i32) -> Request {
    with(Request::run(xz(from, 0), &[xz(to, 0)]), |request| request.gait.attitude = Some(Attitude::Swim))
}

pub(crate) fn observing() -> Rules {
    with(Rules::default(), |rules| rules.observe_only = true)
}
