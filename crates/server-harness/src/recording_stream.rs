//! Plays a recording from its file, a piece at a time.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, ensure};
use move_core::{RestoreError, Terrain};
use move_nav::{Grid, NavMesh};
use move_scene::{Replay, ReplayError};
use serde::de::DeserializeOwned;

const PIECE_BYTES: usize = 1 << 20;
/// Far above the first save of the largest scene.
const ENTRY_MIB_MAX: usize = 2048;

/// What plays the steps.
pub(crate) trait Audience {
    /// Takes all the steps that there are for now.
    fn watch<T: Terrain + DeserializeOwned>(&mut self, replay: &mut Replay<'_, T>) -> anyhow::Result<()>;

    /// The file has ended, with this many bytes of an entry that was cut off.
    fn end<T: Terrain + DeserializeOwned>(&mut self, replay: &Replay<'_, T>, cut_bytes: usize);
}

struct Stream {
    file: File,
    bytes: Vec<u8>,
}

pub(crate) fn play(path: &Path, audience: &mut impl Audience) -> anyhow::Result<()> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    Stream { file, bytes: Vec::new() }.play(audience).with_context(|| format!("cannot replay {}", path.display()))
}

impl Stream {
    fn play(mut self, audience: &mut impl Audience) -> anyhow::Result<()> {
        self.read_more()?;
        loop {
            let error = match self.open::<Grid>() {
                Ok(replay) => return self.go_on(replay, audience),
                Err(error) => error,
            };
            if let Ok(replay) = self.open::<NavMesh>() {
                return self.go_on(replay, audience);
            }
            let may_be_unread = matches!(error, ReplayError::Unreadable { cause: RestoreError::Damaged, .. });
            if !may_be_unread || !self.read_more()? {
                return Err(error.into());
            }
        }
    }

    fn open<T: Terrain + DeserializeOwned>(&mut self) -> Result<Replay<'static, T>, ReplayError> {
        let replay = Replay::open(&self.bytes)?;
        let played_count = self.bytes.len() - replay.bytes_left();
        let replay = replay.continue_with(&[]);
        self.bytes.drain(..played_count);
        Ok(replay)
    }

    fn go_on<T: Terrain + DeserializeOwned>(
        mut self,
        mut paused: Replay<'static, T>,
        audience: &mut impl Audience,
    ) -> anyhow::Result<()> {
        loop {
            let mut replay = paused.continue_with(&self.bytes);
            audience.watch(&mut replay)?;
            let played_count = self.bytes.len() - replay.bytes_left();
            paused = replay.continue_with(&[]);
            self.bytes.drain(..played_count);
            if !self.read_more()? {
                audience.end(&paused, self.bytes.len());
                return Ok(());
            }
        }
    }

    /// At least doubles what waits, so that a large entry takes few tries. False at the end of the file.
    fn read_more(&mut self) -> anyhow::Result<bool> {
        ensure!(self.bytes.len() < ENTRY_MIB_MAX << 20, "an entry is damaged, or over {ENTRY_MIB_MAX} MiB");
        let count = PIECE_BYTES.max(self.bytes.len());
        Ok((&self.file).take(count as u64).read_to_end(&mut self.bytes)? > 0)
    }
}
