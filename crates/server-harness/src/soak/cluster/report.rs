//! What the trial has found, and whether that is good enough.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::bot::Tally;

const RECOVERY_S_MAX: f64 = 20.0;
const LOSS_S_MAX: f64 = 1.0;
const DRAINING_PAUSE_S_MAX: f64 = 1.0;
const TICK_MS: f64 = 50.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fault {
    /// kill -9 of the busiest node.
    KillNode,
    /// The busiest node is stopped past its lease, and then goes on.
    FreezeNode,
    /// kill -9 of a gateway.
    KillGateway,
    /// kill -9 of the NATS server that leads the logs.
    KillNatsLeader,
    /// The busiest node is drained.
    DrainNode,
    /// Every NATS server is stopped for longer than a lease.
    NatsAway,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    pub(super) fault: Fault,
    /// The longest that any bot waited for an answer. Of `nats-away`, it is the part after NATS was back.
    pub(super) recovery_s: f64,
    pub(super) movement_lost_s: f64,
    pub(super) pull_backs: u64,
    /// First scenes that have a new owner.
    pub(super) scenes_moved: usize,
    /// On the nodes that were not struck.
    pub(super) ticks_late: u64,
}

/// What a second costs with no fault, while the bots change scenes.
#[derive(Default, Serialize)]
pub(super) struct Costs {
    pub(super) hand_overs: f64,
    pub(super) scenes: f64,
    pub(super) messages: f64,
    pub(super) message_bytes: f64,
    pub(super) log_entries: f64,
    pub(super) log_bytes: f64,
    pub(super) checkpoint_bytes: f64,
    /// Of processor time, on Linux.
    pub(super) gateways_ms: f64,
    pub(super) nodes_ms: f64,
    pub(super) nats_ms: f64,
}

#[derive(Default, Serialize)]
pub(super) struct Report {
    pub(super) bots: u32,
    pub(super) hand_overs: u64,
    pub(super) faults: usize,
    pub(super) players_lost: u64,
    pub(super) players_doubled: u64,
    pub(super) recovery_s_max: f64,
    /// Over the whole run but for `nats-away`, which to a scene is a stall of all its clients.
    pub(super) movement_lost_s_max: f64,
    pub(super) pull_backs: u64,
    pub(super) stale_updates: u64,
    /// The median and the 99th percentile.
    pub(super) round_trip_ms: [f64; 2],
    pub(super) single_server_round_trip_ms: [f64; 2],
    pub(super) per_second: Costs,
    pub(super) each_fault: Vec<Outcome>,
}

pub(super) fn seconds(span: Duration) -> f64 {
    span.as_millis() as f64 / 1000.0
}

impl Report {
    pub(super) fn add(&mut self, tally: &Tally) {
        self.hand_overs += tally.hand_overs;
        self.players_lost += tally.new_players;
        self.pull_backs += tally.pull_backs;
        self.stale_updates += tally.stale_updates;
        self.movement_lost_s_max = self.movement_lost_s_max.max(seconds(tally.loss_max));
    }

    pub(super) fn add_outcome(&mut self, outcome: Outcome) {
        self.faults += 1;
        self.recovery_s_max = self.recovery_s_max.max(outcome.recovery_s);
        self.each_fault.push(outcome);
    }

    pub(super) fn misses(&self, judges_speed: bool) -> Vec<String> {
        let mut misses = Vec::new();
        let mut check = |holds: bool, miss: String| misses.extend((!holds).then_some(miss));
        check(self.players_lost == 0, format!("{} players were lost", self.players_lost));
        check(self.players_doubled == 0, format!("{} players were doubled", self.players_doubled));
        check(self.stale_updates == 0, format!("{} updates came from the past", self.stale_updates));
        for &Outcome { fault, recovery_s, pull_backs, scenes_moved, ticks_late, .. } in &self.each_fault {
            let moves_scenes = matches!(fault, Fault::KillNode | Fault::FreezeNode | Fault::DrainNode);
            check(moves_scenes == (scenes_moved > 0), format!("{fault:?} moved {scenes_moved} scenes"));
            let is_drain = fault == Fault::DrainNode;
            check(!is_drain || pull_backs == 0, format!("{fault:?} caused {pull_backs} pull-backs"));
            if judges_speed {
                let limit = if is_drain { DRAINING_PAUSE_S_MAX } else { RECOVERY_S_MAX };
                check(recovery_s < limit, format!("after {fault:?} a bot waited {recovery_s} s"));
                check(
                    fault != Fault::KillNatsLeader || ticks_late == 0,
                    format!("{fault:?} made {ticks_late} ticks late"),
                );
            }
        }
        if judges_speed {
            let added = self.round_trip_ms[1] - self.single_server_round_trip_ms[1];
            check(added <= TICK_MS, format!("the cluster adds {added:.0} ms to a round trip"));
            check(
                self.movement_lost_s_max <= LOSS_S_MAX,
                format!("{} s of movement were lost", self.movement_lost_s_max),
            );
        }
        misses
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots, hand_overs, players_lost, players_doubled, pull_backs, .. } = self;
        writeln!(f, "fault           longest wait  movement lost  pull-backs  scenes moved  late ticks")?;
        for Outcome { fault, recovery_s, movement_lost_s, pull_backs, scenes_moved, ticks_late } in &self.each_fault {
            let name = format!("{fault:?}");
            writeln!(
                f,
                "{name:14}  {recovery_s:10.2} s  {movement_lost_s:11.2} s  {pull_backs:10}  {scenes_moved:12}  {ticks_late:10}"
            )?;
        }
        writeln!(f, "\nbots        {bots}, with {hand_overs} hand-overs and {pull_backs} pull-backs")?;
        writeln!(f, "players     {players_lost} lost, {players_doubled} doubled")?;
        let [[median, worst], [single_median, single_worst]] = [self.round_trip_ms, self.single_server_round_trip_ms];
        writeln!(f, "round trip  {median} ms, and {worst} at p99; on one server, {single_median} and {single_worst}")?;
        let Costs { hand_overs, scenes, messages, message_bytes, log_entries, log_bytes, checkpoint_bytes, .. } =
            self.per_second;
        writeln!(
            f,
            "a second    {hand_overs} hand-overs among {scenes} scenes; {messages} messages of {message_bytes} bytes"
        )?;
        writeln!(
            f,
            "            {log_entries} log entries of {log_bytes} bytes; {checkpoint_bytes} bytes of checkpoints"
        )?;
        let Costs { gateways_ms, nodes_ms, nats_ms, .. } = self.per_second;
        write!(f, "            {gateways_ms} ms in the gateways, {nodes_ms} in the nodes, {nats_ms} in NATS")
    }
}
