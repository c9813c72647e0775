//! How fast a unit goes, and why: its attributes, effects, gait, mount and grants.

#[cfg(feature = "save")]
mod stored;

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::moment::Moment;
use crate::speed::Speeds;
use crate::{Attitude, Attributes, EventKind, Fixed, Gait, Grants, Instant, Mount, Pace};

#[derive(Debug, Clone)]
pub(crate) struct Pacing {
    speeds: Speeds,
    /// `None` until there are grants.
    granted: Option<Box<Granted>>,
    /// The one in force. It lags `speeds` only while the judge holds a change back.
    pace: Pace,
    /// Few units have one, and a `Mover` has no byte to spare.
    mount: Option<Box<Mount>>,
    gait: Gait,
    is_ramped: bool,
}

#[derive(Debug, Clone, Default)]
struct Granted {
    grants: Grants,
    /// Where along an amphibious walk the gait changes next, furthest first.
    waterlines: Vec<Fixed>,
}

/// All that decides which gaits a client may ask for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Allowance {
    pub(crate) gait: Gait,
    pub(crate) grants: Grants,
    pub(crate) mount: Option<Mount>,
}

impl Allowance {
    /// The granted gait that is most like `gait`.
    pub(crate) fn nearest(&self, gait: Gait) -> Gait {
        self.grants.nearest(gait, self.mount)
    }

    /// The gait that the unit has is always allowed, as the host may have imposed it.
    pub(crate) fn allows(&self, gait: Gait) -> bool {
        gait == self.gait || self.nearest(gait) == gait
    }
}

impl Pacing {
    pub(crate) fn new(attributes: Attributes, now: Instant) -> Self {
        let speeds = Speeds::new(attributes);
        let pace = speeds.pace(Gait::default(), now, 0).0;
        Self { speeds, granted: None, pace, mount: None, gait: Gait::default(), is_ramped: true }
    }

    pub(crate) fn speeds(&self) -> &Speeds {
        &self.speeds
    }

    pub(crate) fn speeds_mut(&mut self) -> &mut Speeds {
        &mut self.speeds
    }

    pub(crate) fn pace(&self) -> Pace {
        self.pace
    }

    /// What the formula gives for `gait`. Where that cannot be used, the speed is the one in force.
    pub(crate) fn pace_in(&self, gait: Gait, now: Instant) -> Pace {
        self.speeds.pace(gait, now, self.pace.speed).0
    }

    /// Puts the formula's result in force. Returns whether its speed could be used.
    pub(crate) fn update_pace(&mut self, cx: &mut Moment<'_>) -> bool {
        let (pace, is_usable) = self.speeds.pace(self.gait, cx.now, self.pace.speed);
        if !is_usable {
            cx.emit(EventKind::SpeedRejected(Box::new(self.speeds.breakdown(self.gait))));
        }
        self.pace = pace;
        is_usable
    }

    pub(crate) fn gait(&self) -> Gait {
        self.gait
    }

    pub(crate) fn set_gait(&mut self, gait: Gait) {
        self.gait = gait;
    }

    pub(crate) fn is_ramped(&self) -> bool {
        self.is_ramped
    }

    pub(crate) fn set_ramped(&mut self, is_ramped: bool) {
        self.is_ramped = is_ramped;
    }

    pub(crate) fn mount(&self) -> Option<Mount> {
        self.mount.as_deref().copied()
    }

    pub(crate) fn set_mount(&mut self, mount: Option<Mount>) {
        self.mount = mount.map(Box::new);
    }

    pub(crate) fn grants(&self) -> Grants {
        self.granted.as_ref().map(|granted| granted.grants).unwrap_or_default()
    }

    pub(crate) fn set_grants(&mut self, grants: Grants) {
        self.granted.get_or_insert_default().grants = grants;
    }

    /// Whether it can change between swimming and standing by itself.
    pub(crate) fn is_amphibious(&self) -> bool {
        let is_on_foot = self.mount.is_none() && matches!(self.gait.attitude, Attitude::Stand | Attitude::Swim);
        is_on_foot && self.granted.as_ref().is_some_and(|granted| granted.grants.swim && !granted.grants.water_only)
    }

    /// What a rider makes in water: as much as it would swim on foot. A boat is at home there.
    pub(crate) fn wading_speed(&self) -> Option<u32> {
        let grants = self.grants();
        let rides = matches!(self.gait.attitude, Attitude::Ride | Attitude::Vehicle);
        if !rides || grants.any_attitude || grants.water_only {
            return None;
        }
        let swimming = Gait { attitude: Attitude::Swim, ..Gait::default() };
        let speed = self.speeds.unmounted_speed(swimming).or_else(|| self.speeds.plain_speed(swimming));
        speed.map(|speed| speed.max(1))
    }

    pub(crate) fn waterlines(&self) -> &[Fixed] {
        self.granted.as_ref().map_or(&[], |granted| &granted.waterlines)
    }

    pub(crate) fn waterlines_mut(&mut self) -> &mut Vec<Fixed> {
        &mut self.granted.get_or_insert_default().waterlines
    }

    pub(crate) fn allowance(&self) -> Allowance {
        Allowance { gait: self.gait, grants: self.grants(), mount: self.mount() }
    }

    pub(crate) fn next_expiry(&self) -> Instant {
        self.speeds.effects.iter().map(|effect| effect.expires).min().unwrap_or(Instant::MAX)
    }

    pub(crate) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        for effect in &mut self.speeds.effects {
            effect.expires = shift(effect.expires);
        }
    }
}
