//! Who may join, and in which seat.

use std::sync::Arc;

use move_core::Instant;
use move_net::{Goodbye, Join, PROTOCOL_VERSION, Reason, SessionKey};
use subtle::ConstantTimeEq;

use crate::allowance::MessageAllowance;
use crate::doors::Arrival;
use crate::lobby::{Lobby, Standing};
use crate::login::Login;
use crate::outbox::Outbox;
use crate::seat::{Presence, Seat, Whereabouts, too_many_joins};
use crate::shared::Shared;

pub(crate) enum Admission {
    /// Its scene sends the welcome.
    Seated(Arc<Seat>),
    /// The game or the cluster must say who it is, with what it knows after this many departures.
    Unknown { departures: u64 },
}

/// A connection that asks to come in.
pub(crate) struct Applicant<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) outbox: &'a Arc<Outbox>,
    pub(crate) now: Instant,
}

impl Applicant<'_> {
    /// Finds a client its old seat or a new one.
    pub(crate) fn join(&self, join: &Join) -> Result<Admission, Goodbye> {
        let settings = &self.shared.settings;
        if join.version != PROTOCOL_VERSION {
            let text = format!("the client speaks version {}, and the server {PROTOCOL_VERSION}", join.version);
            return Err(Goodbye::new(Reason::WrongVersion, text));
        }
        if let Some(token) = &settings.token
            && token.as_bytes().ct_ne(join.token.as_bytes()).into()
        {
            return Err(Goodbye::new(Reason::WrongToken, "the join token is wrong"));
        }
        if self.shared.remote_clock.is_some() {
            return Ok(Admission::Unknown { departures: 0 });
        }
        let mut lobby = self.shared.lobby.lock();
        if let Some(seat) = join.session.and_then(|key| lobby.seats.get(&key))
            && seat.reconnect(self.outbox, self.now, &settings.limits)?
        {
            return Ok(Admission::Seated(seat.clone()));
        }
        if settings.logins {
            return Ok(Admission::Unknown { departures: lobby.departures_finished });
        }
        let seat = self.seat_newcomer(&mut lobby, None, Whereabouts { scene: join.scene, hops: 0, luggage: None })?;
        drop(lobby);
        Ok(self.send_in(seat))
    }

    /// Takes the game's answer, which it began to look up after this many `departures`.
    pub(crate) fn log_in(&self, login: Login, departures: u64) -> Result<Admission, Goodbye> {
        let limits = &self.shared.settings.limits;
        let mut lobby = self.shared.lobby.lock();
        let ask_again = Admission::Unknown { departures: lobby.departures_finished };
        let account = lobby.account(&login.account, self.now);
        match &account.standing {
            Standing::Playing(seat) if seat.reconnect(self.outbox, self.now, limits)? => {
                return Ok(Admission::Seated(seat.clone()));
            }
            Standing::Left(number) if *number <= departures => {}
            // The game read its database before the last session's state was in it.
            _ => return Ok(ask_again),
        }
        if !account.logins.spend_of_minute(self.now, limits.joins_per_minute) {
            return Err(too_many_joins(limits));
        }
        let whereabouts = Whereabouts { scene: login.scene, hops: 0, luggage: login.luggage.map(Arc::from) };
        let seat = self.seat_newcomer(&mut lobby, Some(login.account), whereabouts)?;
        drop(lobby);
        Ok(self.send_in(seat))
    }

    fn seat_newcomer(
        &self,
        lobby: &mut Lobby,
        account: Option<String>,
        whereabouts: Whereabouts,
    ) -> Result<Arc<Seat>, Goodbye> {
        let Shared { doors, settings, pauses, .. } = self.shared;
        let scene = whereabouts.scene;
        let Some(queue_length) = doors.queue_length(scene, account.is_some()) else {
            let text = match doors.last_public() {
                Some(last) => format!("no scene {scene}; the last is {last}"),
                None => format!("no scene {scene}; there is none yet"),
            };
            return Err(Goodbye::new(Reason::Protocol, text));
        };
        let mut key = SessionKey([0; 16]);
        getrandom::fill(&mut key.0).map_err(|error| Goodbye::new(Reason::Other, format!("no session key: {error}")))?;

        let seats_max = settings.limits.connections as usize;
        // Seats that were given up again are still in these queues, so the lobby's limit does not bound them.
        if queue_length.max(lobby.departures.len()) >= seats_max || !lobby.make_room(seats_max) {
            return Err(Goodbye::new(Reason::Full, format!("the server has its {seats_max} players")));
        }
        let presence = Presence::Connected(self.outbox.clone());
        let messages = MessageAllowance::full(pauses.total());
        let seat = Arc::new(Seat::new(lobby.next_player(), key, account, presence, whereabouts, messages));
        lobby.add(&seat);
        Ok(seat)
    }

    fn send_in(&self, seat: Arc<Seat>) -> Admission {
        self.shared.send(seat.whereabouts().scene, Arrival { seat: seat.clone(), due: Instant::MIN, from: None });
        Admission::Seated(seat)
    }
}
