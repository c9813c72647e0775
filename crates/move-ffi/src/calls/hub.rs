use move_core::Instant;
use move_server::{Hub, Settings};

use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle, Object};

impl Object for Hub {
    const KIND: &'static str = "Hub";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&Hub) -> Outcome<R>) -> Outcome<R> {
    act(&*handles::shared(handle)?)
}

pub(crate) fn new(settings: Option<Settings>) -> Outcome<Handle> {
    let hub = Hub::new(settings.unwrap_or_default());
    handles::open_shared(hub.map_err(|error| SurefootStatus::BadArgument.because(error))?)
}

pub(crate) fn add_scene(hub: &Hub, scene: Handle) -> Outcome<Handle> {
    super::stage::open(hub, scene)
}

pub(crate) fn connect(hub: &Hub, now: Instant) -> Outcome<Handle> {
    super::connection::open(hub.connect(now))
}

pub(crate) fn metrics(hub: &Hub) -> Outcome<String> {
    Ok(hub.metrics())
}
