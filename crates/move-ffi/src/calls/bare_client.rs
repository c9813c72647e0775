use std::time::Duration;

use move_client::{ClientEvent, Settings};
use move_core::Request;
use move_nav::AnyMap;

use crate::failure::Outcome;
use crate::handles::{self, Handle, Object};

type Client = move_client::Client<AnyMap>;

impl Object for Client {
    const KIND: &'static str = "BareClient";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Client) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(crate) fn new(terrain: AnyMap, settings: Option<Settings>) -> Outcome<Handle> {
    handles::open(Client::new(terrain, settings.unwrap_or_default()))
}

pub(crate) fn handle_update(client: &mut Client, bytes: Vec<u8>) -> Outcome<()> {
    client.handle_update(&move_net::decode_update(&bytes)?);
    Ok(())
}

pub(crate) fn handle_round_trip(client: &mut Client, round_trip: Duration) -> Outcome<()> {
    client.handle_round_trip(round_trip);
    Ok(())
}

pub(crate) fn reconnect(client: &mut Client) -> Outcome<()> {
    client.reconnect();
    Ok(())
}

pub(crate) fn poll_request(client: &mut Client) -> Outcome<Option<Request>> {
    Ok(client.poll_request())
}

pub(crate) fn poll_event(client: &mut Client) -> Outcome<Option<ClientEvent>> {
    Ok(client.poll_event())
}
