//! How strictly a client is judged, and what it may do.

use core::time::Duration;

use crate::{Adaptive, Attitude, Gait, JumpLimits, Mount, MoveError, SpeedType, State, Strafe};

/// How a client's claims are judged. Start from a preset; every number can be set, also per unit at run time.
///
/// The trade is between honest players on bad links and cheaters: a stall of up to [`credit`](Self::credit) is
/// forgiven, and a cheater can win back as much of a rest, at [`catch_up_percent`](Self::catch_up_percent) of its speed.
///
/// Unless `classic` or `observe_only` is on, no client passes a wall, takes a gait that it was not granted, or makes its
/// unit go faster than that.
///
/// ```
/// use move_core::{Attributes, Context, Instant, Mover, OpenGround, Request, Rules, UnitId};
///
/// // A client runs at 600, and its first request is held up for 2 s. The second is on time.
/// let is_forgiven = |rules: Rules| {
///     let mut events = Vec::new();
///     let cx = &mut Context::new(&OpenGround, &mut events);
///     let mut hero = Mover::new(UnitId::new(0), Instant::ZERO, [0, 0, 0], Attributes::from_speed(600)).unwrap();
///     hero.give_control(cx, rules).unwrap();
///     hero.advance_to(cx, Instant::from_millis(2000));
///     [0, 1200].into_iter().all(|x| hero.handle_request(cx, &Request::run([x, 0, 0], &[[9000, 0, 0]])).is_ok())
/// };
/// assert!(is_forgiven(Rules::default()));
/// assert!(!is_forgiven(Rules::preset("strict").unwrap()));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rules {
    /// The most that a unit may go over its legal speed to catch up with its client, as a share of it. From 100 to 1000.
    pub catch_up_percent: u32,
    /// The most time that a client can bank by not moving, or by being late. At most an hour, like every span here.
    /// With `adaptive`, it is that only for a client that does not echo, and the most that any can gain and keep its sight.
    pub credit: Duration,
    /// The credit that a client starts with, which covers the first jitter. Default 250 ms.
    pub first_credit: Duration,
    /// How fast a client's clock may run, in millionths. Default 1000. At most a million.
    pub drift_ppm: u32,
    /// How far from its path a claimed position may be. Default 10. Like every distance here, at most a million.
    pub slack: u32,
    /// The time in which a unit aims to join its client's path. Default 250 ms.
    pub join: Duration,
    /// A move from the landing point that comes this early waits for a forced move to end. Default 250 ms: at least a tick.
    pub early: Duration,
    /// How far past the waterline a unit may keep the wrong attitude. Default 100. At least 1.
    pub shore: u32,
    /// How far a path may stray from the ground between its points. Default 25.
    pub height_tolerance: u32,
    /// The most changes of gait in any `gait_window`. Default 4. From 1 to 1024.
    pub gait_changes_max: u32,
    /// Default 50 ms.
    pub gait_window: Duration,
    /// The most requests that may wait. One more is a pull-back. Default 256. At most 4096.
    pub waiting_max: u32,
    /// Judge positions by the traditional rule instead of by credit.
    pub classic: Option<Classic>,
    /// Obey every request that can be obeyed, and raise [`WouldRefuse`](crate::EventKind::WouldRefuse) instead of
    /// refusing. A unit whose claim is not believed is put there.
    pub observe_only: bool,
    /// The [work](crate::Terrain::leg_work) that a client's requests may keep causing. Beyond it they wait, also under
    /// `observe_only`. Default 250,000, which is about 0.3% of a core. At least 1,000.
    #[cfg_attr(feature = "serde", serde(default = "work_per_second"))]
    pub work_per_second: u32,
    /// The work that they may cause at once. A path that alone costs more is refused. Default 50,000. At least 1,000.
    #[cfg_attr(feature = "serde", serde(default = "work_burst"))]
    pub work_burst: u32,
    /// Let a client prove how late it is, and give it credit by that. It cannot be combined with `classic`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub adaptive: Option<Adaptive>,
}

const fn work_per_second() -> u32 {
    250_000
}

const fn work_burst() -> u32 {
    50_000
}

/// The traditional rule: pull back when the claim is too far from the server's position, and otherwise walk to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Classic {
    /// The most that `|dx| + |dz|` may be. Default 400.
    pub tolerance: u32,
    /// Each speed change adds its size times this to the tolerance. Default 500 ms.
    pub compensation: Duration,
    /// How long that lasts after the last change. Default 2 s.
    pub compensation_lasts: Duration,
    /// Check only that the two ends of a path are free, not its legs.
    pub ends_only: bool,
    /// Hold the host's speed changes back until they are acknowledged, for at most this long.
    pub hold_speed_changes: Option<Duration>,
}

impl Default for Classic {
    fn default() -> Self {
        let (compensation, compensation_lasts) = (Duration::from_millis(500), Duration::from_secs(2));
        Self { tolerance: 400, compensation, compensation_lasts, ends_only: false, hold_speed_changes: None }
    }
}

impl Default for Rules {
    /// For most games: 125% and 3 s.
    fn default() -> Self {
        Self {
            catch_up_percent: 125,
            credit: Duration::from_secs(3),
            first_credit: Duration::from_millis(250),
            drift_ppm: 1000,
            slack: 10,
            join: Duration::from_millis(250),
            early: Duration::from_millis(250),
            shore: 100,
            height_tolerance: 25,
            gait_changes_max: 4,
            gait_window: Duration::from_millis(50),
            waiting_max: 256,
            classic: None,
            observe_only: false,
            work_per_second: work_per_second(),
            work_burst: work_burst(),
            adaptive: None,
        }
    }
}

