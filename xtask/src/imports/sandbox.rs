//! A folder outside the checkout, with new projects that all share one build folder.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::shell;
use crate::workspace::{self, Member};

/// It is removed when dropped.
pub(super) struct Sandbox {
    pub(super) folder: PathBuf,
    pub(super) members: Vec<Member>,
    target: PathBuf,
}

impl Sandbox {
    pub(super) fn new() -> anyhow::Result<Self> {
        let (members, target) = (workspace::members()?, workspace::target()?.join("imports"));
        let folder = env::temp_dir().join(format!("surefoot-imports-{}", process::id()));
        fs::create_dir(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder, members, target })
    }

    /// The crates that a project can depend on.
    pub(super) fn libraries(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_library)
    }

    /// A cargo that sees nothing of the checkout's settings.
    pub(super) fn cargo(&self, folder: &Path) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.current_dir(folder).env("CARGO_TARGET_DIR", &self.target);
        command.env("CARGO_PROFILE_DEV_DEBUG", "false").env("CARGO_INCREMENTAL", "0");
        command
    }

    /// A new library project. `tables` follows the line `[dependencies]`.
    pub(super) fn project(&self, tables: &str, source: &str) -> anyhow::Result<PathBuf> {
        let project = self.folder.join("project");
        if project.exists() {
            fs::remove_dir_all(&project)?;
        }
        fs::create_dir_all(project.join("src"))?;
        let head = "[package]\nname = \"newcomer\"\nedition = \"2024\"\n[workspace]\n[dependencies]";
        fs::write(project.join("Cargo.toml"), format!("{head}\n{tables}\n"))?;
        fs::write(project.join("src/lib.rs"), source)?;
        Ok(project)
    }

    /// A git repository of the checkout as it is now, committed or not. Returns its folder and its URL.
    pub(super) fn repository(&self) -> anyhow::Result<(PathBuf, String)> {
        let copy = shell::scratch("imports-repository")?;
        let git = |folder: &Path| {
            let mut command = Command::new("git");
            command.current_dir(folder).args([
                "-c",
                "user.name=xtask",
                "-c",
                "user.email=",
                "-c",
                "commit.gpgsign=false",
            ]);
            command
        };
        let files =
            shell::read(git(shell::root()).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]))?;
        for file in files.split('\0').filter(|file| shell::root().join(file).is_file()) {
            fs::create_dir_all(copy.join(file).parent().unwrap_or(&copy))?;
            fs::copy(shell::root().join(file), copy.join(file))?;
        }
        for step in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message", "Snapshot"]] {
            shell::run(git(&copy).args(step))?;
        }
        let url = format!("file:///{}", copy.display().to_string().replace('\\', "/").trim_start_matches('/'));
        Ok((copy, url))
    }

    /// Unpacks what `cargo package` makes, and returns a manifest table that puts it in the place of crates.io.
    pub(super) fn packages(&self) -> anyhow::Result<String> {
        let published: Vec<_> = self.members.iter().filter(|member| member.is_published).collect();
        let mut package = shell::cargo("package", "");
        package.args(["--quiet", "--no-verify", "--allow-dirty", "--target-dir"]).arg(&self.target);
        shell::run(package.args(published.iter().flat_map(|member| ["--package", &member.name])))?;
        let mut patches = "[patch.crates-io]\n".to_owned();
        for member in published {
            let archive = self.target.join(format!("package/{}-{}.crate", member.name, member.version));
            shell::run(Command::new("tar").current_dir(&self.folder).arg("-xmzf").arg(archive))?;
            for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
                ensure!(
                    self.unpacked(member).join(licence).is_file(),
                    "the package of {} lacks {licence}",
                    member.name
                );
            }
            patches += &format!("{} = {{ path = '{}' }}\n", member.name, self.unpacked(member).display());
        }
        Ok(patches)
    }

    pub(super) fn unpacked(&self, member: &Member) -> PathBuf {
        self.folder.join(format!("{}-{}", member.name, member.version))
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.folder);
    }
}
