//! Saves and recordings that were changed and sealed again, so that the checksum does not stop them.
//!
//! Those of version 2 come from a scene that has just been played. Those of version 1 are move-scene's fixtures.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use move_core::{Mover, RestoreError, Role};
use move_nav::Grid;
use move_scene::{Digest, Replay, ReplayError, Scene};

use crate::dice::Dice;
use crate::scene::Model;
use crate::scene::input::{self, Cheater, Input};
use crate::tally;

const STEPS_BEFORE_MAX: u32 = 16;
const STEPS_AFTER_MAX: usize = 12;
const REPLAY_STEPS_MAX: usize = 256;
/// The kind and the version.
const HEADER_BYTES: usize = 6;

const SCENE_V1: &[u8] = include_bytes!("../../move-scene/tests/stored/fixtures/tour-mobile-v1.save");
const RECORDING_V1: &[u8] = include_bytes!("../../move-scene/tests/stored/fixtures/tour-mobile-v1.rec");

/// The saved units inside that scene. Each starts with its kind, and ends where its checksum matches.
static UNITS_V1: LazyLock<Vec<&[u8]>> = LazyLock::new(|| {
    let is_sealed = |bytes: &&[u8]| {
        bytes.split_last_chunk().is_some_and(|(before, &checksum)| crc32fast::hash(before).to_le_bytes() == checksum)
    };
    let starts = (0..SCENE_V1.len()).map(|start| &SCENE_V1[start..]).filter(|rest| rest.starts_with(b"SFUN"));
    starts.filter_map(|rest| (HEADER_BYTES..rest.len()).map(|end| &rest[..end]).find(is_sealed)).collect()
});

/// Plays a scene for a while, damages a save of it or of a unit, or its recording, and plays on with what opens.
pub fn saves(bytes: &[u8]) {
    tally::expect(["opened", "wrong_kind", "unknown_version", "unknown_contents", "damaged", "invalid", "diverged"]);
    let dice = &mut Dice::new(bytes);
    let kind = dice.below(8);
    let is_v1 = dice.one_in(3);
    let steps = dice.below(STEPS_BEFORE_MAX) as usize;
    let edits: Vec<_> = (0..=dice.below(3)).map(|_| Edit::draw(dice)).collect();
    let mut model = Model::draw(dice);
    model.run(dice, steps);
    let mut scene = model.scene;
    let recording = scene.stop_recording();
    let recording = if is_v1 { RECORDING_V1.to_vec() } else { recording };
    let saved_scene = if is_v1 { SCENE_V1.to_vec() } else { scene.save().expect("a grid can be written") };
    match kind {
        0..=4 if is_v1 => play_unit(&resealed(dice.pick(&UNITS_V1), &edits), scene, dice),
        0..=4 => {
            let Some(unit) = scene.units().nth(dice.pick(&[0, 0, 3])).map(|unit| unit.id()) else { return };
            let save = scene.extract(unit).expect("it is there").save();
            play_unit(&resealed(&save, &edits), scene, dice);
        }
        5 => {
            if let Some(scene) = counted(Scene::restore(&resealed(&saved_scene, &edits))) {
                play_on(scene, dice);
            }
        }
        6 => replay(&with_entry_resealed(&recording, dice.below(REPLAY_STEPS_MAX as u32) as usize, &edits)),
        _ => {
            let mut bytes = if dice.any() { recording } else { saved_scene };
            edits.iter().for_each(|edit| edit.apply(&mut bytes, Encoding::Postcard));
            counted(Scene::<Grid>::restore(&bytes));
            replay(&bytes);
        }
    }
}

