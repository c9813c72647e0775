//! Splits text into rows of cells.
//!
//! The `csv` crate does not fit here: it skips blank rows, which puts row numbers out, and it lets a quote that is
//! never closed swallow the rules below it without an error.

use crate::AssetError;

/// As in Excel.
pub(super) const COLUMNS_MAX: usize = 16_384;

#[derive(Clone)]
pub(super) struct Row {
    /// From 1, counting blank rows.
    pub(super) number: usize,
    /// Unquoted and trimmed.
    pub(super) cells: Vec<String>,
}

/// Ends after its first error.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    rest: &'a str,
    separator: char,
    number: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, separator: char) -> Self {
        Self { rest: text, separator, number: 0 }
    }

    fn take_row(&mut self) -> Result<Vec<String>, AssetError> {
        let mut cells = Vec::new();
        while cells.len() < COLUMNS_MAX {
            let Some(cell) = self.take_cell() else {
                return Err(AssetError::invalid("a quote opens here and is not closed").in_column(cells.len() + 1, ""));
            };
            cells.push(cell.trim_matches(is_padding).to_owned());
            let mut rest = self.rest.chars();
            let end = rest.next();
            self.rest = rest.as_str();
            if end != Some(self.separator) {
                return Ok(cells);
            }
        }
        Err(AssetError::limit(format!("a row has at most {COLUMNS_MAX} columns")))
    }

    /// Stops before the separator or the line's end. `None` if a quote is not closed.
    fn take_cell(&mut self) -> Option<String> {
        let ends = [self.separator, '\n'];
        let mut cell = String::new();
        self.rest = self.rest.trim_start_matches(|letter| is_padding(letter) && !ends.contains(&letter));
        while let Some(inside) = self.rest.strip_prefix('"') {
            let (part, rest) = inside.split_once('"')?;
            cell.extend([part, if rest.starts_with('"') { "\"" } else { "" }]);
            self.rest = rest;
        }
        let (tail, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        // A stray quote has paired with one that opens a cell further down.
        let is_stray = cell.contains('\n') && !tail.chars().all(is_padding);
        (!is_stray).then(|| cell + tail)
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, AssetError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        self.number += 1;
        let cells = self.take_row().inspect_err(|_| self.rest = "");
        Some(cells.map(|cells| Row { number: self.number, cells }).map_err(|error| error.on_row(self.number)))
    }
}

/// Spaces, and the invisible marks that come with pasted text.
pub(super) fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}
