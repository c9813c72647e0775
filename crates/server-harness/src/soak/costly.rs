//! Honest bots beside clients that keep within every limit, and cost as much as they can.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use anyhow::{Context, anyhow, ensure};
use move_core::{Correction, Heading, Passage, Point, Request, Terrain};
use move_nav::{AnyMap, Grid};
use move_net::{ClientMessage, Join};
use serde::Serialize;
use tiny_skia::{ColorU8, Pixmap};

use super::plan::Plan;
use super::process::{ANY_PORT, ServerProcess};
use crate::maps::{MapFlags, MapTable};
use crate::peer::Peer;
use crate::swarm::Tally;

const CLIENTS: usize = 20;
const HILLS_SIDE: u32 = 512;
const LEGS: usize = 32;
/// These three are just within the default limits.
const RESUME_EVERY: Duration = Duration::from_millis(2100);
const FIRST_BURST: usize = 500;
const LATER_BURST: usize = 200;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    costly_requests: usize,
    costly_resumes: usize,
    tick_mean_ms: f64,
    ticks_late: u64,
}

pub(crate) fn run(mut plan: Plan) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    if plan.map.is_none() {
        write_hills(folder.path(), &mut plan)?;
    }
    let map = &plan.load_map()?;
    let server = ServerProcess::start(ANY_PORT, &plan.serve_flags())?;
    let listen = server.listen;
    let stop = &AtomicBool::new(false);
    let (tally, bursts) = thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(move || burden(map, listen, stop))).collect();
        let tally = plan.swarm(listen).run_on(map, |_| ());
        stop.store(true, Ordering::Relaxed);
        let bursts = clients.into_iter().map(|client| client.join().map_err(|_| anyhow!("a thread panicked"))?);
        anyhow::Ok((tally?, bursts.collect::<anyhow::Result<Vec<_>>>().context("a costly client failed")?.concat()))
    })?;

    let metrics = server.metrics()?;
    let report = Report {
        tally,
        costly_requests: bursts.iter().sum(),
        costly_resumes: bursts.len().saturating_sub(CLIENTS),
        tick_mean_ms: metrics.tick_mean_ms(),
        ticks_late: metrics.get("ticks_late_total") as u64,
    };
    plan.print(&report)?;
    report.tally.check_undisturbed()?;
    ensure!(report.ticks_late == 0, "{} ticks were late", report.ticks_late);
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "honest  {}", self.tally)?;
        writeln!(f, "costly  {CLIENTS} clients, {} requests, {} resumes", self.costly_requests, self.costly_resumes)?;
        write!(f, "ticks   {} ms on average, {} late", self.tick_mean_ms, self.ticks_late)
    }
}

/// Open ground, where legs are longest, with heights, which make each cost most.
fn write_hills(folder: &Path, plan: &mut Plan) -> anyhow::Result<()> {
    let mut picture = Pixmap::new(HILLS_SIDE, HILLS_SIDE).context("the picture has no size")?;
    for (index, pixel) in (0..).zip(picture.pixels_mut()) {
        let wave = |cells: u32| (f64::from(cells) / 5.0).sin();
        let grey = (128.0 + 60.0 * (wave(index % HILLS_SIDE) + wave(index / HILLS_SIDE))) as u8;
        *pixel = ColorU8::from_rgba(grey, grey, grey, 255).premultiply();
    }
    let [map, heights] = ["hills.map", "hills.png"].map(|name| folder.join(name));
    fs::write(&map, move_assets::format_map(&Grid::new(HILLS_SIDE, HILLS_SIDE)?))?;
    picture.save_png(&heights)?;
    let hills = MapTable { heights: Some(heights), white_height: Some(600), ..MapTable::default() };
    plan.map_flags = MapFlags::or(plan.map_flags.clone(), hills)?;
    plan.map = Some(map);
    Ok(())
}

/// Resumes, sends a burst, and waits, until it is told to stop. Returns the size of each burst.
fn burden(map: &AnyMap, server: SocketAddr, stop: &AtomicBool) -> anyhow::Result<Vec<usize>> {
    let mut join = Join::default();
    let mut bursts = Vec::new();
    while !stop.load(Ordering::Relaxed) {
        let (mut peer, welcome) = Peer::join(server, join.clone())?;
        ensure!(welcome.resumed == join.session.is_some(), "its session was lost");
        join.session = Some(welcome.session);
        let Correction { movement, revision, .. } = peer.correction()?;
        let ends = [farthest_from(map, movement.from.into()), movement.from];
        let mut request = Request::run(movement.from, &ends.repeat(LEGS / 2));
        request.revision = Some(revision);

        let count = if bursts.is_empty() { FIRST_BURST } else { LATER_BURST };
        let mut frame = Vec::new();
        ClientMessage::from(request).write_frame(&mut frame);
        peer.send_bytes(&frame.repeat(count))?;
        bursts.push(count);
        let sent_at = Instant::now();
        peer.wait_for(|_| (sent_at.elapsed() >= RESUME_EVERY || stop.load(Ordering::Relaxed)).then_some(()))?;
    }
    Ok(bursts)
}

/// Near the end of the longest clear leg, of 64 headings.
fn farthest_from(map: &AnyMap, from: Point) -> [i32; 3] {
    let end = |number: u16| {
        let heading = Heading(number << 10);
        let beyond = from + heading.step(1_000_000.into());
        let wall = map.obstacle(from, beyond, Passage::Land).unwrap_or(beyond);
        Point::from((wall - heading.step(50.into())).on_ground(map).round())
    };
    let ends = (0..64).map(end).filter(|&end| map.is_clear(from, end, Passage::Land));
    ends.max_by_key(|&end| from.distance(end)).unwrap_or(from).round()
}
