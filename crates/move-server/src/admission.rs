//! Who may join, and in which seat.

use std::sync::Arc;

use move_net::{Goodbye, Join, PROTOCOL_VERSION, Reason, SessionKey};
use subtle::ConstantTimeEq;

use crate::doors::Arrival;
use crate::outbox::Outbox;
use crate::seat::Seat;
use crate::shared::Shared;

/// Finds a client its old seat or a new one. Its scene sends the welcome.
pub(crate) fn admit(shared: &Shared, join: &Join, outbox: &Arc<Outbox>) -> Result<Arc<Seat>, Goodbye> {
    if join.version != PROTOCOL_VERSION {
        let text = format!("the client speaks version {}, and the server {PROTOCOL_VERSION}", join.version);
        return Err(Goodbye::new(Reason::WrongVersion, text));
    }
    if let Some(token) = &shared.settings.token
        && token.as_bytes().ct_ne(join.token.as_bytes()).into()
    {
        return Err(Goodbye::new(Reason::WrongToken, "the join token is wrong"));
    }
    match join.session.and_then(|key| shared.lobby.lock().resume(key, outbox)) {
        Some(seat) => Ok(seat),
        None => admit_new_player(shared, join.scene, outbox),
    }
}

fn admit_new_player(shared: &Shared, scene: u32, outbox: &Arc<Outbox>) -> Result<Arc<Seat>, Goodbye> {
    let Some(queue_length) = shared.doors.queue_length(scene) else {
        let text = match shared.doors.scene_count().checked_sub(1) {
            Some(last) => format!("no scene {scene}; the last is {last}"),
            None => format!("no scene {scene}; there is none yet"),
        };
        return Err(Goodbye::new(Reason::Protocol, text));
    };
    let mut key = SessionKey([0; 16]);
    getrandom::fill(&mut key.0).map_err(|error| Goodbye::new(Reason::Other, format!("no session key: {error}")))?;

    let seats_max = shared.settings.limits.connections as usize;
    let full = || Goodbye::new(Reason::Full, format!("the server has its {seats_max} players"));
    // Seats that were given up again are still in the queue, so the lobby's limit does not bound it.
    if queue_length >= seats_max {
        return Err(full());
    }
    let seat = shared.lobby.lock().add(key, outbox, seats_max).ok_or_else(full)?;
    shared.doors.push(scene, Arrival { seat: seat.clone(), luggage: None });
    Ok(seat)
}
