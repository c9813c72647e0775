//! What a server counts, in Prometheus's text format.

use std::fs;
use std::time::Duration;

use move_core::RefusalCode;
use move_net::{Fault, Reason};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;
type ByScene<M> = Family<[(&'static str, u32); 1], M>;

#[derive(Debug)]
pub(super) struct Metrics {
    registry: Registry,
    tick_seconds: ByScene<Histogram>,
    units: ByScene<Gauge>,
    players: ByScene<Gauge>,
    refusals: ByReason,
    would_refuse: ByReason,
    complaints: ByReason,
    goodbyes: ByReason,
    resident_bytes: Gauge,
    pub(super) ticks_late: Counter,
    pub(super) connections: Gauge,
    pub(super) requests: Counter,
    pub(super) pull_backs: Counter,
    pub(super) hand_overs: Counter,
    pub(super) received_bytes: Counter,
    pub(super) sent_bytes: Counter,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let mut registry = Registry::with_prefix("surefoot");
        macro_rules! register {
            ($name:literal, $help:literal, $metric:expr) => {{
                let metric = $metric;
                registry.register($name, $help, metric.clone());
                metric
            }};
        }
        let tick_seconds: ByScene<Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_125, 2.0, 14)));
        let metrics = Self {
            tick_seconds: register!("tick_seconds", "Time spent on a tick", tick_seconds),
            ticks_late: register!("ticks_late", "Ticks made up in one step after an overrun", Counter::default()),
            units: register!("units", "Units in the scene", ByScene::<Gauge>::default()),
            players: register!("players", "Players in the scene, connected or not", ByScene::<Gauge>::default()),
            connections: register!("connections", "Open connections", Gauge::default()),
            requests: register!("requests", "Move requests given to a scene", Counter::default()),
            refusals: register!("refusals", "Requests that a scene refused", ByReason::default()),
            would_refuse: register!("would_refuse", "Requests obeyed under observe-only rules", ByReason::default()),
            pull_backs: register!("pull_backs", "Times that a player was pulled back", Counter::default()),
            complaints: register!("complaints", "Messages whose bytes were at fault", ByReason::default()),
            goodbyes: register!("goodbyes", "Connections that ended with a reason", ByReason::default()),
            hand_overs: register!("hand_overs", "Players handed to another scene", Counter::default()),
            received_bytes: register!("received_bytes", "Bytes of frames from clients", Counter::default()),
            sent_bytes: register!("sent_bytes", "Bytes of frames to clients", Counter::default()),
            resident_bytes: register!("resident_bytes", "Resident memory of the process, on Linux", Gauge::default()),
            registry,
        };
        // A series that appears only with its first event hides that event from `rate()`.
        RefusalCode::ALL.iter().for_each(|code| add(&metrics.refusals, code.name(), 0));
        Fault::ALL.iter().for_each(|fault| add(&metrics.complaints, fault.name(), 0));
        Reason::ALL.iter().for_each(|reason| add(&metrics.goodbyes, reason.name(), 0));
        metrics
    }

    pub(super) fn count_tick(&self, scene: u32, spent: Duration, units: usize, players: usize) {
        let label = [("scene", scene)];
        self.tick_seconds.get_or_create(&label).observe(spent.as_secs_f64());
        self.units.get_or_create(&label).set(units as i64);
        self.players.get_or_create(&label).set(players as i64);
    }

    pub(super) fn count_refusal(&self, code: RefusalCode) {
        add(&self.refusals, code.name(), 1);
    }

    pub(super) fn count_would_refuse(&self, code: RefusalCode) {
        add(&self.would_refuse, code.name(), 1);
    }

    pub(super) fn count_complaint(&self, fault: Fault) {
        add(&self.complaints, fault.name(), 1);
    }

    pub(super) fn count_goodbye(&self, reason: Reason) {
        add(&self.goodbyes, reason.name(), 1);
    }

    pub(super) fn render(&self) -> String {
        self.resident_bytes.set(resident_bytes().unwrap_or(0));
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}

fn add(family: &ByReason, reason: &'static str, count: u64) {
    family.get_or_create(&[("reason", reason)]).inc_by(count);
}

fn resident_bytes() -> Option<i64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<i64>().ok()? * 1024)
}

/// The sum of the samples in Prometheus text that have this name, such as `surefoot_units`, or this name and labels.
pub fn sum_of(text: &str, series: &str) -> f64 {
    let rests = text.lines().filter_map(|line| line.strip_prefix(series)).filter(|rest| rest.starts_with([' ', '{']));
    rests.filter_map(|rest| rest.rsplit(' ').next()?.parse::<f64>().ok()).sum()
}
