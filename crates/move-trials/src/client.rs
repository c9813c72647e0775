//! Hostile updates into a client, and hostile bytes into a session, mixed with the player's input and frames of any length.

use std::iter;
use std::time::Duration;

use move_client::{Client, ClientEvent, Session, SessionEvent, Settings};
use move_core::{
    Cause, Correction, Course, Easing, Flight, FlightKind, GaitPace, GroundChange, GroundNews, Instant, Movement,
    Notice, Refusal, RefusalCode, Resume, Role, Sighting, State, Status, UnitId, Update, Wading, Walk,
};
use move_nav::{Grid, Surface};
use move_net::{ClientMessage, Complaint, Fault, Goodbye, Join, Pong, Reason, ServerMessage, SessionKey, Welcome};

use crate::dice::Dice;
use crate::scene::{input, players, world};

const STEPS_MAX: usize = 64;
/// One step never makes a client send more than this for each of its units.
const REQUESTS_PER_STEP_MAX: usize = 3;
/// Those requests, a ping, and one message more.
const MESSAGES_PER_STEP_MAX: usize = REQUESTS_PER_STEP_MAX * Role::ALL.len() + 2;

/// Checks that a client never panics, floods its server or sends an invalid request, and that its events tell its view.
/// Checks that a session keeps the order of the protocol, however its bytes are split.
pub fn client(bytes: &[u8]) {
    bare_client(&mut Dice::new(bytes));
    session(&mut Dice::new(bytes));
}

fn bare_client(dice: &mut Dice) {
    let mut client = Client::new(world::grid(dice), dice.maybe(3, settings).unwrap_or_default());
    let (mut server_now, mut in_view) = (Instant::ZERO, Vec::new());
    for step in 0..STEPS_MAX {
        match if step == 0 { 0 } else { dice.below(16) } {
            _ if dice.is_spent() => break,
            0..=4 => {
                server_now = dice.maybe(16, instant).unwrap_or(server_now);
                let update = update(dice, client.terrain(), server_now, step == 0);
                trace!("{update:?}");
                client.handle_update(&update);
            }
            5..=8 => {
                let span = dice.span();
                trace!("wait {span:?}");
                server_now += span;
                client.advance_to(client.now() + span);
            }
            9..=13 => players::play(dice, &mut client),
            14 => {
                let (cell, surface) = (world::cell(dice), dice.pick(&[Surface::Wall, Surface::Ground, Surface::Water]));
                client.edit_terrain(|grid| grid.set_surface(cell, surface)).expect("the cell is on the map");
            }
            _ if dice.one_in(4) => client.reconnect(),
            _ => client.handle_round_trip(dice.span()),
        }
        let sent = iter::from_fn(|| players::poll_request(&mut client)).count();
        assert!(sent <= REQUESTS_PER_STEP_MAX * Role::ALL.len(), "one step sent {sent} requests");
        while let Some(event) = client.poll_event() {
            match event {
                ClientEvent::Entered(unit) => in_view.push(unit),
                ClientEvent::Left(unit) => {
                    in_view.swap_remove(in_view.iter().position(|&seen| seen == unit).expect("it had entered"));
                }
                _ => {}
            }
        }
        assert!(in_view.iter().all(|&unit| client.observed_pose(unit).is_some()), "the events tell the view");
        assert!(client.poses().count() >= in_view.len());
        let mut sketches = Vec::new();
        client.sketch_poses(&mut sketches);
        assert!(sketches.len() >= in_view.len());
        let mut numbers = sketches.iter().flat_map(|pose| pose.position.into_iter().chain([pose.facing, pose.speed]));
        assert!(numbers.all(f64::is_finite), "{sketches:?}");
    }
}

