//! A function for each method of the `.proto` files, in the libraries' own types.
//!
//! The generated dispatch converts the arguments and the answer. A module here has the name of its service. Its `with`
//! finds the object, and its factory's functions take none.

pub(crate) mod bare_client;
pub(crate) mod client;
pub(crate) mod connection;
pub(crate) mod hub;
pub(crate) mod replay;
pub(crate) mod scene;
pub(crate) mod session;
pub(crate) mod speed_table;
pub(crate) mod stage;
pub(crate) mod terrain_map;
pub(crate) mod values;
