//! The real scene, codec and clients over simulated links, on a virtual clock and from one seed.

mod cheat;
mod legacy;
mod liar;
mod link;
mod measure;
mod player;
mod plot;
mod stepper;

use std::time::Duration;

use anyhow::ensure;
pub use cheat::Cheat;
use cheat::Racer;
use legacy::Legacy;
use link::{Direction, Link};
pub use link::{LinkModel, LinkTrace};
pub use measure::Report;
use measure::{Meter, TICK};
use move_core::{Grants, Instant, JumpLimits, Rules};
use move_nav::AnyMap;
use move_net::{ClientMessage, Framer, Join, Pong, RequestDecoder, ServerMessage, SessionKey, UpdateEncoder, Welcome};
use move_scene::Scene;
use player::{FRAME_BYTES_MAX, Pilot, Player};
pub use plot::plot;
use rand::Rng;

use crate::play::{Bot, Director, Effect, FrameRate, millis_in, random};

/// The most bots in one run.
pub const BOTS_MAX: usize = 100_000;
/// The longest run: 30 days.
pub const DURATION_MAX: Duration = Duration::from_secs(30 * 24 * 3600);
/// Devices' clocks are up to this many millionths fast or slow.
const DRIFT_PPM_MAX: i64 = 200;
/// A cheater and its twin get the same effect this often. Forced moves would part them, so there are none.
const RACE_EFFECT_TICKS: u64 = 200;
const RACE_EFFECTS: [Effect; 4] = [Effect::Slow, Effect::Haste, Effect::Slow, Effect::Root];

/// What to simulate.
#[derive(Debug, Clone)]
pub struct Simulation {
    /// The map.
    pub map: AnyMap,
    /// How the server judges.
    pub rules: Rules,
    /// How many players. Half click and half steer.
    pub bots: usize,
    /// For how long.
    pub duration: Duration,
    /// The same seed gives the same run.
    pub seed: u64,
    /// Each player's link.
    pub link: LinkModel,
    /// Slows, hastes, mounts, roots, knockbacks and teleports hit the players, who also jump, swim and change gait.
    pub effects: bool,
    /// Clients step in floats, send only fields 1 to 13, and never report progress. Half never acknowledge.
    pub legacy: bool,
    /// Every bot cheats this way, and has an honest twin.
    pub cheat: Option<Cheat>,
    /// Switch off what stops the cheat.
    pub unguarded: bool,
}

impl Simulation {
    /// 20 honest bots for a minute on perfect links, under the default rules.
    pub fn new(map: impl Into<AnyMap>) -> Self {
        let (rules, link, duration) = (Rules::default(), LinkModel::default(), Duration::from_secs(60));
        Self {
            map: map.into(),
            rules,
            bots: 20,
            duration,
            seed: 1,
            link,
            effects: false,
            legacy: false,
            cheat: None,
            unguarded: false,
        }
    }

    /// Runs it.
    ///
    /// # Errors
    /// If a number is out of range, or the map has no ground.
    pub fn run(&self) -> anyhow::Result<Report> {
        ensure!((1..=BOTS_MAX).contains(&self.bots), "there must be 1 to {BOTS_MAX} bots");
        ensure!((TICK..=DURATION_MAX).contains(&self.duration), "the run must last from one tick to 30 days");
        ensure!((0.0..1.0).contains(&self.link.loss), "the loss must be at least 0 and under 1");
        let (mut rules, mut grants) = (self.rules, Grants::default());
        match self.cheat {
            Some(_) => grants.jump = Some(JumpLimits::default()),
            None if self.effects && !self.legacy => grants = Grants::athlete(),
            None => {}
        }
        if let Some(cheat) = self.cheat.filter(|_| self.unguarded) {
            cheat.unguard(&mut rules, &mut grants);
        }
        let (mut scene, mut director) =
            (Director::scene(self.map.clone(), rules), Director::new(&self.map, self.seed)?);
        let mut players = self.seat(&mut scene, &mut director, grants)?;
        let (mut meter, mut encoder) = (Meter::new(self.bots, players.len()), UpdateEncoder::default());
        let has_race_effects = self.cheat.is_some_and(|cheat| self.effects || cheat.needs_effects());

        for tick in 1..=(self.duration.as_micros() / TICK.as_micros()) as u64 {
            let now = scene.now() + TICK;
            for (index, player) in players.iter_mut().enumerate() {
                player.play_until(now)?;
                let requests = serve(&mut scene, player, now)?;
                meter.report.requests += if index < self.bots { requests } else { 0 };
                if has_race_effects && tick % RACE_EFFECT_TICKS == RACE_EFFECT_TICKS / 2 && now > cheat::START {
                    director.apply(
                        &mut scene,
                        player.hero,
                        RACE_EFFECTS[(tick / RACE_EFFECT_TICKS) as usize % RACE_EFFECTS.len()],
                    )?;
                }
            }
            director.tick(&mut scene);
            // An effect that ends with this tick was in force all through it, so the meter looks just before.
            scene.advance_to(now - Duration::from_micros(1));
            meter.sample(&scene, &players);
            scene.advance_to(now);
            scene.drain_events().for_each(|event| meter.count(&event));

            let mut encoder = encoder.tick();
            for (client, view) in scene.publish() {
                let (player, mut bytes) = (&mut players[client.slot as usize], Vec::new());
                encoder.write_frame(&view, &mut bytes);
                player.is_blind = view.is_withheld;
                if (client.slot as usize) < self.bots {
                    meter.updates += u64::from(view.changed.contains(&player.hero.slot));
                    meter.bytes += bytes.len() as u64;
                }
                player.link.send(Direction::Down, now, bytes);
            }
        }
        Ok(meter.finish(&players))
    }

