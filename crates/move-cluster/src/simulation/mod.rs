//! A whole cluster on one thread and a virtual clock. The nodes and gateways are the real ones, and so are the clients'
//! bytes. Only NATS and the machines are made up, and one seed decides all that they do.

mod chance;
mod client;
mod cluster;
mod game;
mod hall;
mod life;
mod stored;
mod trials;
