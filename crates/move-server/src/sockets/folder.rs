//! The data folder. A file in it is replaced whole or not at all, and the one before is kept.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use move_core::RestoreError;
use move_core::save::Format;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) struct Folder {
    path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let cannot = || format!("cannot use the data folder {}", path.display());
        fs::create_dir_all(path).with_context(cannot)?;
        let lock = File::create(path.join("lock")).with_context(cannot)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!("another server is using the data folder {}", path.display()),
            locked => locked.with_context(cannot)?,
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub(super) fn write(&self, name: &str, format: Format, contents: &impl Serialize) -> anyhow::Result<()> {
        let path = self.path.join(name);
        let [newer, older] = ["new", "old"].map(|ending| path.with_extension(ending));
        let replace = || {
            let mut options = OpenOptions::new();
            // Session keys are secrets.
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let mut file = options.write(true).create(true).truncate(true).open(&newer)?;
            file.write_all(&format.seal(contents))?;
            file.sync_all()?;
            if path.exists() {
                fs::rename(&path, &older)?;
            }
            fs::rename(&newer, &path)?;
            if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
        };
        replace().with_context(|| format!("cannot write {}", path.display()))
    }

    /// The newest that is sound, if there is any. `on_damage` is called if that is the one before.
    pub(super) fn read<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        format: Format,
        on_damage: impl FnOnce(),
    ) -> anyhow::Result<Option<T>> {
        let path = self.path.join(name);
        let older = path.with_extension("old");
        let open = |path: &Path| match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => anyhow::Ok(Some(
                format.open::<T, T>(&bytes.with_context(|| format!("cannot read {}", path.display()))?),
            )),
        };
        let cannot =
            |path: &Path| format!("cannot open {}; to start afresh, move the data folder away", path.display());
        let damage = match open(&path)? {
            Some(Ok(contents)) => return Ok(Some(contents)),
            // A crash can come between the two renamings.
            None => return open(&older)?.transpose().with_context(|| cannot(&older)),
            Some(Err(later @ (RestoreError::UnknownVersion { .. } | RestoreError::UnknownContents { .. }))) => {
                return Err(later).with_context(|| cannot(&path));
            }
            Some(Err(damage)) => damage,
        };
        let Some(Ok(contents)) = open(&older)? else {
            return Err(damage).context("there is no sound one before it").with_context(|| cannot(&path));
        };
        // Or the next write would put it in the place of the sound one.
        let aside = path.with_extension("damaged");
        fs::rename(&path, &aside).with_context(|| cannot(&path))?;
        tracing::error!("{}: {damage}. It is now {}, and the one before is used", path.display(), aside.display());
        on_damage();
        Ok(Some(contents))
    }
}
