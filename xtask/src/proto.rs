//! `cargo xtask proto`: keeps move-net's generated Rust in step with its `.proto` files.

use std::fs;

use anyhow::bail;

use crate::shell;

pub(crate) fn run() -> anyhow::Result<()> {
    let net = shell::root().join("crates/move-net");
    let scratch = shell::scratch("proto")?;
    shell::run(shell::tool("protogen")?.arg(net.join("proto/session.proto")).arg(&scratch))?;

    let fresh = fs::read_to_string(scratch.join("surefoot.rs"))?;
    let committed = net.join("src/generated/surefoot.rs");
    if !fresh.lines().eq(fs::read_to_string(&committed)?.lines()) {
        fs::write(&committed, fresh)?;
        bail!("{} did not match the .proto files, and has been rewritten", committed.display());
    }
    println!("ok: the generated Rust matches the .proto files");
    Ok(())
}
