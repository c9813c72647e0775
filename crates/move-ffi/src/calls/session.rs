use move_client::{Client, SessionEvent, Settings};
use move_nav::AnyMap;
use move_net::Join;

use crate::failure::Outcome;
use crate::handles::{self, Handle, Object};

type Session = move_client::Session<AnyMap>;

impl Object for Session {
    const KIND: &'static str = "Session";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Session) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(crate) fn new(terrain: AnyMap, settings: Option<Settings>) -> Outcome<Handle> {
    handles::open(Session::new(Client::new(terrain, settings.unwrap_or_default())))
}

pub(crate) fn join(session: &mut Session, join: Join) -> Outcome<()> {
    Ok(session.join(join)?)
}

pub(crate) fn leave(session: &mut Session) -> Outcome<()> {
    session.leave();
    Ok(())
}

pub(crate) fn is_joined(session: &mut Session) -> Outcome<bool> {
    Ok(session.is_joined())
}

pub(crate) fn handle_bytes(session: &mut Session, bytes: Vec<u8>) -> Outcome<()> {
    Ok(session.handle_bytes(&bytes)?)
}

pub(crate) fn poll_bytes(session: &mut Session, out: &mut Vec<u8>) -> Outcome<()> {
    out.extend(session.poll_bytes().unwrap_or_default());
    Ok(())
}

pub(crate) fn send_game(session: &mut Session, bytes: Vec<u8>) -> Outcome<()> {
    Ok(session.send_game(bytes)?)
}

pub(crate) fn poll_event(session: &mut Session) -> Outcome<Option<SessionEvent>> {
    Ok(session.poll_event())
}
