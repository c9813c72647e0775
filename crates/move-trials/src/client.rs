//! Hostile updates into a client, mixed with the player's input and frames of any length.

use std::time::Duration;

use move_client::{Client, ClientEvent, Settings};
use move_core::{
    Cause, Correction, Course, Easing, Flight, FlightKind, GaitPace, Instant, Movement, Notice, Refusal, RefusalCode,
    Role, Sighting, State, Status, UnitId, Update, Walk,
};
use move_nav::{Grid, Surface};

use crate::dice::Dice;
use crate::scene::{input, players, world};

const STEPS_MAX: usize = 64;
/// One step never makes a client send more than this for each of its units.
const REQUESTS_PER_STEP_MAX: usize = 3;

/// Checks that a client never panics, floods its server or sends an invalid request, and that its events tell its view.
pub fn client(bytes: &[u8]) {
    let dice = &mut Dice::new(bytes);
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
        let sent = std::iter::from_fn(|| players::poll_request(&mut client)).count();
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
    }
}

fn settings(dice: &mut Dice) -> Settings {
    let mut settings = Settings::default();
    (settings.accelerate, settings.brake, settings.steer_angle) = dice.any();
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
    update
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
    Notice::Status(status)
}

fn correction(dice: &mut Dice, grid: &Grid, now: Instant) -> Notice {
    let mut correction = Correction::default();
    (correction.revision, correction.cause, correction.gait) = (dice.below(4), dice.pick(Cause::ALL), dice.gait());
    correction.movement = movement(dice, grid, now);
    Notice::Correction(correction)
}

fn sighting(dice: &mut Dice, grid: &Grid, now: Instant) -> Sighting {
    let mut sighting = Sighting::default();
    (sighting.unit, sighting.movement) = (unit(dice), movement(dice, grid, now));
    sighting.look.carrier = dice.maybe(8, |dice| unit(dice).slot);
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
