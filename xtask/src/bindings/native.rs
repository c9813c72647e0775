//! The native libraries that go into the packages.

use std::env::consts;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, ensure};
use serde_json::Value;

use crate::harness::Build;
use crate::shell;

/// A platform under each of its names.
#[derive(Debug, Clone, Copy)]
pub(super) struct Platform {
    /// Ours, which is also the folder in the jar.
    pub(super) name: &'static str,
    /// .NET's runtime identifier.
    pub(super) runtime: &'static str,
    /// Unity's group, platform and processor.
    pub(super) unity: [&'static str; 3],
    pub(super) file: &'static str,
}

const fn platform(name: &'static str, runtime: &'static str, unity: [&'static str; 3], file: &'static str) -> Platform {
    Platform { name, runtime, unity, file }
}

const PLATFORMS: [Platform; 9] = [
    platform("linux-x86_64", "linux-x64", ["Standalone", "Linux64", "x86_64"], "libmove_ffi.so"),
    // Unity has no such player.
    platform("linux-aarch64", "linux-arm64", ["", "", ""], "libmove_ffi.so"),
    platform("windows-x86_64", "win-x64", ["Standalone", "Win64", "x86_64"], "move_ffi.dll"),
    platform("macos-x86_64", "osx-x64", ["Standalone", "OSXUniversal", "x86_64"], "libmove_ffi.dylib"),
    platform("macos-aarch64", "osx-arm64", ["Standalone", "OSXUniversal", "ARM64"], "libmove_ffi.dylib"),
    platform("android-aarch64", "android-arm64", ["Android", "Android", "ARM64"], "libmove_ffi.so"),
    platform("android-arm", "android-arm", ["Android", "Android", "ARMv7"], "libmove_ffi.so"),
    platform("android-x86_64", "android-x64", ["Android", "Android", "X86_64"], "libmove_ffi.so"),
    platform("ios-aarch64", "ios-arm64", ["iPhone", "iOS", "ARM64"], "libmove_ffi.a"),
];

fn named(name: &str) -> anyhow::Result<Platform> {
    let known = || format!("there is no platform {name}; these are known: {}", PLATFORMS.map(|it| it.name).join(", "));
    PLATFORMS.into_iter().find(|platform| platform.name == name).with_context(known)
}

/// A library, and what it was built for.
#[derive(Debug, Clone)]
pub(super) struct Extra(pub(super) Platform, pub(super) PathBuf);

impl FromStr for Extra {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (name, file) = text.split_once('=').context("it has no `=`")?;
        let platform = named(name)?;
        ensure!(std::path::Path::new(file).is_file(), "{file} is not a file");
        Ok(Self(platform, file.into()))
    }
}

pub(super) struct Libraries {
    /// This machine's.
    pub(super) shared: PathBuf,
    pub(super) archive: PathBuf,
    /// One for each platform. One that was given replaces this machine's.
    pub(super) all: Vec<Extra>,
}

impl Libraries {
    pub(super) fn build(build: Build, extras: &[Extra]) -> anyhow::Result<Self> {
        let mut cargo = shell::cargo("build", "");
        cargo.args(["--lib", "--message-format", "json-render-diagnostics"]).args(build.flags("move-ffi"));
        let messages = shell::read(&mut cargo)?;
        let mut messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let artifact = messages.rfind(|message| message["target"]["name"] == "move_ffi").unwrap_or_default();
        let file = |endings: &[&str]| {
            let mut files = artifact["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
            files
                .find(|file| endings.iter().any(|end| file.ends_with(end)))
                .map(PathBuf::from)
                .context("cargo built no library")
        };
        let shared = file(&[consts::DLL_SUFFIX])?;
        let host = named(&format!("{}-{}", consts::OS, consts::ARCH))?;
        let mut all = extras.to_vec();
        if all.iter().all(|extra| extra.0.name != host.name) {
            all.push(Extra(host, shared.clone()));
        }
        Ok(Self { shared, archive: file(&["move_ffi.a", "move_ffi.lib"])?, all })
    }
}
