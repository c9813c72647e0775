//! Random scripts for one unit, in every mode, and a way to play them.

use std::time::Duration;

use move_core::{
    Aim, Attributes, Context, Easing, Event, Fixed, FlightKind, Follow, Gait, Grants, Heading, Hold, Instant, Jump,
    JumpRequest, Leash, Modifier, Move, MoveError, Mover, Patrol, Point, Request, Rules, Special, State, UnitId,
    Wander,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::yard::{Frame, Yard};

type Spot = [i32; 3];

#[derive(Debug, Clone)]
pub(crate) enum Step {
    Walk {
        path: Vec<Spot>,
        accelerate: bool,
        brake: bool,
        resume_speed: Option<u32>,
    },
    Stop,
    Gait(Gait, bool),
    Modify {
        key: u64,
        percent: i32,
        only: Option<State>,
        lasting: Option<Duration>,
    },
    Unmodify(u64),
    Jump(Spot, Duration, i32),
    Special {
        kind: FlightKind,
        aim: u8,
        spot: Spot,
        distance: u32,
        duration: Duration,
        easing: Easing,
    },
    Hold(Hold, Duration),
    Teleport(Spot),
    Face(Heading),
    Door,
    Patrol {
        points: Vec<Spot>,
        pause: Duration,
        resume_after: Option<Duration>,
    },
    Wander {
        centre: Spot,
        radius: u32,
        seed: u64,
        resume_after: Option<Duration>,
    },
    Follow {
        gap: u32,
        chase: bool,
        leash: Option<u32>,
    },
    /// A client claims to be this far ahead of its unit, and asks for something.
    Ask {
        ahead: Duration,
        gait: Gait,
        ask: Ask,
    },
}

#[derive(Debug, Clone)]
pub(crate) enum Ask {
    Walk(Vec<Spot>),
    Stop,
    Report,
    Jump([i32; 2]),
}

#[derive(Debug, Clone)]
pub(crate) struct Script {
    pub(crate) attributes: Attributes,
    pub(crate) rules: Option<Rules>,
    /// Each with the wait that follows it.
    pub(crate) steps: Vec<(Step, Duration)>,
}

pub(crate) fn span(millis_max: u64) -> impl Strategy<Value = Duration> + Clone {
    // Round spans make things happen at the same instant.
    let round = (0..=millis_max / 250).prop_map(|quarters| quarters * 250_000);
    prop_oneof![3 => 0..millis_max * 1000, 1 => 0..3000_u64, 2 => round].prop_map(Duration::from_micros)
}

fn spot() -> impl Strategy<Value = Spot> + Clone {
    let coordinate = prop_oneof![3 => -1000..600, 1 => (-10..6).prop_map(|hundreds| hundreds * 100), 1 => -2..3];
    (coordinate.clone(), -50..50, coordinate).prop_map(<[i32; 3]>::from)
}

fn gait() -> impl Strategy<Value = Gait> {
    let on_foot = select(&State::ALL[1..]).prop_map(|state| Gait::default().with(state));
    prop_oneof![4 => on_foot, 1 => select(Gait::all().collect::<Vec<_>>())]
}

pub(crate) fn host_step() -> BoxedStrategy<Step> {
    let walk = (vec(spot(), 0..4), any::<bool>(), any::<bool>(), option::weighted(0.1, 0..900_u32));
    let modifier = (0..3_u64, -110..150, option::weighted(0.3, select(State::ALL)), option::of(span(2000)));
    let special = (select(FlightKind::ALL), 0..4_u8, spot(), 0..900_u32, span(1000), select(Easing::ALL));
    let patrol = (vec(spot(), 2..5), prop_oneof![Just(Duration::ZERO), span(500)], option::of(span(500)));
    prop_oneof![
        10 => walk.prop_map(|(path, accelerate, brake, resume_speed)| Step::Walk { path, accelerate, brake, resume_speed }),
        1 => Just(Step::Stop),
        2 => (gait(), any::<bool>()).prop_map(|(gait, accelerate)| Step::Gait(gait, accelerate)),
        6 => modifier.prop_map(|(key, percent, only, lasting)| Step::Modify { key, percent, only, lasting }),
        1 => (0..3_u64).prop_map(Step::Unmodify),
        2 => (spot(), span(1000), 0..200).prop_map(|(to, duration, height)| Step::Jump(to, duration, height)),
        3 => special.prop_map(|(kind, aim, spot, distance, duration, easing)| {
            Step::Special { kind, aim, spot, distance, duration, easing }
        }),
        1 => (select(&[Hold::Root, Hold::Stun, Hold::Death]), span(1000)).prop_map(|(hold, span)| Step::Hold(hold, span)),
        1 => spot().prop_map(Step::Teleport),
        1 => any::<u16>().prop_map(|angle| Step::Face(Heading(angle))),
        2 => Just(Step::Door),
        2 => patrol.prop_map(|(points, pause, resume_after)| Step::Patrol { points, pause, resume_after }),
    ]
    .boxed()
}

/// Every step but wandering, whose random legs are not mirrored.
pub(crate) fn directed_step() -> BoxedStrategy<Step> {
    let ask = prop_oneof![
        5 => vec(spot(), 1..4).prop_map(Ask::Walk),
        1 => Just(Ask::Stop),
        2 => Just(Ask::Report),
        1 => [-300..300, -300..300].prop_map(Ask::Jump),
    ];
    let follow = (0..300_u32, any::<bool>(), option::of(0..900_u32));
    prop_oneof![
        10 => host_step(),
        1 => follow.prop_map(|(gap, chase, leash)| Step::Follow { gap, chase, leash }),
        8 => (span(500), gait(), ask).prop_map(|(ahead, gait, ask)| Step::Ask { ahead, gait, ask }),
    ]
    .boxed()
}

pub(crate) fn any_step() -> BoxedStrategy<Step> {
    let wander = (spot(), 0..600_u32, any::<u64>(), option::of(span(500)))
        .prop_map(|(centre, radius, seed, resume_after)| Step::Wander { centre, radius, seed, resume_after });
    prop_oneof![15 => directed_step(), 1 => wander].boxed()
}

pub(crate) fn script(step: BoxedStrategy<Step>) -> impl Strategy<Value = Script> {
    let rate = prop_oneof![Just(0), 50..5000_u32];
    let attributes = (1..1500, rate.clone(), rate, any::<bool>()).prop_map(|(speed, acc, dec, allows_zero)| {
        let mut attributes = Attributes::from_speed(speed).with_ramps(acc, dec);
        attributes.allow_zero_speed = allows_zero;
        attributes
    });
    let rules = option::weighted(0.7, select(Rules::PRESETS).prop_map(|name| Rules::preset(name).unwrap()));
    (attributes, rules, vec((step, span(1500)), 1..24)).prop_map(|(attributes, rules, steps)| Script {
        attributes,
        rules,
        steps,
    })
}

/// All that the host can see of a unit's motion at one instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Sample {
    pub(crate) position: Point,
    pub(crate) velocity: Point,
    pub(crate) speed: Fixed,
    pub(crate) facing: Heading,
    pub(crate) distance_left: Fixed,
}

