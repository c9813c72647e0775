//! The numbers of the rule by which a client proves how late it is.

/// Credit that follows a client's lateness, for [`Rules::adaptive`](crate::Rules::adaptive).
///
/// Each request echoes the time of the last update that the client has handled. One that is really cut off cannot know a
/// newer time, so a stall is forgiven for as long as it lasts. One that only pretends is sent no sightings meanwhile.
///
/// Every span is in milliseconds, and at most ten minutes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Adaptive {
    /// The longest stall that is forgiven, and the most that a cheater who plays blind can gain. Default 15,000.
    pub stall_ms: u32,
    /// The credit that a client may have beyond its highest lateness of the last 2 to 4 s. Default 400.
    pub margin_ms: u32,
    /// A client that is later than this is sent no sightings. It must be well above a round trip and `echo_ms`. Default 700.
    pub sight_ms: u32,
    /// A client that has had no update for this long gets an empty one. Default 100.
    pub heartbeat_ms: u32,
    /// A client that has no request to send echoes this often. Default 150.
    pub echo_ms: u32,
    /// A blind client that keeps sending for this long, `stall_ms` late, raises [`StaysLate`](crate::EventKind::StaysLate).
    /// One that is half as late takes twice as long. Each second with sight takes an eighth of one off. Default 8,000.
    pub flag_ms: u32,
    /// Refuse the requests of a client that has never echoed, and send it no sightings. Otherwise it has
    /// [`Rules::credit`](crate::Rules::credit). Default false.
    pub requires_echo: bool,
}

impl Default for Adaptive {
    fn default() -> Self {
        Self {
            stall_ms: 15_000,
            margin_ms: 400,
            sight_ms: 700,
            heartbeat_ms: 100,
            echo_ms: 150,
            flag_ms: 8000,
            requires_echo: false,
        }
    }
}

impl Adaptive {
    /// The name of the first number that is out of range.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let spans = [
            ("stall_ms", self.stall_ms),
            ("margin_ms", self.margin_ms),
            ("sight_ms", self.sight_ms),
            ("heartbeat_ms", self.heartbeat_ms),
            ("echo_ms", self.echo_ms),
            ("flag_ms", self.flag_ms),
        ];
        spans.into_iter().find(|&(_, span)| span > 600_000).map(|(name, _)| name)
    }
}
