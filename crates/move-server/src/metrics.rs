//! What a hub counts, in Prometheus's text format.

use move_core::RefusalCode;
use move_net::{Fault, Reason};
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;
pub(crate) type ByScene<M> = Family<[(&'static str, u32); 1], M>;

pub(crate) const PREFIX: &str = "surefoot";

#[derive(Debug)]
pub(crate) struct Metrics {
    registry: Registry,
    units: ByScene<Gauge>,
    players: ByScene<Gauge>,
    refusals: ByReason,
    would_refuse: ByReason,
    complaints: ByReason,
    goodbyes: ByReason,
    pub(crate) ticks_late: Counter,
    pub(crate) requests: Counter,
    pub(crate) pull_backs: Counter,
    pub(crate) hand_overs: Counter,
    pub(crate) received_bytes: Counter,
    pub(crate) sent_bytes: Counter,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        let mut registry = Registry::with_prefix(PREFIX);
        let metrics = Self {
            ticks_late: register(&mut registry, "ticks_late", "Ticks made up in one step after an overrun"),
            units: register(&mut registry, "units", "Units in the scene"),
            players: register(&mut registry, "players", "Players in the scene, connected or not"),
            requests: register(&mut registry, "requests", "Move requests given to a scene"),
            refusals: register(&mut registry, "refusals", "Requests that a scene refused"),
            would_refuse: register(&mut registry, "would_refuse", "Requests obeyed under observe-only rules"),
            pull_backs: register(&mut registry, "pull_backs", "Times that a player was pulled back"),
            complaints: register(&mut registry, "complaints", "Messages whose bytes were at fault"),
            goodbyes: register(&mut registry, "goodbyes", "Connections that ended with a reason"),
            hand_overs: register(&mut registry, "hand_overs", "Players handed to another scene"),
            received_bytes: register(&mut registry, "received_bytes", "Bytes of frames from clients"),
            sent_bytes: register(&mut registry, "sent_bytes", "Bytes of frames to clients"),
            registry,
        };
        // A series that appears only with its first event hides that event from `rate()`.
        RefusalCode::ALL.iter().for_each(|code| add(&metrics.refusals, code.name(), 0));
        Fault::ALL.iter().for_each(|fault| add(&metrics.complaints, fault.name(), 0));
        Reason::ALL.iter().for_each(|reason| add(&metrics.goodbyes, reason.name(), 0));
        metrics
    }

    pub(crate) fn set_population(&self, scene: u32, units: usize, players: usize) {
        let label = [("scene", scene)];
        self.units.get_or_create(&label).set(units as i64);
        self.players.get_or_create(&label).set(players as i64);
    }

    pub(crate) fn count_refusal(&self, code: RefusalCode) {
        add(&self.refusals, code.name(), 1);
    }

    pub(crate) fn count_would_refuse(&self, code: RefusalCode) {
        add(&self.would_refuse, code.name(), 1);
    }

    pub(crate) fn count_complaint(&self, fault: Fault) {
        add(&self.complaints, fault.name(), 1);
    }

    pub(crate) fn count_goodbye(&self, reason: Reason) {
        add(&self.goodbyes, reason.name(), 1);
    }

    /// One text, with the host's own metrics first.
    pub(crate) fn render(&self, host: Option<&Registry>) -> String {
        let mut text = String::new();
        if let Some(host) = host {
            encode_registry(&mut text, host).expect("a String takes any text");
        }
        encode(&mut text, &self.registry).expect("a String takes any text");
        text
    }
}

pub(crate) fn register<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn add(family: &ByReason, reason: &'static str, count: u64) {
    family.get_or_create(&[("reason", reason)]).inc_by(count);
}
