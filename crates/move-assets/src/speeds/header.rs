//! Finds the header, and with it the separator and what each column means.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::rows::{Row, Rows};
use super::values::{half_width, is_split_number};
use crate::AssetError;
use crate::error::quoted;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The header is among this many rows at the top.
const HEADER_ROW_MAX: usize = 100;
const COMMENT_HEADERS: [&str; 8] = ["name", "note", "notes", "comment", "comments", "description", "remark", "remarks"];

/// What a column of a speed table holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Column {
    /// The id that the rule belongs to.
    Id,
    /// The attitude that it is limited to.
    Attitude,
    /// The state that it is limited to.
    State,
    /// The speed type that it is limited to.
    SpeedType,
    /// Added to A in `(A·B/10000 + C)·D/10000 + E`.
    A,
    /// Added to B.
    B,
    /// Added to C.
    C,
    /// Added to D.
    D,
    /// Added to E.
    E,
    /// A speed that replaces the formula's.
    Lock,
    /// The rate of speeding up.
    Acc,
    /// The rate of slowing down.
    Dec,
}

impl Column {
    pub(super) const ALL: &[Self] = {
        use Column::*;
        &[Id, Attitude, State, SpeedType, A, B, C, D, E, Lock, Acc, Dec]
    };

    fn name(self) -> &'static str {
        ["id", "attitude", "state", "speed type", "A", "B", "C", "D", "E", "lock", "acc", "dec"][self as usize]
    }

    fn with_key(key: &str) -> Option<Self> {
        match key {
            "acceleration" => Some(Self::Acc),
            "deceleration" => Some(Self::Dec),
            _ => Self::ALL.iter().copied().find(|column| key_of(column.name()) == key),
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Column {
    type Err = AssetError;

    /// From its standard header.
    fn from_str(header: &str) -> Result<Self, AssetError> {
        Self::with_key(&key_of(header)).ok_or_else(|| {
            AssetError::invalid(format!("{} is not a column: use one of {}", quoted(header), names(Self::ALL)))
        })
    }
}

fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name()).collect::<Vec<_>>().join(", ")
}

/// A header without its letter case, spaces, hyphens and underscores.
fn key_of(header: &str) -> String {
    let is_kept = |letter: &char| !letter.is_whitespace() && !matches!(letter, '-' | '_');
    header.chars().map(half_width).filter(is_kept).flat_map(char::to_lowercase).collect()
}

/// A team's own headers for a speed table. The standard ones still work, unless they are given another meaning here.
///
/// ```
/// use move_assets::{Column, Headers, parse_speed_table};
///
/// let headers = Headers::default().with("编号", Column::Id).with("锁定", Column::Lock).ignoring("备注");
/// let table = parse_speed_table("编号,锁定,备注\n22,300,负重\n".as_bytes(), &headers)?;
/// assert_eq!(table.rows(22)?[0].lock, 300);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Headers {
    meanings: BTreeMap<String, Meaning>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Meaning {
    Column(Column),
    Comment,
    Unknown,
}

impl Headers {
    /// Reads the column under `header` as `column`. Letter case, spaces, hyphens and underscores do not count.
    #[must_use]
    pub fn with(mut self, header: &str, column: Column) -> Self {
        self.meanings.insert(key_of(header), Meaning::Column(column));
        self
    }

    /// Treats the column under `header` as a comment.
    #[must_use]
    pub fn ignoring(mut self, header: &str) -> Self {
        self.meanings.insert(key_of(header), Meaning::Comment);
        self
    }

    fn meaning(&self, header: &str) -> Meaning {
        let key = key_of(header);
        let is_comment = key.is_empty() || key.starts_with('#') || COMMENT_HEADERS.contains(&key.as_str());
        (self.meanings.get(&key).copied())
            .or_else(|| Column::with_key(&key).map(Meaning::Column))
            .unwrap_or(if is_comment { Meaning::Comment } else { Meaning::Unknown })
    }
}

pub(super) struct Layout {
    pub(super) separator: char,
    header: Row,
    /// By `Column as usize`.
    indices: [Option<usize>; Column::ALL.len()],
}

