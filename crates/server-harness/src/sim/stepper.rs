//! A client of the old kind: it steps a float position each frame, and shares no motion code with the server.

use std::collections::VecDeque;
use std::time::Duration;

use move_core::{Course, Gait, GaitPace, Heading, Instant, Notice, Passage, Point, Request, State, Terrain, Update};
use move_nav::AnyMap;

/// Over the ground: x and z.
pub(super) type Spot = [f32; 2];

pub(super) fn spot_of(point: Point) -> Spot {
    [point.x.to_num(), point.z.to_num()]
}

/// A forced move or a jump: it is put between the two points until the end.
#[derive(Debug, Clone, Copy)]
struct Glide {
    from: Spot,
    to: Spot,
    start: Instant,
    duration: Duration,
}

#[derive(Debug)]
pub(super) struct Stepper {
    pub(super) map: AnyMap,
    /// It sends only fields 1 to 13.
    is_legacy: bool,
    pub(super) position: Option<Spot>,
    /// The height of its floor. It stays 0 on a map that has only one.
    pub(super) height: i32,
    pub(super) speed: f32,
    /// The points that were sent and are not reached.
    pub(super) path: VecDeque<[i32; 3]>,
    glide: Option<Glide>,
    pub(super) gait: Gait,
    pub(super) paces: Vec<GaitPace>,
    pub(super) is_held: bool,
    revision: Option<u32>,
    pub(super) owes_acknowledgement: bool,
    /// The path was dropped by the server, or the gait changed, so the intent is to be sent again.
    pub(super) must_resend: bool,
    pub(super) stepped_at: Instant,
    pub(super) sent_at: Instant,
    pub(super) outbox: VecDeque<Request>,
    /// What its requests echo, if the server asks for that, and what the last one did.
    pub(super) seen: Option<Instant>,
    pub(super) echoed: Option<Instant>,
    pub(super) echo_every: Option<Duration>,
}

impl Stepper {
    pub(super) fn new(map: AnyMap, is_legacy: bool) -> Self {
        Self {
            map,
            is_legacy,
            position: None,
            height: 0,
            speed: 0.0,
            path: VecDeque::new(),
            glide: None,
            gait: Gait::default(),
            paces: Vec::new(),
            is_held: false,
            revision: None,
            owes_acknowledgement: false,
            must_resend: false,
            stepped_at: Instant::ZERO,
            sent_at: Instant::ZERO,
            outbox: VecDeque::new(),
            seen: None,
            echoed: None,
            echo_every: None,
        }
    }

    pub(super) fn receive(&mut self, now: Instant, update: &Update) {
        for (_, notice) in &update.notices {
            match notice {
                Notice::Status(status) => {
                    (self.paces, self.is_held, self.owes_acknowledgement) =
                        (status.gaits.clone(), status.hold.is_some(), true);
                    self.echo_every = status.echo_every.filter(|_| !self.is_legacy);
                    self.must_resend |= status.gait.is_some_and(|gait| gait != self.gait);
                    self.gait = status.gait.unwrap_or(self.gait);
                }
                Notice::Correction(correction) => {
                    let from = spot_of(correction.movement.from.into());
                    self.path.clear();
                    self.stand_near(correction.movement.from[1]);
                    (self.position, self.speed, self.must_resend, self.glide) = (Some(from), 0.0, true, None);
                    self.revision = Some(correction.revision).filter(|_| !self.is_legacy);
                    if let Course::Flight(flight) = correction.movement.course {
                        self.glide_to(flight.to, now - update.now.since(correction.movement.start), flight.duration);
                    }
                }
                _ => {}
            }
        }
    }

    fn stand_near(&mut self, height: i32) {
        self.height = if self.map.has_floors() { height } else { 0 };
    }

    pub(super) fn glide_to(&mut self, to: [i32; 3], start: Instant, duration: Duration) {
        self.stand_near(to[1]);
        self.glide = self.position.map(|from| Glide { from, to: spot_of(to.into()), start, duration });
    }

    pub(super) fn is_free(&self) -> bool {
        self.position.is_some() && !self.is_held && self.glide.is_none()
    }

    pub(super) fn pace(&self) -> GaitPace {
        self.paces.iter().find(|pace| pace.gait == self.gait).copied().unwrap_or_default()
    }

