//! `cargo xtask bench`: each benchmark beside its rival.
//!
//! A row's figures come from the criterion group of its name, with the functions `ours` and `rival`. A benchmark that
//! measures in its own way prints a line instead: `{"name":"city-bytes","ours":3100,"rival":12800,"unit":"B/s"}`.
//! Less is better in every row. When one row is asked for, the benchmark gets the argument `^NAME/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde_json::{Value, json};

use crate::{bindings, shell};

struct Row {
    name: &'static str,
    /// The `[[bench]]` in benches/Cargo.toml.
    target: &'static str,
    /// The ratio to reach, if it has a rival.
    goal: Option<f64>,
    needs_bevy: bool,
}

const ROWS: &[Row] = &[
    Row { name: "advance-10k", target: "units", goal: Some(2.0), needs_bevy: false },
    Row { name: "advance-100k", target: "units", goal: Some(1.0), needs_bevy: false },
    Row { name: "positions-10k", target: "units", goal: Some(1.0), needs_bevy: false },
    Row { name: "resting", target: "units", goal: Some(0.8), needs_bevy: false },
    Row { name: "city-cpu", target: "city", goal: Some(3.0), needs_bevy: false },
    Row { name: "city-bytes", target: "city", goal: Some(3.0), needs_bevy: false },
    Row { name: "replicon", target: "city", goal: Some(10.0), needs_bevy: true },
    Row { name: "city-adaptive", target: "city", goal: Some(1.0 / 1.1), needs_bevy: false },
    Row { name: "java-city", target: "city", goal: Some(1.0 / 1.15), needs_bevy: false },
    Row { name: "java-garbage", target: "city", goal: None, needs_bevy: false },
    Row { name: "battle", target: "battle", goal: Some(1.0), needs_bevy: false },
    Row { name: "decode", target: "decode", goal: Some(1.5), needs_bevy: false },
    Row { name: "route", target: "route", goal: Some(5.0), needs_bevy: false },
    Row { name: "mesh-route", target: "mesh", goal: Some(1.0), needs_bevy: false },
    Row { name: "mesh-leg", target: "mesh", goal: Some(1.0), needs_bevy: false },
    Row { name: "tween", target: "tween", goal: Some(3.0), needs_bevy: true },
    Row { name: "tween-floor", target: "tween", goal: Some(0.25), needs_bevy: false },
    Row { name: "tween-nested", target: "tween", goal: None, needs_bevy: false },
    Row { name: "city-p50", target: "city", goal: None, needs_bevy: false },
    Row { name: "city-p99", target: "city", goal: None, needs_bevy: false },
    Row { name: "battle-p99", target: "battle", goal: None, needs_bevy: false },
    Row { name: "growth", target: "city", goal: None, needs_bevy: false },
    Row { name: "crowd", target: "city", goal: None, needs_bevy: false },
    Row { name: "memory", target: "memory", goal: None, needs_bevy: false },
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
    /// Above 1, ours is better.
    fn ratio(&self) -> Option<f64> {
        self.rival.map(|rival| rival / self.ours)
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let is_wanted = |row: &&Row| args.name.as_ref().map_or(!(args.no_bevy && row.needs_bevy), |name| name == row.name);
    let rows: Vec<_> = ROWS.iter().filter(is_wanted).collect();
    // An empty folder, so that no figure of an earlier run is read.
    let estimates = shell::scratch("criterion")?;

    let mut command = shell::cargo("bench", "benches");
    command.env("CRITERION_HOME", &estimates);
    for row in &rows {
        command.args(["--bench", row.target]);
    }
    if rows.iter().any(|row| row.needs_bevy) {
        command.args(["--features", "bevy"]);
    }
    if rows.iter().any(|row| row.target == "mesh") {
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
    let printed = shell::read(&mut command)?;

    if !args.json {
        println!("{:<16}{:>14}{:>14}{:>8}{:>8}", "name", "ours", "rival", "ratio", "goal");
    }
    for row in rows {
        let figures = match printed_figures(&printed, row.name) {
            Some(figures) => figures,
            None => criterion_figures(&estimates.join(row.name), row.goal.is_some())?,
        };
        println!("{}", if args.json { json_line(row, &figures) } else { table_line(row, &figures) });
    }
    Ok(())
}

fn printed_figures(output: &str, name: &str) -> Option<Figures> {
    let mut lines = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let line = lines.rfind(|line| line["name"] == name)?;
    let unit = line["unit"].as_str().unwrap_or("ns").to_owned();
    Some(Figures { ours: line["ours"].as_f64()?, rival: line["rival"].as_f64(), unit })
}

fn criterion_figures(group: &Path, has_rival: bool) -> anyhow::Result<Figures> {
    // The median, since another process only ever adds time.
    let median = |side: &str| {
        let file = group.join(side).join("new/estimates.json");
        let text = fs::read_to_string(&file).with_context(|| format!("the benchmark left no {}", file.display()))?;
        match serde_json::from_str::<Value>(&text)?["median"]["point_estimate"].as_f64() {
            Some(nanos) => Ok(nanos),
            None => bail!("{} has no median", file.display()),
        }
    };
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
    format!("{:<16}{ours:>14}{rival:>14}{:>8}{:>8}{verdict}", row.name, number(figures.ratio()), number(row.goal))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_printed_line_becomes_a_row_that_shows_a_miss() {
        let output = "warming up\n7\n{\"name\":\"a\",\"ours\":1}\n{\"name\":\"b\",\"ours\":2000,\"rival\":5000}\n";
        assert_eq!(printed_figures(output, "c"), None);
        let row = Row { name: "b", target: "b", goal: Some(3.0), needs_bevy: false };
        let line = table_line(&row, &printed_figures(output, "b").unwrap());
        assert_eq!(line.split_whitespace().collect::<Vec<_>>().join(" "), "b 2.00 µs 5.00 µs 2.50 3.00 missed");
    }
}
