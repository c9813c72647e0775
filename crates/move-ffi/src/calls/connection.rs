use move_core::Instant;
use move_net::{Goodbye, Join};
use move_server::{Connection, Login, PlayerId};

use crate::failure::Outcome;
use crate::handles::{self, Handle, Object};

pub(crate) struct Line {
    connection: Connection,
    /// Kept only for its memory.
    taken: Vec<u8>,
}

impl Object for Line {
    const KIND: &'static str = "Connection";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Line) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(super) fn open(connection: Connection) -> Outcome<Handle> {
    handles::open(Line { connection, taken: Vec::new() })
}

pub(crate) fn handle_bytes(line: &mut Line, now: Instant, bytes: Vec<u8>) -> Outcome<()> {
    line.connection.handle_bytes(now, &bytes);
    Ok(())
}

pub(crate) fn pending_login(line: &mut Line) -> Outcome<Option<Join>> {
    Ok(line.connection.pending_login().cloned())
}

pub(crate) fn admit(line: &mut Line, now: Instant, login: Login) -> Outcome<()> {
    line.connection.admit(now, login);
    Ok(())
}

pub(crate) fn handle_empty_message(line: &mut Line, now: Instant) -> Outcome<()> {
    line.connection.handle_empty_message(now);
    Ok(())
}

pub(crate) fn advance_to(line: &mut Line, now: Instant) -> Outcome<()> {
    line.connection.advance_to(now);
    Ok(())
}

pub(crate) fn take_bytes(line: &mut Line, out: &mut Vec<u8>) -> Outcome<()> {
    line.connection.take_bytes(&mut line.taken);
    out.extend_from_slice(&line.taken);
    Ok(())
}

pub(crate) fn goodbye(line: &mut Line) -> Outcome<Option<Goodbye>> {
    Ok(line.connection.goodbye())
}

pub(crate) fn say_goodbye(line: &mut Line, now: Instant, goodbye: Goodbye) -> Outcome<()> {
    line.connection.close(now, goodbye);
    Ok(())
}

pub(crate) fn player(line: &mut Line) -> Outcome<Option<PlayerId>> {
    Ok(line.connection.player())
}

pub(crate) fn deadline(line: &mut Line) -> Outcome<Instant> {
    Ok(line.connection.deadline())
}
