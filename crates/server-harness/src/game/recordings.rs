//! The files of one scene's recordings: `NAME` is the newest, then `NAME.old`, then `NAME.old.N` from the highest N down.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Even if they are small and new, as after a loop of crashes.
const FILES_KEPT_MAX: usize = 10_000;

#[derive(Debug, Clone)]
pub(crate) struct Recordings {
    pub(crate) path: PathBuf,
}

/// How much of the numbered files is kept.
#[derive(Debug, Clone, Copy)]
pub(super) struct Keeping {
    pub(super) bytes: u64,
    pub(super) age: Duration,
}

impl Recordings {
    /// Those that there are, oldest first.
    pub(crate) fn list(&self) -> io::Result<Vec<PathBuf>> {
        let newest = [self.previous(), self.path.clone()].into_iter().filter(|path| path.is_file());
        Ok(self.numbered()?.into_iter().map(|(_, path)| path).chain(newest).collect())
    }

    /// Starts the next file. The one before is never wiped: it may be that of a crash.
    pub(super) fn begin(&self, keeping: Keeping) -> io::Result<File> {
        if fs::metadata(&self.path).is_ok_and(|old| old.is_file() && old.len() > 0) {
            let previous = self.previous();
            if previous.exists() {
                let number = self.numbered()?.last().map_or(1, |(number, _)| number.saturating_add(1));
                fs::rename(&previous, previous.with_added_extension(format!("{number:06}")))?;
            }
            fs::rename(&self.path, previous)?;
            self.prune(keeping)?;
        }
        File::create(&self.path)
    }

    fn previous(&self) -> PathBuf {
        self.path.with_added_extension("old")
    }

    fn numbered(&self) -> io::Result<Vec<(u64, PathBuf)>> {
        let previous = self.previous();
        let folder = previous.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."));
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = previous.with_file_name(entry?.file_name());
            let number = path.extension().and_then(|digits| digits.to_str()?.parse().ok());
            files.extend(number.filter(|_| path.file_stem() == previous.file_name()).map(|number| (number, path)));
        }
        files.sort();
        Ok(files)
    }

    fn prune(&self, keeping: Keeping) -> io::Result<()> {
        let mut bytes = fs::metadata(self.previous())?.len();
        for (newer_count, (_, path)) in self.numbered()?.into_iter().rev().enumerate() {
            let file = fs::metadata(&path)?;
            bytes += file.len();
            let is_old = file.modified()?.elapsed().is_ok_and(|age| age > keeping.age);
            if is_old || bytes > keeping.bytes || newer_count >= FILES_KEPT_MAX {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::time::SystemTime;

    use super::*;

    #[test]
    fn the_oldest_go_when_they_are_too_many_bytes_or_too_old() {
        let folder = tempfile::tempdir().unwrap();
        let recordings = Recordings { path: folder.path().join("run.rec") };
        let keeping = Keeping { bytes: 30, age: Duration::from_secs(3600) };
        fs::write(folder.path().join("run.rec.1"), "another scene's").unwrap();
        let contents = || recordings.list().unwrap().iter().map(|path| fs::read(path).unwrap()[0]).collect::<Vec<_>>();
        for run in 0..6 {
            recordings.begin(keeping).unwrap().write_all(&[run; 10]).unwrap();
        }
        assert_eq!(contents(), [2, 3, 4, 5]);

        let aged = File::options().write(true).open(&recordings.list().unwrap()[1]).unwrap();
        aged.set_modified(SystemTime::now() - 2 * keeping.age).unwrap();
        recordings.begin(Keeping { bytes: 1000, ..keeping }).unwrap().write_all(&[6]).unwrap();
        assert_eq!(contents(), [2, 4, 5, 6]);
        assert!(folder.path().join("run.rec.1").exists());
    }
}
