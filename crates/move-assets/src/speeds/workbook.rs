//! A table in an `.xlsx` workbook. Each cell becomes the text that says what it shows.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use move_core::SpeedTable;
use zip::ZipArchive;

use super::header::{HEADER_ROW_MAX, Layout, no_header};
use super::names::Headers;
use super::rows::{COLUMNS_MAX, Row, is_padding};
use super::rules;
use super::values::UNCALCULATED;
use crate::AssetError;
use crate::error::quoted;

const UNPACKED_BYTES_MAX: u64 = 256 << 20;
const PARTS_MAX: usize = 10_000;
const SHEETS_MAX: usize = 1000;
/// For the cells that are read. A shared or merged text counts each time, and so does an empty cell before a full one.
const CELL_BYTES_MAX: usize = 512 << 20;

struct Workbook<'a> {
    file: Xlsx<Cursor<&'a [u8]>>,
    cell_bytes: usize,
}

/// By row, from 0.
type Sheet = BTreeMap<u32, Vec<String>>;

fn unreadable(error: impl std::fmt::Display) -> AssetError {
    AssetError::invalid(format!("this is a workbook that cannot be read as .xlsx: {error}"))
}

pub(super) fn parse(bytes: &[u8], headers: &Headers) -> Result<SpeedTable, AssetError> {
    check_unpacked_size(bytes)?;
    let mut workbook = Workbook { file: Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?, cell_bytes: 0 };
    let name = workbook.choose_sheet(headers)?;
    let mut read = || {
        let rows = workbook.rows(&name, u32::MAX)?;
        let top = &rows[..rows.partition_point(|row| row.number <= HEADER_ROW_MAX)];
        let layout = Layout::best_of(top, None, headers).ok_or_else(no_header)?;
        layout.check(top, headers)?;
        rules::read(&layout, top, rows.iter().filter(|row| row.number > layout.header.number).cloned().map(Ok))
    };
    read().map_err(|error| error.on_sheet(&name))
}

/// The sizes that an archive states may be false, so each part is inflated, and none is kept.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), AssetError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    if archive.len() > PARTS_MAX {
        return Err(AssetError::limit(format!("the workbook has more than {PARTS_MAX} parts")));
    }
    let mut left = UNPACKED_BYTES_MAX;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = if part.size() > left {
            part.size()
        } else {
            io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?
        };
        let too_large =
            || AssetError::limit(format!("unpacked, the workbook is over {} MiB", UNPACKED_BYTES_MAX >> 20));
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