    /// The usual frame: speed towards its target, then position by speed times the frame's time.
    pub(super) fn step(&mut self, now: Instant, pace: GaitPace, clock_rate: f32) {
        let seconds = now.since(std::mem::replace(&mut self.stepped_at, now)).as_secs_f32() * clock_rate;
        if let Some(glide) = self.glide {
            self.position = self.position_at(now);
            self.glide = (now < glide.start + glide.duration).then_some(glide);
        } else if !self.path.is_empty() {
            let target = pace.speed.map_or(self.speed, |speed| speed as f32);
            let most = |rate: u32| if rate == 0 { f32::INFINITY } else { rate as f32 * seconds };
            self.speed += (target - self.speed).clamp(-most(pace.dec), most(pace.acc));
            self.advance(self.speed * seconds);
        }
    }

    pub(super) fn advance(&mut self, distance: f32) {
        let (position, passed) = self.ahead(distance);
        self.position = position;
        self.stand_near(Point::from(self.claim()).on_ground(&self.map).round()[1]);
        self.path.drain(..passed);
        if self.path.is_empty() {
            self.speed = 0.0;
        }
    }

    /// The spot this far along the path, and how many points are passed on the way.
    fn ahead(&self, mut distance: f32) -> (Option<Spot>, usize) {
        let Some(mut at) = self.position else { return (None, 0) };
        for (passed, to) in self.path.iter().map(|&point| spot_of(point.into())).enumerate() {
            let length = (to[0] - at[0]).hypot(to[1] - at[1]);
            if distance < length {
                return (Some([0, 1].map(|axis| at[axis] + (to[axis] - at[axis]) * distance / length)), passed);
            }
            (at, distance) = (to, distance - length);
        }
        (Some(at), self.path.len())
    }

    /// Where it would be drawn between two frames.
    pub(super) fn position_at(&self, now: Instant) -> Option<Spot> {
        let Some(Glide { from, to, start, duration }) = self.glide else {
            return self.ahead(self.speed * now.since(self.stepped_at).as_secs_f32()).0;
        };
        let share = now.since(start).div_duration_f32(duration).min(1.0);
        Some([0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share))
    }

    pub(super) fn claim(&self) -> [i32; 3] {
        let [x, z] = self.position.unwrap_or_default();
        [x.round() as i32, self.height, z.round() as i32]
    }

    pub(super) fn route_to(&self, goal: Point) -> VecDeque<[i32; 3]> {
        let from = Point::from(self.claim());
        let passage = if self.map.is_water(from) { Passage::LandAndWater } else { Passage::Land };
        self.map.route(from, goal, passage).unwrap_or_default().into_iter().map(Point::round).collect()
    }

    /// The end of a straight run of up to `reach`, if there is room for one.
    pub(super) fn cast(&self, heading: Heading, reach: u32) -> Option<[i32; 3]> {
        let from = Point::from(self.claim());
        let contact = self.map.follow_floor(from, from + heading.step((reach + 20).into()), Passage::Land).err();
        let length = contact.map_or(reach.into(), |contact| from.distance(contact) - move_core::Fixed::from(20));
        let end = from + heading.step(length);
        let end = if self.map.has_floors() { end.on_floor_from(&self.map, from) } else { end }.round();
        (length >= 20 && self.map.is_clear(from, end.into(), Passage::Land)).then_some(end)
    }

    /// Sends the first 32 points and walks them. With none, it stops.
    pub(super) fn go(&mut self, points: impl IntoIterator<Item = [i32; 3]>) {
        self.path = points.into_iter().take(Request::POINTS_MAX).collect();
        let claim = self.claim();
        let mut request = Request::run(claim, self.path.make_contiguous());
        request.gait = self.gait.into();
        if self.path.is_empty() {
            (request.gait.state, self.speed) = (Some(State::Stop), 0.0);
        }
        self.must_resend = false;
        self.send(request);
    }

    pub(super) fn send(&mut self, mut request: Request) {
        (request.revision, request.acknowledge) = (self.revision, std::mem::take(&mut self.owes_acknowledgement));
        self.sent_at = self.stepped_at;
        request.seen = self.seen;
        self.echoed = self.seen;
        self.outbox.push_back(request);
    }

    /// If what it would echo is this much newer than the last.
    pub(super) fn echo_after(&mut self, span: Duration) {
        if let Some(seen) = self.seen.filter(|&seen| self.echoed.is_none_or(|echoed| seen.since(echoed) >= span)) {
            self.echoed = Some(seen);
            self.outbox.push_back(Request::echo(seen));
        }
    }
}
