//! What all trials are told.

use std::ffi::OsString;
use std::fmt::Display;
use std::net::SocketAddr;
use std::path::PathBuf;

use move_nav::AnyMap;
use serde::Serialize;

use crate::maps::MapFlags;
use crate::swarm::{LinkFlags, Swarm};

/// A server stops by itself this long after its trial should have ended.
const SPARE_SECONDS: u32 = 90;

pub(crate) struct Plan {
    pub(crate) map: Option<PathBuf>,
    pub(crate) map_flags: MapFlags,
    pub(crate) record: Option<PathBuf>,
    pub(crate) link: LinkFlags,
    pub(crate) bots: u32,
    pub(crate) seconds: u32,
    pub(crate) is_json: bool,
}

impl Plan {
    pub(super) fn load_map(&self) -> anyhow::Result<AnyMap> {
        self.map_flags.load_any(self.map.as_deref())
    }

    pub(super) fn swarm(&self, server: SocketAddr) -> Swarm {
        let mut swarm = self.link.swarm(server, self.bots, self.seconds);
        // The server is what is under test, and the bots share its machine.
        swarm.tracks_others = false;
        swarm
    }

    pub(super) fn serve_flags(&self) -> Vec<OsString> {
        let mut flags = vec!["--seconds".into(), (self.seconds + SPARE_SECONDS).to_string().into()];
        for (flag, path) in [("--map", &self.map), ("--record", &self.record)] {
            flags.extend(path.iter().flat_map(|path| [flag.into(), path.into()]));
        }
        flags.extend(self.map_flags.arguments());
        flags
    }

    pub(super) fn print(&self, report: &(impl Serialize + Display)) -> anyhow::Result<()> {
        println!("{}", if self.is_json { serde_json::to_string(report)? } else { report.to_string() });
        Ok(())
    }
}
