//! Builds source text, and indents it by its braces.

pub struct Text {
    text: String,
    depth: usize,
}

/// Adds a line, as `format!` makes it.
macro_rules! line_of {
    ($text:expr, $($format:tt)+) => {
        $text.line(&format!($($format)+))
    };
}
pub(crate) use line_of;

impl Text {
    pub fn new() -> Self {
        Self { text: "// Generated from the .proto files of move-ffi.\n".to_owned(), depth: 0 }
    }

    pub fn line(&mut self, line: &str) {
        self.depth -= usize::from(line.starts_with('}'));
        if !line.is_empty() {
            self.text += &"    ".repeat(self.depth);
        }
        self.text += line;
        self.text.push('\n');
        self.depth += usize::from(line.ends_with('{'));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

pub fn list<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

/// A comment as the text of Javadoc or of XML.
pub fn escaped(comment: &str) -> String {
    comment
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace("*/", "*&#47;")
        .replace('@', "&#64;")
}
