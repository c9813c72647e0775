//! `bindgen WASM FOLDER`: writes the module's JavaScript side, and the module as phones and wasm2js can take it.

mod casts;

use std::fs;
use std::path::Path;

use anyhow::{Context, bail};
use walrus::{ExportItem, Module, ModuleConfig, RawCustomSection};
use wasm_bindgen_cli_support::Bindgen;

const NAME: &str = "move_wasm";

fn main() -> anyhow::Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder] = arguments.as_slice() else { bail!("usage: bindgen WASM FOLDER") };
    let folder = Path::new(folder);
    let mut config = ModuleConfig::new();
    let mut module = config.generate_producers_section(false).parse_file(wasm)?;
    disclaim_features(&mut module)?;
    let mut output = Bindgen::new().input_module(NAME, module).bundler(true)?.typescript(true).generate_output()?;
    fs::create_dir_all(folder)?;
    fs::write(folder.join("bindings.d.ts"), output.ts().context("wasm-bindgen wrote no types")?)?;
    fs::write(folder.join("bindings.js"), output.start().context("wasm-bindgen wrote no bindings")?)?;

    let module = output.wasm_mut();
    hide_globals(module);
    // Without the names, which only the translation needs.
    config.generate_name_section(false).parse(&module.emit_wasm())?.emit_wasm_file(folder.join("module.wasm"))?;
    casts::lower(module);
    module.emit_wasm_file(folder.join("lowered.wasm"))
}

/// The standard library claims these, and wasm-bindgen would then use a second table, which wasm2js cannot translate.
fn disclaim_features(module: &mut Module) -> anyhow::Result<()> {
    let mut section: RawCustomSection =
        module.customs.remove_raw("target_features").context("no features are listed")?;
    for feature in ["reference-types", "multivalue"] {
        // An entry is a sign, a length and the name.
        if let Some(name) = section.data.windows(feature.len()).position(|name| name == feature.as_bytes()) {
            section.data[name - 2] = b'-';
        }
    }
    module.customs.add(section);
    Ok(())
}

/// WeChat on iOS refuses a module that exports a global.
fn hide_globals(module: &mut Module) {
    let globals = module.exports.iter().filter(|export| matches!(export.item, ExportItem::Global(_)));
    for export in globals.map(|export| export.id()).collect::<Vec<_>>() {
        module.exports.delete(export);
    }
}
