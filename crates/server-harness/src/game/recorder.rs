//! Writes a recording on a thread of its own, so that a slow disk holds no tick up.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::thread::{self, JoinHandle};

use anyhow::Context;

/// About a minute of 50 ms ticks.
const PIECES_WAITING_MAX: usize = 1200;

pub(super) struct Recorder {
    pieces: SyncSender<Vec<u8>>,
    writer: JoinHandle<()>,
}

impl Recorder {
    /// A file that is already there is renamed to end in `.old`: a restart must not wipe the recording of a crash.
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let cannot = || format!("cannot record to {}", path.display());
        if fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
            fs::rename(path, path.with_added_extension("old")).with_context(cannot)?;
        }
        let (mut file, path): (_, PathBuf) = (File::create(path).with_context(cannot)?, path.into());
        let (pieces, waiting) = mpsc::sync_channel::<Vec<u8>>(PIECES_WAITING_MAX);
        // Unbuffered, so that a kill loses only the tick under way.
        let writer = thread::Builder::new().name("recorder".to_owned()).spawn(move || {
            if let Err(error) = waiting.iter().try_for_each(|piece| file.write_all(&piece)) {
                tracing::error!("cannot write to {}: {error}", path.display());
            }
        })?;
        Ok(Self { pieces, writer })
    }

    /// False means that the disk has failed or is too far behind. The file then ends here.
    pub(super) fn write(&self, piece: Vec<u8>) -> bool {
        piece.is_empty() || self.pieces.try_send(piece).is_ok()
    }

    /// Waits until all is written.
    pub(super) fn finish(self, last_piece: Vec<u8>) {
        // If it fails, the writer has already said why.
        _ = self.pieces.send(last_piece);
        drop(self.pieces);
        _ = self.writer.join();
    }
}
