//! A new user's project, outside the checkout, and the files that the packages are made from.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, process};

use anyhow::{Context, ensure};

use crate::shell;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A file or folder of move-ffi.
pub(super) fn source(path: &str) -> PathBuf {
    shell::root().join("crates/move-ffi").join(path)
}

pub(super) fn town() -> PathBuf {
    shell::root().join("crates/server-harness/assets/town.map")
}

pub(super) fn scenario_hash() -> anyhow::Result<String> {
    Ok(fs::read_to_string(source("tests/scenario.hash"))?.trim().to_owned())
}

/// Fails with advice unless the program can be started.
pub(super) fn require(program: &str, how_to_get_it: &str) -> anyhow::Result<()> {
    let started = Command::new(program).arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status();
    ensure!(started.is_ok(), "this needs `{program}`. {how_to_get_it}");
    Ok(())
}

pub(super) fn write(file: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    fs::create_dir_all(file.parent().context("the file is in no folder")?)?;
    fs::write(file, contents).with_context(|| format!("cannot write {}", file.display()))
}

/// Copies a file or a whole folder. In manifests, it fills in the version.
pub(super) fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    if from.is_dir() {
        return shell::files_under(from)?.iter().try_for_each(|file| copy(file, &to.join(file.strip_prefix(from)?)));
    }
    let bytes = fs::read(from).with_context(|| format!("cannot read {}", from.display()))?;
    match from.extension().is_some_and(|it| it == "xml" || it == "json" || it == "csproj") {
        true => write(to, String::from_utf8(bytes)?.replace("@VERSION@", VERSION)),
        false => write(to, bytes),
    }
}

pub(super) fn copy_licences(folder: &Path) -> anyhow::Result<()> {
    ["LICENSE-APACHE", "LICENSE-MIT"].iter().try_for_each(|name| copy(&shell::root().join(name), &folder.join(name)))
}

/// A README for a package, where links into the checkout would lead nowhere. They become paths.
pub(super) fn readme_for_package(language: &str) -> anyhow::Result<String> {
    let text = fs::read_to_string(source(language).join("README.md"))?;
    let mut pieces = text.split("](");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (target, rest) = piece.split_once(')').context("a link has no end")?;
        if target.contains("://") {
            result += &format!("]({piece}");
            continue;
        }
        let mut path = vec!["crates", "move-ffi", language];
        for part in target.split('/') {
            match part {
                ".." => _ = path.pop(),
                _ => path.push(part),
            }
        }
        result.remove(result.rfind('[').context("a link has no start")?);
        result += &format!(" (`{}` in the checkout){rest}", path.join("/"));
    }
    Ok(result)
}

/// A program in a page of the docs, and what the `text` block after it says that it prints.
pub(super) struct Example {
    pub(super) code: String,
    output: String,
}

impl Example {
    pub(super) fn of(page: &Path, language: &str) -> anyhow::Result<Self> {
        Self::after("", page, language)
    }

    /// The first that comes after a heading.
    pub(super) fn after(heading: &str, page: &Path, language: &str) -> anyhow::Result<Self> {
        let text = fs::read_to_string(page)?;
        let (_, text) = text.split_once(heading).with_context(|| format!("{} has no {heading}", page.display()))?;
        let block = |text: &'_ str, language: &str| {
            let (code, rest) = text.split_once(&format!("```{language}\n"))?.1.split_once("```")?;
            Some((code.to_owned(), rest.to_owned()))
        };
        let example =
            block(text, language).and_then(|(code, rest)| Some(Self { code, output: block(&rest, "text")?.0 }));
        example.with_context(|| format!("{} has no example in {language} with its output", page.display()))
    }

    pub(super) fn check(&self, program: &mut Command) -> anyhow::Result<()> {
        let printed = shell::read(program)?;
        ensure!(
            printed.lines().eq(self.output.lines()),
            "an example printed\n{printed}and its page says\n{}",
            self.output
        );
        Ok(())
    }
}

/// It is removed when dropped.
pub(super) struct Project(pub(super) PathBuf);

impl Project {
    pub(super) fn new(name: &str) -> anyhow::Result<Self> {
        let folder = env::temp_dir().join(format!("surefoot-{name}-{}", process::id()));
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder))
    }

    pub(super) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        command
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}
