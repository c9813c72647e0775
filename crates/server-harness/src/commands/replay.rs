//! `replay`: a recording played back to the bit.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use move_core::{EventKind, Instant, PullBack, Request, Terrain};
use move_scene::{ClientId, Digest, Replay, ReplayError, ReplayStep, Scene};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::game::recordings::Recordings;
use crate::recording_stream::{self, Audience};

/// The summary names this many of the players who were pulled back most.
const PLAYERS_LISTED_MAX: usize = 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What `serve --record` wrote. Several are played one after another.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Begin with the oldest file that was rotated out of FILE, and play them all.
    #[arg(long)]
    all: bool,
    /// Explain each pull-back of this player, as the server's log and the summary name it: 3v0, or 3 for all in slot 3.
    #[arg(long, value_name = "ID")]
    player: Option<Chosen>,
    /// Print JSON lines: one for each pull-back explained, then the summary.
    #[arg(long)]
    json: bool,
    /// Play on past a divergence, as a recording from a release whose results have since been corrected may need.
    #[arg(long)]
    keep_going: bool,
}

#[derive(Debug, Clone, Copy)]
struct Chosen {
    slot: u32,
    generation: Option<u32>,
}

impl FromStr for Chosen {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (slot, generation) = text.split_once('v').map_or((text, None), |(slot, rest)| (slot, Some(rest)));
        Ok(Self { slot: slot.parse()?, generation: generation.map(str::parse).transpose()? })
    }
}

impl Chosen {
    fn is(self, client: ClientId) -> bool {
        self.slot == client.slot && self.generation.is_none_or(|generation| generation == client.generation)
    }
}

#[derive(Default)]
struct Tally {
    requests: u64,
    pull_backs: u64,
    last_request_at: Option<Instant>,
}

/// What the files so far come to.
struct Summary<'a> {
    args: &'a Args,
    tallies: BTreeMap<ClientId, Tally>,
    digest: Digest,
    diverged_at: Option<Instant>,
    end: Instant,
    entries: u64,
    cut_bytes: usize,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut summary = Summary {
        args: &args,
        tallies: BTreeMap::new(),
        digest: Digest::default(),
        diverged_at: None,
        end: Instant::ZERO,
        entries: 0,
        cut_bytes: 0,
    };
    for file in &args.files {
        let series = Recordings { path: file.clone() };
        let mut paths = if args.all { series.list().unwrap_or_default() } else { Vec::new() };
        if paths.is_empty() {
            paths.push(series.path);
        }
        paths.iter().try_for_each(|path| recording_stream::play(path, &mut summary))?;
    }
    summary.print()
}

impl Audience for Summary<'_> {
    fn watch<T: Terrain + DeserializeOwned>(&mut self, replay: &mut Replay<'_, T>) -> anyhow::Result<()> {
        while let Some(step) = replay.next() {
            match step {
                Err(error @ ReplayError::Diverged { at, .. }) if self.args.keep_going && replay.keep_going() => {
                    tracing::warn!("{error}");
                    self.diverged_at.get_or_insert(at);
                }
                step => self.add(step?, replay.scene())?,
            }
        }
        Ok(())
    }

    fn end<T: Terrain + DeserializeOwned>(&mut self, replay: &Replay<'_, T>, cut_bytes: usize) {
        self.digest.add_scene(replay.scene());
        self.end = replay.scene().now();
        self.entries += replay.entries();
        self.cut_bytes += cut_bytes;
    }
}

