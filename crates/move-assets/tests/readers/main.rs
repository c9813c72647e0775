//! Every reader, on files in the forms that people save and on faulty ones.

mod detour;
mod detour_writer;
#[cfg(feature = "heights")]
mod heights;
mod moving_ai;
mod obj;
mod raw_heights;
#[cfg(feature = "tiled")]
mod shapes;
#[cfg(feature = "speeds")]
mod speeds;
#[cfg(feature = "tiled")]
mod tmx;
#[cfg(feature = "speeds")]
mod workbooks;

use std::fmt::Debug;

use move_assets::AssetError;

/// The same text as editors on any system may save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut forms = vec![marked.clone().into_bytes(), text.replace('\n', "\r").into(), text.trim_end().into()];
    forms.push(format!("\n{}\n\n\u{1a}", text.replace('\n', " \n")).into());
    forms.extend([u16::to_le_bytes, u16::to_be_bytes].map(|unit| marked.encode_utf16().flat_map(unit).collect()));
    forms
}

#[track_caller]
fn assert_refused(result: Result<impl Debug, AssetError>, message: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.starts_with(message), "expected: {message}\n     got: {error}");
}
