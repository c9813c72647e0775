//! `speeds`: what each gait comes to under a speed table.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use move_assets::{Column, Headers};
use move_core::{Attributes, Breakdown, Gait, GaitParts, Modifier, SPEED_MAX};
use serde_json::json;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The speed table, as CSV or .xlsx.
    file: PathBuf,
    /// The sheet of a workbook to read, if several have a header.
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The unit's own speed in units per second: its A, with B and D at 10000.
    #[arg(long, value_name = "SPEED", default_value_t = 600, value_parser = clap::value_parser!(i32).range(0..=i64::from(SPEED_MAX)))]
    base: i32,
    /// Applies these ids together, such as 1,10,20. Without it, each id is shown alone.
    #[arg(long, value_name = "ID,…", value_delimiter = ',')]
    ids: Vec<u32>,
    /// Maps a header of your own to a column, such as 编号=id. With nothing after the =, it is a comment. May be repeated.
    #[arg(long, value_name = "HEADER=COLUMN", value_parser = parse_mapping)]
    header: Vec<(String, Option<Column>)>,
    /// Shows every gait, even those that the rows do not mention.
    #[arg(long)]
    all: bool,
    /// Prints a JSON line for each gait.
    #[arg(long)]
    json: bool,
}

fn parse_mapping(text: &str) -> anyhow::Result<(String, Option<Column>)> {
    let (header, column) = text.rsplit_once('=').context("expected HEADER=COLUMN, such as 编号=id")?;
    Ok((header.to_owned(), if column.is_empty() { None } else { Some(column.parse()?) }))
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let start = args.sheet.as_ref().map_or_else(Headers::default, |sheet| Headers::default().on_sheet(sheet));
    let headers = args.header.iter().fold(start, |headers, (header, column)| match column {
        Some(column) => headers.with(header, *column),
        None => headers.ignoring(header),
    });
    let table = move_assets::read_speed_table(&args.file, &headers)?;
    let sets: Vec<Vec<u32>> =
        if args.ids.is_empty() { table.ids().map(|id| vec![id]).collect() } else { vec![args.ids] };
    let sets = sets.into_iter().map(|ids| {
        let rows: Result<Vec<_>, _> = ids.iter().map(|&id| table.rows(id)).collect();
        Ok((rows?.concat(), ids))
    });
    let sets = sets.collect::<anyhow::Result<Vec<_>>>()?;

    let mut out = BufWriter::new(io::stdout().lock());
    if !args.json {
        writeln!(
            out,
            "{:<10} {:<8} {:<7} {:<10} {:>8} {:>6} {:>6}",
            "id", "attitude", "state", "speed type", "speed", "acc", "dec"
        )?;
    }
    for (rows, ids) in sets {
        let label = ids.iter().map(u32::to_string).collect::<Vec<_>>().join("+");
        for gait in Gait::all().filter(|&gait| args.all || is_mentioned(&rows, gait)) {
            let breakdown = Breakdown::of(Attributes::from_speed(args.base), &rows, gait);
            let newest = |rate: fn(&Modifier) -> Option<u32>| {
                breakdown.contributions.iter().rev().find_map(|part| rate(&part.modifier))
            };
            let (speed, acc, dec) = (breakdown.speed, newest(|row| row.acc), newest(|row| row.dec));
            let (attitude, state, speed_type) = (gait.attitude.name(), gait.state.name(), gait.speed_type.name());
            if args.json {
                let line = json!({
                    "ids": ids, "attitude": attitude, "state": state, "speed_type": speed_type,
                    "speed": speed, "acc": acc, "dec": dec,
                });
                writeln!(out, "{line}")?;
                continue;
            }
            let [shown, acc, dec] =
                [speed, acc, dec].map(|value| value.map_or("-".to_owned(), |value| value.to_string()));
            write!(out, "{label:<10} {attitude:<8} {state:<7} {speed_type:<10} {shown:>8} {acc:>6} {dec:>6}")?;
            match speed {
                Some(_) => writeln!(out)?,
                None => writeln!(out, "  comes to {}, so a unit keeps its old speed", breakdown.terms.evaluate())?,
            }
        }
    }
    Ok(out.flush()?)
}

/// A row matches the gait, and each of its parts is the default or is named by a row. The other gaits repeat these.
fn is_mentioned(rows: &[Modifier], gait: Gait) -> bool {
    let matching = || rows.iter().map(|row| row.when).filter(|when| when.matches(gait));
    let any = |is_named: fn(GaitParts) -> bool| matching().any(is_named);
    let default = Gait::default();
    any(|_| true)
        && (gait.attitude == default.attitude || any(|when| when.attitude.is_some()))
        && (gait.state == default.state || any(|when| when.state.is_some()))
        && (gait.speed_type == default.speed_type || any(|when| when.speed_type.is_some()))
}