/// Two sessions get the same. One hears its bytes whole and speaks in messages; the other hears pieces and speaks in bytes.
fn session(dice: &mut Dice) {
    let mut whole = Session::new(Client::new(world::grid(dice), Settings::default()));
    let mut split = whole.clone();
    let mut key = None;
    let mut last_ping = Instant::ZERO;
    for step in 0..STEPS_MAX {
        let now = whole.client().now();
        // It starts with a join, a welcome and a unit.
        match if step < 3 { step as u32 } else { dice.below(24) } {
            _ if dice.is_spent() => break,
            0 => {
                trace!("join");
                assert_eq!(whole.join(Join::default()), Ok(()));
                assert_eq!(split.join(Join::default()), Ok(()));
            }
            choice @ 1..=11 => {
                let mut bytes = Vec::new();
                let message = match choice {
                    1 => welcome(dice),
                    2..=6 => ServerMessage::Update(update(dice, whole.client().terrain(), now, choice == 2)),
                    _ => other_message(dice, last_ping),
                };
                trace!("{message:?}");
                message.write_frame(&mut bytes);
                if step >= 3 && dice.one_in(16) {
                    let at = dice.below(bytes.len() as u32) as usize;
                    bytes[at] = dice.any();
                    trace!("damaged to {bytes:?}");
                }
                let piece_bytes = 1 + dice.below(16) as usize;
                let result = bytes.chunks(piece_bytes).try_for_each(|piece| split.handle_bytes(piece));
                assert_eq!(whole.handle_bytes(&bytes), result);
                if result.is_err() {
                    // As a game would, on a new connection.
                    assert_eq!(whole.join(Join::default()), split.join(Join::default()));
                }
            }
            12..=15 => {
                let later = now + dice.span();
                trace!("wait until {later}");
                whole.advance_to(later);
                split.advance_to(later);
            }
            16..=20 => {
                let goal = world::spot(dice, whole.client().terrain());
                trace!("travel to {goal:?}");
                assert_eq!(whole.client_mut().travel(Role::Hero, goal), split.client_mut().travel(Role::Hero, goal));
            }
            21..=22 => {
                let bytes = vec![0; dice.pick(&[0, 10, 4000, 40_000])];
                trace!("a game message of {} bytes", bytes.len());
                let fits = whole.is_joined() && bytes.len() <= 4000;
                assert_eq!(whole.send_game(bytes.clone()).is_ok(), fits);
                assert_eq!(split.send_game(bytes).is_ok(), fits);
            }
            _ => {
                trace!("leave");
                whole.leave();
                split.leave();
                key = None;
            }
        }
        while let Some(event) = whole.poll_event() {
            if let SessionEvent::Welcome(welcome) = &event {
                key = Some(welcome.session);
            }
            assert_eq!(split.poll_event(), Some(event));
        }
        assert_eq!(split.poll_event(), None);

        let messages: Vec<_> = iter::from_fn(|| whole.poll_message()).take(MESSAGES_PER_STEP_MAX).collect();
        assert_eq!(whole.poll_message(), None, "one step sent too much");
        let mut sent = Vec::new();
        for message in messages {
            match &message {
                ClientMessage::Join(join) => assert_eq!(join.session, key, "a join resumes the last welcome's player"),
                ClientMessage::Goodbye(_) => assert!(!whole.is_joined()),
                _ => assert!(whole.is_joined(), "{message:?} was sent with no welcome"),
            }
            match &message {
                ClientMessage::Request(wire) => assert_eq!(wire.request.validate(), Ok(())),
                ClientMessage::Ping(at) => last_ping = *at,
                _ => {}
            }
            message.write_frame(&mut sent);
        }
        assert_eq!(split.poll_bytes().unwrap_or_default(), sent);
    }
}

fn welcome(dice: &mut Dice) -> ServerMessage {
    ServerMessage::Welcome(Welcome::new(SessionKey([dice.any(); 16]), dice.span(), instant(dice)))
}

fn other_message(dice: &mut Dice, last_ping: Instant) -> ServerMessage {
    match dice.below(8) {
        0..=3 => ServerMessage::Pong(Pong::new(dice.maybe(4, instant).unwrap_or(last_ping), instant(dice))),
        4..=5 => ServerMessage::Game(dice.list(8, Dice::any)),
        6 => ServerMessage::Complaint(Complaint::new(dice.pick(Fault::ALL), "")),
        _ => ServerMessage::Goodbye(Goodbye::new(dice.pick(Reason::ALL), "")),
    }
}

fn settings(dice: &mut Dice) -> Settings {
    let mut settings = Settings::default();
    (settings.accelerate, settings.brake, settings.steer_angle) = dice.any();
    (settings.travel_near, settings.stalled_after) = (dice.any(), dice.span());
    (settings.shore, settings.blend_distance_max) = (dice.amount(200), dice.amount(2000));
    [settings.blend_own, settings.blend_others] = [(); 2].map(|()| dice.span());
    [settings.progress_every, settings.steer_ahead, settings.steer_every, settings.delay_others] =
        [(); 4].map(|()| dice.span());
    settings
}

fn instant(dice: &mut Dice) -> Instant {
    Instant::from_micros(dice.any())
}

fn unit(dice: &mut Dice) -> UnitId {
    UnitId { slot: dice.amount(4), generation: dice.below(2) }
}

