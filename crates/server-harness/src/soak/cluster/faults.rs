//! Causes each fault, waits until the bots play on, and mends it.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::crowd::Crowd;
use super::fleet::{Fleet, wait_until};
use super::report::{Fault, Outcome, Report, seconds};

const LATE: &str = "ticks_late_total";
/// Longer than a lease.
const OUTAGE: Duration = Duration::from_secs(18);
/// For the bots' last hand-overs to end, or for a node that has woken to do its worst.
const AFTERMATH: Duration = Duration::from_secs(3);

pub(super) fn cause(fault: Fault, fleet: &mut Fleet, crowd: &Crowd, report: &mut Report) -> anyhow::Result<()> {
    let owners = fleet.owners()?;
    let busiest = fleet.busiest_node()?;
    let strikes_node = matches!(fault, Fault::KillNode | Fault::FreezeNode | Fault::DrainNode);
    let ticks_late = |fleet: &Fleet| -> anyhow::Result<f64> {
        let spared = fleet.nodes.iter().enumerate().filter(|&(index, _)| !strikes_node || index != busiest);
        spared.map(|(_, node)| Ok(node.metrics()?.get(LATE))).sum()
    };
    let late_before = ticks_late(fleet)?;
    report.add(&crowd.take_tally());

    match fault {
        Fault::KillNode => {
            fleet.nodes[busiest].child.kill()?;
            crowd.wait_until_heard()?;
            fleet.nodes[busiest] = fleet.start_node(busiest)?;
        }
        Fault::FreezeNode => freeze_node(fleet, crowd, busiest)?,
        Fault::KillGateway => {
            fleet.gateways[0].child.kill()?;
            fleet.gateways[0].child.wait()?;
            crowd.wait_until_heard()?;
            fleet.gateways[0] = fleet.start_gateway(fleet.gateways[0].listen)?;
        }
        Fault::KillNatsLeader => kill_nats_leader(fleet, crowd)?,
        Fault::DrainNode => {
            let node = &mut fleet.nodes[busiest];
            node.signal("TERM")?;
            wait_until("the node to drain", || Ok(node.child.try_wait()?.is_some()))?;
            ensure!(node.child.wait()?.success(), "the node failed as it drained");
            fleet.nodes[busiest] = fleet.start_node(busiest)?;
        }
        Fault::NatsAway => stop_nats(fleet)?,
    }
    fleet.wait_until_sound()?;
    crowd.wait_until_heard()?;

    let mut tally = crowd.take_tally();
    let movement_lost_s = seconds(tally.loss_max);
    if fault == Fault::NatsAway {
        tally.loss_max = Duration::ZERO;
        tally.wait_max = tally.wait_max.saturating_sub(OUTAGE);
    }
    report.add(&tally);
    report.add_outcome(Outcome {
        fault,
        recovery_s: seconds(tally.wait_max),
        movement_lost_s,
        pull_backs: tally.pull_backs,
        scenes_moved: fleet.owners()?.iter().filter(|&(scene, owner)| owners.get(scene) != Some(owner)).count(),
        ticks_late: (ticks_late(fleet)? - late_before) as u64,
    });
    Ok(())
}

fn freeze_node(fleet: &Fleet, crowd: &Crowd, index: usize) -> anyhow::Result<()> {
    let node = &fleet.nodes[index];
    let own_count = fleet.owners()?.values().filter(|&&(owner, _)| owner == index).count();
    let lost_before = node.metrics()?.get("cluster_scenes_lost_total");
    node.signal("STOP")?;
    crowd.wait_until_heard()?;
    wait_until("its scenes to move", || {
        let owners = fleet.owners()?;
        Ok(owners.len() == super::fleet::SCENES as usize && owners.values().all(|&(owner, _)| owner != index))
    })?;
    let owners = fleet.owners()?;
    node.signal("CONT")?;
    fleet.wait_until_sound()?;
    sleep(AFTERMATH);
    ensure!(fleet.owners()? == owners, "the node that woke has changed who owns what");
    let lost_count = node.metrics()?.get("cluster_scenes_lost_total") - lost_before;
    ensure!(lost_count >= own_count as f64, "the node that woke has dropped {lost_count} of its {own_count} scenes");
    Ok(())
}

fn kill_nats_leader(fleet: &mut Fleet, crowd: &Crowd) -> anyhow::Result<()> {
    let leader = fleet.status()?.log_leader;
    let index =
        fleet.nats.iter().position(|it| Some(&it.name) == leader.as_ref()).context("the logs have no leader")?;
    fleet.nats[index].kill();
    wait_until("another leader", || Ok(fleet.status()?.log_leader.is_some_and(|it| Some(it) != leader)))?;
    fleet.wait_until_sound()?;
    crowd.wait_until_heard()?;
    fleet.nats[index].start()?;
    sleep(AFTERMATH);
    Ok(())
}

fn stop_nats(fleet: &Fleet) -> anyhow::Result<()> {
    fleet.nats.iter().try_for_each(|server| server.signal("STOP"))?;
    sleep(OUTAGE);
    for process in fleet.nodes.iter().chain(&fleet.gateways) {
        let readiness = process.readiness()?;
        ensure!(
            readiness.as_ref().is_err_and(|why| why.contains("NATS")),
            "with NATS away, /readyz says {readiness:?}"
        );
    }
    fleet.nats.iter().try_for_each(|server| server.signal("CONT"))
}
