//! Honest bots play on while their server is frozen.

use std::time::Duration;
use std::{fmt, thread};

use anyhow::{anyhow, ensure};
use serde::Serialize;

use super::plan::Plan;
use super::process::{ANY_PORT, ServerProcess};
use crate::swarm::Tally;

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    /// By the server's count.
    paused_seconds: f64,
}

pub(crate) fn run(plan: &Plan) -> anyhow::Result<()> {
    let map = plan.load_map()?;
    let server = ServerProcess::start(ANY_PORT, &plan.serve_flags())?;
    let third = Duration::from_secs(plan.seconds.into()) / 3;
    let tally = thread::scope(|scope| {
        let freezer = scope.spawn(|| {
            ["STOP", "CONT"].into_iter().try_for_each(|signal| {
                thread::sleep(third);
                server.signal(signal)
            })
        });
        let mut swarm = plan.swarm(server.listen);
        swarm.patience += third;
        let tally = swarm.run_on(&map, |_| ());
        freezer.join().map_err(|_| anyhow!("a thread panicked"))?.and(tally)
    })?;

    let report = Report { tally, paused_seconds: server.metrics()?.get("paused_seconds_total") };
    plan.print(&report)?;
    report.tally.check_undisturbed()?;
    ensure!(report.tally.refusals == 0, "{} honest requests were refused", report.tally.refusals);
    ensure!(report.paused_seconds >= third.as_secs_f64() / 2.0, "the server did not notice its pause");
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "honest  {}\nserver  stood still for {:.1} s", self.tally, self.paused_seconds)
    }
}
