//! The settings file of `serve`, `gateway` and `node`.

use std::path::Path;

use anyhow::Context;
use serde::Deserialize;

use crate::maps::MapTable;
use crate::{game, input, server};

const FILE_MIB_MAX: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SettingsFile {
    pub(crate) server: server::Settings,
    pub(crate) game: game::Settings,
    pub(crate) map: MapTable,
    pub(crate) dungeon_map: MapTable,
    #[cfg(feature = "cluster")]
    pub(crate) cluster: move_cluster::Settings,
}

impl SettingsFile {
    /// Its paths count from its own folder.
    pub(crate) fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || anyhow::Ok(toml::from_str(&input::read_text(path, FILE_MIB_MAX)?)?);
        let mut file: Self = read().with_context(|| format!("cannot read the settings in {}", path.display()))?;
        let Self { server, game, map, dungeon_map, .. } = &mut file;
        let maps = [&mut game.map, &mut game.dungeon].into_iter().flatten();
        let others = [&mut game.record, &mut server.data, &mut map.heights, &mut dungeon_map.heights];
        let tls = server.tls.iter_mut().flat_map(|tls| [&mut tls.certificate, &mut tls.key]);
        let is_file = |named: &Path| named != Path::new("courtyard") || path.with_file_name(named).exists();
        for named in maps.filter(|named| is_file(named)).chain(others.into_iter().flatten()).chain(tls) {
            *named = path.with_file_name(&*named);
        }
        #[cfg(feature = "cluster")]
        {
            let move_cluster::Settings { tls, credentials, .. } = &mut file.cluster;
            let tls = tls.iter_mut().flat_map(|tls| [&mut tls.authority, &mut tls.certificate, &mut tls.key]);
            tls.chain([credentials]).flatten().for_each(|named| *named = path.with_file_name(&*named));
        }
        Ok(file)
    }
}

#[cfg(all(test, feature = "cluster"))]
mod tests {
    use super::*;

    /// They listen beyond loopback, so they are checked and not served.
    #[test]
    fn the_manuals_settings_are_valid() {
        for page in ["production.md", "cluster.md"] {
            let text = std::fs::read_to_string(format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            let example = text.split("```toml").nth(1).unwrap().split("```").next().unwrap();
            let file: SettingsFile = toml::from_str(example).unwrap();
            assert!(file.server.logins);
            file.server.validate().unwrap();
            file.cluster.validate().unwrap();
        }
    }
}