    /// Players, clients and heroes all get the same numbers. Twins come after the cheaters.
    fn seat(&self, scene: &mut Scene<AnyMap>, director: &mut Director, grants: Grants) -> anyhow::Result<Vec<Player>> {
        let starts: Vec<_> = (0..self.bots).map(|_| director.spot()).collect();
        let seats = starts.iter().zip(0..).map(|seat| (seat, self.cheat));
        let twins = starts.iter().zip(0..).filter(|_| self.cheat.is_some()).map(|seat| (seat, None));
        let mut players = Vec::new();
        for ((&start, index), cheat) in seats.chain(twins) {
            let (map, client, mut random) = (self.map.clone(), scene.connect()?, random(self.seed, index << 8 | 3));
            let hero = director.add_hero(scene, client, start, grants)?;
            let (pilot, clock_start) = match self.cheat {
                Some(_) => {
                    (Pilot::Racer(Box::new(Racer::new(map, self.seed, index, cheat, scene.rules()))), Duration::ZERO)
                }
                None if self.legacy => (Pilot::Legacy(Box::new(Legacy::new(map, self.seed, index))), Duration::ZERO),
                None => {
                    let mut bot = Bot::new(map, self.seed, index, self.effects);
                    bot.join(Join::default())?;
                    // The run starts with the welcome, so the join itself does not cross the link.
                    bot.poll_message();
                    (Pilot::Bot(Box::new(bot)), millis_in(&mut random, 0..1 << 33))
                }
            };
            if self.effects && self.cheat.is_none() {
                director.afflict(scene.now(), hero);
            }
            let clock = (clock_start, random.random_range(-DRIFT_PPM_MAX..=DRIFT_PPM_MAX));
            let (mut link, mut welcome) = (Link::new(self.link.clone(), random), Vec::new());
            ServerMessage::Welcome(Welcome::new(SessionKey([0; 16]), TICK, scene.now())).write_frame(&mut welcome);
            link.send(Direction::Down, scene.now(), welcome);
            let frames = FrameRate::new(crate::play::random(self.seed, index << 8 | 1));
            players.push(Player {
                pilot,
                client,
                hero,
                link,
                frames,
                clock,
                last_frame: Instant::ZERO,
                next_frame: Instant::ZERO,
                sent_bytes: 0,
                is_blind: false,
            });
        }
        Ok(players)
    }
}

/// Handles what has come from a player by `now`, before the tick that ends then. Returns how many requests that was.
fn serve(scene: &mut Scene<AnyMap>, player: &mut Player, now: Instant) -> anyhow::Result<u64> {
    let (mut framer, mut decoder, mut requests) = (Framer::new(FRAME_BYTES_MAX), RequestDecoder::default(), 0);
    decoder.extensions = true;
    while let Some(bytes) = player.link.up.receive(now) {
        let mut bytes = bytes.as_slice();
        while let Some(frame) = framer.next_frame(&mut bytes)? {
            match ClientMessage::decode(frame, decoder)? {
                Some(ClientMessage::Request(wire)) => {
                    requests += u64::from(!wire.request.is_echo);
                    // Refusals are counted from the events, which also have those of requests that waited.
                    let _ = scene.handle_request(player.client, &wire.request);
                }
                Some(ClientMessage::Ping(sent)) => {
                    let mut pong = Vec::new();
                    ServerMessage::Pong(Pong::new(sent, now)).write_frame(&mut pong);
                    player.link.send(Direction::Down, now, pong);
                }
                _ => {}
            }
        }
    }
    Ok(requests)
}