impl Layout {
    /// The header is the row that names the most columns, under any separator. Returns the rows after it too.
    pub(super) fn find<'a>(text: &'a str, headers: &Headers) -> Result<(Self, Rows<'a>), AssetError> {
        let (mut best, mut best_count, mut fault) = (None, 1, None);
        for separator in SEPARATORS {
            for row in Rows::new(text, separator).take(HEADER_ROW_MAX) {
                let Ok(row) = row.map_err(|error| fault = Some(error)) else { break };
                let count = row.cells.iter().filter(|cell| matches!(headers.meaning(cell), Meaning::Column(_))).count();
                if count > best_count {
                    (best, best_count) = (Some((separator, row)), count);
                }
            }
        }
        let (separator, header) = best.ok_or_else(|| {
            fault.unwrap_or_else(|| {
                let names = names(&Column::ALL[1..]);
                AssetError::invalid(format!(
                    "none of the first {HEADER_ROW_MAX} rows is a header: it needs id and at least one more of {names}, \
                     or a mapping from other headers"
                ))
            })
        })?;
        let (number, mut rows) = (header.number, Rows::new(text, separator));
        for row in rows.by_ref().take(number - 1).flatten() {
            // Two tables with different columns: taking the lower as the only one would lose the upper's rules.
            let columns: Vec<_> = row.cells.iter().map(|cell| headers.meaning(cell)).collect();
            let count = columns.iter().filter(|meaning| matches!(meaning, Meaning::Column(_))).count();
            if count > 1 && columns.contains(&Meaning::Column(Column::Id)) && row.number + 1 < number {
                let cause = format!("this header differs from the one in row {}; a file holds one table", row.number);
                return Err(AssetError::invalid(cause).on_row(number));
            }
        }
        rows.next();
        Ok((Self::new(separator, header, headers).map_err(|error| error.on_row(number))?, rows))
    }

    fn new(separator: char, header: Row, headers: &Headers) -> Result<Self, AssetError> {
        let (mut indices, mut unknown) = ([None; Column::ALL.len()], None);
        for (index, cell) in header.cells.iter().enumerate() {
            match headers.meaning(cell) {
                Meaning::Column(column) => {
                    if let Some(first) = indices[column as usize].replace(index) {
                        let cause = format!("column {} is already the {column} column", first + 1);
                        return Err(AssetError::invalid(cause).in_column(index + 1, cell));
                    }
                }
                Meaning::Unknown => unknown = unknown.or(Some((index, cell))),
                Meaning::Comment => {}
            }
        }
        // A misspelt header would pass for a comment, and its values would be lost without a word.
        let missing: Vec<_> =
            Column::ALL.iter().copied().filter(|&column| indices[column as usize].is_none()).collect();
        if let Some((index, cell)) = unknown.filter(|_| !missing.is_empty()) {
            let cause = format!(
                "this header is unknown, and the table has no {}; correct it, map it, or start it with # if it is a comment",
                names(&missing)
            );
            return Err(AssetError::invalid(cause).in_column(index + 1, cell));
        }
        if missing.contains(&Column::Id) {
            return Err(AssetError::invalid("the header has no id column"));
        }
        Ok(Self { separator, header, indices })
    }

    /// Empty if the table has no such column, or the row stops short of it.
    pub(super) fn cell<'a>(&self, row: &'a Row, column: Column) -> &'a str {
        self.indices[column as usize].and_then(|index| row.cells.get(index)).map_or("", String::as_str)
    }

    pub(super) fn place(&self, error: AssetError, column: Column) -> AssetError {
        match self.indices[column as usize] {
            Some(index) => error.in_column(index + 1, &self.header.cells[index]),
            None => error,
        }
    }

    /// Its id starts with `#`. A spreadsheet's `#REF!` or `#N/A` is a fault, not a comment.
    pub(super) fn is_comment(&self, row: &Row) -> bool {
        let id = self.cell(row, Column::Id);
        let is_failed_formula =
            id == "#N/A" || id.ends_with(['!', '?']) && !id.contains(|letter: char| letter.is_lowercase());
        id.starts_with('#') && !is_failed_formula
    }

    pub(super) fn is_repeated_header(&self, row: &Row) -> bool {
        Column::ALL.iter().all(|&column| self.cell(row, column) == self.cell(&self.header, column))
    }

    pub(super) fn is_too_wide(&self, row: &Row) -> bool {
        row.cells.len() > self.header.cells.len()
    }

    /// The error for a row that may have been widened by the comma in an unquoted number.
    pub(super) fn split_number(&self, row: &Row) -> Option<AssetError> {
        if self.separator != ',' || !self.is_too_wide(row) {
            return None;
        }
        let index = row.cells.windows(2).position(|pair| is_split_number(&pair[0], &pair[1]))?;
        let number = row.cells[index..index + 2].join(",");
        let cause = format!("the row has more cells than the header; if {number} is one number, drop its comma");
        Some(AssetError::invalid(cause).in_column(index + 1, "").on_row(row.number))
    }

    /// A value beyond the header means that an unquoted separator has shifted the cells.
    pub(super) fn check_width(&self, row: &Row) -> Result<(), AssetError> {
        let width = self.header.cells.len();
        match row.cells.iter().enumerate().skip(width).find(|(_, cell)| !cell.is_empty()) {
            Some((index, cell)) => {
                let (cell, separator) = (quoted(cell), self.separator);
                let cause =
                    format!("{cell} is beyond the header's {width} columns; quote any cell that holds {separator:?}");
                Err(AssetError::invalid(cause).in_column(index + 1, ""))
            }
            None => Ok(()),
        }
    }
}
