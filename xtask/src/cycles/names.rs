//! Follows each path through imports and re-exports to the file that defines its item.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::source::{Modules, Segments};

/// For each file, the other files that it uses, each with one of the names that it takes from there.
pub(super) type Graph = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

pub(super) fn graph(modules: &Modules) -> Graph {
    let mut graph = Graph::new();
    for (path, module) in modules {
        let used = graph.entry(module.file.clone()).or_default();
        for mention in &module.mentions {
            let mut search = Search { modules, open: Vec::new() };
            if let Some(Found::Item { home, name }) = search.path(path, mention, Want::Item)
                && modules[&home].file != module.file
            {
                used.entry(modules[&home].file.clone()).or_insert(name);
            }
        }
    }
    graph
}

enum Found {
    Module(Segments),
    Item { home: Segments, name: String },
}

/// A module and a function may have one name. Only the last segment of a path can mean the function.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Module,
    Item,
}

struct Search<'a> {
    modules: &'a Modules,
    /// The names being looked up, since imports may lead in a circle.
    open: Vec<(Segments, String, Want)>,
}

impl Search<'_> {
    /// `None` for what is not of this crate.
    fn path(&mut self, from: &[String], path: &[String], want: Want) -> Option<Found> {
        let mut at = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let want = if index + 1 == path.len() { want } else { Want::Module };
            match segment.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                name => match self.name(&at, name, want) {
                    Some(Found::Module(module)) => at = module,
                    Some(item) => return Some(item),
                    None if index == 0 || self.modules[&at].imports.iter().any(|import| import.0 == name) => {
                        return None;
                    }
                    // The module has it from nowhere else, so a macro defines it there.
                    None => return Some(Found::Item { home: at, name: name.to_owned() }),
                },
            }
        }
        Some(Found::Module(at))
    }

    fn name(&mut self, at: &[String], name: &str, want: Want) -> Option<Found> {
        let question = (at.to_vec(), name.to_owned(), want);
        if self.open.contains(&question) {
            return None;
        }
        self.open.push(question);
        let child = [at, &[name.to_owned()]].concat();
        let child = self.modules.contains_key(&child).then_some(Found::Module(child));
        let found = match want {
            Want::Module => child.or_else(|| self.in_scope(at, name, want)),
            Want::Item => self.in_scope(at, name, want).or(child),
        };
        self.open.pop();
        found
    }

    fn in_scope(&mut self, at: &[String], name: &str, want: Want) -> Option<Found> {
        let module = &self.modules[at];
        let item = |home: &[String]| Found::Item { home: home.to_vec(), name: name.to_owned() };
        if module.items.contains(name) || module.macros.contains(name) {
            return Some(item(at));
        }
        if let Some((_, path)) = module.imports.iter().find(|import| import.0 == name) {
            return self.path(at, path, want);
        }
        // Exported macros are in the root, wherever they are written.
        if at.is_empty()
            && let Some((home, _)) = self.modules.iter().find(|(_, module)| module.macros.contains(name))
        {
            return Some(item(home));
        }
        let mut globs = module.imports.iter().filter(|import| import.0 == "*");
        globs.find_map(|(_, path)| match self.path(at, path, Want::Module)? {
            Found::Module(source) => self.name(&source, name, want),
            Found::Item { .. } => None,
        })
    }
}