impl Rules {
    /// The names that [`preset`](Self::preset) knows.
    pub const PRESETS: &[&str] = &["strict", "default", "mobile", "classic", "adaptive"];

    /// For good links and high stakes: 115% and 1 s.
    pub fn strict() -> Self {
        Self { catch_up_percent: 115, credit: Duration::from_secs(1), ..Self::default() }
    }

    /// For cellular links: 150% and 6 s.
    pub fn mobile() -> Self {
        Self { catch_up_percent: 150, credit: Duration::from_secs(6), ..Self::default() }
    }

    /// For any link, if the clients echo: a stall of 15 s is forgiven, and a cheater that keeps its sight gains 1 s.
    /// Clocks may run 250 millionths fast, since more would soon be worth more than that.
    pub fn adaptive() -> Self {
        Self { credit: Duration::from_secs(1), drift_ppm: 250, adaptive: Some(Adaptive::default()), ..Self::default() }
    }

    /// The traditional rule, with its defaults.
    pub fn classic() -> Self {
        Self { classic: Some(Classic::default()), ..Self::default() }
    }

    /// The preset of this name.
    pub fn preset(name: &str) -> Option<Self> {
        match name {
            "strict" => Some(Self::strict()),
            "default" => Some(Self::default()),
            "mobile" => Some(Self::mobile()),
            "classic" => Some(Self::classic()),
            "adaptive" => Some(Self::adaptive()),
            _ => None,
        }
    }

    /// Checks every number against its stated limits.
    ///
    /// # Errors
    /// [`MoveError::OutOfRange`], with the name of the first that is outside them.
    pub fn validate(&self) -> Result<(), MoveError> {
        const MILLION: u32 = 1_000_000;
        let (classic, is_short) = (self.classic.unwrap_or_default(), |span| span <= Duration::from_secs(3600));
        let checks = [
            ("catch_up_percent", (100..=1000).contains(&self.catch_up_percent)),
            ("credit", is_short(self.credit)),
            ("first_credit", is_short(self.first_credit)),
            ("drift_ppm", self.drift_ppm <= MILLION),
            ("slack", self.slack <= MILLION),
            ("join", is_short(self.join)),
            ("early", is_short(self.early)),
            ("shore", (1..=MILLION).contains(&self.shore)),
            ("height_tolerance", self.height_tolerance <= MILLION),
            ("gait_changes_max", (1..=1024).contains(&self.gait_changes_max)),
            ("gait_window", is_short(self.gait_window)),
            ("waiting_max", self.waiting_max <= 4096),
            ("work_per_second", self.work_per_second >= 1000),
            ("work_burst", self.work_burst >= 1000),
            ("tolerance", classic.tolerance <= MILLION),
            ("compensation", is_short(classic.compensation)),
            ("compensation_lasts", is_short(classic.compensation_lasts)),
            ("hold_speed_changes", classic.hold_speed_changes.is_none_or(is_short)),
            ("adaptive with classic", self.adaptive.is_none() || self.classic.is_none()),
        ];
        let fault = checks.into_iter().find(|&(_, holds)| !holds).map(|(what, _)| what);
        fault.or_else(|| self.adaptive?.fault()).map_or(Ok(()), |what| Err(MoveError::OutOfRange { what }))
    }
}

/// What a unit's client may ask for, besides walking and running on foot. The default is nothing more.
///
/// Ride and vehicle come with [`Mover::mount`](crate::Mover::mount). Grants do not bind the host's own commands,
/// but a unit that may swim takes routes through water, and swims there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Grants {
    /// Enter water. It must then swim there, and only there.
    pub swim: bool,
    /// The gallop state.
    pub gallop: bool,
    /// The sprint state.
    pub sprint: bool,
    /// Jump, within these limits.
    pub jump: Option<JumpLimits>,
    /// Take any attitude anywhere, with no mount and no water: for teams that trust their clients.
    pub any_attitude: bool,
    /// Only the combat speed type.
    pub combat_required: bool,
    /// No skipping of the ramp.
    pub ramp_required: bool,
    /// It always swims, and never leaves the water once it is in it. This one binds the host's moves too, as a wall does.
    #[cfg_attr(feature = "serde", serde(default))]
    pub water_only: bool,
    /// How much slower it goes sideways and backwards. Without it, facing another way costs no speed.
    #[cfg_attr(feature = "serde", serde(default))]
    pub strafe: Option<Strafe>,
}

impl Grants {
    /// Swimming, galloping, sprinting and jumping within the default limits.
    pub fn athlete() -> Self {
        Self { swim: true, gallop: true, sprint: true, jump: Some(JumpLimits::default()), ..Self::default() }
    }

    /// Those, and any attitude anywhere.
    pub fn trusting() -> Self {
        Self { any_attitude: true, ..Self::athlete() }
    }

    /// For a creature of the water.
    pub fn aquatic() -> Self {
        Self { swim: true, water_only: true, ..Self::default() }
    }

    /// The granted gait that is most like `gait`.
    pub(crate) fn nearest(&self, gait: Gait, mount: Option<Mount>) -> Gait {
        let attitude = match (gait.attitude, mount) {
            (attitude, _) if self.any_attitude => attitude,
            (_, Some(mount)) => mount.attitude(),
            (_, None) if self.water_only => Attitude::Swim,
            (Attitude::Swim, None) if self.swim => Attitude::Swim,
            _ => Attitude::Stand,
        };
        let state = match gait.state {
            State::Gallop if !self.gallop => State::Run,
            State::Sprint if !self.sprint => State::Run,
            state => state,
        };
        Gait { attitude, state, speed_type: if self.combat_required { SpeedType::Combat } else { gait.speed_type } }
    }
}
