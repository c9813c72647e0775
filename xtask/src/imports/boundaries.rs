//! What each crate must not depend on, directly or through others, on any target: with every feature, and
//! for some also with none.

use std::collections::BTreeSet;

use anyhow::ensure;

use crate::shell;
use crate::workspace::{self, Member};

const SOCKETS: &[&str] = &["tokio", "mio", "socket2", "hyper", "tungstenite"];
const THREADS_AND_CLOCKS: &[&str] = &["rayon", "chrono", "jiff", "time"];
const SYSTEM_RANDOMNESS: &[&str] = &["getrandom"];
const PROTOBUF: &[&str] = &["prost", "protobuf"];
const FILE_FORMATS: &[&str] = &["csv", "png", "quick-xml", "serde_json", "tiled", "toml"];
/// The command line, pictures and bots.
const HARNESS: &[&str] = &["clap", "tracing-subscriber", "tiny-skia", "hdrhistogram", "rand_pcg"];

const ALL_FEATURES: &str = "--all-features";
const NO_FEATURES: &str = "--no-default-features";

struct Boundary {
    name: &'static str,
    /// The flag with which it is built.
    features: &'static str,
    /// The only crates of this workspace that it may use.
    may_use: &'static [&'static str],
    must_not_use: &'static [&'static [&'static str]],
    /// It owns no socket, thread or clock, and draws none of the system's randomness.
    is_pure: bool,
}

const fn pure(
    name: &'static str,
    may_use: &'static [&'static str],
    must_not_use: &'static [&'static [&'static str]],
) -> Boundary {
    Boundary { name, features: ALL_FEATURES, may_use, must_not_use, is_pure: true }
}

const BOUNDARIES: &[Boundary] = &[
    pure("action-system", &[], &[PROTOBUF, FILE_FORMATS]),
    pure("move-core", &[], &[PROTOBUF, FILE_FORMATS]),
    pure("move-nav", &["move-core"], &[PROTOBUF, FILE_FORMATS]),
    pure("move-net", &["move-core"], &[FILE_FORMATS]),
    pure("move-scene", &["move-core"], &[PROTOBUF, FILE_FORMATS]),
    pure("move-client", &["action-system", "move-core", "move-net"], &[FILE_FORMATS]),
    Boundary { features: NO_FEATURES, ..pure("move-client", &["move-core"], &[PROTOBUF, FILE_FORMATS]) },
    Boundary { features: "--features=heights,tiled", ..pure("move-assets", &["move-core", "move-nav"], &[PROTOBUF]) },
    // Workbooks need `zip`, which links the system's randomness for the sake of writing archives. We only read them.
    Boundary {
        is_pure: false,
        ..pure("move-assets", &["move-core", "move-nav"], &[PROTOBUF, SOCKETS, THREADS_AND_CLOCKS])
    },
    pure(
        "move-wasm",
        &["action-system", "move-assets", "move-client", "move-core", "move-nav", "move-net"],
        &[&["png", "tiled"]],
    ),
    Boundary {
        name: "move-server",
        features: ALL_FEATURES,
        may_use: &["move-core", "move-net"],
        must_not_use: &[HARNESS, FILE_FORMATS],
        is_pure: false,
    },
    Boundary {
        name: "move-cluster",
        features: ALL_FEATURES,
        may_use: &["move-core", "move-net", "move-server"],
        must_not_use: &[HARNESS],
        is_pure: false,
    },
    // Session keys are secrets, so these two do draw the system's randomness.
    Boundary {
        name: "move-ffi",
        features: ALL_FEATURES,
        may_use: &["move-assets", "move-client", "move-core", "move-nav", "move-net", "move-scene", "move-server"],
        must_not_use: &[SOCKETS, THREADS_AND_CLOCKS, &["clap", "tracing-subscriber"]],
        is_pure: false,
    },
    Boundary {
        name: "move-server",
        features: NO_FEATURES,
        may_use: &["move-core", "move-net"],
        must_not_use: &[SOCKETS, THREADS_AND_CLOCKS, HARNESS, FILE_FORMATS],
        is_pure: false,
    },
];

impl Boundary {
    fn breaches<'a>(&self, used: &BTreeSet<&'a str>, members: &[&str]) -> Vec<&'a str> {
        let is_barred = |name: &&str| {
            let is_stranger = members.contains(name) && *name != self.name && !self.may_use.contains(name);
            let is_system = [SOCKETS, THREADS_AND_CLOCKS, SYSTEM_RANDOMNESS].iter().any(|group| group.contains(name));
            is_stranger || (self.is_pure && is_system) || self.must_not_use.iter().any(|group| group.contains(name))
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
    for boundary @ &Boundary { name, features, .. } in BOUNDARIES {
        let mut tree = shell::cargo("tree", "");
        tree.args(["--package", name, features, "--target", "all", "--edges", "normal", "--prefix", "none"]);
        let tree = shell::read(tree.args(features.starts_with("--features").then_some(NO_FEATURES)))?;
        let used: BTreeSet<_> = tree.lines().filter_map(|line| line.split(' ').next()).collect();
        ensure!(used.contains(name), "cannot read what `cargo tree` printed for {name}");
        let breaches = boundary.breaches(&used, &members).join(", ");
        ensure!(
            breaches.is_empty(),
            "{name} must not depend on {breaches}; `cargo tree -p {name} {features}` shows how it does"
        );
        println!("ok: {name} keeps within its boundary, with {features}");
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

    #[test]
    fn a_server_may_use_tokio_only_with_its_features() {
        let servers = super::BOUNDARIES.iter().filter(|boundary| boundary.name == "move-server");
        let used = ["clap", "getrandom", "move-server", "tokio"].into();
        let breaches: Vec<_> = servers.map(|server| (server.features, server.breaches(&used, &[]))).collect();
        assert_eq!(breaches, [(super::ALL_FEATURES, vec!["clap"]), (super::NO_FEATURES, vec!["clap", "tokio"])]);
    }
}
