//! The metrics that need the machine: its clock, its sockets and its memory.

use std::fs;
use std::time::Duration;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::metrics::{ByScene, PREFIX, has_own_label, register, scene_label};

#[doc(hidden)]
pub struct ProcessMetrics {
    registry: Registry,
    tick_seconds: ByScene<Histogram>,
    checkpoint_seconds: Histogram,
    connections: Gauge,
    resident_bytes: Gauge,
}

impl Default for ProcessMetrics {
    fn default() -> Self {
        let mut registry = Registry::with_prefix(PREFIX);
        let tick_seconds: ByScene<Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.000_125, 2.0, 14)));
        registry.register("tick_seconds", "Time spent on a tick", tick_seconds.clone());
        let checkpoint_seconds = Histogram::new(exponential_buckets(0.001, 2.0, 14));
        registry.register("checkpoint_seconds", "Time spent on writing a checkpoint", checkpoint_seconds.clone());
        Self {
            tick_seconds,
            checkpoint_seconds,
            connections: register(&mut registry, "connections", "Open connections"),
            resident_bytes: register(&mut registry, "resident_bytes", "Resident memory of the process, on Linux"),
            registry,
        }
    }
}

impl ProcessMetrics {
    /// For more metrics.
    pub fn registry_mut(&mut self) -> &mut Registry {
        &mut self.registry
    }

    /// Where a scene counts its ticks.
    pub fn add_scene(&self, scene: u32) -> Histogram {
        self.tick_seconds.get_or_create_owned(&scene_label(scene))
    }

    pub fn remove_scene(&self, scene: u32) {
        if has_own_label(scene) {
            self.tick_seconds.remove(&scene_label(scene));
        }
    }

    pub(super) fn count_checkpoint(&self, spent: Duration) {
        self.checkpoint_seconds.observe(spent.as_secs_f64());
    }

    /// Brings the gauges up to date, to be rendered.
    pub(super) fn refresh(&self, connections: u32) -> &Registry {
        self.connections.set(connections.into());
        self.resident_bytes.set(resident_bytes().unwrap_or(0));
        &self.registry
    }
}

fn resident_bytes() -> Option<i64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<i64>().ok()? * 1024)
}
