//! `cargo xtask bench`: each benchmark beside its rival.
//!
//! A row's figures come from the criterion group of its name, with the functions `ours` and `rival`. A benchmark that
//! measures in its own way prints a line instead: `{"name":"city-bytes","ours":3100,"rival":12800,"unit":"B/s"}`.
//! Less is better in every row. When one row is asked for, the benchmark gets the argument `^NAME/`.

mod criterion;
mod release;

use std::fs;
use std::path::{Path, PathBuf};

use Source::{Bench, Bevy, Release, Sockets};
use anyhow::Context;
use serde_json::{Value, json};

use crate::{bindings, shell};

struct Row {
    name: &'static str,
    source: Source,
    /// The ratio to reach, if it has a rival.
    goal: Option<f64>,
}

#[derive(Clone, Copy)]
enum Source {
    /// A `[[bench]]` in benches/Cargo.toml.
    Bench(&'static str),
    /// Likewise, with a rival that is built on Bevy.
    Bevy(&'static str),
    /// The group of another row, today and in the release.
    Release(&'static str),
    Sockets,
}

impl Row {
    fn bench(&self) -> Option<&'static str> {
        match self.source {
            Bench(name) | Bevy(name) => Some(name),
            Release(_) | Sockets => None,
        }
    }

    fn needs_bevy(&self) -> bool {
        matches!(self.source, Bevy(_))
    }
}

const ROWS: &[Row] = &[
    Row { name: "advance-10k", source: Bench("units"), goal: Some(2.0) },
    Row { name: "advance-100k", source: Bench("units"), goal: Some(1.0) },
    Row { name: "positions-10k", source: Bench("units"), goal: Some(1.0) },
    Row { name: "resting", source: Bench("units"), goal: Some(0.8) },
    Row { name: "city-cpu", source: Bench("city"), goal: Some(0.8) },
    Row { name: "city-bytes", source: Bench("city"), goal: Some(4.0) },
    Row { name: "city-threads", source: Bench("city"), goal: Some(1.5) },
    Row { name: "crowd-bytes", source: Bench("city"), goal: Some(8.0) },
    Row { name: "replicon", source: Bevy("city"), goal: Some(10.0) },
    Row { name: "city-adaptive", source: Bench("city"), goal: Some(1.0 / 1.1) },
    Row { name: "java-city", source: Bench("city"), goal: Some(1.0 / 1.15) },
    Row { name: "java-garbage", source: Bench("city"), goal: None },
    Row { name: "battle", source: Bench("battle"), goal: Some(1.0) },
    Row { name: "decode", source: Bench("decode"), goal: Some(1.5) },
    Row { name: "route", source: Bench("route"), goal: Some(5.0) },
    Row { name: "mesh-route", source: Bench("mesh"), goal: Some(1.0) },
    Row { name: "mesh-leg", source: Bench("mesh"), goal: Some(1.0) },
    Row { name: "tween", source: Bevy("tween"), goal: Some(3.0) },
    Row { name: "tween-floor", source: Bench("tween"), goal: Some(0.25) },
    Row { name: "tween-nested", source: Bench("tween"), goal: Some(0.1) },
    Row { name: "advance-release", source: Release("advance-10k"), goal: Some(1.3) },
    Row { name: "positions-release", source: Release("positions-10k"), goal: Some(1.3) },
    Row { name: "sockets", source: Sockets, goal: Some(1.5) },
    Row { name: "city-p50", source: Bench("city"), goal: None },
    Row { name: "city-p99", source: Bench("city"), goal: None },
    Row { name: "battle-p99", source: Bench("battle"), goal: None },
    Row { name: "growth", source: Bench("city"), goal: Some(1.0 / 1.15) },
    Row { name: "crowd", source: Bench("city"), goal: None },
    Row { name: "memory", source: Bench("memory"), goal: None },
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The one row to run. Without it, all run.
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(ROWS.iter().map(|row| row.name)))]
    name: Option<String>,
    /// Print a JSON line for each row instead of a table.
    #[arg(long)]
    json: bool,
    /// Leave out the rows whose rivals are built on Bevy, which takes minutes to compile.
    #[arg(long, conflicts_with = "name")]
    no_bevy: bool,
    /// A Detour file for the mesh rows, in place of the generated one.
    #[arg(long, value_name = "FILE")]
    mesh: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
struct Figures {
    ours: f64,
    rival: Option<f64>,
    unit: String,
}

impl Figures {
    fn from_nanos([ours, rival]: [f64; 2]) -> Self {
        Self { ours, rival: Some(rival), unit: "ns".to_owned() }
    }

