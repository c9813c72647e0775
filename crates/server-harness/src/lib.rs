//! Runs Surefoot for real. The harness owns the sockets, the clock and the command line, and no rule of movement.

pub mod commands;
pub mod maps;
