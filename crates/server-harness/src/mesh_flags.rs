//! The flags that say how to read a navigation mesh.

use std::ffi::OsString;

use anyhow::Context;
use move_assets::MeshSettings;
use move_nav::Area;

/// For `#[command(flatten)]`.
#[derive(Debug, Clone, Default, clap::Args)]
pub(crate) struct MeshFlags {
    /// World units to one of the mesh file's [default: 100].
    #[arg(long, value_name = "UNITS")]
    scale: Option<f64>,
    /// Negates the mesh's x, for an exporter that changed the handedness.
    #[arg(long)]
    mirror: bool,
    /// An area of the mesh that is water. It may be given more than once, as may the next three.
    #[arg(long, value_name = "AREA")]
    water_area: Vec<u16>,
    /// An area that starts shut.
    #[arg(long, value_name = "AREA")]
    shut_area: Vec<u16>,
    /// An area whose links are teleports, not jumps.
    #[arg(long, value_name = "AREA")]
    teleport_area: Vec<u16>,
    /// What routes pay for distance in an area, from 100 to 100000.
    #[arg(long, value_name = "AREA=PERCENT", value_parser = parse_cost)]
    area_cost: Vec<(u16, u32)>,
    /// Leaves out the Detour polygons and links that have any of these flags.
    #[arg(long, value_name = "BITS")]
    excluded_flags: Option<u16>,
    /// How far apart in height two edges may be and still be joined, in world units [default: by the file].
    #[arg(long, value_name = "UNITS")]
    step_height: Option<u32>,
}

fn parse_cost(text: &str) -> anyhow::Result<(u16, u32)> {
    let cost = text.split_once('=').and_then(|(area, percent)| Some((area.parse().ok()?, percent.parse().ok()?)));
    cost.context("expected an area and a percentage, such as 3=250")
}

impl MeshFlags {
    /// The settings for `move_assets::read_mesh`.
    pub(crate) fn settings(&self) -> MeshSettings {
        let mut settings = MeshSettings::default();
        settings.scale = self.scale.unwrap_or(settings.scale);
        settings.mirror = self.mirror;
        settings.teleport_areas.extend(&self.teleport_area);
        settings.excluded_flags = self.excluded_flags.unwrap_or_default();
        settings.step_height = self.step_height;
        for &area in &self.water_area {
            settings.areas.insert(area, Area::WATER);
        }
        for &area in &self.shut_area {
            settings.areas.entry(area).or_default().is_open = false;
        }
        for &(area, percent) in &self.area_cost {
            settings.areas.entry(area).or_default().cost_percent = percent;
        }
        settings
    }

    /// The flags that were given, to pass on to another process.
    pub(crate) fn arguments(&self) -> Vec<OsString> {
        let mut flags: Vec<String> = self.scale.iter().map(|scale| format!("--scale={scale}")).collect();
        flags.extend(self.mirror.then(|| "--mirror".to_owned()));
        flags.extend(self.water_area.iter().map(|area| format!("--water-area={area}")));
        flags.extend(self.shut_area.iter().map(|area| format!("--shut-area={area}")));
        flags.extend(self.teleport_area.iter().map(|area| format!("--teleport-area={area}")));
        flags.extend(self.area_cost.iter().map(|(area, percent)| format!("--area-cost={area}={percent}")));
        flags.extend(self.excluded_flags.map(|bits| format!("--excluded-flags={bits}")));
        flags.extend(self.step_height.map(|height| format!("--step-height={height}")));
        flags.into_iter().map(OsString::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};

    use super::*;

    #[test]
    fn flags_become_settings_and_are_passed_on_as_they_were_given() {
        let given = "--scale=91.44 --mirror --water-area=1 --water-area=4 --shut-area=4 --teleport-area=5 \
                     --area-cost=1=250 --excluded-flags=16 --step-height=40";
        let command = MeshFlags::augment_args(clap::Command::new("probe").no_binary_name(true));
        let flags = MeshFlags::from_arg_matches(&command.get_matches_from(given.split(' '))).unwrap();
        assert_eq!(flags.arguments(), given.split(' ').collect::<Vec<_>>());
        let areas = [(1, Area::WATER.with_cost_percent(250)), (4, Area::WATER.with_open(false))];
        assert_eq!(flags.settings().areas, areas.into());
    }
}
