//! What the built-in game puts in its scenes.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use move_core::Rules;
use serde::Deserialize;

use super::recordings::Recordings;

/// The `[game]` table of a settings file.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// A `.map`, a `.tmx` or a navigation mesh. Default: the built-in town. Only `serve` loads it: others bring their own grid.
    pub(crate) map: Option<PathBuf>,
    /// The map of the instances that players open. Default none. Only `serve` loads it.
    pub(crate) dungeon: Option<PathBuf>,
    /// How many scenes there are of `map`. Default 1.
    pub scenes: u32,
    /// Wandering units in each scene. Default 0.
    pub npcs: u32,
    /// How far a player sees. Default 3,000.
    pub view_radius: u32,
    /// The most units that a player sees at once. By default there is no cap.
    pub view_cap: Option<u32>,
    /// How strictly players are judged: one of [`Rules::PRESETS`]. Default `default`.
    pub preset: String,
    /// Obey what would be refused. Default false.
    pub observe_only: bool,
    /// Decides where units start and how they wander. Default 1.
    pub seed: u64,
    /// Where to record scene 0. Scene n goes to the same name with `.n` added. Default none.
    pub record: Option<PathBuf>,
    /// A recording goes on in a new file after this much. Default 256.
    pub record_file_mib: u32,
    /// Or after this long. Default 3,600.
    pub record_file_seconds: u32,
    /// A scene's oldest files are deleted beyond this much, though never the newest two. Default 4,096.
    pub record_keep_mib: u32,
    /// Or beyond this age. Default 7.
    pub record_keep_days: u32,
    /// A player may change scene three times at once, and then once in this time. Default 10,000.
    pub hop_ms: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            map: None,
            scenes: 1,
            npcs: 0,
            view_radius: 3000,
            view_cap: None,
            preset: "default".to_owned(),
            observe_only: false,
            seed: 1,
            record: None,
            record_file_mib: 256,
            record_file_seconds: 3600,
            record_keep_mib: 4096,
            record_keep_days: 7,
            hop_ms: 10_000,
            dungeon: None,
        }
    }
}

impl Settings {
    /// Checks every value.
    ///
    /// # Errors
    /// The first that is wrong, with its key.
    pub fn validate(&self) -> anyhow::Result<()> {
        let ranges = [
            ("scenes", self.scenes, 1, 256),
            ("npcs", self.npcs, 0, 1_000_000),
            ("view_radius", self.view_radius, 0, 1_000_000_000),
            ("record_file_mib", self.record_file_mib, 1, 1 << 20),
            ("record_file_seconds", self.record_file_seconds, 1, 31_536_000),
            ("record_keep_mib", self.record_keep_mib, 0, 1 << 30),
            ("record_keep_days", self.record_keep_days, 0, 36_500),
            ("hop_ms", self.hop_ms, 0, 86_400_000),
        ];
        for (key, value, low, high) in ranges {
            ensure!((low..=high).contains(&value), "`game.{key}` is {value}, and must be from {low} to {high}");
        }
        self.rules().map(drop)
    }

    pub(super) fn recordings_of(&self, scene: u32) -> Option<Recordings> {
        let path = self.record.as_ref()?;
        Some(Recordings { path: if scene == 0 { path.clone() } else { path.with_added_extension(scene.to_string()) } })
    }

    pub(super) fn rules(&self) -> anyhow::Result<Rules> {
        let unknown =
            || format!("`game.preset` is {:?}, and must be one of {}", self.preset, Rules::PRESETS.join(", "));
        let mut rules = Rules::preset(&self.preset).with_context(unknown)?;
        rules.observe_only = self.observe_only;
        Ok(rules)
    }
}
