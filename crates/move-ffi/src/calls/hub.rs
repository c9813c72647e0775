use std::collections::BTreeMap;

use move_core::Instant;
use move_net::Goodbye;
use move_server::{Departure, Hub, Settings};
use parking_lot::Mutex;

use crate::api;
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle, Object};

pub(crate) struct Exchange {
    hub: Hub,
    /// Those that the game has been told of, and has not finished.
    departures: Mutex<BTreeMap<String, Departure>>,
}

impl Object for Exchange {
    const KIND: &'static str = "Hub";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&Exchange) -> Outcome<R>) -> Outcome<R> {
    act(&*handles::shared(handle)?)
}

pub(crate) fn new(settings: Option<Settings>) -> Outcome<Handle> {
    let hub = Hub::new(settings.unwrap_or_default()).map_err(|error| SurefootStatus::BadArgument.because(error))?;
    handles::open_shared(Exchange { hub, departures: Mutex::default() })
}

pub(crate) fn add_scene(exchange: &Exchange, scene: Handle) -> Outcome<Handle> {
    super::stage::open(&exchange.hub, scene)
}

pub(crate) fn connect(exchange: &Exchange, now: Instant) -> Outcome<Handle> {
    super::connection::open(exchange.hub.connect(now))
}

pub(crate) fn kick(exchange: &Exchange, account: String, goodbye: Goodbye) -> Outcome<bool> {
    Ok(exchange.hub.kick(&account, goodbye))
}

pub(crate) fn poll_departure(exchange: &Exchange) -> Outcome<Option<api::Departure>> {
    let Some(departure) = exchange.hub.poll_departure() else { return Ok(None) };
    let account = departure.account().to_owned();
    let luggage = departure.luggage().map(<[u8]>::to_vec);
    exchange.departures.lock().insert(account.clone(), departure);
    Ok(Some(api::Departure { account, luggage }))
}

pub(crate) fn finish_departure(exchange: &Exchange, account: String) -> Outcome<()> {
    let departure = exchange.departures.lock().remove(&account);
    departure.map(drop).ok_or_else(|| SurefootStatus::NotFound.because(format!("{account:?} has no polled departure")))
}

pub(crate) fn metrics(exchange: &Exchange) -> Outcome<String> {
    Ok(exchange.hub.metrics())
}
