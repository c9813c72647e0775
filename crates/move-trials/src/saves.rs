//! Saves and recordings that were changed and sealed again, so that the checksum does not stop them.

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
const REPLAY_STEPS_MAX: usize = 64;
/// The kind and the version.
const HEADER_BYTES: usize = 6;

/// Plays a scene for a while, damages a save of it or of a unit, or its recording, and plays on with what opens.
pub fn saves(bytes: &[u8]) {
    tally::expect(["opened", "wrong_kind", "unknown_version", "damaged", "invalid", "diverged"]);
    let dice = &mut Dice::new(bytes);
    let (kind, steps) = (dice.below(8), dice.below(STEPS_BEFORE_MAX) as usize);
    let edits: Vec<_> = (0..=dice.below(3)).map(|_| Edit::draw(dice)).collect();
    let mut model = Model::draw(dice);
    model.run(dice, steps);
    let (recording, mut scene) = (model.scene.stop_recording(), model.scene);
    match kind {
        0..=4 => {
            let Some(unit) = scene.units().nth(dice.pick(&[0, 0, 3])).map(|unit| unit.id()) else { return };
            let bytes = resealed(scene.extract(unit).expect("it is there").save(), &edits);
            let Some(mover) = counted(Mover::restore(&bytes)) else { return };
            trace!("{mover:?}");
            let (is_controlled, client) = (mover.rules().is_some(), scene.clients().next());
            let unit = scene.adopt(mover, 0).expect("there is room");
            // Taking control resets much of what was saved, so the unit first runs as it is.
            let mut alone = scene.unit(unit).expect("it was just added").to_mover();
            judge_alone(&mut alone, &scene, dice);
            if let (Some(client), true) = (client, is_controlled) {
                scene.give_control(client, Role::Hero, unit).expect("both are there");
            }
            play_on(scene, dice);
        }
        5 => counted(Scene::restore(&resealed(scene.save().expect("a grid can be written"), &edits)))
            .into_iter()
            .for_each(|scene| play_on(scene, dice)),
        6 => replay(&with_entry_resealed(&recording, dice.below(32) as usize, &edits)),
        _ => {
            let mut bytes = if dice.any() { recording } else { scene.save().expect("a grid can be written") };
            edits.iter().for_each(|edit| edit.apply(&mut bytes));
            counted(Scene::<Grid>::restore(&bytes));
            replay(&bytes);
        }
    }
}

#[derive(Debug)]
struct Edit {
    at: usize,
    new: Vec<u8>,
    /// Replace the whole number that is there, which keeps what follows in its place.
    replaces_number: bool,
}

impl Edit {
    fn draw(dice: &mut Dice) -> Self {
        let at = dice.any::<u16>().into();
        if dice.one_in(4) {
            return Self { at, new: dice.list(4, Dice::any), replaces_number: false };
        }
        let mut number = match dice.below(4) {
            0 => dice.below(4).into(),
            1 => (u64::MAX >> dice.below(64)) - u64::from(dice.below(2)),
            _ => dice.any::<u64>() >> dice.below(64),
        };
        let mut new = Vec::new();
        while number >= 0x80 {
            new.push(number as u8 | 0x80);
            number >>= 7;
        }
        new.push(number as u8);
        Self { at, new, replaces_number: true }
    }

    fn apply(&self, bytes: &mut Vec<u8>) {
        let at = self.at % (bytes.len() + 1);
        let number = bytes[at..].iter().position(|&byte| byte < 0x80).map_or(0, |last| last + 1);
        let removed = if self.replaces_number { number } else { (bytes.len() - at).min(1) };
        bytes.splice(at..at + removed, self.new.iter().copied());
    }
}

fn resealed(save: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    let mut contents = save[HEADER_BYTES..save.len() - 4].to_vec();
    edits.iter().for_each(|edit| edit.apply(&mut contents));
    let mut bytes = [&save[..HEADER_BYTES], &contents].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn with_entry_resealed(recording: &[u8], entry: usize, edits: &[Edit]) -> Vec<u8> {
    let (header, mut rest) = recording.split_at(HEADER_BYTES);
    let mut entries = Vec::new();
    while let Some((length, after)) = rest.split_first_chunk() {
        let (body, after) = after[4..].split_at(u32::from_le_bytes(*length) as usize);
        entries.push(body.to_vec());
        rest = after;
    }
    let chosen = entry % entries.len();
    edits.iter().for_each(|edit| edit.apply(&mut entries[chosen]));
    let sealed =
        |body: &Vec<u8>| [&(body.len() as u32).to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), &body[..]].concat();
    header.iter().copied().chain(entries.iter().flat_map(sealed)).collect()
}

fn counted<T>(result: Result<T, RestoreError>) -> Option<T> {
    tally::count(match result {
        Ok(_) => "opened",
        Err(RestoreError::WrongKind { .. }) => "wrong_kind",
        Err(RestoreError::UnknownVersion { .. }) => "unknown_version",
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
