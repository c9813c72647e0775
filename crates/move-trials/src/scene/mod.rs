//! Hostile requests into a live scene, mixed with real clients, the host's calls and ticks.

pub(crate) mod input;
pub(crate) mod players;
mod ranges;
mod watch;
pub(crate) mod world;

use std::time::Duration;

use input::Input;
use move_core::{Event, Instant, RefusalCode, Request, State};
use move_nav::Grid;
use move_net::{RequestDecoder, encode_request};
use move_scene::{ClientId, Digest, Keep, Replay, Scene, SceneError};
use players::Players;
use ranges::{Edit, Ledger};
use watch::Watches;

use crate::dice::Dice;
use crate::tally;

const STEPS_MAX: usize = 128;
const WAIT_MAX: Duration = Duration::from_secs(4);
/// Units are checked at every instant at which one wakes, up to this many in one wait. Then the wait ends.
const WAKES_MAX: usize = 48;

/// Runs the [`Model`] until the bytes are used up.
pub fn scene(bytes: &[u8]) {
    let dice = &mut Dice::new(bytes);
    let mut model = Model::draw(dice);
    model.run(dice, STEPS_MAX);
    model.finish();
}

/// A state machine over a scene. After every step it checks that:
/// - no unit is on blocked ground, or faster than its rules allow, unless the host arranged that;
/// - every move ends once, and the events tell each unit's state;
/// - the events tell who is in each zone and range, and those and the hit checks agree with the positions;
/// - a twin has the same bits and events, though it is ticked differently, publishes nothing, is restored from saves,
///   and never hears of the inputs that were refused without a pull-back;
/// - clients can decode their updates, and see the units that the scene says they do.
#[derive(Debug)]
pub struct Model {
    pub(crate) scene: Scene<Grid>,
    twin: Scene<Grid>,
    players: Players,
    watches: Watches,
    ledger: Ledger,
    start: Instant,
}

fn digest(scene: &Scene<Grid>) -> u64 {
    let mut digest = Digest::default();
    digest.add_scene(scene);
    digest.value()
}

impl Model {
    /// A scene whose map, rules and units the bytes choose.
    pub fn new(bytes: &[u8]) -> Self {
        Self::draw(&mut Dice::new(bytes))
    }

    pub(crate) fn draw(dice: &mut Dice) -> Self {
        tally::expect(RefusalCode::ALL.iter().map(|code| code.name()));
        let mut scene = world::scene(dice);
        trace!("{:?} {:?}", scene.terrain(), scene.rules());
        let (twin, watches, start) = (scene.clone(), Watches::new(&scene), scene.now());
        scene.start_recording(Keep::All).expect("a grid can be written");
        let mut model = Self { scene, twin, players: Players::default(), watches, ledger: Ledger::default(), start };
        model.publish();
        model
    }

    /// Takes the one step that the bytes choose.
    ///
    /// # Panics
    /// If an invariant is broken.
    pub fn step(&mut self, bytes: &[u8]) {
        self.run(&mut Dice::new(bytes), 1);
    }

    /// Checks that the recording of the run replays to the same state.
    ///
    /// # Panics
    /// If it does not.
    pub fn finish(mut self) {
        let recording = self.scene.stop_recording();
        let mut replay = Replay::<Grid>::open(&recording).expect("a real recording opens");
        replay.by_ref().for_each(|step| drop(step.expect("a real recording replays")));
        assert_eq!(digest(replay.scene()), digest(&self.scene), "a replay ends as the run did");
    }

    pub(crate) fn run(&mut self, dice: &mut Dice, steps_max: usize) {
        for _ in 0..steps_max {
            if dice.is_spent() {
                break;
            }
            match dice.below(32) {
                0..=7 => self.wait(dice.span().min(WAIT_MAX)),
                21..=22 => self.apply(&Input::Range(Edit::draw(dice, &self.scene))),
                23 => ranges::check_hit(dice, &mut self.scene, &mut self.twin),
                8..=20 => {
                    let client = input::client(dice, &self.scene);
                    self.hear_from(client, dice);
                }
                24..=30 => self.apply(&Input::from_host(dice, &self.scene)),
                _ => {
                    trace!("the twin is saved and restored");
                    let bytes = self.twin.save().expect("a grid can be written");
                    self.twin = Scene::restore(&bytes).expect("a real save opens");
                    assert!(
                        self.twin.save().expect("a grid can be written") == bytes,
                        "a restored scene saves to the same bytes"
                    );
                }
            }
        }
    }

    fn hear_from(&mut self, id: ClientId, dice: &mut Dice) {
        let player = self.players.get(id, self.scene.terrain());
        let requests = match dice.below(16) {
            0..=8 => vec![player.cheater.request(dice, &self.scene, id)],
            9 => flood(&player.cheater.request(dice, &self.scene, id), dice),
            10 => {
                let request = player.cheater.request(dice, &self.scene, id);
                damaged_on_the_wire(&request, dice).into_iter().collect()
            }
            choice => {
                if choice < 15 {
                    players::play(dice, &mut player.client);
                }
                let count = dice.pick(&[8, 8, 1, 0]);
                std::iter::from_fn(|| players::poll_request(&mut player.client)).take(count).collect()
            }
        };
        requests.into_iter().for_each(|request| self.apply(&Input::Request(id, Box::new(request))));
    }

