//! A real scene and real clients, with a delay between them.

mod input;
mod lag;
mod others;
mod world;
