//! Lists the public items of the release and of today, from the pages that one rustdoc writes for both.
//!
//! Tests do not name every item. rustdoc's JSON would be neater, but needs a nightly compiler.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};

use super::release::Release;
use crate::{shell, workspace};

const DOC_FLAGS: [&str; 3] = ["--workspace", "--all-features", "--no-deps"];

/// What the release has and today lacks, each as its path and its declaration.
pub(super) fn missing(release: &Release) -> anyhow::Result<BTreeSet<String>> {
    let mut document = release.as_it_was.cargo("doc")?;
    shell::run(document.args(DOC_FLAGS))?;
    shell::run(shell::cargo("doc", "").args(DOC_FLAGS))?;
    let mut missing = BTreeSet::new();
    let mut count = 0;
    for member in &release.published {
        let name = member.name.replace('-', "_");
        let released = items(&release.as_it_was.target().join("doc"), &name)?;
        let has_methods = released.iter().any(|item| item.contains("fn ") && item.contains("self"));
        ensure!(has_methods, "cannot read what this rustdoc wrote for {name}");
        missing.extend(released.difference(&items(&workspace::target()?.join("doc"), &name)?).cloned());
        count += released.len();
    }
    println!("the release declares {count} things, and {} of them are gone or changed", missing.len());
    Ok(missing)
}

fn items(docs: &Path, name: &str) -> anyhow::Result<BTreeSet<String>> {
    let mut items = BTreeSet::new();
    for file in shell::files_under(&docs.join(name))? {
        // `move_core/struct.Point.html` is about `move_core::Point`.
        let page = file.strip_prefix(docs)?.with_extension("");
        let words = page.iter().map(|word| word.to_str()?.rsplit('.').next());
        let path = words.collect::<Option<Vec<_>>>().context("a page's name is not text")?.join("::");
        let path = path.trim_end_matches("::index");
        let own_name = path.rsplit("::").next().unwrap_or(path);
        for line in declarations(&fs::read_to_string(&file)?) {
            // Once a type has moved to another crate, rustdoc spells out `Self` and anyhow's error.
            items.insert(format!("{path}: {}", line.replace("Self", own_name).replace(", Error>", ">")));
        }
    }
    Ok(items)
}

/// All that a page promises. A later release may promise more, but no less.
fn declarations(page: &str) -> Vec<String> {
    let page = page.split("<h2 id=\"blanket-implementations\"").next().unwrap_or(page);
    let mut lines = Vec::from_iter(between(page, "<pre class=\"rust item-decl\">", "</pre>").map(|it| item(&text(it))));
    let mut required = Vec::new();
    for element in page.split(" id=\"").skip(1) {
        let (id, rest) = element.split_once('"').unwrap_or_default();
        let header = || between(rest, "class=\"code-header\">", "</h").map(text).unwrap_or_default();
        let code = || between(rest, "<code>", "</code>").map(text).unwrap_or_default();
        match id.split(['.', '-']).next().unwrap_or(id) {
            "reexport" => lines.push(id.replace('.', " ")),
            "structfield" => lines.push(code()),
            // The fields of a variant are final, so they count as one.
            "variant" if id.contains(".field.") => {
                lines.last_mut().into_iter().for_each(|variant| *variant += &format!(" {}", code()));
            }
            "variant" if id.ends_with(".fields") => {}
            "variant" | "associatedtype" => lines.push(header()),
            "associatedconstant" => lines.extend(header().split(" = ").next().map(str::to_owned)),
            "tymethod" => required.push(signature(&header())),
            // A trait's methods follow from the line that says it is implemented.
            "method" if !rest.starts_with(" class=\"method trait-impl") => {
                lines.extend(with_and_without_const(signature(&header())));
            }
            "impl" if id.contains("-for-") && is_promised(id, &header()) => lines.push(header()),
            _ => {}
        }
    }
    // One more required method breaks every implementation.
    if lines.first().is_some_and(|line| line.starts_with("pub trait")) {
        lines.push(format!("requires [{}]", required.join("; ")));
    }
    if lines.first().is_some_and(|line| line.starts_with("pub const fn")) {
        lines.push(lines[0].replacen("const ", "", 1));
    }
    lines
}

/// Of the traits that the compiler implements unasked, programs rely on `Send` and `Sync`.
fn is_promised(id: &str, header: &str) -> bool {
    let unasked = ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];
    !header.contains('!') && !unasked.iter().any(|name| id.starts_with(&format!("impl-{name}-for-")))
}

/// Making a function `const` takes nothing away.
fn with_and_without_const(line: String) -> [String; 2] {
    [line.replacen("const fn", "fn", 1), line]
}

