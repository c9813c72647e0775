//! `cargo xtask cycles`: no file of a crate depends on itself through the crate's other files.

mod names;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::{shell, workspace};
use names::Graph;

pub(crate) fn run() -> anyhow::Result<()> {
    let read = |file: &Path| fs::read_to_string(file).ok();
    let mut file_count = 0;
    let mut cycle_count = 0;
    for root in workspace::crate_roots()? {
        let modules = source::read_crate(&root, &read).with_context(|| format!("cannot read {}", root.display()))?;
        let graph = names::graph(&modules);
        file_count += graph.len();
        for cycle in cycles(&graph) {
            cycle_count += 1;
            print(&cycle, &graph);
        }
    }
    ensure!(cycle_count == 0, "cycles between files: {cycle_count}. Move what the files share into a file of its own");
    println!("ok: no cycle among {file_count} files");
    Ok(())
}

/// The groups in which every file leads to every other.
fn cycles(graph: &Graph) -> BTreeSet<BTreeSet<&Path>> {
    let reached: BTreeMap<_, _> = graph.keys().map(|file| (file.as_path(), reached_from(file, graph))).collect();
    let group_of = |file| reached[file].iter().copied().filter(|other| reached[other].contains(file)).collect();
    reached.keys().map(group_of).filter(|group: &BTreeSet<_>| !group.is_empty()).collect()
}

fn reached_from<'a>(start: &'a Path, graph: &'a Graph) -> BTreeSet<&'a Path> {
    let mut reached = BTreeSet::new();
    let mut waiting = vec![start];
    while let Some(file) = waiting.pop() {
        waiting.extend(graph[file].keys().map(PathBuf::as_path).filter(|next| reached.insert(*next)));
    }
    reached
}

fn print(cycle: &BTreeSet<&Path>, graph: &Graph) {
    let short = |file: &Path| file.strip_prefix(shell::root()).unwrap_or(file).display().to_string();
    println!("a cycle of {} files:", cycle.len());
    for &file in cycle {
        println!("  {}", short(file));
        for (other, name) in graph[file].iter().filter(|(other, _)| cycle.contains(other.as_path())) {
            println!("    uses {name} of {}", short(other));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first file is the root. Each cycle is its files, joined by spaces.
    fn cycles_in(files: &[(&str, &str)]) -> Vec<String> {
        let read = |path: &Path| files.iter().find(|file| Path::new(file.0) == path).map(|file| file.1.to_owned());
        let graph = names::graph(&source::read_crate(Path::new(files[0].0), &read).unwrap());
        let name = |file: &&Path| file.display().to_string().replace('\\', "/");
        cycles(&graph).iter().map(|cycle| cycle.iter().map(name).collect::<Vec<_>>().join(" ")).collect()
    }

    #[test]
    fn every_way_to_name_an_item_closes_a_cycle() {
        let root = ("lib.rs", "mod a; mod b; pub use a::{A, A as Alias, make}; pub use a::inner::*;");
        let a = "use super::b::B; pub struct A(B); pub fn make() {} pub mod inner { pub const DEEP: u8 = 0; }
            #[macro_export] macro_rules! shout { () => {} }";
        for way in [
            "use crate::A;",
            "use super::{a::{self, A as Other}};",
            "use crate::Alias as _;",
            "use crate::DEEP;",
            "use crate::shout;",
            "fn f() { crate::make() }",
            "fn f(_: Vec<super::a::A>) {}",
            "use crate::a; fn f() { a::make() }",
            "use crate::*; fn f() { make() }",
            "fn f() { use crate::A; }",
        ] {
            let b = format!("pub struct B; {way}");
            assert_eq!(cycles_in(&[root, ("a.rs", a), ("b.rs", &b)]), ["a.rs b.rs"], "{way}");
        }
    }

    #[test]
    fn comments_tests_methods_and_other_crates_close_none() {
        let b = "/// See [`crate::A`].\n use other::A; use crate::*; pub struct B; fn f(b: B) { b.make(); }
            #[cfg(test)] mod tests { use crate::A; }";
        let a = "use crate::b::B; pub struct A; pub fn make() {}";
        assert!(cycles_in(&[("lib.rs", "mod a; mod b; pub use a::*;"), ("a.rs", a), ("b.rs", b)]).is_empty());
    }

    #[test]
    fn a_parent_counts_only_if_it_uses_its_child() {
        let with_parent = |parent| {
            let child = ("p/child.rs", "use super::Parent; pub struct Child;");
            cycles_in(&[("lib.rs", "mod p;"), ("p/mod.rs", parent), child])
        };
        assert!(with_parent("mod child; pub use child::Child; struct Parent;").is_empty());
        assert_eq!(with_parent("mod child; pub use child::Child; struct Parent(Child);"), ["p/child.rs p/mod.rs"]);
    }

    #[test]
    fn a_long_cycle_holds_only_its_own_files() {
        let files = [
            ("lib.rs", "mod a; mod b; mod c; mod d; use a::A;"),
            ("a.rs", "use crate::b::B; struct A;"),
            ("b.rs", "use crate::c::C; struct B;"),
            ("c.rs", "use crate::{a::A, d::D}; struct C;"),
            ("d.rs", "struct D;"),
        ];
        assert_eq!(cycles_in(&files), ["a.rs b.rs c.rs"]);
    }
}
