//! `probe`: answers questions about a navigation mesh, as JSON lines.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use move_core::{Passage, Point, RouteError, Step, Terrain, Trip};
use move_nav::NavMesh;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::input;
use crate::mesh_flags::MeshFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Detour, recast4j, OBJ or compact mesh.
    mesh: PathBuf,
    /// One question in JSON on each line, or `-` for standard input. Without it, the mesh is described.
    file: Option<PathBuf>,
    /// Also writes the mesh with its settings in the compact form, for clients.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: MeshFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mesh = move_assets::read_mesh(&args.mesh, &args.flags.settings())?;
    if let Some(path) = &args.save {
        std::fs::write(path, mesh.to_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let Some(file) = &args.file else {
        writeln!(out, "{}", describe(&mesh))?;
        return Ok(out.flush()?);
    };
    let probe = Probe::new(mesh)?;
    input::for_each_line(file, |number, line| {
        let line = line.trim_ascii();
        if !line.is_empty() {
            let answer =
                probe.answer(line).unwrap_or_else(|error| json!({ "error": format!("line {number}: {error}") }));
            writeln!(out, "{answer}")?;
        }
        Ok(())
    })?;
    Ok(out.flush()?)
}

fn describe(mesh: &NavMesh) -> Value {
    let areas: serde_json::Map<_, _> = mesh.areas().map(|(number, area)| (number.to_string(), json!(area))).collect();
    json!({
        "polygons": mesh.polygons().len(),
        "links": mesh.links().len(),
        "bounds": mesh.bounds().map(Point::round),
        "areas": areas,
        "fingerprint": format!("{:016x}", mesh.fingerprint()),
    })
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Question {
    Route(Ends),
    Leg(Ends),
    Height { at: [i32; 3] },
}

#[derive(Deserialize)]
struct Ends {
    from: [i32; 3],
    to: [i32; 3],
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Filter {
    #[default]
    All,
    NoLinks,
    Land,
    WaterX10,
}

struct Probe {
    mesh: NavMesh,
    with_dear_water: NavMesh,
}

impl Probe {
    fn new(mesh: NavMesh) -> anyhow::Result<Self> {
        let mut with_dear_water = mesh.clone();
        let water = mesh.areas().filter(|(_, area)| area.is_water);
        with_dear_water.set_areas(water.map(|(number, area)| (number, area.with_cost_percent(1000))))?;
        Ok(Self { mesh, with_dear_water })
    }

    fn answer(&self, line: &[u8]) -> anyhow::Result<Value> {
        Ok(match serde_json::from_slice(line)? {
            Question::Route(ends) => {
                let (mesh, trip) = self.trip(&ends);
                route(mesh, trip)?
            }
            Question::Leg(ends) => {
                let (mesh, Trip { from, to, passage, .. }) = self.trip(&ends);
                match mesh.follow_floor(from, to, passage) {
                    Ok(end) => json!({ "clear": mesh.is_clear(from, to, passage), "arrives_at": end.round() }),
                    Err(border) => json!({ "clear": false, "blocked_at": border.round() }),
                }
            }
            Question::Height { at } => {
                json!({ "height": self.mesh.ground_height(at.into()).map(|height| height.round().to_num::<i64>()) })
            }
        })
    }

    fn trip(&self, &Ends { from, to, filter }: &Ends) -> (&NavMesh, Trip) {
        let mut trip = Trip::new(from, to, if filter == Filter::Land { Passage::Land } else { Passage::LandAndWater });
        trip.takes_links = filter == Filter::All;
        trip.goes_near = true;
        (if filter == Filter::WaterX10 { &self.with_dear_water } else { &self.mesh }, trip)
    }
}

fn route(mesh: &NavMesh, trip: Trip) -> Result<Value, RouteError> {
    let steps = mesh.plan(&trip)?;
    let path: Vec<_> = [trip.from].into_iter().chain(steps.iter().map(|step| step.end())).map(Point::round).collect();
    let links: Vec<_> =
        steps.iter().filter_map(|step| if let Step::Cross(link) = step { Some(link.id) } else { None }).collect();
    let cost = mesh.cost(trip.from, &steps, trip.passage).map(|cost| (cost.to_num::<f64>() * 10.0).round() / 10.0);
    Ok(json!({ "reachable": mesh.is_reachable(&trip), "path": path, "cost": cost, "links": links }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_courtyard_has_a_bridge_a_ramp_a_drop_a_pond_and_a_door() {
        let courtyard = include_bytes!("../../assets/courtyard.obj");
        let mut mesh = move_assets::parse_mesh(courtyard, &MeshFlags::default().settings()).unwrap();
        let ask = |mesh: &NavMesh, kind: &str, filter: &str, [from, to]: [[i32; 3]; 2]| {
            let question = json!({ "kind": kind, "filter": filter, "from": from, "to": to });
            Probe::new(mesh.clone()).unwrap().answer(question.to_string().as_bytes()).unwrap()
        };
        let (over, under, square) = ([2500, 400, 1600], [2500, 0, 1600], [2500, 0, 2800]);
        assert_eq!(ask(&mesh, "leg", "all", [under, square])["clear"], true);
        assert_eq!(ask(&mesh, "leg", "all", [over, square])["blocked_at"], json!([2500, 400, 1900]));
        assert_eq!(ask(&mesh, "leg", "all", [square, over]), json!({ "clear": false, "arrives_at": under }));

        let (terrace, foot) = ([4400, 400, 2000], [4400, 0, 3000]);
        let down = ask(&mesh, "route", "all", [terrace, foot]);
        assert_eq!((&down["links"], &down["cost"]), (&json!([1]), &json!(1000.0)));
        let up = ask(&mesh, "route", "all", [foot, terrace]);
        assert_eq!((&up["links"], &up["reachable"]), (&json!([]), &json!(true)));

        assert_eq!(ask(&mesh, "route", "land", [square, [2800, 0, 4700]])["reachable"], false);
        let garden = [5000, 0, 4600];
        assert_eq!(ask(&mesh, "route", "land", [square, garden])["reachable"], true);
        mesh.set_open(2, false).unwrap();
        assert_eq!(ask(&mesh, "route", "land", [square, garden])["reachable"], false);
    }
}
