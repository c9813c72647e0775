//! Writes a scene's recordings on a thread of its own, so that a slow disk holds no tick up.

use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Context;
use move_core::Instant;
use move_scene::{Keep, Scene};

use super::plugin::Map;
use super::recordings::{Keeping, Recordings};
use super::settings::Settings;

/// About a minute of 50 ms ticks.
const PIECES_WAITING_MAX: usize = 1200;
/// After a failure, before a new file is tried.
const RETRY_PAUSE: Duration = Duration::from_secs(60);

enum Piece {
    More(Vec<u8>),
    /// The start of a new file.
    First(Vec<u8>),
}

pub(super) struct Recorder {
    pieces: SyncSender<Piece>,
    writer: JoinHandle<()>,
    has_write_failed: Arc<AtomicBool>,
    file_bytes_max: u64,
    file_span: Duration,
    /// Since the file's first save, which may by itself be over the limit.
    file_bytes: u64,
    next_file_at: Instant,
}

impl Recorder {
    pub(super) fn start(files: Recordings, settings: &Settings, scene: &mut Scene<impl Map>) -> anyhow::Result<Self> {
        let keeping = Keeping {
            bytes: u64::from(settings.record_keep_mib) << 20,
            age: Duration::from_secs(u64::from(settings.record_keep_days) * 86_400),
        };
        let file = files.begin(keeping).with_context(|| format!("cannot record to {}", files.path.display()))?;
        let (pieces, waiting) = mpsc::sync_channel(PIECES_WAITING_MAX);
        let has_write_failed = Arc::<AtomicBool>::default();
        let writer = Writer { files, keeping, file: Some(file), has_failed: has_write_failed.clone() };
        let writer = thread::Builder::new().name("recorder".to_owned()).spawn(move || writer.run(&waiting))?;
        scene.start_recording(Keep::All)?;
        _ = pieces.send(Piece::More(scene.take_recording()));
        let file_span = Duration::from_secs(settings.record_file_seconds.into());
        Ok(Self {
            pieces,
            writer,
            has_write_failed,
            file_bytes_max: u64::from(settings.record_file_mib) << 20,
            file_span,
            file_bytes: 0,
            next_file_at: scene.now() + file_span,
        })
    }

    /// Passes on what the tick recorded. False means that the recording has just broken off.
    pub(super) fn tick(&mut self, scene: &mut Scene<impl Map>) -> bool {
        let is_well = !self.has_write_failed.swap(false, Ordering::Relaxed) && self.pass_on(scene);
        if !is_well {
            tracing::error!("a recording breaks off at {}, and starts again in {RETRY_PAUSE:?}", scene.now());
            scene.stop_recording();
            self.file_bytes = 0;
            self.next_file_at = scene.now() + RETRY_PAUSE;
        }
        is_well
    }

    fn pass_on(&mut self, scene: &mut Scene<impl Map>) -> bool {
        let is_due = self.file_bytes >= self.file_bytes_max || scene.now() >= self.next_file_at;
        let bytes = if is_due { scene.stop_recording() } else { scene.take_recording() };
        self.file_bytes += bytes.len() as u64;
        if !bytes.is_empty() && self.pieces.try_send(Piece::More(bytes)).is_err() {
            return false;
        }
        if !is_due {
            return true;
        }
        self.file_bytes = 0;
        self.next_file_at = scene.now() + self.file_span;
        scene.start_recording(Keep::All).is_ok() && self.pieces.try_send(Piece::First(scene.take_recording())).is_ok()
    }

    /// Waits until all is written.
    pub(super) fn finish(self, last_piece: Vec<u8>) {
        _ = self.pieces.send(Piece::More(last_piece));
        drop(self.pieces);
        _ = self.writer.join();
    }
}

struct Writer {
    files: Recordings,
    keeping: Keeping,
    /// `None` after a failure.
    file: Option<File>,
    has_failed: Arc<AtomicBool>,
}

impl Writer {
    fn run(mut self, pieces: &Receiver<Piece>) {
        for piece in pieces {
            if let Err(error) = self.write(piece) {
                tracing::error!("cannot write to {}: {error}", self.files.path.display());
                self.file = None;
                self.has_failed.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Unbuffered, so that a kill loses only the tick under way.
    fn write(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            Piece::More(bytes) => self.file.as_mut().map_or(Ok(()), |file| file.write_all(&bytes)),
            Piece::First(bytes) => {
                self.file = None;
                self.file.insert(self.files.begin(self.keeping)?).write_all(&bytes)
            }
        }
    }
}
