//! What a hub counts, in Prometheus's text format.

use std::sync::atomic::AtomicU64;

use move_core::RefusalCode;
use move_net::{Fault, Reason};
use prometheus_client::encoding::text::{encode, encode_registry};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Metric, Registry};

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;
pub(crate) type ByScene<M> = Family<[(&'static str, String); 1], M>;

pub(crate) const PREFIX: &str = "surefoot";
/// Later scenes share one label, or instances would make series without end.
const LABELLED_SCENES: u32 = 256;

pub(crate) fn scene_label(scene: u32) -> [(&'static str, String); 1] {
    [("scene", if has_own_label(scene) { scene.to_string() } else { "other".to_owned() })]
}

pub(crate) fn has_own_label(scene: u32) -> bool {
    scene < LABELLED_SCENES
}

/// What went wrong on the server's side, while it went on.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub enum Failure {
    Certificate,
    Checkpoint,
    HandOver,
    Login,
    Recording,
    Scene,
}

impl Failure {
    const ALL: [Self; 6] =
        [Self::Certificate, Self::Checkpoint, Self::HandOver, Self::Login, Self::Recording, Self::Scene];

    fn name(self) -> &'static str {
        match self {
            Self::Certificate => "certificate",
            Self::Checkpoint => "checkpoint",
            Self::HandOver => "hand_over",
            Self::Login => "login",
            Self::Recording => "recording",
            Self::Scene => "scene",
        }
    }
}

/// One scene's share of the gauges of units and players. It takes that away when it is dropped.
#[doc(hidden)]
pub struct Population {
    scene: u32,
    families: [ByScene<Gauge>; 2],
    gauges: [Gauge; 2],
    counts: [i64; 2],
}

impl Population {
    pub fn set(&mut self, units: usize, players: usize) {
        for ((gauge, old), new) in self.gauges.iter().zip(&mut self.counts).zip([units as i64, players as i64]) {
            gauge.inc_by(new - std::mem::replace(old, new));
        }
    }
}

impl Drop for Population {
    fn drop(&mut self) {
        self.set(0, 0);
        if has_own_label(self.scene) {
            self.families.iter().for_each(|family| _ = family.remove(&scene_label(self.scene)));
        }
    }
}

#[doc(hidden)]
#[derive(Debug)]
pub struct Metrics {
    registry: Registry,
    units: ByScene<Gauge>,
    players: ByScene<Gauge>,
    refusals: ByReason,
    would_refuse: ByReason,
    complaints: ByReason,
    goodbyes: ByReason,
    failures: ByReason,
    pub scenes: Gauge,
    pub(crate) paused_seconds: Counter<f64, AtomicU64>,
    pub ticks_late: Counter,
    pub requests: Counter,
    pub(crate) pull_backs: Counter,
    pub(crate) hand_overs: Counter,
    pub(crate) received_bytes: Counter,
    pub(crate) sent_bytes: Counter,
}

impl Default for Metrics {
    fn default() -> Self {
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
            failures: register(&mut registry, "failures", "Faults on the server's side that it outlived"),
            scenes: register(&mut registry, "scenes", "Open scenes"),
            paused_seconds: register(
                &mut registry,
                "paused_seconds",
                "Time for which the server stood still or was down",
            ),
            hand_overs: register(&mut registry, "hand_overs", "Players handed to another scene"),
            received_bytes: register(&mut registry, "received_bytes", "Bytes of frames from clients"),
            sent_bytes: register(&mut registry, "sent_bytes", "Bytes of frames to clients"),
            registry,
        };
        // A series that appears only with its first event hides that event from `rate()`.
        RefusalCode::ALL.iter().for_each(|code| add(&metrics.refusals, code.name(), 0));
        RefusalCode::ALL.iter().for_each(|code| add(&metrics.would_refuse, code.name(), 0));
        Failure::ALL.iter().for_each(|failure| add(&metrics.failures, failure.name(), 0));
        Fault::ALL.iter().for_each(|fault| add(&metrics.complaints, fault.name(), 0));
        Reason::ALL.iter().for_each(|reason| add(&metrics.goodbyes, reason.name(), 0));
        metrics
    }
}

impl Metrics {
    pub fn population_of(&self, scene: u32) -> Population {
        let families = [self.units.clone(), self.players.clone()];
        let gauges = families.each_ref().map(|family| family.get_or_create_owned(&scene_label(scene)));
        Population { scene, families, gauges, counts: [0; 2] }
    }

    pub fn count_failure(&self, failure: Failure) {
        add(&self.failures, failure.name(), 1);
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
