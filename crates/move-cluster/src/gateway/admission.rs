//! Finds a client its old session or a new one, in the register.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use move_net::{Goodbye, Join, Reason};
use move_server::Login;
use move_server::remote::Failure;
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::broker::PIECE_BYTES_MAX;
use crate::log::{self, Phase};
use crate::process::Process;
use crate::register::{self, Line};
use crate::settings::millis;
use crate::traveller::{Passport, line_name};

const NODE_WAIT: Duration = Duration::from_millis(100);

pub(super) struct Admission {
    pub(super) line: Line,
    pub(super) is_resumed: bool,
}

pub(super) struct Applicant {
    pub(super) process: Arc<Process>,
    pub(super) logins: Arc<Semaphore>,
    pub(super) join: Join,
    pub(super) peer: IpAddr,
}

impl Applicant {
    pub(super) async fn admit(self) -> Result<Admission, Goodbye> {
        let process = &self.process;
        while process.atlas.lock().first_scenes() == 0 {
            sleep(NODE_WAIT).await;
        }
        if let Some(key) = self.join.session
            && let Some(line) = register::read(&process.store, line_name(key)).await
            && line.passport.key.ct_eq(&key.0).into()
        {
            return Ok(Admission { line, is_resumed: true });
        }
        if process.server.logins { self.admit_account().await } else { self.admit_stranger().await }
    }

    async fn admit_stranger(&self) -> Result<Admission, Goodbye> {
        let process = &self.process;
        let scene = self.join.scene;
        let first_scenes = process.atlas.lock().first_scenes();
        if scene >= first_scenes {
            return Err(Goodbye::new(Reason::Protocol, format!("no scene {scene}; the last is {}", first_scenes - 1)));
        }
        loop {
            let passport = self.passport(process.machine.random(), None);
            if let Some(line) = self.write(Line { passport, hop: 0, scene, luggage: None, sequence: 0 }).await {
                return Ok(Admission { line, is_resumed: false });
            }
        }
    }

    async fn admit_account(&self) -> Result<Admission, Goodbye> {
        let store = &self.process.store;
        // The departure that the game's answer is known to come after.
        let mut known_departure = None;
        loop {
            let asked_at = tokio::time::Instant::now();
            let Login { account, scene, luggage, .. } = self.log_in().await?;
            let name = register::line_name_of(&account);
            if let Some(line) = register::read(store, name).await {
                let is_own = line.passport.account.as_ref() == Some(&account);
                let clash = || Goodbye::new(Reason::Other, "another account with the same hash is in the game");
                return if is_own { Ok(Admission { line, is_resumed: true }) } else { Err(clash()) };
            }
            // A departure is remembered for a lease, so an older answer may have missed one.
            let is_fresh = || asked_at.elapsed() < millis(self.process.cluster.lease_ms);
            let departure = register::last_departure(store, name).await;
            if departure.is_some_and(|it| Some(it) != known_departure) || !is_fresh() {
                known_departure = departure;
                continue;
            }
            self.check_login(scene, luggage.as_deref()).await?;
            let passport = self.passport(name, Some(account));
            let line = Line { passport, hop: 0, scene, luggage: luggage.map(Into::into), sequence: 0 };
            let Some(line) = self.write(line).await else { continue };
            // A whole session may have passed while that write was on its way.
            if register::last_departure(store, name).await.is_none_or(|it| Some(it) == departure) && is_fresh() {
                return Ok(Admission { line, is_resumed: false });
            }
            if line.hop == 0 {
                register::erase(store, &line).await;
            }
        }
    }

    async fn log_in(&self) -> Result<Login, Goodbye> {
        let process = &self.process;
        let join_ms = process.server.limits.join_ms;
        let (game, join, peer) = (process.game.clone(), self.join.clone(), self.peer);
        match timeout(millis(join_ms), process.in_turn(&self.logins, move || game.log_in(&join, peer))).await {
            Ok(Some(answer)) => answer,
            Ok(None) => {
                process.metrics().count_failure(Failure::Login);
                Err(Goodbye::new(Reason::Other, "the login failed on the server"))
            }
            Err(_) => Err(Goodbye::new(Reason::JoinTimeout, format!("the login took over {join_ms} ms"))),
        }
    }

    async fn check_login(&self, scene: u32, luggage: Option<&[u8]>) -> Result<(), Goodbye> {
        if let Some(length) = luggage.map(<[u8]>::len).filter(|&length| length > PIECE_BYTES_MAX) {
            let text = format!("the login's luggage has {length} bytes, and at most {PIECE_BYTES_MAX} fit");
            tracing::error!("{text}");
            return Err(Goodbye::new(Reason::Other, text));
        }
        match is_gone(&self.process, scene).await {
            true => Err(Goodbye::new(Reason::Protocol, format!("no scene {scene}"))),
            false => Ok(()),
        }
    }

    /// Returns the line as it is stored. `None` means that another session has its name.
    async fn write(&self, line: Line) -> Option<Line> {
        register::replace(&self.process.store, &line).await;
        register::read_own(&self.process.store, &line.passport).await
    }

    fn passport(&self, name: u64, account: Option<String>) -> Passport {
        let machine = &self.process.machine;
        let key = (u128::from(machine.random()) << 64 | u128::from(name)).to_le_bytes();
        // It fits in a signed number, as in Java and in databases.
        Passport { player: machine.random() >> 1, key, account }
    }
}

/// A first scene that has ended opens again.
async fn is_gone(process: &Process, scene: u32) -> bool {
    let is_first = scene < process.atlas.lock().first_scenes();
    !is_first
        && log::read_last(&process.store, scene).await.is_ok_and(|it| it.is_none_or(|it| it.phase == Phase::Ended))
}

/// Where a player is, for a connection that its scene does not answer. `None` means that its session has ended.
pub(super) async fn look_up(process: &Process, passport: &Passport) -> Option<Line> {
    loop {
        let line = register::read_own(&process.store, passport).await?;
        // Nobody else takes back a newcomer whose scene has closed.
        if line.newcomer().is_none() || !is_gone(process, line.scene).await {
            return Some(line);
        }
        register::erase(&process.store, &line).await;
    }
}
