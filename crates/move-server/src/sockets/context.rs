//! What every task and thread of a server can reach.

use std::time;

use move_core::Instant;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::census::Census;
use super::page::Page;
use super::process_metrics::ProcessMetrics;
use crate::hub::Hub;
use crate::settings::Settings;

pub(super) struct Context {
    pub(super) hub: Hub,
    pub(super) pages: Vec<Page>,
    /// Zero on the clock of every scene.
    pub(super) epoch: time::Instant,
    pub(super) census: Mutex<Census>,
    pub(super) process_metrics: ProcessMetrics,
    pub(super) tasks: TaskTracker,
    pub(super) stopping: CancellationToken,
}

impl Context {
    pub(super) fn new(hub: Hub, pages: Vec<Page>) -> Self {
        Self {
            hub,
            pages,
            epoch: time::Instant::now(),
            census: Mutex::default(),
            process_metrics: ProcessMetrics::new(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        }
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.hub.shared.settings
    }

    pub(super) fn now(&self) -> Instant {
        Instant::ZERO + self.epoch.elapsed()
    }

    pub(super) fn render_metrics(&self) -> String {
        let connections = self.census.lock().clients();
        self.hub.shared.metrics.render(Some(self.process_metrics.refresh(connections)))
    }
}
