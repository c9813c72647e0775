use move_core::{Modifier, SpeedTable};

use crate::api;
use crate::convert::FromApi;
use crate::failure::Outcome;
use crate::handles::{self, Handle, Object};

impl Object for SpeedTable {
    const KIND: &'static str = "SpeedTable";
}

impl FromApi<i64> for SpeedTable {
    fn from_api(handle: i64) -> Outcome<Self> {
        with(Handle::from_api(handle)?, |table| Ok(table.clone()))
    }
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&SpeedTable) -> Outcome<R>) -> Outcome<R> {
    act(&*handles::shared(handle)?)
}

#[cfg(feature = "files")]
pub(crate) fn from_bytes(file: Vec<u8>, headers: Option<api::Headers>) -> Outcome<Handle> {
    let headers = crate::convert::field("headers", headers.unwrap_or_default())?;
    handles::open_shared(move_assets::parse_speed_table(&file, &headers)?)
}

#[cfg(not(feature = "files"))]
pub(crate) fn from_bytes(_: Vec<u8>, _: Option<api::Headers>) -> Outcome<Handle> {
    Err(crate::failure::needs_files("a spreadsheet"))
}

pub(crate) fn from_rows(rows: Vec<(u32, Modifier)>) -> Outcome<Handle> {
    let mut table = SpeedTable::new();
    for (id, row) in rows {
        table.add_row(id, row)?;
    }
    handles::open_shared(table)
}

pub(crate) fn rows(table: &SpeedTable) -> Outcome<Vec<(u32, Modifier)>> {
    let mut rows = Vec::new();
    for id in table.ids() {
        rows.extend(table.rows(id)?.iter().map(|&row| (id, row)));
    }
    Ok(rows)
}
