//! The crate's behaviour, through its public API.

mod allocation;
#[cfg(feature = "serde")]
mod cases;
mod catalogue;
mod control;
mod creator;
mod errors;
mod pitfalls;
mod retracing;
mod take_over;
mod timing;
mod values;

use std::time::Duration;

use action_system::{Action, Event, EventKind, Handle, Node, Runner};

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// Three nodes, a runner, and every event so far.
struct Stage {
    runner: Runner,
    nodes: Vec<Option<Node>>,
    events: Vec<Event>,
}

impl Stage {
    fn new() -> Self {
        Self { runner: Runner::new(), nodes: vec![Some(Node::default()); 3], events: Vec::new() }
    }

    fn playing(action: Action) -> (Self, Handle) {
        let mut stage = Self::new();
        let handle = stage.run(action);
        (stage, handle)
    }

    fn run(&mut self, action: Action) -> Handle {
        self.runner.run(0, action).unwrap()
    }

    fn advance(&mut self, milliseconds: u64) -> Node {
        self.runner.advance(ms(milliseconds), &mut self.nodes).unwrap();
        self.events.extend(self.runner.events());
        self.nodes[0].unwrap_or_default()
    }

    fn node(&mut self, id: usize) -> &mut Node {
        self.nodes[id].as_mut().unwrap()
    }

    /// Each event with its instant in milliseconds.
    fn log(&self) -> Vec<(EventKind, u128)> {
        self.events.iter().map(|event| (event.kind, event.at.as_millis())).collect()
    }

    fn signals(&self) -> Vec<(u64, u128)> {
        let signal = |(kind, at)| if let EventKind::Signal(id) = kind { Some((id, at)) } else { None };
        self.log().into_iter().filter_map(signal).collect()
    }
}

#[track_caller]
fn assert_near<const N: usize>(got: [f32; N], want: [f32; N]) {
    assert!(got.iter().zip(want).all(|(got, want)| (got - want).abs() < 2e-3), "got {got:?}, want {want:?}");
}
