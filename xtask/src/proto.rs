//! `cargo xtask proto`: keeps the committed files that are generated in step with their sources.

use std::fs;
use std::path::Path;

use anyhow::ensure;

use crate::shell;

/// Each generator, its crate, and the folder of that crate that it fills.
const GENERATED: [(&str, &str, &str); 3] =
    [("wire", "move-net", "src/generated"), ("rust", "move-ffi", "src/generated"), ("header", "move-ffi", "include")];

pub(crate) fn run() -> anyhow::Result<()> {
    let mut stale = Vec::new();
    for (what, name, folder) in GENERATED {
        let scratch = shell::scratch("proto")?;
        generate(what, name, &scratch)?;
        let folder = shell::root().join("crates").join(name).join(folder);
        fs::create_dir_all(&folder)?;
        for file in shell::files_under(&scratch)? {
            let fresh = fs::read_to_string(&file)?;
            let committed = folder.join(file.strip_prefix(&scratch)?);
            if !fresh.lines().eq(fs::read_to_string(&committed).unwrap_or_default().lines()) {
                fs::write(&committed, fresh)?;
                stale.push(committed.display().to_string());
            }
        }
    }
    ensure!(stale.is_empty(), "these were stale, and have been rewritten:\n{}", stale.join("\n"));
    println!("ok: the generated Rust and the C header match their sources");
    Ok(())
}

/// Runs one of protogen's generators on a crate.
pub(crate) fn generate(what: &str, name: &str, folder: &Path) -> anyhow::Result<()> {
    shell::run(shell::tool("protogen")?.arg(what).arg(shell::root().join("crates").join(name)).arg(folder))
}
