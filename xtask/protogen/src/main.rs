//! `protogen WHAT CRATE FOLDER`: writes generated files into the folder.
//!
//! WHAT is `wire` for move-net, and `rust`, `header`, `java` or `csharp` for move-ffi.

mod csharp;
mod header;
mod java;
mod listing;
mod read;
mod rust;
mod schema;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [what, source, folder] = &arguments[..] else { bail!("usage: protogen WHAT CRATE FOLDER") };
    let protos = source.join("proto");
    fs::create_dir_all(folder)?;
    let files = match what.to_str() {
        Some("wire") => return messages(&[protos.join("session.proto")], &protos, folder),
        Some("rust") => {
            messages(&read::files(&protos)?, &protos, folder)?;
            let schema = read::schema(&protos)?;
            let made = folder.join("surefoot.api.rs");
            let api = fs::read_to_string(&made)? + &rust::defaults(&schema);
            fs::remove_file(made)?;
            vec![
                ("api.rs".to_owned(), api),
                ("dispatch.rs".to_owned(), rust::dispatch(&schema)),
                ("schema.txt".to_owned(), listing::of(&schema)),
            ]
        }
        Some("header") => vec![("surefoot.h".to_owned(), header::of(source)?)],
        Some("java") => java::files(&read::schema(&protos)?),
        Some("csharp") => csharp::files(&read::schema(&protos)?),
        _ => bail!("there is no generator named {}", what.display()),
    };
    files.into_iter().try_for_each(|(name, text)| Ok(fs::write(folder.join(name), text)?))
}

fn messages(files: &[PathBuf], protos: &Path, folder: &Path) -> anyhow::Result<()> {
    let descriptors = protox::compile(files, [protos])?;
    Ok(prost_build::Config::new().disable_comments(["."]).out_dir(folder).compile_fds(descriptors)?)
}
