//! A table that is saved as text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use move_core::SpeedTable;

use super::header::{HEADER_ROW_MAX, Layout, no_header};
use super::names::Headers;
use super::rows::{Row, Rows};
use super::rules;
use crate::{AssetError, file};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

pub(super) fn parse(bytes: &[u8], headers: &Headers) -> Result<SpeedTable, AssetError> {
    // Too few letters to go by should count as Chinese, as the only names that are not ASCII are. But of the
    // separators, a bar can be the second byte of a Chinese letter, and then only the letters can tell.
    let may_swallow_bar = bytes.split(|&byte| byte == b'|').rev().skip(1).any(ends_in_half_a_letter);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, _) = detector.guess((!may_swallow_bar).then_some(b"cn"), Utf8Detection::Allow).decode(bytes);
    let text = file::tidy(text)?;

    let mut best: Option<(Layout, Vec<Row>, Rows<'_>)> = None;
    let mut fault = None;
    for separator in SEPARATORS {
        let mut rest = Rows::new(&text, separator);
        let mut ahead = rest.clone();
        let top: Vec<_> =
            ahead.by_ref().take(HEADER_ROW_MAX).map_while(|row| row.map_err(|it| fault = Some(it)).ok()).collect();
        if let Some(layout) = Layout::best_of(&top, Some(separator), headers)
            && best.as_ref().is_none_or(|(best, ..)| layout.rank() > best.rank())
        {
            rest.nth(layout.header.number - 1);
            best = Some((layout, top, rest));
        }
    }
    let (layout, top, rest) = best.ok_or_else(|| fault.unwrap_or_else(no_header))?;
    layout.check(&top, headers)?;
    let is_in_doubt =
        may_swallow_bar && layout.separator == Some('|') && encoding.output_encoding() != encoding_rs::UTF_8;
    let checked = |row: Row| {
        if is_in_doubt && row.cells.len() != layout.header.cells.len() && !row.cells.iter().all(|cell| cell.is_ascii())
        {
            let cause =
                "the row is not as wide as the header, and a bar may be part of a letter; save the file as UTF-8";
            return Err(AssetError::invalid(cause).on_row(row.number));
        }
        Ok(row)
    };
    rules::read(&layout, &top, rest.map(|row| row.and_then(checked)))
}

fn ends_in_half_a_letter(bytes: &[u8]) -> bool {
    bytes.iter().rev().take_while(|byte| !byte.is_ascii()).count() % 2 == 1
}
