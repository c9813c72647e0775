//! Why a file could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

use move_nav::{GridError, MeshError};

/// The broad cause of an [`AssetError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// The system could not read the file.
    Io(std::io::ErrorKind),
    /// The file, or a size in it, is past a stated limit.
    Limit,
    /// The contents are wrong, or in a form that is not supported.
    Invalid,
}

/// Why a file could not be read. Its `Display` names the file, the place and the cause, for whoever made the file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AssetError(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    kind: AssetErrorKind,
    cause: String,
    path: Option<PathBuf>,
    sheet: Option<String>,
    /// What the file's author calls a line, and its number.
    line: Option<(&'static str, usize)>,
    /// The number, and the header if there is one.
    column: Option<(usize, String)>,
}

impl AssetError {
    /// The broad cause.
    pub fn kind(&self) -> AssetErrorKind {
        self.0.kind
    }

    /// The line of a text file or the row of a table, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line.map(|(_, number)| number)
    }

    /// The column of a text file or a table, from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.column.as_ref().map(|&(number, _)| number)
    }

    pub(crate) fn new(kind: AssetErrorKind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { kind, cause: cause.to_string(), path: None, sheet: None, line: None, column: None }))
    }

    pub(crate) fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(AssetErrorKind::Invalid, cause)
    }

    pub(crate) fn limit(cause: impl fmt::Display) -> Self {
        Self::new(AssetErrorKind::Limit, cause)
    }

    pub(crate) fn from_io(error: std::io::Error) -> Self {
        Self::new(AssetErrorKind::Io(error.kind()), error)
    }

    pub(crate) fn from_grid(error: GridError) -> Self {
        match error {
            GridError::Size { .. } | GridError::HeightMapSize { .. } => Self::limit(error),
            _ => Self::invalid(error),
        }
    }

    pub(crate) fn from_mesh(error: MeshError) -> Self {
        match error {
            MeshError::TooMany { .. } | MeshError::Tangled => Self::limit(error),
            _ => Self::invalid(error),
        }
    }

    /// Names the part of a binary file.
    pub(crate) fn within(mut self, part: fmt::Arguments) -> Self {
        self.0.cause = format!("{part}: {}", self.0.cause);
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.0.path = Some(path.to_owned());
        self
    }

    pub(crate) fn on_line(mut self, number: usize) -> Self {
        self.0.line = Some(("line", number));
        self
    }

    #[cfg(feature = "tiled")]
    pub(crate) fn or_on_line(self, number: usize) -> Self {
        if self.0.line.is_some() { self } else { self.on_line(number) }
    }

    /// For a fault in another file, which this line names.
    #[cfg(feature = "tiled")]
    pub(crate) fn in_part(self, kind: &str, path: &str, line: usize) -> Self {
        let path = &path[..path.floor_char_boundary(260)];
        Self::new(self.kind(), format!("the {kind} {path:?}: {self}")).on_line(line)
    }

    #[cfg(feature = "speeds")]
    pub(crate) fn on_sheet(mut self, name: &str) -> Self {
        self.0.sheet = Some(quoted(name));
        self
    }

    #[cfg(feature = "speeds")]
    pub(crate) fn on_row(mut self, number: usize) -> Self {
        self.0.line = Some(("row", number));
        self
    }

    pub(crate) fn in_column(mut self, number: usize, header: &str) -> Self {
        self.0.column = Some((number, if header.is_empty() { String::new() } else { quoted(header) }));
        self
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, path, sheet, line, column, .. } = &*self.0;
        if let Some(path) = path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(sheet) = sheet {
            write!(f, "sheet {sheet}: ")?;
        }
        if let Some((word, number)) = line {
            write!(f, "{word} {number}")?;
            match column {
                Some((number, header)) if header.is_empty() => write!(f, ", column {number}")?,
                Some((number, header)) => write!(f, ", column {number} ({header})")?,
                None => {}
            }
            f.write_str(": ")?;
        }
        f.write_str(cause)
    }
}

impl std::error::Error for AssetError {}

/// Text from a file, made short and printable for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
