//! `route`: shortest routes between cell centres, as JSON lines.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use move_assets::Problem;
use move_core::{Passage, Point, Step, Terrain, Trip};
use move_nav::{AnyMap, Cell, Grid};
use serde_json::{Value, json};

use crate::maps::MapFlags;

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("problems").required(true).args(["scen", "from", "from_point"]))]
pub struct Args {
    /// A Moving AI .map, a Tiled map or a navigation mesh. Without one, the built-in town.
    map: Option<PathBuf>,
    /// A Moving AI .scen file of problems.
    #[arg(long, value_name = "FILE")]
    scen: Option<PathBuf>,
    /// The cell at which a single route starts.
    #[arg(long, value_name = "COLUMN,ROW", value_parser = parse_cell, requires = "to", allow_hyphen_values = true)]
    from: Option<Cell>,
    /// The cell at which it ends.
    #[arg(long, value_name = "COLUMN,ROW", value_parser = parse_cell, conflicts_with = "scen", allow_hyphen_values = true)]
    to: Option<Cell>,
    /// The point in world units at which a single route starts, on a grid or a mesh.
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, requires = "to_point", allow_hyphen_values = true)]
    from_point: Option<Point>,
    /// The point at which it ends.
    #[arg(long, value_name = "X,Y,Z", value_parser = parse_point, requires = "from_point", allow_hyphen_values = true)]
    to_point: Option<Point>,
    /// The ground that routes may cross.
    #[arg(long, value_enum, default_value = "land")]
    passage: PassageName,
    /// The most scans that one search may make.
    #[arg(long, value_name = "SCANS", default_value_t = Grid::SEARCH_LIMIT_DEFAULT)]
    search_limit: u32,
    #[command(flatten)]
    flags: MapFlags,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum PassageName {
    Land,
    Water,
    LandAndWater,
}

fn parse_cell(text: &str) -> anyhow::Result<Cell> {
    let cell =
        text.split_once(',').and_then(|(column, row)| Some((column.trim().parse().ok()?, row.trim().parse().ok()?)));
    cell.map(|(column, row)| Cell::new(column, row)).context("expected a cell's column and row from 0, such as 12,40")
}

fn parse_point(text: &str) -> anyhow::Result<Point> {
    let numbers: Option<Vec<i32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    let point = numbers.and_then(|numbers| <[i32; 3]>::try_from(numbers).ok()).map(Point::from);
    point.context("expected three whole numbers, such as 1200,0,-450")
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let map = args.flags.load_any(args.map.as_deref())?;
    let passage = match args.passage {
        PassageName::Land => Passage::Land,
        PassageName::Water => Passage::Water,
        PassageName::LandAndWater => Passage::LandAndWater,
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let mut print = |answer: anyhow::Result<Value>| {
        writeln!(out, "{}", answer.unwrap_or_else(|error| json!({ "error": error.to_string() })))
    };
    if let (Some(from), Some(to)) = (args.from_point, args.to_point) {
        let map = match map {
            AnyMap::Grid(grid) => grid.with_search_limit(args.search_limit).into(),
            AnyMap::Mesh(mesh) => mesh.with_search_limit(args.search_limit).into(),
            other => other,
        };
        print(plan(&map, Trip::new(from, to, passage)))?;
        return Ok(out.flush()?);
    }
    let AnyMap::Grid(grid) = map else { anyhow::bail!("a mesh has no cells, so give --from-point and --to-point") };
    let grid = grid.with_search_limit(args.search_limit);
    if let (Some(from), Some(to)) = (args.from, args.to) {
        print(route(&grid, from, to, passage))?;
    }
    if let Some(path) = args.scen {
        for problem in move_assets::read_problems(path)? {
            print(problem.map_err(Into::into).and_then(|problem| solve(&grid, problem, passage)))?;
        }
    }
    Ok(out.flush()?)
}

fn plan(map: &AnyMap, trip: Trip) -> anyhow::Result<Value> {
    let steps = map.plan(&trip)?;
    let path: Vec<_> = [trip.from].into_iter().chain(steps.iter().map(|step| step.end())).map(Point::round).collect();
    let links: Vec<_> = (0..steps.len()).filter(|&leg| matches!(steps[leg], Step::Cross(_))).collect();
    Ok(json!({ "path": path, "link_legs": links }))
}

fn solve(grid: &Grid, problem: Problem, passage: Passage) -> anyhow::Result<Value> {
    let (Problem { columns, rows, .. }, size) = (problem, (grid.columns(), grid.rows()));
    ensure!(
        (columns, rows) == size,
        "the problem is for a map of {columns} x {rows} cells, not {} x {}",
        size.0,
        size.1
    );
    route(grid, problem.start, problem.goal, passage)
}

fn route(grid: &Grid, start: Cell, goal: Cell, passage: Passage) -> anyhow::Result<Value> {
    let (columns, rows) = (grid.columns(), grid.rows());
    for (end, cell) in [("start", start), ("goal", goal)] {
        ensure!(
            cell.column < columns && cell.row < rows,
            "the {end} {cell} is outside the map of {columns} x {rows} cells"
        );
    }
    let (from, to) = (grid.centre(start), grid.centre(goal));
    let grid_length: f64 = grid.grid_length(from, to, passage)?.to_num();
    let mut path: Vec<_> = [from].into_iter().chain(grid.route(from, to, passage)?).map(Point::round).collect();
    path.dedup();
    Ok(json!({ "grid_length": (grid_length * 1e4).round() / 1e4, "path": path }))
}
