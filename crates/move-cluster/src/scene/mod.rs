//! One scene on a node, from its takeover to its end. Each is a task of its own, whose ticks run on other threads.

mod cast;
mod courier;
mod errands;
mod guests;
mod hand_overs;
mod journal;
mod ledger;
mod lines;
mod owner;
mod record;
mod replay;
mod run;
mod takeover;
mod tick;

pub(crate) use errands::{close_scene, open_scene};
pub(crate) use takeover::take;
