//! Scripted units against a model in real numbers, and the short form of the netcode table.

mod cases;
mod netcode;