/// The unit under test, and another that walks a round for it to follow.
#[derive(Debug, Clone)]
pub(crate) struct Play {
    pub(crate) yard: Yard,
    pub(crate) unit: Mover,
    pub(crate) events: Vec<Event>,
    leader: Mover,
}

impl Play {
    pub(crate) fn new(script: &Script, frame: Frame) -> Self {
        let (yard, mut events) = (Yard { frame, is_door_shut: false }, Vec::new());
        let spawn = |slot, attributes| Mover::new(UnitId::new(slot), frame.start, frame.place([0; 3]), attributes);
        let (mut unit, mut leader) =
            (spawn(0, script.attributes).unwrap(), spawn(1, Attributes::from_speed(400)).unwrap());
        let cx = &mut Context::new(&yard, &mut events);
        let round = [[200, 0, 300], [-800, 0, 200], [0, 0, -600]].map(|spot| frame.place(spot));
        leader.patrol(cx, &Patrol::around(round)).unwrap();
        unit.face(cx, frame.turn(Heading(0)));
        unit.set_grants(cx, Grants::athlete());
        script.rules.into_iter().for_each(|rules| unit.give_control(cx, rules).unwrap());
        Self { yard, unit, events: Vec::new(), leader }
    }

    pub(crate) fn advance_to(&mut self, to: Instant) {
        while let Some((_, due)) = self.unit.next_replan().filter(|&(_, due)| due <= to) {
            self.leader.advance_to(&mut Context::new(&self.yard, &mut Vec::new()), due);
            let cx = &mut Context::new(&self.yard, &mut self.events);
            self.unit.advance_to(cx, due);
            self.unit.replan(cx, Some(&self.leader));
        }
        self.unit.advance_to(&mut Context::new(&self.yard, &mut self.events), to);
    }

