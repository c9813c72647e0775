//! What each crate must not depend on, directly or through others, with any feature and on any target.

use std::collections::BTreeSet;

use anyhow::ensure;

use crate::shell;
use crate::workspace::{self, Member};

/// Sockets, threads, clocks and the system's randomness, which no library owns.
const SYSTEM: &[&str] =
    &["tokio", "mio", "socket2", "hyper", "tungstenite", "rayon", "chrono", "jiff", "time", "getrandom"];
const PROTOBUF: &[&str] = &["prost", "protobuf"];
const FILE_FORMATS: &[&str] = &["csv", "png", "quick-xml", "serde_json", "tiled", "toml"];

struct Boundary {
    name: &'static str,
    /// The only crates of this workspace that it may use.
    may_use: &'static [&'static str],
    must_not_use: &'static [&'static [&'static str]],
}

const BOUNDARIES: &[Boundary] = &[
    Boundary { name: "action-system", may_use: &[], must_not_use: &[SYSTEM, PROTOBUF, FILE_FORMATS] },
    Boundary { name: "move-core", may_use: &[], must_not_use: &[SYSTEM, PROTOBUF, FILE_FORMATS] },
    Boundary { name: "move-nav", may_use: &["move-core"], must_not_use: &[SYSTEM, PROTOBUF, FILE_FORMATS] },
    Boundary { name: "move-net", may_use: &["move-core"], must_not_use: &[SYSTEM, FILE_FORMATS] },
    Boundary { name: "move-scene", may_use: &["move-core"], must_not_use: &[SYSTEM, PROTOBUF, FILE_FORMATS] },
    Boundary {
        name: "move-client",
        may_use: &["action-system", "move-core"],
        must_not_use: &[SYSTEM, PROTOBUF, FILE_FORMATS],
    },
    Boundary { name: "move-assets", may_use: &["move-core", "move-nav"], must_not_use: &[SYSTEM, PROTOBUF] },
    Boundary {
        name: "move-wasm",
        may_use: &["action-system", "move-assets", "move-client", "move-core", "move-nav", "move-net"],
        must_not_use: &[SYSTEM, &["png", "tiled"]],
    },
];

impl Boundary {
    fn breaches<'a>(&self, used: &BTreeSet<&'a str>, members: &[&str]) -> Vec<&'a str> {
        let is_barred = |name: &&str| {
            let is_stranger = members.contains(name) && *name != self.name && !self.may_use.contains(name);
            is_stranger || self.must_not_use.iter().any(|group| group.contains(name))
        };
        used.iter().copied().filter(is_barred).collect()
    }
}

pub(super) fn check() -> anyhow::Result<()> {
    let members = workspace::members()?;
    for Member { name, .. } in members.iter().filter(|member| member.is_library) {
        ensure!(BOUNDARIES.iter().any(|boundary| boundary.name == name), "{name} has no entry in {}", file!());
    }
    let members: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
    for boundary @ &Boundary { name, .. } in BOUNDARIES {
        let mut tree = shell::cargo("tree", "");
        tree.args(["--package", name, "--all-features", "--target", "all", "--edges", "normal", "--prefix", "none"]);
        let tree = shell::read(&mut tree)?;
        let used: BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        ensure!(used.contains(name), "cannot read what `cargo tree` printed for {name}");
        let breaches = boundary.breaches(&used, &members).join(", ");
        ensure!(
            breaches.is_empty(),
            "{name} must not depend on {breaches}; `cargo tree -p {name} --all-features` shows how it does"
        );
        println!("ok: {name} keeps within its boundary");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_client_that_knows_the_scene_or_a_socket_is_caught() {
        let client = super::BOUNDARIES.iter().find(|boundary| boundary.name == "move-client").unwrap();
        let used = ["fixed", "move-client", "move-core", "move-scene", "tokio"].into();
        assert_eq!(client.breaches(&used, &["move-client", "move-core", "move-scene"]), ["move-scene", "tokio"]);
    }
}
