//! The speed table, as spreadsheets save it.

mod header;
mod rows;
mod values;

use std::path::Path;

use move_core::{Attitude, Modifier, RATE_MAX, SPEED_MAX, SpeedTable, SpeedType, State};

use self::header::Layout;
pub use self::header::{Column, Headers};
use self::rows::Row;
use crate::{AssetError, file};

/// The largest speed table, in bytes: 16 MiB.
pub const TABLE_BYTES_MAX: usize = 16 << 20;
/// The most rules in a speed table.
pub const TABLE_ROWS_MAX: usize = 100_000;

/// Reads a CSV file, as [`parse_speed_table`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_speed_table`].
pub fn read_speed_table(path: impl AsRef<Path>, headers: &Headers) -> Result<SpeedTable, AssetError> {
    file::read(path.as_ref(), TABLE_BYTES_MAX, |bytes| parse_speed_table(bytes, headers))
}

/// Parses a speed table. The encoding (UTF-8, UTF-16 or GB18030), the separator (comma, semicolon, tab or bar) and the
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
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(AssetError::invalid("this is a workbook; save the sheet as CSV"));
    }
    // GB18030 never takes a separator, quote or line end as part of a letter, so comments in other legacy encodings
    // are garbled but harmless.
    let text = file::decode(bytes, |bytes| encoding_rs::GB18030.decode_without_bom_handling(bytes).0);
    let (layout, rows) = Layout::find(&text, headers)?;
    let (mut table, mut count) = (SpeedTable::new(), 0);
    let (mut split_number, mut are_all_wide) = (None, true);
    for row in rows {
        let row = row?;
        let Some((id, rule)) = parse_rule(&layout, &row).map_err(|error| error.on_row(row.number))? else { continue };
        split_number = split_number.or_else(|| layout.split_number(&row));
        are_all_wide &= layout.is_too_wide(&row);
        count += 1;
        if count > TABLE_ROWS_MAX {
            return Err(AssetError::limit(format!("a table has at most {TABLE_ROWS_MAX} rules")).on_row(row.number));
        }
        table
            .add_row(id, rule)
            .map_err(|error| layout.place(AssetError::limit(error), Column::Id).on_row(row.number))?;
    }
    // Some tools end every row with a separator, which is harmless.
    split_number.filter(|_| count == 1 || !are_all_wide).map_or(Ok(table), Err)
}

/// `None` for a row that holds no rule.
fn parse_rule(layout: &Layout, row: &Row) -> Result<Option<(u32, Modifier)>, AssetError> {
    let is_blank = Column::ALL.iter().all(|&column| layout.cell(row, column).is_empty());
    if is_blank || layout.is_comment(row) || layout.is_repeated_header(row) {
        return Ok(None);
    }
    layout.check_width(row)?;
    let (mut id, mut rule) = (0, Modifier::default());
    for &column in Column::ALL {
        let text = layout.cell(row, column);
        let number = |low: i64, high: i64| values::whole_number(text, layout.separator, low..=high);
        let term = || number(i32::MIN.into(), i32::MAX.into()).map(|term| term as i32);
        let parsed =
            match column {
                Column::Id if text.is_empty() => Err("the row has values but no id".to_owned()),
                _ if text.is_empty() => Ok(()),
                Column::Id => number(0, u32::MAX.into()).map(|value| id = value as u32),
                Column::Attitude => values::choice(text, Attitude::ALL, Attitude::name, Attitude::number)
                    .map(|value| rule.when.attitude = Some(value)),
                Column::State => values::choice(text, State::ALL, State::name, State::number)
                    .map(|value| rule.when.state = Some(value)),
                Column::SpeedType => values::choice(text, SpeedType::ALL, SpeedType::name, SpeedType::number)
                    .map(|value| rule.when.speed_type = Some(value)),
                Column::A => term().map(|value| rule.terms.a = value),
                Column::B => term().map(|value| rule.terms.b = value),
                Column::C => term().map(|value| rule.terms.c = value),
                Column::D => term().map(|value| rule.terms.d = value),
                Column::E => term().map(|value| rule.terms.e = value),
                Column::Lock => number(0, SPEED_MAX.into()).map(|value| rule.lock = value as u32),
                Column::Acc => number(0, RATE_MAX.into()).map(|value| rule.acc = Some(value as u32)),
                Column::Dec => number(-i64::from(RATE_MAX), RATE_MAX.into())
                    .map(|value| rule.dec = Some(value.unsigned_abs() as u32)),
            };
        parsed.map_err(|cause| layout.place(AssetError::invalid(cause), column))?;
    }
    Ok(Some((id, rule)))
}