    pub(crate) fn wait(&mut self, span: Duration) {
        self.advance_to(self.unit.now() + span);
    }

    /// In the script's own space.
    pub(crate) fn sample_at(&self, at: Instant) -> Sample {
        let (unit, frame) = (&self.unit, self.yard.frame);
        Sample {
            position: frame.unplace(unit.position_at(at)),
            velocity: frame.mirror(unit.velocity_at(at)),
            speed: unit.speed_at(at),
            facing: frame.turn(unit.facing_at(at)),
            distance_left: unit.distance_left_at(at),
        }
    }

    pub(crate) fn sample(&self) -> Sample {
        assert_eq!(self.unit.position(), self.unit.position_at(self.unit.now()));
        self.sample_at(self.unit.now())
    }

    pub(crate) fn apply(&mut self, step: &Step) -> Result<(), MoveError> {
        self.yard.is_door_shut ^= matches!(step, Step::Door);
        let (frame, unit, cx) = (self.yard.frame, &mut self.unit, &mut Context::new(&self.yard, &mut self.events));
        match *step {
            Step::Walk { ref path, accelerate, brake, resume_speed } => {
                let mut order = Move::along(path.iter().map(|&spot| frame.place(spot)));
                (order.accelerate, order.brake, order.resume_speed) = (accelerate, brake, resume_speed);
                unit.walk(cx, &order)?;
            }
            Step::Stop => unit.stop(cx)?,
            Step::Gait(gait, accelerate) => unit.set_gait(cx, gait, accelerate),
            Step::Modify { key, percent, only, lasting } => {
                let mut modifier = Modifier::percent(percent);
                modifier.when.state = only;
                unit.add_modifier(cx, key, modifier, lasting).unwrap();
            }
            Step::Unmodify(key) => unit.remove_effect(cx, key),
            Step::Jump(to, duration, height) => unit.jump(cx, Jump::new(frame.place(to), duration, height))?,
            Step::Special { kind, aim, spot, distance, duration, easing } => {
                let spot = frame.place(spot);
                let aims = [
                    Aim::To(spot),
                    Aim::AwayFrom { source: spot, distance },
                    Aim::Near { target: spot, gap: distance },
                    Aim::Ahead(distance),
                ];
                unit.special(cx, Special::new(kind, aims[usize::from(aim)], duration).ease(easing))?;
            }
            Step::Hold(hold, lasting) => unit.hold(cx, hold, Some(lasting))?,
            Step::Teleport(to) => unit.teleport(cx, frame.place(to))?,
            Step::Face(facing) => unit.face(cx, frame.turn(facing)),
            Step::Door => unit.terrain_changed(cx),
            Step::Patrol { ref points, pause, resume_after } => {
                let mut patrol = Patrol::back_and_forth(points.iter().map(|&spot| frame.place(spot)));
                (patrol.pause, patrol.resume_after) = (pause, resume_after);
                unit.patrol(cx, &patrol)?;
            }
            Step::Wander { centre, radius, seed, resume_after } => {
                let mut wander = Wander::new(frame.place(centre), radius, seed);
                (wander.pause_min, wander.pause_max) = (Duration::ZERO, Duration::from_millis(300));
                wander.resume_after = resume_after;
                unit.wander(cx, wander)?;
            }
            Step::Follow { gap, chase, leash } => {
                let mut follow = Follow::behind(self.leader.id(), gap);
                (follow.chase, follow.leash) = (chase, leash.map(|radius| Leash::new(frame.place([0; 3]), radius)));
                unit.follow(cx, follow)?;
            }
            Step::Ask { ahead, gait, ref ask } => {
                let claim = frame.unplace(unit.position_at(unit.now() + ahead)).round();
                unit.handle_request(cx, &request(frame, claim, gait, ask))?;
            }
        }
        Ok(())
    }
}

fn request(frame: Frame, claim: Spot, gait: Gait, ask: &Ask) -> Request {
    let place = |spot: Spot| frame.place(spot).round();
    let mut request = Request::run(place(claim), &[]);
    request.gait = gait.into();
    match *ask {
        Ask::Walk(ref path) => request.path.extend(path.iter().copied().map(place)),
        Ask::Stop => request.gait.state = Some(State::Stop),
        Ask::Report => (request.gait.state, request.progress) = (None, true),
        Ask::Jump([x, z]) => {
            let to = place([claim[0] + x, claim[1], claim[2] + z]);
            request.jump = Some(JumpRequest::new(to, Duration::from_millis(500), 100));
        }
    }
    request
}
