//! A unit's pacing as it is saved.

use alloc::boxed::Box;

use super::{Granted, Pacing};
use crate::save::convert::require;
use crate::save::v2;
use crate::speed::{Own, Speeds};
use crate::waterline::WATERLINES_MAX;
use crate::{EFFECTS_MAX, Effect, Fixed, Grants, RATE_MAX, SPEED_MAX, SpeedTable, State};

impl Pacing {
    pub(crate) fn store(&self) -> v2::Pace {
        let Self { speeds: Speeds { ref own, ref effects }, granted: _, pace, mount: _, gait, is_ramped } = *self;
        let mount = self.mount();
        let effects = effects.iter().map(store_effect).collect();
        let waterlines = self.waterlines().iter().map(|distance| distance.to_bits()).collect();
        v2::Pace { own: store_own(own), effects, gait, is_ramped, mount, in_force: pace, waterlines }
    }

    pub(crate) fn store_grants(&self) -> Option<Grants> {
        self.granted.as_ref().map(|granted| granted.grants)
    }

    pub(crate) fn load(stored: v2::Pace, grants: Option<Grants>) -> Result<Self, &'static str> {
        let v2::Pace { own, effects, gait, is_ramped, mount, in_force: pace, waterlines } = stored;
        require(gait.state != State::Stop, "the gait")?;
        require(pace.speed <= SPEED_MAX && pace.acc.max(pace.dec) <= RATE_MAX, "the pace")?;
        // The gaits, the mount and a zone come on top of the keyed effects.
        require(effects.len() <= EFFECTS_MAX + 3, "the number of effects")?;
        require(effects.iter().all(|effect| effect.modifiers.len() <= SpeedTable::ROWS_PER_ID_MAX), "an effect")?;
        let speeds = Speeds { own: load_own(own), effects: effects.into_iter().map(load_effect).collect() };
        let is_in_order =
            waterlines.is_sorted_by(|further, nearer| further > nearer) && waterlines.iter().all(|&bits| bits >= 0);
        require(waterlines.len() <= WATERLINES_MAX && is_in_order, "the waterlines")?;
        let waterlines = waterlines.into_iter().map(Fixed::from_bits).collect();
        Ok(Self {
            speeds,
            granted: grants.map(|grants| Box::new(Granted { grants, waterlines })),
            pace,
            mount: mount.map(Box::new),
            gait,
            is_ramped,
        })
    }
}

fn store_own(own: &Own) -> v2::Own {
    match *own {
        Own::Plain { speed, acc, dec } => v2::Own::Plain(speed, acc, dec),
        Own::Full(ref attributes) => v2::Own::Full(**attributes),
    }
}

fn load_own(stored: v2::Own) -> Own {
    match stored {
        v2::Own::Plain(speed, acc, dec) => Own::Plain { speed, acc, dec },
        v2::Own::Full(attributes) => attributes.into(),
    }
}

fn store_effect(effect: &Effect) -> v2::Effect {
    let Effect { source, id, modifiers, expires } = effect.clone();
    v2::Effect { source, id, modifiers, expires }
}

fn load_effect(stored: v2::Effect) -> Effect {
    let v2::Effect { source, id, modifiers, expires } = stored;
    Effect { source, id, modifiers, expires }
}
