//! Surefoot's client for JavaScript. `cargo xtask npm` builds the package, and its README says how to use it.

mod actions;
mod client;
mod convert;
mod data;
mod gate;
mod grid;
mod mesh;
mod table;

use wasm_bindgen::prelude::wasm_bindgen;

pub use actions::{Animation, Easing, sample_curve};
pub use client::Client;
pub use grid::Grid;
pub use mesh::Mesh;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");
