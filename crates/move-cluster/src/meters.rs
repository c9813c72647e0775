//! What a cluster counts, besides what any server does.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;

/// A clone counts in the same place.
#[derive(Clone, Default)]
pub(crate) struct Meters {
    pub(crate) messages_sent: Counter,
    pub(crate) message_bytes: Counter,
    pub(crate) letters_dropped: Counter,
    pub(crate) nats_failures: Counter,
    pub(crate) log_entries: Counter,
    pub(crate) log_bytes: Counter,
    pub(crate) checkpoint_bytes: Counter,
    pub(crate) scenes_taken: Counter,
    pub(crate) scenes_lost: Counter,
    pub(crate) replay_differences: Counter,
}

impl Meters {
    pub(crate) fn register(&self, registry: &mut Registry) {
        let counters = [
            ("messages_sent", "Batches sent to other processes", &self.messages_sent),
            ("message_bytes", "Their bytes", &self.message_bytes),
            ("letters_dropped", "Letters that found a queue full", &self.letters_dropped),
            ("nats_failures", "Requests to JetStream that failed or timed out", &self.nats_failures),
            ("log_entries", "Entries written to scenes' logs", &self.log_entries),
            ("log_bytes", "Their bytes", &self.log_bytes),
            ("checkpoint_bytes", "Bytes of checkpoints written", &self.checkpoint_bytes),
            ("scenes_taken", "Scenes that this node opened or restored", &self.scenes_taken),
            ("scenes_lost", "Scenes that another node took from this one", &self.scenes_lost),
            ("replay_differences", "Players whom a replay treated otherwise than its log", &self.replay_differences),
        ];
        for (name, help, counter) in counters {
            registry.register(format!("cluster_{name}"), help, counter.clone());
        }
    }
}