impl Summary<'_> {
    fn add(&mut self, ReplayStep { request, events, .. }: ReplayStep, scene: &Scene<impl Terrain>) -> io::Result<()> {
        for event in &events {
            self.digest.add_event(event);
            let EventKind::PulledBack(pull_back) = &event.kind else { continue };
            let Some((client, _)) = scene.unit(event.unit).and_then(|unit| unit.owner()) else { continue };
            let tally = self.tallies.entry(client).or_default();
            tally.pull_backs += 1;
            if self.args.player.is_some_and(|chosen| chosen.is(client)) {
                // A request that had to wait is judged in a later step than its own.
                let request = request.as_ref().filter(|(from, _)| *from == client).map(|(_, request)| request);
                let explanation =
                    Explanation { at: event.at, client, pull_back, request, before: tally.last_request_at };
                writeln!(io::stdout(), "{}", if self.args.json { explanation.json() } else { explanation.text() })?;
            }
        }
        if let Some((client, _)) = request {
            let tally = self.tallies.entry(client).or_default();
            tally.requests += 1;
            tally.last_request_at = Some(scene.now());
        }
        Ok(())
    }

    fn print(self) -> anyhow::Result<()> {
        let Self { args, tallies, digest, diverged_at, end, entries, cut_bytes } = self;
        if args.player.is_some_and(|chosen| !tallies.keys().any(|&client| chosen.is(client))) {
            tracing::warn!("that player sent no request in this recording");
        }
        let mut out = io::stdout().lock();
        let digest = digest.value();
        let requests: u64 = tallies.values().map(|tally| tally.requests).sum();
        let pull_backs: u64 = tallies.values().map(|tally| tally.pull_backs).sum();
        if args.json {
            let mut summary = json!({
                "entries": entries, "end_ms": millis(end), "cut_bytes": cut_bytes, "digest": format!("{digest:016x}"),
                "players": tallies.len(), "requests": requests, "pull_backs": pull_backs,
            });
            if let Some(at) = diverged_at {
                summary["diverged_ms"] = millis(at).into();
            }
            return Ok(writeln!(out, "{summary}")?);
        }
        let divergence = diverged_at.map_or("no divergence".to_owned(), |at| format!("a divergence at {at}"));
        writeln!(out, "{entries} entries replay with {divergence}, up to {end}; digest {digest:016x}")?;
        if cut_bytes > 0 {
            writeln!(out, "the file is cut short: its last {cut_bytes} bytes are part of an entry")?;
        }
        writeln!(out, "players who moved: {}, requests: {requests}, pull-backs: {pull_backs}", tallies.len())?;
        let mut troubled: Vec<_> = tallies.iter().filter(|(_, tally)| tally.pull_backs > 0).collect();
        troubled.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.pull_backs));
        for (client, tally) in troubled.into_iter().take(PLAYERS_LISTED_MAX) {
            writeln!(out, "  --player {client}: pulled back on {} of {} requests", tally.pull_backs, tally.requests)?;
        }
        Ok(())
    }
}

struct Explanation<'a> {
    at: Instant,
    client: ClientId,
    pull_back: &'a PullBack,
    request: Option<&'a Request>,
    /// When the player's request before came.
    before: Option<Instant>,
}

impl Explanation<'_> {
    fn text(&self) -> String {
        let PullBack { cause, claimed, to, .. } = self.pull_back;
        let mut text = format!("{}: player {} is pulled back for {}\n    {cause}", self.at, self.client, cause.code());
        text += &format!("\n    it is sent from {claimed} to {to}, which is {:.0} away", claimed.distance(*to));
        text.extend(self.request.map(|request| format!("\n    it asked for the path {:?}", request.path)));
        text.extend(
            self.before.map(|before| format!("\n    its last request came {:?} before", self.at.since(before))),
        );
        text
    }

    fn json(&self) -> String {
        let PullBack { cause, claimed, to, .. } = self.pull_back;
        json!({
            "at_ms": millis(self.at), "player": self.client.to_string(), "cause": cause.code().name(),
            "message": cause.to_string(), "claimed": claimed.to_f64(), "to": to.to_f64(),
            "path": self.request.map(|request| request.path.as_slice()), "last_request_ms": self.before.map(millis),
        })
        .to_string()
    }
}

fn millis(instant: Instant) -> f64 {
    instant.as_micros() as f64 / 1000.0
}
