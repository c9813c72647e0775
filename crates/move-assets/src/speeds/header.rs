//! Finds the header, and with it which column holds what.

use std::cmp::Reverse;

use super::names::{Column, Headers, Meaning, names};
use super::rows::Row;
use super::values::{is_dash, is_like_number, is_split_number};
use crate::AssetError;
use crate::error::quoted;

/// The header is among this many rows at the top.
pub(super) const HEADER_ROW_MAX: usize = 100;

pub(super) struct Layout {
    /// A workbook has none.
    pub(super) separator: Option<char>,
    pub(super) header: Row,
    /// By `Column as usize`.
    indices: [Option<usize>; Column::ALL.len()],
    /// The first header that names a column again.
    repeated: Option<(usize, Column)>,
    unknown: Vec<usize>,
}

pub(super) fn no_header() -> AssetError {
    let names = names(&Column::ALL[1..]);
    AssetError::invalid(format!(
        "none of the first {HEADER_ROW_MAX} rows is a header: it needs id and at least one more of {names}, \
         or a mapping from other headers"
    ))
}

impl Layout {
    /// The first of the rows that are most like a header, if any is.
    pub(super) fn best_of(top: &[Row], separator: Option<char>, headers: &Headers) -> Option<Self> {
        top.iter().rev().filter_map(|row| Self::of(row, separator, headers)).max_by_key(Self::rank)
    }

    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.indices.iter().flatten().count(), self.has(Column::Id), Reverse(self.unknown.len()))
    }

    /// `None` unless it names two columns.
    fn of(row: &Row, separator: Option<char>, headers: &Headers) -> Option<Self> {
        let mut indices = [None; Column::ALL.len()];
        let mut translations = Vec::new();
        let mut repeated = None;
        let mut unknown = Vec::new();
        for (index, cell) in row.cells.iter().enumerate() {
            match headers.meaning(cell) {
                Meaning::Column(column) if indices[column as usize].is_some() => {
                    _ = repeated.get_or_insert((index, column))
                }
                Meaning::Column(column) => indices[column as usize] = Some(index),
                Meaning::Translation(column) => translations.push((index, column)),
                Meaning::Unknown => unknown.push(index),
                Meaning::Comment => {}
            }
        }
        let named = indices;
        for (index, column) in translations.into_iter().filter(|&(_, column)| named[column as usize].is_none()) {
            if *indices[column as usize].get_or_insert(index) != index {
                repeated.get_or_insert((index, column));
            }
        }
        (indices.iter().flatten().count() > 1).then(|| Self {
            separator,
            header: row.clone(),
            indices,
            repeated,
            unknown,
        })
    }

    /// Fails if reading by this header might lose a rule or a value.
    pub(super) fn check(&self, top: &[Row], headers: &Headers) -> Result<(), AssetError> {
        let above = &top[..top.partition_point(|row| row.number < self.header.number)];
        let other_table = above.iter().enumerate().find(|&(index, row)| {
            let other = Self::of(row, self.separator, headers).filter(|other| other.has(Column::Id));
            other.is_some_and(|other| above[index + 1..].iter().any(|row| is_like_number(other.cell(row, Column::Id))))
        });
        let missing: Vec<_> = Column::ALL.iter().copied().filter(|&column| !self.has(column)).collect();
        let in_column =
            |index: usize, cause| AssetError::invalid(cause).in_column(index + 1, &self.header.cells[index]);
        let error = if let Some((_, row)) = other_table {
            AssetError::invalid(format!(
                "this header differs from the one in row {}; a file holds one table",
                row.number
            ))
        } else if let Some((index, column)) = self.repeated {
            let first = self.indices[column as usize].unwrap_or_default() + 1;
            in_column(index, format!("column {first} is already the {column} column"))
        } else if let Some(&index) = self.unknown.first().filter(|_| !missing.is_empty()) {
            // A misspelt header would pass for a comment, and its values would be lost without a word.
            let fix = "correct it, map it, or start it with # if it is a comment";
            in_column(index, format!("this header is unknown, and the table has no {}; {fix}", names(&missing)))
        } else if !self.has(Column::Id) {
            AssetError::invalid("the header has no id column")
        } else {
            return Ok(());
        };
        Err(error.on_row(self.header.number))
    }

    fn has(&self, column: Column) -> bool {
        self.indices[column as usize].is_some()
    }

    /// Empty if the table has no such column, the row stops short of it, or it holds a dash.
    pub(super) fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        let cell = self.indices[column as usize].and_then(|index| row.cells.get(index));
        cell.filter(|cell| !is_dash(cell)).map_or("", String::as_str)
    }

    pub(super) fn place(&self, error: AssetError, column: Column) -> AssetError {
        match self.indices[column as usize] {
            Some(index) => error.in_column(index + 1, &self.header.cells[index]),
            None => error,
        }
    }

    /// It is blank, a comment, switched off, or the header again.
    pub(super) fn is_skipped(&self, row: &Row) -> bool {
        let all = |holds: &dyn Fn(Column) -> bool| Column::ALL.iter().copied().all(holds);
        all(&|column| self.cell(row, column).is_empty())
            || row.cells.first().is_some_and(|first| first.starts_with("##"))
            || self.is_comment(row)
            || all(&|column| self.cell(row, column) == self.cell(&self.header, column))
    }

    /// Its id starts with `#`. A spreadsheet's `#REF!` or `#N/A` is a fault, not a comment.
    fn is_comment(&self, row: &Row) -> bool {
        let id = self.cell(row, Column::Id);
        let is_failed_formula =
            id == "#N/A" || id.ends_with(['!', '?']) && !id.contains(|letter: char| letter.is_lowercase());
        id.starts_with('#') && !is_failed_formula
    }

    pub(super) fn is_too_wide(&self, row: &Row) -> bool {
        row.cells.len() > self.header.cells.len()
    }

    /// The error for a row that may have been widened by the comma in an unquoted number.
    pub(super) fn split_number(&self, row: &Row) -> Option<AssetError> {
        if self.separator != Some(',') || !self.is_too_wide(row) {
            return None;
        }
        let index = row.cells.windows(2).position(|pair| is_split_number(&pair[0], &pair[1]))?;
        let number = row.cells[index..index + 2].join(",");
        let cause = format!("the row has more cells than the header; if {number} is one number, drop its comma");
        Some(AssetError::invalid(cause).in_column(index + 1, "").on_row(row.number))
    }

    /// A value beyond the header means that an unquoted separator has shifted the cells.
    pub(super) fn check_width(&self, row: &Row) -> Result<(), AssetError> {
        let Some(separator) = self.separator else { return Ok(()) };
        let width = self.header.cells.len();
        match row.cells.iter().enumerate().skip(width).find(|(_, cell)| !cell.is_empty()) {
            Some((index, cell)) => {
                let cell = quoted(cell);
                let cause =
                    format!("{cell} is beyond the header's {width} columns; quote any cell that holds {separator:?}");
                Err(AssetError::invalid(cause).in_column(index + 1, ""))
            }
            None => Ok(()),
        }
    }
}
