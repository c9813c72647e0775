//! Reads what each module of a crate defines, imports and mentions.
//!
//! It reads tokens and not syntax, so that it sees into macro calls and keeps xtask quick to build.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The words that come before the name of a new item.
const DEFINERS: &[&str] = &["const", "enum", "fn", "static", "struct", "trait", "type", "union"];

/// A path such as `crate::a::B`, in segments.
pub(super) type Segments = Vec<String>;

/// A crate's modules, by their paths from its root.
pub(super) type Modules = BTreeMap<Segments, Module>;

#[derive(Default)]
pub(super) struct Module {
    pub(super) file: PathBuf,
    pub(super) items: BTreeSet<String>,
    pub(super) macros: BTreeSet<String>,
    /// Each name that a `use` brings in, with its path. A glob's name is `*`.
    pub(super) imports: Vec<(String, Segments)>,
    /// The paths in its code and in its private imports. To re-export a name is not to mention it.
    pub(super) mentions: BTreeSet<Segments>,
}

/// `read` gives the text of a file, if it is there.
pub(super) fn read_crate(root: &Path, read: &dyn Fn(&Path) -> Option<String>) -> anyhow::Result<Modules> {
    let mut reader = Reader { read, modules: Modules::new() };
    reader.file(&[], &[root.to_owned()], root.parent().context("it is in no folder")?)?;
    Ok(reader.modules)
}

struct Reader<'a> {
    read: &'a dyn Fn(&Path) -> Option<String>,
    modules: Modules,
}

impl Reader<'_> {
    /// Reads a module from the first of `candidates` that is there. Its children are in `folder`.
    fn file(&mut self, path: &[String], candidates: &[PathBuf], folder: &Path) -> anyhow::Result<()> {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, text) = found.with_context(|| format!("{} is not there", candidates[0].display()))?;
        let tokens = text.parse().map_err(|error| anyhow!("{} is not Rust: {error}", file.display()))?;
        self.module(path, file, folder, tokens)
    }

    fn module(&mut self, path: &[String], file: &Path, folder: &Path, tokens: TokenStream) -> anyhow::Result<()> {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        let tokens = Vec::from_iter(tokens);
        let ends_item = |token: &TokenTree| is(token, ";") || inside(token, Delimiter::Brace).is_some();
        let mut code = Vec::new();
        for item in tokens.split_inclusive(ends_item) {
            let [.., keyword, name, body] = item else {
                code.extend_from_slice(item);
                continue;
            };
            if !is(keyword, "mod") {
                module.note_definitions(item);
                code.extend_from_slice(item);
            } else if !item.iter().any(is_cfg_test) {
                let child = [path, &[name.to_string()]].concat();
                let folder = folder.join(name.to_string());
                match inside(body, Delimiter::Brace) {
                    Some(tokens) => self.module(&child, file, &folder, tokens)?,
                    None => self.file(&child, &[folder.with_extension("rs"), folder.join("mod.rs")], &folder)?,
                }
            }
        }
        module.note_code(&code);
        self.modules.insert(path.to_vec(), module);
        Ok(())
    }
}

impl Module {
    fn note_definitions(&mut self, item: &[TokenTree]) {
        for (index, token) in item.iter().enumerate() {
            match &item[index + 1..] {
                [TokenTree::Ident(name), ..] if DEFINERS.iter().any(|word| is(token, word)) => {
                    self.items.insert(name.to_string());
                }
                [_, TokenTree::Ident(name), ..] if is(token, "macro_rules") => {
                    self.macros.insert(name.to_string());
                }
                _ => {}
            }
        }
    }

    fn note_code(&mut self, tokens: &[TokenTree]) {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            let (before, rest) = tokens.split_at(index);
            index += 1;
            match token {
                TokenTree::Group(group) => self.note_code(&Vec::from_iter(group.stream())),
                // `use<…>` is a bound, and no import.
                TokenTree::Ident(word) if word == "use" && !rest.get(1).is_some_and(|next| is(next, "<")) => {
                    let length = rest[1..].iter().take_while(|token| !is(token, ";")).count();
                    self.note_import(&[], &rest[1..=length], is_public(before));
                    index += length;
                }
                TokenTree::Ident(_) if starts_path(before) => {
                    self.mentions.insert(leading_path(rest));
                }
                _ => {}
            }
        }
    }

    fn note_import(&mut self, prefix: &[String], tree: &[TokenTree], is_public: bool) {
        let Some(last) = tree.last() else { return };
        let mut path = [prefix, &leading_path(tree)].concat();
        if let Some(branches) = inside(last, Delimiter::Brace) {
            for branch in Vec::from_iter(branches).split(|token| is(token, ",")) {
                self.note_import(&path, branch, is_public);
            }
            return;
        }
        path.pop_if(|segment| segment == "self");
        let name = path.last().filter(|_| is(last, "self")).cloned().unwrap_or_else(|| last.to_string());
        // A trait is imported for its methods, and never named again.
        if !is_public && name != "*" {
            self.mentions.insert(path.clone());
        }
        self.imports.push((name, path));
    }
}

fn leading_path(mut tokens: &[TokenTree]) -> Segments {
    let mut path = Vec::new();
    while let [TokenTree::Ident(segment), rest @ ..] = tokens {
        path.push(segment.to_string());
        match rest {
            [first, second, rest @ ..] if is(first, ":") && is(second, ":") => tokens = rest,
            _ => break,
        }
    }
    path
}

/// Whether a word after these tokens starts a path, and is no field, method, new name or later segment.
fn starts_path(before: &[TokenTree]) -> bool {
    match before {
        [.., first, second] if is(second, ":") => !is(first, ":"),
        [.., first, second] if is(second, ".") => is(first, "."),
        [.., last] => !is(last, "fn") && !is(last, "let"),
        [] => true,
    }
}

/// Whether these tokens end with `pub` or `pub(…)`.
fn is_public(before: &[TokenTree]) -> bool {
    before.iter().rfind(|token| inside(token, Delimiter::Parenthesis).is_none()).is_some_and(|token| is(token, "pub"))
}

fn is_cfg_test(token: &TokenTree) -> bool {
    inside(token, Delimiter::Bracket).is_some_and(|attribute| attribute.to_string().replace(' ', "") == "cfg(test)")
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.chars().eq([mark.as_char()]),
        TokenTree::Group(_) | TokenTree::Literal(_) => false,
    }
}

fn inside(token: &TokenTree, delimiter: Delimiter) -> Option<TokenStream> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group.stream()),
        _ => None,
    }
}
