//! Gathers the letters for each process into one batch, and takes batches apart again.
//!
//! A batch is frames, each with a sealed letter, so that a letter of a later release is passed over alone. It is sent
//! in pieces, each behind a head.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bytes::{Buf, BufMut};
use move_core::Instant;
use move_core::save::Format;
use move_net::{Framer, write_frame};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::{Instant as Moment, sleep};

use crate::broker::{Address, Broker, PIECE_BYTES_MAX, ProcessId};
use crate::clock::Clock;
use crate::letters::Letter;
use crate::meters::Meters;

const FORMAT: Format = Format { name: "a letter", magic: *b"SFLT" };
/// While NATS is slow, letters beyond this are dropped. Those that matter are sent again.
const WAITING_BYTES_MAX: usize = 64 << 20;
const GATHERING_STEP: Duration = Duration::from_millis(1);
/// The longest that a batch waits for the scenes that are still in their tick.
const GATHERING_STEPS_MAX: usize = 5;
/// With more batches than this half received, all of them are given up.
const UNFINISHED_MAX: usize = 256;

#[derive(Default)]
struct Waiting {
    batches: BTreeMap<Address, Vec<u8>>,
    bytes: usize,
}

pub(crate) struct Mail {
    waiting: Mutex<Waiting>,
    posted: Notify,
    hold_count: AtomicUsize,
    meters: Meters,
}

/// While there is one, more letters are expected soon.
pub(crate) struct Hold<'a>(&'a AtomicUsize);

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Mail {
    pub(crate) fn new(meters: Meters) -> Self {
        Self { waiting: Mutex::default(), posted: Notify::new(), hold_count: AtomicUsize::new(0), meters }
    }

    /// It never waits.
    pub(crate) fn post(&self, to: Address, letter: &Letter) {
        let sealed = FORMAT.seal(letter);
        let mut waiting = self.waiting.lock();
        if waiting.bytes + sealed.len() > WAITING_BYTES_MAX {
            self.meters.letters_dropped.inc();
            return;
        }
        waiting.bytes += sealed.len();
        write_frame(&sealed, waiting.batches.entry(to).or_default());
        self.posted.notify_one();
    }

    pub(crate) fn hold(&self) -> Hold<'_> {
        self.hold_count.fetch_add(1, Ordering::Relaxed);
        Hold(&self.hold_count)
    }

    /// Sends what is posted, for ever.
    pub(crate) async fn carry(&self, sender: ProcessId, broker: &dyn Broker, clock: &Clock) {
        let mut batch_number = 0;
        loop {
            self.posted.notified().await;
            for _ in 0..GATHERING_STEPS_MAX {
                sleep(GATHERING_STEP).await;
                if self.hold_count.load(Ordering::Relaxed) == 0 {
                    break;
                }
            }
            let Waiting { batches, .. } = mem::take(&mut *self.waiting.lock());
            for (to, batch) in batches {
                batch_number += 1;
                for (index, piece) in (0..).zip(batch.chunks(PIECE_BYTES_MAX)) {
                    let message = Head { sender, batch_number, index, now: clock.now() }.before(piece);
                    self.meters.messages_sent.inc();
                    self.meters.message_bytes.inc_by(message.len() as u64);
                    broker.send(to, message.into()).await;
                }
            }
        }
    }
}

struct Head {
    sender: ProcessId,
    batch_number: u64,
    /// The piece's place in its batch.
    index: u32,
    now: Instant,
}

impl Head {
    const MAGIC: &[u8] = b"SFM1";

    fn before(&self, piece: &[u8]) -> Vec<u8> {
        let mut message = Self::MAGIC.to_vec();
        message.put_u64_le(self.sender);
        message.put_u64_le(self.batch_number);
        message.put_u32_le(self.index);
        message.put_i64_le(self.now.as_micros());
        message.put_slice(piece);
        message
    }

    fn take(message: &mut &[u8]) -> Option<Self> {
        *message = message.strip_prefix(Self::MAGIC)?;
        Some(Self {
            sender: message.try_get_u64_le().ok()?,
            batch_number: message.try_get_u64_le().ok()?,
            index: message.try_get_u32_le().ok()?,
            now: Instant::from_micros(message.try_get_i64_le().ok()?),
        })
    }
}

/// Opens the messages that come to one process.
#[derive(Default)]
pub(crate) struct Opener {
    /// By sender, batch and the index of the next piece.
    unfinished: BTreeMap<(ProcessId, u64, u32), Framer>,
    warned_at: Option<Moment>,
}

impl Opener {
    /// The letters that this message completes, each with its sender. The clock catches up with that one's.
    pub(crate) fn open(&mut self, mut message: &[u8], clock: &Clock) -> Vec<(ProcessId, Letter)> {
        let mut letters = Vec::new();
        let Some(Head { sender, batch_number, index, now }) = Head::take(&mut message) else {
            self.warn("it has no head");
            return letters;
        };
        let framer = match index {
            0 => Some(Framer::new(WAITING_BYTES_MAX)),
            _ => self.unfinished.remove(&(sender, batch_number, index)),
        };
        let Some(mut framer) = framer else { return letters };
        let is_full = message.len() == PIECE_BYTES_MAX;
        while let Ok(Some(frame)) = framer.next_frame(&mut message) {
            match FORMAT.open::<Letter, Letter>(frame) {
                Ok(letter) => letters.push((sender, letter)),
                Err(error) => self.warn(error),
            }
        }
        if is_full {
            if self.unfinished.len() == UNFINISHED_MAX {
                self.unfinished.clear();
            }
            self.unfinished.insert((sender, batch_number, index.wrapping_add(1)), framer);
        }
        // Only a sound letter shows that the time is a cluster's.
        if !letters.is_empty() {
            clock.reach(now);
        }
        letters
    }

    fn warn(&mut self, why: impl std::fmt::Display) {
        if self.warned_at.is_none_or(|at| at.elapsed() > Duration::from_secs(60)) {
            self.warned_at = Some(Moment::now());
            tracing::warn!("a message from NATS is passed over: {why}");
        }
    }
}