fn play_unit(save: &[u8], mut scene: Scene<Grid>, dice: &mut Dice) {
    let Some(mover) = counted(Mover::restore(save)) else { return };
    trace!("{mover:?}");
    let client = scene.clients().next().filter(|_| mover.rules().is_some());
    let unit = scene.adopt(mover, 0).expect("there is room");
    // Taking control resets much of what was saved, so the unit first runs as it is.
    let mut alone = scene.unit(unit).expect("it was just added").to_mover();
    judge_alone(&mut alone, &scene, dice);
    if let Some(client) = client {
        scene.give_control(client, Role::Hero, unit).expect("both are there");
    }
    play_on(scene, dice);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Postcard,
    Cbor,
}

impl Encoding {
    fn of(file: &[u8]) -> Self {
        if file[4] == 1 { Self::Postcard } else { Self::Cbor }
    }
}

#[derive(Debug)]
struct Edit {
    at: usize,
    change: Change,
}

#[derive(Debug)]
enum Change {
    /// Replaces one byte.
    Bytes(Vec<u8>),
    /// Replaces a whole number, which keeps what follows in its place.
    Number { number: u64, is_negative: bool },
}

impl Edit {
    fn draw(dice: &mut Dice) -> Self {
        let at = dice.any::<u16>().into();
        if dice.one_in(4) {
            return Self { at, change: Change::Bytes(dice.list(4, Dice::any)) };
        }
        let number = match dice.below(4) {
            0 => dice.below(4).into(),
            1 => (u64::MAX >> dice.below(64)) - u64::from(dice.below(2)),
            _ => dice.any::<u64>() >> dice.below(64),
        };
        Self { at, change: Change::Number { number, is_negative: dice.one_in(4) } }
    }

    fn apply(&self, bytes: &mut Vec<u8>, encoding: Encoding) {
        let at = self.at % (bytes.len() + 1);
        let (old, new) = match (&self.change, encoding) {
            (Change::Bytes(new), _) => (at..bytes.len().min(at + 1), new.clone()),
            (&Change::Number { number, .. }, Encoding::Postcard) => {
                let length = bytes[at..].iter().position(|&byte| byte < 0x80).map_or(0, |last| last + 1);
                (at..at + length, postcard_number(number))
            }
            (&Change::Number { number, is_negative }, Encoding::Cbor) => {
                let numbers = cbor_numbers(bytes);
                let Some(place) = self.at.checked_rem(numbers.len()) else { return };
                (numbers[place].clone(), cbor_number(number, is_negative))
            }
        };
        bytes.splice(old, new);
    }
}

fn postcard_number(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// In as few bytes as it takes, since a narrow field refuses a wide form.
fn cbor_number(number: u64, is_negative: bool) -> Vec<u8> {
    let (low_bits, width) = match number {
        0..24 => (number as u8, 0),
        24..0x100 => (24, 1),
        0x100..0x1_0000 => (25, 2),
        0x1_0000..0x1_0000_0000 => (26, 4),
        _ => (27, 8),
    };
    [&[u8::from(is_negative) << 5 | low_bits], &number.to_be_bytes()[8 - width..]].concat()
}

/// Where the integers are, as far as the bytes make sense.
fn cbor_numbers(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    let mut start = 0;
    while let Some(&head) = bytes.get(start) {
        let low_bits = usize::from(head & 31);
        let width = if (24..28).contains(&low_bits) { 1 << (low_bits - 24) } else { 0 };
        let end = start + 1 + width;
        let Some(digits) = bytes.get(start + 1..end) else { break };
        let value = digits.iter().fold(0, |value, &digit| value << 8 | usize::from(digit));
        let is_integer = head >> 5 <= 1;
        let is_string = matches!(head >> 5, 2 | 3);
        if is_integer {
            numbers.push(start..end);
        }
        start = if is_string { end.saturating_add(if width == 0 { low_bits } else { value }) } else { end };
    }
    numbers
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    crc32fast::hash(bytes).to_le_bytes()
}

fn resealed(save: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut contents = save[HEADER_BYTES..save.len() - 4].to_vec();
    edits.iter().for_each(|edit| edit.apply(&mut contents, Encoding::of(save)));
    let mut bytes = [&save[..HEADER_BYTES], &contents].concat();
    bytes.extend(checksum(&bytes));
    bytes
}

fn with_entry_resealed(recording: &[u8], entry: usize, edits: &[Edit]) -> Vec<u8> {
    let encoding = Encoding::of(recording);
    let (header, mut rest) = recording.split_at(HEADER_BYTES);
    let mut bodies = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let (framed, after) = after[4..].split_at(u32::from_le_bytes(*length) as usize);
        let checksum_bytes = if encoding == Encoding::Cbor { 4 } else { 0 };
        bodies.push(framed[..framed.len() - checksum_bytes].to_vec());
        rest = after;
    }
    let chosen = entry % bodies.len();
    edits.iter().for_each(|edit| edit.apply(&mut bodies[chosen], encoding));
    header.iter().copied().chain(bodies.iter().flat_map(|body| framed(body, encoding))).collect()
}

