//! The Unity package. It holds the C# as source, so that a build for iOS can link the library statically.

use std::collections::BTreeSet;
use std::path::Path;

use super::native::{Extra, Libraries, Platform};
use super::project::{copy, copy_licences, readme_for_package, source, write};
use crate::shell;

pub(super) fn build(classes: &Path, libraries: &Libraries, package: &Path) -> anyhow::Result<()> {
    copy(&source("csharp/unity"), package)?;
    write(&package.join("README.md"), &readme_for_package("csharp")?)?;
    copy(classes, &package.join("Runtime/Core"))?;
    copy_licences(package)?;
    let mut plugins = Vec::new();
    for Extra(platform, file) in libraries.all.iter().filter(|extra| !extra.0.unity[0].is_empty()) {
        let path = Path::new("Runtime/Plugins").join(platform.name).join(platform.file);
        copy(file, &package.join(&path))?;
        plugins.push((path, platform));
    }

    // Unity ignores a file or a folder of a package that has no .meta. It never imports a folder whose name ends in ~.
    let files = shell::files_under(package)?;
    let paths = files.iter().filter_map(|file| file.strip_prefix(package).ok()).flat_map(Path::ancestors);
    let assets: BTreeSet<_> =
        paths.filter(|path| !path.starts_with("Samples~") && path.file_name().is_some()).collect();
    for asset in assets {
        let importer = match plugins.iter().find(|(path, _)| path == asset) {
            Some((_, platform)) => plugin_importer(platform),
            None if package.join(asset).is_dir() => "folderAsset: yes\n".to_owned(),
            None => String::new(),
        };
        let meta = format!("fileFormatVersion: 2\nguid: {:032x}\n{importer}", guid(asset));
        write(&package.join(asset).with_added_extension("meta"), meta)?;
    }
    Ok(())
}

/// Scenes name a script by this, so it must be the same in every release. It is FNV-1a of the path.
fn guid(asset: &Path) -> u128 {
    let name = format!("dev.surefoot/{}", asset.display()).replace('\\', "/");
    let step = |hash: u128, byte| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b);
    name.bytes().fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, step)
}

fn plugin_importer(platform: &Platform) -> String {
    let [group, name, processor] = platform.unity;
    let entry = |key: &str, is_enabled: bool, settings: &str| {
        format!(
            "  - first:\n      {key}\n    second:\n      enabled: {}\n      settings: {{{settings}}}\n",
            u8::from(is_enabled)
        )
    };
    let system = match name {
        "Linux64" => "Linux",
        "Win64" => "Windows",
        "OSXUniversal" => "OSX",
        _ => "AnyOS",
    };
    let entries = [
        entry("Any: ", false, ""),
        entry(
            "Editor: Editor",
            group == "Standalone",
            &format!("CPU: {processor}, DefaultValueInitialized: true, OS: {system}"),
        ),
        entry(&format!("{group}: {name}"), true, &format!("CPU: {processor}")),
    ];
    format!("PluginImporter:\n  serializedVersion: 2\n  isPreloaded: 0\n  platformData:\n{}", entries.concat())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_components_guid_never_changes() {
        assert_eq!(
            format!("{:032x}", super::guid("Runtime/SurefootPlayer.cs".as_ref())),
            "3857da3851e8fe3c8a27570e4f95083b"
        );
    }
}
