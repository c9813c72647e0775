//! Any message that the wire can carry exactly.

#![allow(clippy::field_reassign_with_default, reason = "one macro fills every type")]

use std::time::Duration;

use move_core::{
    Attitude, COORDINATE_MAX, Cause, Correction, Course, Easing, Flight, FlightKind, Gait, GaitPace, GaitParts,
    Heading, Hold, Instant, JumpLimits, JumpRequest, Look, Movement, Notice, Refusal, RefusalCode, Request, Resume,
    Role, Sighting, SpeedType, State, Status, Strafe, UnitId, Update, Wading, Walk,
};
use move_net::{ClientMessage, Complaint, Fault, Goodbye, Join, Pong, Reason, ServerMessage, SessionKey, Welcome};
use proptest::collection::vec;
use proptest::option::of as maybe;
use proptest::prelude::*;
use proptest::sample::select;

/// A strategy for a type that cannot be built by a literal outside its crate.
macro_rules! fill {
    ($base:expr => $($field:ident: $strategy:expr),+ $(,)?) => {
        ($($strategy,)+).prop_map(|($($field,)+)| {
            let mut value = $base;
            $(value.$field = $field;)+
            value
        }).boxed()
    };
}

/// Often 0 or equal to another, since the encoding leaves those out.
fn number() -> BoxedStrategy<u32> {
    prop_oneof![Just(0), Just(600), 0..5000u32, any::<u32>()].boxed()
}

fn coordinate() -> BoxedStrategy<i32> {
    prop_oneof![-60_000..60_000, -COORDINATE_MAX..=COORDINATE_MAX, select(&[-COORDINATE_MAX, COORDINATE_MAX][..])]
        .boxed()
}

fn point() -> BoxedStrategy<[i32; 3]> {
    (coordinate(), prop_oneof![3 => Just(0), 1 => coordinate()], coordinate()).prop_map(Into::into).boxed()
}

fn path() -> BoxedStrategy<Vec<[i32; 3]>> {
    prop_oneof![3 => vec(point(), 0..3), 1 => vec(point(), 0..=32)].boxed()
}

fn duration() -> BoxedStrategy<Duration> {
    number().prop_map(|millis| Duration::from_millis(millis.into())).boxed()
}

pub(crate) fn instant() -> BoxedStrategy<Instant> {
    prop_oneof![-3000..3000i64, -(1i64 << 61)..=1 << 61].prop_map(Instant::from_micros).boxed()
}

fn heading() -> BoxedStrategy<Option<Heading>> {
    maybe(any::<u16>().prop_map(Heading)).boxed()
}

fn gait() -> BoxedStrategy<Gait> {
    prop_oneof![Just(Gait::default()), select(Gait::all().collect::<Vec<_>>())].boxed()
}

fn hold() -> BoxedStrategy<Option<Hold>> {
    let named = select(&[Hold::Death, Hold::Carried, Hold::Stun, Hold::Root, Hold::Fear, Hold::Confusion][..]);
    maybe(prop_oneof![named, any::<u16>().prop_map(Hold::Custom)]).boxed()
}

/// Valid or not.
pub(crate) fn request() -> BoxedStrategy<Request> {
    let gait = fill!(GaitParts::default() =>
        attitude: maybe(select(Attitude::ALL)), state: maybe(select(State::ALL)), speed_type: maybe(select(SpeedType::ALL)));
    let jump = fill!(JumpRequest::default() => to: point(), duration: duration(), height: number());
    let base = fill!(Request::default() =>
        role: select(Role::ALL), position: point(), path: path().prop_map(|path| path.into_iter().collect()), gait: gait,
        pass_through: any::<Option<i32>>(), resume_speed: proptest::option::weighted(0.2, 0..=i32::MAX as u32),
        revision: maybe(number()), jump: proptest::option::weighted(0.2, jump), facing: heading(),
        seen: maybe(instant().prop_map(|it| Instant::from_micros(it.as_micros() / 1000 * 1000))));
    let with_flags = |(mut it, flags): (Request, [bool; 6])| {
        [it.near_block, it.accelerate, it.acknowledge, it.progress, it.brake, it.is_echo] = flags;
        it
    };
    (base, any::<[bool; 6]>()).prop_map(with_flags).boxed()
}

fn movement() -> BoxedStrategy<Movement> {
    let walk = fill!(Walk::default() => path: path(), lead_distance: number(), lead_duration: duration(),
        speed: number(), target: number(), rate: number(), brake_rate: number());
    let flight = fill!(Flight::default() => kind: select(FlightKind::ALL), to: point(), duration: duration(),
        cut: duration(), height: any::<i32>(), easing: select(Easing::ALL));
    let course = prop_oneof![walk.prop_map(Course::Walk), flight.prop_map(Course::Flight)];
    let start = instant().prop_map(|instant| Instant::from_millis(instant.as_micros() / 1000));
    prop_oneof![
        1 => fill!(Movement::default() => from: point(), facing: heading()),
        3 => fill!(Movement::default() => start: start, from: point(), facing: heading(), course: course),
    ]
    .boxed()
}

