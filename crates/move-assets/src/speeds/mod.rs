//! The speed table, as spreadsheets save it.

mod csv;
mod header;
mod names;
mod rows;
mod rules;
mod values;
mod workbook;

use std::path::Path;

use move_core::SpeedTable;

pub use self::names::{Column, Headers};
pub use self::rules::TABLE_ROWS_MAX;
use crate::{AssetError, file};

/// The largest speed table, in bytes: 16 MiB.
pub const TABLE_BYTES_MAX: usize = 16 << 20;

/// Reads a CSV or `.xlsx` file, as [`parse_speed_table`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_speed_table`].
pub fn read_speed_table(path: impl AsRef<Path>, headers: &Headers) -> Result<SpeedTable, AssetError> {
    file::read(path.as_ref(), TABLE_BYTES_MAX, |bytes| parse_speed_table(bytes, headers))
}

/// Parses a speed table from CSV or `.xlsx`. The encoding, the separator (comma, semicolon, tab or bar), the sheet and the
/// header's row are detected. A blank cell has no effect, and rows that share an id apply together.
///
/// # Errors
/// At the first fault, with its row and column. Rows are numbered as a spreadsheet shows them.
///
/// ```
/// use move_assets::{Headers, parse_speed_table};
/// use move_core::{Modifier, State};
///
/// let table = parse_speed_table(b"Buffs\r\nID;State;D\r\n20;Run;-5000\r\n", &Headers::default())?;
/// assert_eq!(table.rows(20)?, [Modifier::percent(-50).only(State::Run)]);
///
/// let error = parse_speed_table(b"id,D\n20,half\n", &Headers::default()).unwrap_err();
/// assert_eq!(error.to_string(), r#"row 2, column 2 ("D"): "half" is not a whole number"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_speed_table(bytes: &[u8], headers: &Headers) -> Result<SpeedTable, AssetError> {
    file::check_length(bytes.len(), TABLE_BYTES_MAX)?;
    match bytes {
        [b'P', b'K', 3, 4, ..] => workbook::parse(bytes, headers),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err(AssetError::invalid("this is a workbook in the old form, or has a password; save it as .xlsx or CSV"))
        }
        _ => csv::parse(bytes, headers),
    }
}
