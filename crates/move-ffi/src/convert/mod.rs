//! Between the messages of the `.proto` files and the libraries' types. A file here matches the `.proto` of its name.

#[macro_use]
mod traits;

mod basics;
mod client;
mod commands;
mod events;
mod ranges;
mod rules;
mod scene;
mod server;
mod sessions;
mod speed;
mod terrain;
mod units;
mod updates;
mod visibility;

pub(crate) use traits::{FromApi, IntoApi, field};