/// The declaration at the top of a page, less what may grow.
fn item(declaration: &str) -> String {
    let start = declaration.find("pub ").or_else(|| declaration.find("macro_rules!")).unwrap_or(0);
    let (attributes, code) = declaration.split_at(start);
    let head = |ends: &[char]| code.split(ends).next().unwrap_or(code).trim().to_owned();
    let is_open = attributes.contains("non_exhaustive") || code.contains("private field") || code.contains("(_");
    match code.split(' ').take(3).collect::<Vec<_>>()[..] {
        [_, "fn", _] | [_, "const" | "async", "fn"] => signature(code),
        [_, "const" | "static", _] => head(&['=']),
        [_, "struct" | "enum", _] if is_open => head(&['{', '(']),
        // Programs may match on all of it, or build it field by field.
        [_, "struct" | "enum" | "type", _] => code.to_owned(),
        _ => head(&['{']),
    }
}

/// Without the names of parameters, which no caller writes.
fn signature(code: &str) -> String {
    let Some((name, rest)) = code.split_once('(') else { return code.to_owned() };
    let (parameters, bounds) = rest.split_at(rest.find(" where ").unwrap_or(rest.len()));
    let types: Vec<_> = parameters.split(' ').filter(|word| !word.ends_with(':')).collect();
    format!("{name}({}{bounds}", types.join(" "))
}

/// On one line, however rustdoc wrapped it.
fn text(html: &str) -> String {
    let html = html.replace("<div", " <div").replace("</div>", " ");
    let pieces = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text: String = pieces.filter(|piece| !piece.starts_with("Show ") && *piece != "ⓘ").collect();
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&#39;", "'").replace("&amp;", "&");
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace("( ", "(").replace(", )", ")")
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const RELEASED: &str = "
        #[derive(Clone)] #[non_exhaustive] pub struct Open { pub size: u8 }
        impl Open { pub const MAX: u8 = 1; pub fn grow(&mut self, by: u8) {} }
        pub struct Closed { pub x: u8 }
        pub struct Private(u8);
        #[non_exhaustive] pub enum Event { Rest, Step { length: u8 } }
        pub enum Side { Left, Right }
        pub trait Ground { fn height(&self) -> u8; }
        pub mod deep { pub fn free(a: u8) {} }";

    fn items_of(source: &str) -> BTreeSet<String> {
        let folder = shell::scratch("compat-items-test").unwrap();
        fs::write(folder.join("sample.rs"), source).unwrap();
        let mut rustdoc = Command::new("rustdoc");
        shell::run(rustdoc.current_dir(&folder).args(["--edition", "2024", "-A", "warnings", "sample.rs"])).unwrap();
        items(&folder.join("doc"), "sample").unwrap()
    }

    /// The real rustdoc writes the pages, so this also fails if a later one lays them out anew.
    #[test]
    fn breaks_are_found_and_additions_are_not() {
        let released = items_of(RELEASED);
        let lost_by = |changes: &[(&str, &str)]| {
            let source = changes.iter().fold(RELEASED.to_owned(), |source, (old, new)| source.replace(old, new));
            Vec::from_iter(released.difference(&items_of(&source)).cloned())
        };
        let additions = [
            ("size: u8", "size: u8, pub more: u8"),
            ("pub fn grow(&mut self, by", "pub const fn grow(&mut self, amount"),
            ("Rest,", "Rest, Jump,"),
            ("-> u8;", "-> u8; fn is_wet(&self) {}"),
            ("pub fn free(a", "pub const fn free(b"),
        ];
        assert_eq!(lost_by(&additions), [""; 0]);
        let breaks = [
            ("#[derive(Clone)]", ""),
            ("pub size", "size"),
            ("pub const MAX", "const MAX"),
            ("by: u8", "by: u16"),
            ("pub x: u8", "pub x: u8, pub y: u8"),
            ("Private(u8)", "Private(std::cell::Cell<u8>)"),
            ("Rest,", ""),
            ("length: u8", "length: u8, width: u8"),
            ("Right", "Right, Middle"),
            ("-> u8;", "-> u8; fn is_wet(&self);"),
            ("pub fn free", "fn free"),
        ];
        let lost = [
            "sample::Closed: pub struct Closed { pub x: u8, }",
            "sample::Event: Rest",
            "sample::Event: Step length: u8",
            "sample::Ground: requires [fn height(&self) -> u8]",
            "sample::Open: impl Clone for Open",
            "sample::Open: pub const MAX: u8",
            "sample::Open: pub fn grow(&mut self, u8)",
            "sample::Open: size: u8",
            "sample::Private: impl Sync for Private",
            "sample::Side: pub enum Side { Left, Right, }",
            "sample::deep::free: pub fn free(u8)",
        ];
        assert_eq!(lost_by(&breaks), lost);
    }
}