fn framed(body: &[u8], encoding: Encoding) -> Vec<u8> {
    match encoding {
        Encoding::Postcard => [&(body.len() as u32).to_le_bytes(), &checksum(body), body].concat(),
        Encoding::Cbor => {
            let length = (body.len() as u32 + 4).to_le_bytes();
            [&length, &checksum(&length).map(|byte| !byte), body, &checksum(body)].concat()
        }
    }
}

fn counted<T>(result: Result<T, RestoreError>) -> Option<T> {
    tally::count(match result {
        Ok(_) => "opened",
        Err(RestoreError::WrongKind { .. }) => "wrong_kind",
        Err(RestoreError::UnknownVersion { .. }) => "unknown_version",
        Err(RestoreError::UnknownContents { .. }) => "unknown_contents",
        Err(RestoreError::Damaged) => "damaged",
        Err(_) => "invalid",
    });
    result.ok()
}

fn replay(bytes: &[u8]) {
    let played = Replay::<Grid>::open(bytes)
        .and_then(|replay| replay.take(REPLAY_STEPS_MAX).try_for_each(|step| step.map(drop)));
    match played {
        Ok(()) => tally::count("opened"),
        Err(ReplayError::Unreadable { cause, .. }) => drop(counted::<()>(Err(cause))),
        Err(_) => tally::count("diverged"),
    }
}

fn wait(dice: &mut Dice) -> Duration {
    dice.span().min(Duration::from_secs(1))
}

fn judge_alone(mover: &mut Mover, scene: &Scene<Grid>, dice: &mut Dice) {
    let mut events = Vec::new();
    let cx = &mut move_core::Context::new(scene.terrain(), &mut events);
    for _ in 0..dice.below(4) {
        mover.advance_to(cx, mover.now() + wait(dice));
        let claim = mover.position_at(mover.now() - dice.span() + dice.span()).round();
        let mut request = move_core::Request::run(claim, &[crate::scene::world::spot(dice, scene.terrain())]);
        if dice.any() {
            (request.gait.state, request.progress, request.path) = (None, true, Default::default());
        }
        input::bend(dice, &mut request);
        let _ = mover.handle_request(cx, &request);
    }
}

/// The state may be one that no real run has, so only this is promised: nothing panics or hangs.
fn play_on(mut scene: Scene<Grid>, dice: &mut Dice) {
    let mut cheater = Cheater::default();
    for step in 0..STEPS_AFTER_MAX {
        let input = if dice.any() {
            Input::from_host(dice, &scene)
        } else {
            let client = input::client(dice, &scene);
            Input::Request(client, Box::new(cheater.request(dice, &scene, client)))
        };
        trace!("{}: {input:?}", scene.now());
        if step > 0 && !matches!(input, Input::Transfer(_)) {
            let _ = input.apply(&mut scene);
        }
        scene.advance(if dice.is_spent() { Duration::from_secs(1) } else { wait(dice) });
        scene.drain_events().for_each(drop);
        scene.publish().for_each(drop);
        Digest::default().add_scene(&scene);
        if dice.is_spent() {
            break;
        }
    }
}
