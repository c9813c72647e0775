//! The judge of a unit's client. It reads the unit, and changes none of it.
//!
//! The *track* is the motion that the client last asked for, and the *body* is the unit's own motion, which joins the
//! track at a bounded speed. A claim is located on the track and paid for from a budget of time. A *reset* is the host
//! taking the unit over: requests on their way are void, and the client is corrected.

mod accept;
mod accounts;
mod budget;
mod case;
mod catch_up;
mod claim;
mod classic;
mod compensation;
mod credit;
mod decide;
mod decision;
mod echo;
mod enforcement;
mod grace;
mod hearing;
mod hinder;
mod hindrance;
mod intent;
mod jump;
mod method;
mod notices;
mod outbox;
mod pace;
mod pardon;
mod queue;
mod reset;
mod state;
#[cfg(feature = "save")]
mod stored;
mod track;
mod unheard;
mod wade;
mod way;
mod work;

pub use decision::Verdict;
pub(crate) use decision::{Acceptance, Approach, Decision, Style, TakeOff};
pub(crate) use jump::Launch;
pub use pardon::PAUSE_MAX;
pub(crate) use queue::Turn;
pub(crate) use state::Judge;