impl Workbook<'_> {
    /// The one that is named, or the only one with a header. A hidden one counts only if no other has one.
    fn choose_sheet(&mut self, headers: &Headers) -> Result<String, AssetError> {
        let mut sheets = self.file.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        let list = |sheets: &[calamine::Sheet]| {
            sheets.iter().take(20).map(|it| quoted(&it.name)).collect::<Vec<_>>().join(", ")
        };
        if let Some(wanted) = &headers.sheet {
            let named = sheets.iter().find(|sheet| sheet.name.trim().to_lowercase() == wanted.trim().to_lowercase());
            let absent =
                || AssetError::invalid(format!("there is no sheet {}; there are {}", quoted(wanted), list(&sheets)));
            return named.map(|sheet| sheet.name.clone()).ok_or_else(absent);
        }
        if sheets.len() > SHEETS_MAX {
            return Err(AssetError::limit(format!(
                "the workbook has more than {SHEETS_MAX} sheets; name the one to read"
            )));
        }
        let mut found = Vec::new();
        for sheet in sheets {
            let top = self.rows(&sheet.name, HEADER_ROW_MAX as u32).map_err(|error| error.on_sheet(&sheet.name))?;
            if let Some(layout) = Layout::best_of(&top, None, headers) {
                // Another table of the game may have an id and a state too, among headers that we do not know.
                found.push(((layout.check(&top, headers).is_ok(), sheet.visible == SheetVisible::Visible), sheet));
            }
        }
        let best = found.iter().map(|(rank, _)| *rank).max();
        let found: Vec<_> = found.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, sheet)| sheet).collect();
        match &found[..] {
            [] => Err(no_header()),
            [only] => Ok(only.name.clone()),
            several => Err(AssetError::invalid(format!(
                "the sheets {} each have a header; name the one to read",
                list(several)
            ))),
        }
    }

    /// Those that hold anything, up to `count`. Merged cells are filled in only when all are asked for.
    fn rows(&mut self, name: &str, count: u32) -> Result<Vec<Row>, AssetError> {
        let mut sheet = Sheet::new();
        let spent = &mut self.cell_bytes;
        let mut cells = self.file.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)?
            && cell.get_position().0 < count
        {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            put(
                &mut sheet,
                cell.get_position(),
                shown(cell.get_value(), format.map_or("", |it| &it.format_code)),
                spent,
            )?;
        }
        drop(cells);
        if count == u32::MAX {
            self.mark_uncalculated(name, &mut sheet)?;
            self.fill_merged(name, &mut sheet)?;
        }
        Ok(sheet.into_iter().map(|(row, cells)| Row { number: row as usize + 1, cells }).collect())
    }

    /// A script can write a formula without working it out, and that is no blank.
    fn mark_uncalculated(&mut self, name: &str, sheet: &mut Sheet) -> Result<(), AssetError> {
        let mut cells = self.file.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                put(sheet, cell.pos, UNCALCULATED.to_owned(), &mut self.cell_bytes)?;
            }
        }
        Ok(())
    }

    /// Cells that are merged down a column show one value in each of their rows.
    fn fill_merged(&mut self, name: &str, sheet: &mut Sheet) -> Result<(), AssetError> {
        let merged: Result<_, XlsxError> = self.file.merge_cells_by_sheet_name(name);
        for range in merged.map_err(unreadable)? {
            let (top, column) = range.start;
            let Some(text) = sheet.get(&top).and_then(|cells| cells.get(column as usize)).cloned() else { continue };
            let rows: Vec<_> = sheet.range(top..=range.end.0.max(top)).map(|(&row, _)| row).collect();
            rows.into_iter().try_for_each(|row| put(sheet, (row, column), text.clone(), &mut self.cell_bytes))?;
        }
        Ok(())
    }
}

fn put(sheet: &mut Sheet, (row, column): (u32, u32), text: String, spent: &mut usize) -> Result<(), AssetError> {
    let column = column as usize;
    let width = sheet.get(&row).map_or(0, Vec::len);
    let added_count = if text.is_empty() { 0 } else { column.saturating_sub(width) };
    *spent = spent.saturating_add(text.len() + (1 + added_count) * size_of::<String>());
    if column >= COLUMNS_MAX || *spent > CELL_BYTES_MAX {
        let cause = format!(
            "a sheet has at most {COLUMNS_MAX} columns, and its cells take at most {} MiB",
            CELL_BYTES_MAX >> 20
        );
        return Err(AssetError::limit(cause).on_row(row as usize + 1));
    }
    if !text.is_empty() {
        let cells = sheet.entry(row).or_default();
        cells.resize(width.max(column + 1), String::new());
        cells[column] = text;
    }
    Ok(())
}

fn shown(value: &DataRef<'_>, format: &str) -> String {
    match value {
        DataRef::Int(number) => shown_number(*number as f64, format),
        DataRef::Float(number) => shown_number(*number, format),
        DataRef::String(text) => text.trim_matches(is_padding).to_owned(),
        DataRef::SharedString(text) => text.trim_matches(is_padding).to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => "a date or a time".to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// With all its digits, but for the noise of binary fractions.
fn shown_number(number: f64, format: &str) -> String {
    // A sign that is quoted or escaped is only shown, and one after `_` or `*` is only its width.
    let unquoted: String = format.split('"').step_by(2).collect();
    let unpadded = unquoted.replace("_%", "").replace("*%", "");
    let is_scaled = unpadded.replace("\\%", "").contains('%');
    let has_sign = unpadded.contains('%') || format.split('"').skip(1).step_by(2).any(|text| text.contains('%'));
    let digits = format!("{:.7}", if is_scaled { number * 100.0 } else { number });
    [digits.trim_end_matches('0').trim_end_matches('.'), if has_sign { "%" } else { "" }].concat()
}
