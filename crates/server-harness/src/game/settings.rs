//! What the built-in game puts in its scenes.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use move_core::Rules;
use serde::Deserialize;

/// The `[game]` table of a settings file.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// A `.map`, a `.tmx` or a navigation mesh. Default: the built-in town. Only `serve` loads it: others bring their own grid.
    pub(crate) map: Option<PathBuf>,
    /// How many scenes there are of that map, each on its own thread. Default 1.
    pub scenes: u32,
    /// Wandering units in each scene. Default 0.
    pub npcs: u32,
    /// How far a player sees. Default 3,000.
    pub view_radius: u32,
    /// How strictly players are judged: one of [`Rules::PRESETS`]. Default `default`.
    pub preset: String,
    /// Obey what would be refused. Default false.
    pub observe_only: bool,
    /// Decides where units start and how they wander. Default 1.
    pub seed: u64,
    /// Where to record scene 0. Scene n goes to the same name with `.n` added. Default none.
    pub record: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            map: None,
            scenes: 1,
            npcs: 0,
            view_radius: 3000,
            preset: "default".to_owned(),
            observe_only: false,
            seed: 1,
            record: None,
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
        ];
        for (key, value, low, high) in ranges {
            ensure!((low..=high).contains(&value), "`game.{key}` is {value}, and must be from {low} to {high}");
        }
        self.rules().map(drop)
    }

    pub(super) fn rules(&self) -> anyhow::Result<Rules> {
        let unknown =
            || format!("`game.preset` is {:?}, and must be one of {}", self.preset, Rules::PRESETS.join(", "));
        let mut rules = Rules::preset(&self.preset).with_context(unknown)?;
        rules.observe_only = self.observe_only;
        Ok(rules)
    }
}
