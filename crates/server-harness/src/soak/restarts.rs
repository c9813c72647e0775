//! A server is killed again and again, and then stopped. Its players must come back to where they were.

use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, ensure};
use rand::Rng;
use serde::Serialize;

use super::plan::Plan;
use super::process::{ANY_PORT, ServerProcess};
use super::walker::Walker;
use crate::play::random;

const FRAME: Duration = Duration::from_millis(10);
const PATIENCE: Duration = Duration::from_secs(30);
const LOSS_MAX: Duration = Duration::from_secs(1);
/// A player is in no checkpoint until the first after its join.
const FIRST_PLAY: Duration = Duration::from_millis(1500);

#[derive(Default, Serialize)]
struct Report {
    bots: u32,
    kills: u32,
    resumes: u64,
    pull_backs: u64,
    lost_ms_max_after_kill: u128,
    lost_ms_max_after_stop: u128,
}

pub(crate) fn run(plan: &Plan, kills: u32) -> anyhow::Result<()> {
    let map = plan.load_map()?;
    let folder = tempfile::tempdir()?;
    let mut flags = plan.serve_flags();
    flags.extend(["--data".into(), folder.path().into()]);
    move_server::raise_file_limit(plan.bots.into());
    let mut server = ServerProcess::start(ANY_PORT, &flags)?;
    let mut walkers: Vec<_> = (0..plan.bots).map(|_| Walker::new(map.clone())).collect();
    connect(&mut walkers, &server)?;
    walk(&mut walkers, FIRST_PLAY)?;
    let heroes: Vec<_> = walkers.iter().map(Walker::hero).collect();

    let mut report = Report { bots: plan.bots, kills, ..Report::default() };
    let mut random = random(1, 0);
    for round in 0..=kills {
        walk(&mut walkers, Duration::from_millis(random.random_range(100..2000)))?;
        let is_kill = round < kills;
        let stopped_at = Instant::now();
        if is_kill {
            server.child.kill()?
        } else {
            server.signal("TERM")?
        }
        wait_until(&mut walkers, "the server to end", |_| Ok(server.child.try_wait()?.is_some()))?;
        ensure!(is_kill || server.child.wait()?.success(), "the server failed as it stopped");
        server = ServerProcess::start(server.listen, &flags)?;
        connect(&mut walkers, &server)?;

        let worst = if is_kill { &mut report.lost_ms_max_after_kill } else { &mut report.lost_ms_max_after_stop };
        for (number, (walker, &hero)) in walkers.iter_mut().zip(&heroes).enumerate() {
            let is_resumed = walker.welcome.is_some_and(|welcome| welcome.resumed) && walker.hero() == hero;
            ensure!(is_resumed, "in round {round}, bot {number} did not get its own hero back");
            let loss = walker.take_loss(stopped_at).with_context(|| format!("in round {round}, bot {number}"))?;
            *worst = loss.as_micros().div_ceil(1000).max(*worst);
            report.resumes += 1;
        }
    }

    report.pull_backs = walkers.iter().map(|walker| walker.pull_backs).sum();
    plan.print(&report)?;
    ensure!(report.lost_ms_max_after_kill <= LOSS_MAX.as_millis(), "a kill lost over {LOSS_MAX:?} of movement");
    ensure!(report.lost_ms_max_after_stop == 0, "SIGTERM lost movement");
    ensure!(report.pull_backs == 0, "honest bots were pulled back {} times", report.pull_backs);
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots, kills, resumes, pull_backs, .. } = self;
        writeln!(f, "bots     {bots}, which got their own heroes back {resumes} times; {pull_backs} pull-backs")?;
        writeln!(f, "kill -9  {kills} times; at most {} ms of movement lost", self.lost_ms_max_after_kill)?;
        write!(f, "SIGTERM  once; {} ms lost", self.lost_ms_max_after_stop)
    }
}

fn connect(walkers: &mut [Walker], server: &ServerProcess) -> anyhow::Result<()> {
    walkers.iter_mut().try_for_each(|walker| walker.connect(server.listen))?;
    wait_until(walkers, "every bot's hero", |walkers| Ok(walkers.iter().all(|walker| walker.found_at.is_some())))
}

fn walk(walkers: &mut [Walker], span: Duration) -> anyhow::Result<()> {
    let end = Instant::now() + span;
    while Instant::now() < end {
        thread::sleep(FRAME);
        walkers.iter_mut().try_for_each(|walker| walker.frame(true))?;
    }
    Ok(())
}

fn wait_until(
    walkers: &mut [Walker],
    what: &str,
    mut is_done: impl FnMut(&[Walker]) -> anyhow::Result<bool>,
) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_done(walkers)? {
        ensure!(started.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        thread::sleep(FRAME);
        walkers.iter_mut().try_for_each(|walker| walker.frame(false))?;
    }
    Ok(())
}