    fn apply(&mut self, input: &Input) {
        trace!("{}: {input:?}", self.scene.now());
        let outcome = input.apply(&mut self.scene);
        trace!("  gives {outcome:?}");
        let mut events: Vec<Event> = self.scene.drain_events().collect();
        let changes_nothing = match (outcome, input) {
            (Ok(_), _) => false,
            (Err(SceneError::Move(error)), Input::Request(client, request)) => {
                // Requests that were waiting may have been applied before this one was refused.
                let unit = self.scene.controlled(*client, request.role);
                let may_wait = unit.is_some_and(|unit| self.watches.may_have_waiting_requests(unit));
                // Its echo counts all the same.
                let is_echo_heard = self.scene.units().any(|unit| {
                    unit.owner().is_some_and(|(owner, _)| owner == *client)
                        && unit.rules().is_some_and(|rules| rules.adaptive.is_some())
                });
                !error.pulls_back() && !may_wait && !is_echo_heard
            }
            (Err(_), _) => true,
        };
        if let Err(SceneError::Move(error)) = outcome {
            tally::count(error.code().name());
        }
        if changes_nothing {
            let is_refusal = |event: &Event| {
                matches!(event.kind, move_core::EventKind::Refused(_) | move_core::EventKind::WouldRefuse(_))
            };
            assert!(events.iter().all(is_refusal), "a refusal changes nothing: {events:?}");
            events.clear();
        } else {
            assert_eq!(input.apply(&mut self.twin), outcome, "the twin answers alike");
        }
        self.compare(&events);
        if let (Input::Range(edit), Ok(_)) = (input, outcome) {
            self.ledger.take_edit(edit);
        }
        self.ledger.check(&self.scene, &events);
        if let Ok(outcome) = outcome {
            self.watches.take_input(&self.scene, input, outcome, &mut events);
            match *input {
                Input::Reconnect(client) => self.players.forget_view(client),
                Input::SetSurface(..) => self.players.take_terrain(self.scene.terrain()),
                _ => {}
            }
        }
        self.watches.check(&self.scene, &events);
    }

    fn wait(&mut self, span: Duration) {
        let (end, mut all_events) = (self.scene.now() + span, Vec::new());
        trace!("{}: wait {span:?}", self.scene.now());
        for _ in 0..WAKES_MAX {
            let wakes =
                self.scene.units().flat_map(|unit| [Some(unit.next_wake()), unit.next_replan().map(|(_, at)| at)]);
            let next = wakes.flatten().min().unwrap_or(end);
            let next = next.min(end).min(self.scene.now() + span / 3 + Duration::from_micros(1));
            self.scene.advance_to(self.ledger.next_border(&self.twin, self.scene.now(), next));
            let events: Vec<Event> = self.scene.drain_events().collect();
            self.ledger.check(&self.scene, &events);
            self.watches.check(&self.scene, &events);
            all_events.extend(events);
            if self.scene.now() == end {
                break;
            }
        }
        self.twin.advance_to(self.scene.now());
        self.compare(&all_events);
        self.publish();
    }

    fn publish(&mut self) {
        let client_now = Instant::ZERO + self.scene.now().since(self.start);
        self.players.publish(&mut self.scene, client_now);
        assert_eq!(self.scene.drain_events().len(), 0, "publishing moves no unit");
    }

    fn compare(&mut self, events: &[Event]) {
        assert_eq!(self.twin.drain_events().collect::<Vec<_>>(), events, "the twin has the same events");
        assert_eq!(digest(&self.twin), digest(&self.scene), "the twin has the same bits");
        for (unit, twin) in self.scene.units().zip(self.twin.units()) {
            assert_eq!((unit.look(), unit.arrival(), unit.owner()), (twin.look(), twin.arrival(), twin.owner()));
        }
    }
}

/// The request again and again, in one gait after another, perhaps with a stop at the end.
fn flood(request: &Request, dice: &mut Dice) -> Vec<Request> {
    let states = [State::Walk, State::Sprint, State::Run].into_iter().cycle().take(dice.below(12) as usize);
    let mut requests: Vec<_> = states
        .map(|state| (request.clone(), state))
        .map(|(mut request, state)| {
            request.gait.state = Some(state);
            request
        })
        .collect();
    requests.extend(dice.maybe(2, |dice| {
        let mut stop = Request::stop(request.position);
        stop.role = request.role;
        input::bend(dice, &mut stop);
        stop
    }));
    requests
}

/// With more path values, which make it ragged or overlong, or with any bytes at its end.
fn damaged_on_the_wire(request: &Request, dice: &mut Dice) -> Option<Request> {
    const PATH_VALUE_TAG: u8 = 5 << 3;
    let mut bytes = Vec::new();
    encode_request(request, &mut bytes);
    bytes.extend([PATH_VALUE_TAG, dice.below(128) as u8].repeat(dice.below(128) as usize));
    bytes.extend(dice.maybe(4, |dice| dice.list(6, Dice::any::<u8>)).unwrap_or_default());
    RequestDecoder::default().decode(&bytes).ok().map(|wire| wire.request)
}