    /// Above 1, ours is better.
    fn ratio(&self) -> Option<f64> {
        self.rival.map(|rival| rival / self.ours)
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let is_wanted = |row: &&Row| match &args.name {
        Some(name) => name == row.name,
        None if matches!(row.source, Sockets) => cfg!(target_os = "linux"),
        None => !(args.no_bevy && row.needs_bevy()),
    };
    let rows: Vec<_> = ROWS.iter().filter(is_wanted).collect();
    // An empty folder, so that no figure of an earlier run is read.
    let estimates = shell::scratch("criterion")?;
    let has_benches = rows.iter().any(|row| row.bench().is_some());
    let printed = if has_benches { run_benches(&rows, &args, &estimates)? } else { String::new() };

    let figures_of = |row: &&Row| match row.source {
        Release(group) => release::units(group).map(Figures::from_nanos),
        Sockets => release::sockets().map(Figures::from_nanos),
        Bench(_) | Bevy(_) => printed_figures(&printed, row.name)
            .map_or_else(|| criterion_figures(&estimates.join(row.name), row.goal.is_some()), Ok),
    };
    let all_figures = rows.iter().map(figures_of).collect::<anyhow::Result<Vec<_>>>()?;
    if !args.json {
        println!("{:<18}{:>14}{:>14}{:>8}{:>8}", "name", "ours", "rival", "ratio", "goal");
    }
    for (row, figures) in rows.iter().zip(&all_figures) {
        println!("{}", if args.json { json_line(row, figures) } else { table_line(row, figures) });
    }
    Ok(())
}

/// Returns what they print.
fn run_benches(rows: &[&Row], args: &Args, estimates: &Path) -> anyhow::Result<String> {
    let mut command = shell::cargo("bench", "benches");
    command.env("CRITERION_HOME", estimates);
    for bench in rows.iter().filter_map(|row| row.bench()) {
        command.args(["--bench", bench]);
    }
    if rows.iter().any(|row| row.needs_bevy()) {
        command.args(["--features", "bevy"]);
    }
    if rows.iter().any(|row| row.bench() == Some("mesh")) {
        // Games ship Detour without its assertions.
        command.args(["--features", "detour"]).env("CXXFLAGS", "-DNDEBUG");
    }
    if rows.iter().any(|row| row.name.starts_with("java-")) {
        command.env("SUREFOOT_JAR", bindings::jar()?);
    }
    if let Some(file) = &args.mesh {
        command
            .env("SUREFOOT_MESH", fs::canonicalize(file).with_context(|| format!("cannot read {}", file.display()))?);
    }
    if let Some(name) = &args.name {
        command.args(["--", &format!("^{name}/")]);
    }
    shell::read(&mut command)
}

fn printed_figures(output: &str, name: &str) -> Option<Figures> {
    let mut lines = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let line = lines.rfind(|line| line["name"] == name)?;
    let unit = line["unit"].as_str().unwrap_or("ns").to_owned();
    Some(Figures { ours: line["ours"].as_f64()?, rival: line["rival"].as_f64(), unit })
}

fn criterion_figures(group: &Path, has_rival: bool) -> anyhow::Result<Figures> {
    let median = |side| criterion::median(group, side);
    Ok(Figures { ours: median("ours")?, rival: has_rival.then(|| median("rival")).transpose()?, unit: "ns".to_owned() })
}

fn json_line(row: &Row, figures: &Figures) -> String {
    let Figures { ours, rival, unit } = figures;
    json!({ "name": row.name, "ours": ours, "rival": rival, "ratio": figures.ratio(), "unit": unit, "goal": row.goal })
        .to_string()
}

fn table_line(row: &Row, figures: &Figures) -> String {
    let amount = |value: f64| match figures.unit.as_str() {
        "ns" if value >= 1e6 => format!("{:.2} ms", value / 1e6),
        "ns" if value >= 1e3 => format!("{:.2} µs", value / 1e3),
        unit => format!("{value:.1} {unit}"),
    };
    let number = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.2}"));
    let (ours, rival) = (amount(figures.ours), figures.rival.map_or("-".to_owned(), amount));
    let verdict = if figures.ratio() < row.goal { "  missed" } else { "" };
    format!("{:<18}{ours:>14}{rival:>14}{:>8}{:>8}{verdict}", row.name, number(figures.ratio()), number(row.goal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_line_becomes_a_row_that_shows_a_miss() {
        let output = "warming up\n7\n{\"name\":\"a\",\"ours\":1}\n{\"name\":\"b\",\"ours\":2000,\"rival\":5000}\n";
        assert_eq!(printed_figures(output, "c"), None);
        let row = Row { name: "b", source: Bench("b"), goal: Some(3.0) };
        let line = table_line(&row, &printed_figures(output, "b").unwrap());
        assert_eq!(line.split_whitespace().collect::<Vec<_>>().join(" "), "b 2.00 µs 5.00 µs 2.50 3.00 missed");
    }
}
