//! Takes the tutorial's files out of its page. Each starts with a comment that gives its path.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const PAGE: &str = "../../docs/tutorial.md";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PAGE}");
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    for block in fs::read_to_string(PAGE)?.split("```rust").skip(1) {
        let (code, _) = block.split_once("```").ok_or("a listing has no end")?;
        let path = code.trim_start().lines().next().and_then(|line| line.strip_prefix("// src/"));
        let path = path.ok_or("a listing does not start with its path")?;
        fs::write(folder.join(path.trim_start_matches("bin/")), code)?;
    }
    Ok(())
}
