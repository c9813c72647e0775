//! A simulated link: ordered and reliable, like TCP, so that trouble shows as delay.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use move_core::Instant;
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use crate::play::millis_in;

/// A lost packet holds the stream this long, and twice as long each time that it is lost again.
const RETRANSMIT: Duration = Duration::from_millis(500);
const RETRANSMITS_MAX: u32 = 8;
const PACKET_BYTES: usize = 1500;
const TRACE_BYTES_MAX: u64 = 1 << 28;

/// The instants at which a real link could carry a packet, in Mahimahi's format: a millisecond on each line.
#[derive(Debug, Clone)]
pub struct LinkTrace(Arc<[u32]>);

impl LinkTrace {
    /// Reads a trace file.
    ///
    /// # Errors
    /// If it cannot be read or is no trace. The error names the file and the line.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || Self::parse(&crate::input::read_text(path, TRACE_BYTES_MAX >> 20)?);
        read().with_context(|| format!("cannot read the trace {}", path.display()))
    }

    /// Reads a trace.
    ///
    /// # Errors
    /// If a line is no whole number, the times go back, or they never pass 0.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let mut times: Vec<u32> = Vec::new();
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
            let time = line.parse().with_context(|| format!("line {number} is not a whole number of milliseconds"))?;
            ensure!(times.last().is_none_or(|&last| last <= time), "line {number} goes back in time");
            times.push(time);
        }
        ensure!(times.last().is_some_and(|&last| last > 0), "it has no time after 0");
        Ok(Self(times.into()))
    }

    fn period_millis(&self) -> u64 {
        self.0[self.0.len() - 1].into()
    }

    /// The number of the first chance at or after this millisecond. Playback wraps round.
    fn chance_from(&self, millis: u64) -> u64 {
        let (laps, rest) = (millis / self.period_millis(), millis % self.period_millis());
        laps * self.0.len() as u64 + self.0.partition_point(|&time| u64::from(time) < rest) as u64
    }

    fn millis_of(&self, chance: u64) -> u64 {
        chance / self.0.len() as u64 * self.period_millis() + u64::from(self.0[(chance % self.0.len() as u64) as usize])
    }
}

/// What a link is like.
#[derive(Debug, Clone, Default)]
pub struct LinkModel {
    /// One way.
    pub delay: Duration,
    /// Each packet takes up to this much more or less.
    pub jitter: Duration,
    /// The share of packets that are lost.
    pub loss: f64,
    /// Every 30 to 90 s, both directions go silent for this long.
    pub stall: Duration,
    /// Towards the server.
    pub up: Option<LinkTrace>,
    /// Towards the client.
    pub down: Option<LinkTrace>,
}

#[derive(Debug, Default)]
pub(super) struct Stream {
    packets: VecDeque<(Instant, Vec<u8>)>,
    /// The trace's chance that is being filled, and its bytes that are taken.
    chance: (u64, usize),
}

impl Stream {
    pub(super) fn receive(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.packets.pop_front_if(|(arrival, _)| *arrival <= now).map(|(_, bytes)| bytes)
    }
}

#[derive(Debug)]
pub(super) struct Link {
    model: LinkModel,
    random: Pcg64Mcg,
    /// Where in the traces this link starts.
    offset_millis: u64,
    stall_start: Instant,
    pub(super) up: Stream,
    pub(super) down: Stream,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
}

impl Link {
    pub(super) fn new(model: LinkModel, mut random: Pcg64Mcg) -> Self {
        let (offset_millis, stall_start) =
            (random.random::<u32>().into(), Instant::ZERO + millis_in(&mut random, 0..60_000));
        Self { model, random, offset_millis, stall_start, up: Stream::default(), down: Stream::default() }
    }

    pub(super) fn send(&mut self, direction: Direction, now: Instant, bytes: Vec<u8>) {
        let Self { model, random, .. } = self;
        // A second later, no packet of either direction can still be waiting on this stall.
        while self.stall_start + model.stall + Duration::from_secs(1) < now {
            self.stall_start += model.stall + millis_in(random, 30_000..90_000);
        }
        let stall_end = self.stall_start + model.stall;
        let mut leaves = if (self.stall_start..stall_end).contains(&now) { stall_end } else { now };
        let (stream, trace) =
            if direction == Direction::Up { (&mut self.up, &model.up) } else { (&mut self.down, &model.down) };
        if let Some(trace) = trace {
            let first = trace.chance_from((leaves.as_micros() as u64).div_ceil(1000) + self.offset_millis);
            let (chance, taken) = if first > stream.chance.0 { (first, 0) } else { stream.chance };
            let last_byte = taken + bytes.len().max(1) - 1;
            stream.chance = (chance + (last_byte / PACKET_BYTES) as u64, last_byte % PACKET_BYTES + 1);
            leaves = Instant::from_millis((trace.millis_of(stream.chance.0) - self.offset_millis) as i64);
        }
        let losses = (0..RETRANSMITS_MAX).take_while(|_| random.random_bool(model.loss)).count();
        let flight = (model.delay + model.jitter.mul_f64(random.random_range(0.0..2.0))).saturating_sub(model.jitter);
        let arrival = leaves + flight + RETRANSMIT * ((1 << losses) - 1);
        // Packets are read from the front, so one that is early waits for those before it.
        stream.packets.push_back((arrival, bytes));
    }
}
