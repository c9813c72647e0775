//! The package for C.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::native::Libraries;
use super::project::{Example, Project, copy, copy_licences, require, scenario_hash, source, write};
use crate::shell;

const WARNINGS: [&str; 5] = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Iinclude"];

pub(super) fn check_tools(is_tested: bool) -> anyhow::Result<()> {
    let advice =
        "On Debian: apt install g++ protobuf-c-compiler libprotobuf-c-dev clang-tidy. With --no-test, it needs none.";
    ["cc", "c++", "protoc-c", "clang-tidy"].iter().filter(|_| is_tested).try_for_each(|tool| require(tool, advice))
}

pub(super) fn build(libraries: &Libraries) -> anyhow::Result<PathBuf> {
    let package = shell::scratch("bindings-c")?;
    for (from, to) in [("include", "include"), ("proto", "proto"), ("c/call.h", "call.h"), ("c/README.md", "README.md")]
    {
        copy(&source(from), &package.join(to))?;
    }
    for library in [&libraries.shared, &libraries.archive] {
        copy(library, &package.join("lib").join(library.file_name().context("a library has no name")?))?;
    }
    copy_licences(&package)?;
    println!("built {}", package.display());
    Ok(package)
}

pub(super) fn test(package: &Path) -> anyhow::Result<()> {
    let project = Project::new("c")?;
    let folder = &project.0;
    copy(package, folder)?;
    copy(&source("c"), folder)?;
    let example = Example::of(&package.join("README.md"), "c")?;
    write(&folder.join("main.c"), &example.code)?;

    let protos = shell::files_under(&folder.join("proto"))?;
    let named = |ending: &str| {
        protos.iter().filter_map(|it| Some(format!("{}{ending}", it.file_stem()?.display()))).collect::<Vec<_>>()
    };
    shell::run(project.command("protoc-c").args(["--proto_path", "proto", "--c_out", "."]).args(named(".proto")))?;
    shell::run(project.command("cc").arg("-c").args(named(".pb-c.c")))?;
    let link = |name: &str, library: &[&str]| {
        let mut cc = project.command("cc");
        cc.args(WARNINGS).arg(format!("{name}.c")).args(named(".pb-c.o")).args(library);
        shell::run(cc.args(["-lprotobuf-c", "-lm", "-o", name])).map(|()| project.command(folder.join(name)))
    };
    example.check(&mut link("main", &["lib/libmove_ffi.a"])?)?;
    let hash = shell::read(&mut link("scenario", &["-Llib", "-lmove_ffi", "-Wl,-rpath,lib"])?)?;
    ensure!(hash.trim() == scenario_hash()?, "from C, the scenario's hash is {hash}");

    shell::run(project.command("c++").args(["-fsyntax-only", "-Wall", "-Werror", "-x", "c++", "include/surefoot.h"]))?;
    shell::run(project.command("clang-tidy").args(["--quiet", "main.c", "scenario.c", "--"]).args(WARNINGS))?;
    println!("ok: C runs its README's example on the static library, and the scenario on the shared one");
    Ok(())
}
