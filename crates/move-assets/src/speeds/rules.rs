//! From the rows below the header to rules.

use move_core::{Attitude, Modifier, RATE_MAX, SPEED_MAX, SpeedTable, SpeedType, State};

use super::header::Layout;
use super::names::Column;
use super::rows::Row;
use super::values::{self, Choice};
use crate::AssetError;
use crate::error::quoted;

/// The most rules in a speed table.
pub const TABLE_ROWS_MAX: usize = 100_000;
/// Under the unit `%`, a bare number below this may be a percentage or a share of 10,000.
const DOUBTFUL_SHARE_MAX: i64 = 1000;

/// `top` are the first rows of all, and `rows` those below the header.
pub(super) fn read(
    layout: &Layout,
    top: &[Row],
    rows: impl Iterator<Item = Result<Row, AssetError>>,
) -> Result<SpeedTable, AssetError> {
    let legend: Vec<_> =
        top.iter().take_while(|row| row.number <= layout.header.number || !has_value(layout, row)).collect();
    let is_percent = |column| legend.iter().any(|row| values::is_percent_unit(layout.cell(row, column)));
    let percent_columns: Vec<_> = [Column::B, Column::D].into_iter().filter(|&column| is_percent(column)).collect();

    let mut table = SpeedTable::new();
    let mut count = 0;
    let mut split_number = None;
    let mut are_all_wide = true;
    for row in rows {
        let row = row?;
        // Types, units and translations come before the first rule.
        if layout.is_skipped(&row) || (count == 0 && !has_value(layout, &row)) {
            continue;
        }
        let (id, rule) = parse_rule(layout, &row, &percent_columns).map_err(|error| error.on_row(row.number))?;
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

/// Whether it may be a rule, even a faulty one, and so is no row of types, units or names.
fn has_value(layout: &Layout, row: &Row) -> bool {
    let is_value = |&column: &Column| {
        let text = layout.cell(row, column);
        match column {
            Column::Attitude => values::choice::<Attitude>(text).is_ok(),
            Column::State => values::choice::<State>(text).is_ok(),
            Column::SpeedType => values::choice::<SpeedType>(text).is_ok(),
            _ => values::is_like_number(text),
        }
    };
    !layout.is_skipped(row) && Column::ALL.iter().any(is_value)
}

fn parse_rule(layout: &Layout, row: &Row, percent_columns: &[Column]) -> Result<(u32, Modifier), AssetError> {
    layout.check_width(row)?;
    let mut id = 0;
    let mut rule = Modifier::default();
    for &column in Column::ALL {
        let text = layout.cell(row, column);
        let number = |low: i64, high: i64| values::whole_number(text, layout.separator, low..=high);
        let term = || number(i32::MIN.into(), i32::MAX.into()).map(|term| term as i32);
        let share = || match values::percentage(text) {
            Some(share) => share,
            None => term().and_then(|share| match i64::from(share).abs() {
                1..DOUBTFUL_SHARE_MAX if percent_columns.contains(&column) => Err(format!(
                    "{} is under the unit %, but a bare number counts in 10,000ths; add a % to it, or change the unit",
                    quoted(text)
                )),
                _ => Ok(share),
            }),
        };
        let parsed = match column {
            Column::Id if text.is_empty() => Err("the row has values but no id".to_owned()),
            _ if text.is_empty() => Ok(()),
            Column::Id => number(0, u32::MAX.into()).map(|value| id = value as u32),
            Column::Attitude => choose(text, &mut rule.when.attitude),
            Column::State => choose(text, &mut rule.when.state),
            Column::SpeedType => choose(text, &mut rule.when.speed_type),
            Column::A => term().map(|value| rule.terms.a = value),
            Column::B => share().map(|value| rule.terms.b = value),
            Column::C => term().map(|value| rule.terms.c = value),
            Column::D => share().map(|value| rule.terms.d = value),
            Column::E => term().map(|value| rule.terms.e = value),
            Column::Lock => number(0, SPEED_MAX.into()).map(|value| rule.lock = value as u32),
            Column::Acc => number(0, RATE_MAX.into()).map(|value| rule.acc = Some(value as u32)),
            Column::Dec => {
                number(-i64::from(RATE_MAX), RATE_MAX.into()).map(|value| rule.dec = Some(value.unsigned_abs() as u32))
            }
        };
        parsed.map_err(|cause| layout.place(AssetError::invalid(cause), column))?;
    }
    Ok((id, rule))
}

fn choose<T: Choice>(text: &str, part: &mut Option<T>) -> Result<(), String> {
    values::choice(text).map(|value| *part = Some(value))
}
