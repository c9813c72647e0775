//! `protogen FILE FOLDER`: writes the Rust for a `.proto` file and its imports into the folder.

use std::path::PathBuf;

use anyhow::{Context, bail};

fn main() -> anyhow::Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [file, folder] = &arguments[..] else { bail!("usage: protogen FILE FOLDER") };
    let descriptors = protox::compile([file], [file.parent().context("the file is in no folder")?])?;
    Ok(prost_build::Config::new().disable_comments(["."]).out_dir(folder).compile_fds(descriptors)?)
}