/// The first one gives the client a unit, so that the rest have something to act on.
fn update(dice: &mut Dice, grid: &Grid, now: Instant, is_first: bool) -> Update {
    let mut update = Update::default();
    update.now = now;
    if is_first {
        let notices = [Notice::Spawned(UnitId::new(0)), status(dice), correction(dice, grid, now)];
        update.notices.extend(notices.map(|notice| (Role::Hero, notice)));
    }
    update.notices.extend(dice.list(2, |dice| {
        let notice = match dice.below(12) {
            0..=3 => correction(dice, grid, now),
            4..=7 => status(dice),
            8..=9 => Notice::Refused(Refusal::from(RefusalCode(dice.below(24) as u16))),
            10 => Notice::Spawned(unit(dice)),
            _ => Notice::Released,
        };
        (input::role(dice), notice)
    }));
    update.left = dice.list(1, |dice| unit(dice).slot);
    [update.entered, update.changed] = [(); 2].map(|()| dice.list(2, |dice| sighting(dice, grid, now)));
    update.ground = dice.maybe(6, ground);
    update.is_withheld = dice.one_in(8);
    update
}

fn ground(dice: &mut Dice) -> GroundNews {
    let mut news = GroundNews::default();
    news.is_whole = dice.any();
    news.checksum = dice.any();
    news.changes = dice.list(4, |dice| GroundChange { part: dice.amount(200), state: dice.below(4) });
    news
}

fn status(dice: &mut Dice) -> Notice {
    let mut status = Status::default();
    status.gaits = (0..dice.pick(&[1, 2, 4, 0, 70]))
        .map(|_| {
            let (mut gait, speed) = (dice.gait(), Some(dice.amount(1500)).filter(|_| !dice.one_in(8)));
            gait.state = if dice.one_in(32) { State::Stop } else { gait.state };
            GaitPace::new(gait, speed, dice.amount(3000), dice.amount(3000))
        })
        .collect();
    (status.gait, status.hold) = (dice.maybe(4, Dice::gait), dice.maybe(8, Dice::hold));
    (status.jump, status.ramp_required) = (dice.maybe(2, world::jump_limits), dice.any());
    status.water_only = dice.one_in(8);
    status.strafe = dice.maybe(2, world::strafe);
    status.wading_speed = dice.maybe(4, |dice| dice.amount(500));
    status.echo_every = dice.maybe(3, Dice::span);
    Notice::Status(status)
}

fn correction(dice: &mut Dice, grid: &Grid, now: Instant) -> Notice {
    let mut correction = Correction::default();
    (correction.revision, correction.cause, correction.gait) = (dice.below(4), dice.pick(Cause::ALL), dice.gait());
    correction.movement = movement(dice, grid, now);
    correction.route_epoch = dice.maybe(2, |dice| dice.below(2));
    correction.resume = dice.maybe(2, |dice| Resume::new(dice.below(2), dice.amount(2000)));
    correction.wading = dice.maybe(4, |dice| Wading::new(world::spot(dice, grid), dice.amount(500)));
    Notice::Correction(correction)
}

fn sighting(dice: &mut Dice, grid: &Grid, now: Instant) -> Sighting {
    let mut sighting = Sighting::default();
    (sighting.unit, sighting.movement) = (unit(dice), movement(dice, grid, now));
    sighting.look.carrier = dice.maybe(8, |dice| unit(dice).slot);
    sighting.look.faces = dice.maybe(8, unit);
    sighting
}

fn movement(dice: &mut Dice, grid: &Grid, now: Instant) -> Movement {
    let mut movement = Movement::default();
    movement.start = dice.maybe(16, instant).unwrap_or_else(|| now - dice.span() + Duration::from_millis(1));
    (movement.from, movement.facing) = (world::spot(dice, grid), dice.maybe(4, Dice::heading));
    movement.course = match dice.below(4) {
        0..=1 => Course::Rest,
        2 => {
            let mut walk = Walk::default();
            walk.path = dice.list(3, |dice| world::spot(dice, grid)).repeat(dice.pick(&[1, 1, 1, 20]));
            [walk.speed, walk.target, walk.rate, walk.brake_rate] = [(); 4].map(|()| dice.amount(1500));
            (walk.lead_distance, walk.lead_duration) =
                dice.maybe(3, |dice| (dice.amount(500), dice.span())).unwrap_or_default();
            Course::Walk(walk)
        }
        _ => {
            let mut flight = Flight::default();
            (flight.kind, flight.easing) = (dice.pick(FlightKind::ALL), dice.pick(Easing::ALL));
            (flight.to, flight.height) = (world::spot(dice, grid), dice.signed(200));
            (flight.duration, flight.cut) = (dice.span(), dice.span());
            Course::Flight(flight)
        }
    };
    movement
}