fn unit() -> BoxedStrategy<UnitId> {
    fill!(UnitId::default() => slot: number(), generation: number())
}

pub(crate) fn sighting() -> BoxedStrategy<Sighting> {
    let look = fill!(Look::default() => gait: gait(), mount: maybe(number()), near_block: any::<bool>(),
        wandering: any::<bool>(), hold: hold(), carrier: maybe(number()), pass_through: any::<Option<i32>>(),
        faces: maybe(unit()));
    let look = prop_oneof![Just(Look::default()), look];
    fill!(Sighting::default() => unit: unit(), tag: number(), look: look, movement: movement())
}

pub(crate) fn notices() -> BoxedStrategy<Vec<(Role, Notice)>> {
    let pace = fill!(GaitPace::default() => gait: gait(), speed: maybe(number()), acc: number(), dec: number());
    let jump = fill!(JumpLimits::default() => distance: number(), height: number(), duration: duration());
    let strafe = (1..=100u32, 1..=100u32).prop_map(|(sideways, backwards)| Strafe::new(sideways, backwards).unwrap());
    let resume = (number(), number()).prop_map(|(revision, reach)| Resume::new(revision, reach));
    let wading = (point(), number()).prop_map(|(shore, radius)| Wading::new(shore, radius));
    let status = fill!(Status::default() =>
        gaits: vec(pace, 0..=32), gait: maybe(gait()), hold: hold(), jump: maybe(jump), ramp_required: any::<bool>(),
        water_only: any::<bool>(), strafe: maybe(strafe), wading_speed: maybe(number()), echo_every: maybe(duration()));
    let correction = fill!(Correction::default() => revision: number(), cause: select(Cause::ALL), movement: movement(), gait: gait(),
        route_epoch: maybe(number()), resume: maybe(resume), wading: maybe(wading));
    let refusal = fill!(Refusal::from(RefusalCode(0)) => code: any::<u16>().prop_map(RefusalCode), hold: hold());
    let notice = prop_oneof![
        unit().prop_map(Notice::Spawned),
        Just(Notice::Released),
        status.prop_map(Notice::Status),
        correction.prop_map(Notice::Correction),
        refusal.prop_map(Notice::Refused),
    ];
    vec((select(Role::ALL), notice), 0..3).boxed()
}

pub(crate) fn update() -> BoxedStrategy<Update> {
    let changed = sighting().prop_map(|mut sighting| {
        (sighting.unit.generation, sighting.tag) = (0, 0);
        sighting
    });
    let change = (number(), number()).prop_map(|(part, state)| move_core::GroundChange { part, state });
    let ground = fill!(move_core::GroundNews::default() => is_whole: any::<bool>(), checksum: any::<Option<u64>>(),
        changes: vec(change, 0..4));
    fill!(Update::default() => now: instant(), notices: notices(), left: vec(number(), 0..4),
        entered: vec(sighting(), 0..4), changed: vec(changed, 0..4), ground: proptest::option::of(ground),
        is_withheld: any::<bool>())
}

fn text() -> BoxedStrategy<String> {
    vec(any::<char>(), 0..=64).prop_map(String::from_iter).boxed()
}

fn key() -> BoxedStrategy<SessionKey> {
    any::<[u8; 16]>().prop_map(SessionKey).boxed()
}

fn goodbye() -> BoxedStrategy<Goodbye> {
    (select(Reason::ALL), text()).prop_map(|(reason, text)| Goodbye::new(reason, text)).boxed()
}

pub(crate) fn client_message() -> BoxedStrategy<ClientMessage> {
    prop_oneof![
        fill!(Join::default() => version: number(), token: text(), session: maybe(key()), scene: number())
            .prop_map(ClientMessage::Join),
        request().prop_filter("valid", |request| request.validate().is_ok()).prop_map(ClientMessage::from),
        any::<i32>().prop_map(|millis| Request::echo(Instant::from_millis(millis.into())).into()),
        instant().prop_map(ClientMessage::Ping),
        goodbye().prop_map(ClientMessage::Goodbye),
        vec(any::<u8>(), 0..300).prop_map(ClientMessage::Game),
    ]
    .boxed()
}

pub(crate) fn server_message() -> BoxedStrategy<ServerMessage> {
    let tick = number().prop_map(|micros| Duration::from_micros(micros.into()));
    let welcome = fill!(Welcome::new(SessionKey([0; 16]), Duration::ZERO, Instant::ZERO) =>
        version: number(), session: key(), resumed: any::<bool>(), scene: number(), tick: tick, now: instant());
    prop_oneof![
        1 => welcome.prop_map(ServerMessage::Welcome),
        4 => update().prop_map(ServerMessage::Update),
        1 => (instant(), instant()).prop_map(|(sent, now)| ServerMessage::Pong(Pong::new(sent, now))),
        1 => goodbye().prop_map(ServerMessage::Goodbye),
        1 => vec(any::<u8>(), 0..300).prop_map(ServerMessage::Game),
        1 => (select(Fault::ALL), text()).prop_map(|(fault, text)| ServerMessage::Complaint(Complaint::new(fault, text))),
    ]
    .boxed()
}
