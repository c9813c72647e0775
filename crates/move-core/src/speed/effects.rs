//! The modifiers that are on one unit.

use alloc::boxed::Box;
use alloc::sync::Arc;

use thin_vec::ThinVec;

use super::sum::Sum;
use super::{
    Attributes, Breakdown, Contribution, EFFECTS_MAX, Modifier, Pace, RATE_MAX, Source, SpeedError, SpeedTable,
};
use crate::{Gait, Instant};

/// Modifiers that are on a unit together: one modifier, or the rows of one id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Effect {
    pub(crate) source: Source,
    pub(crate) id: Option<u32>,
    pub(crate) modifiers: Arc<[Modifier]>,
    pub(crate) expires: Instant,
}

impl Effect {
    pub(crate) fn from_table(
        source: Source,
        table: &SpeedTable,
        id: u32,
        expires: Instant,
    ) -> Result<Self, SpeedError> {
        Ok(Self { source, id: Some(id), modifiers: table.shared_rows(id)?.clone(), expires })
    }

    /// Why it is on the unit.
    pub fn source(&self) -> Source {
        self.source
    }

    /// Its id, if it came from a speed table.
    pub fn id(&self) -> Option<u32> {
        self.id
    }

    /// Its rules.
    pub fn modifiers(&self) -> &[Modifier] {
        &self.modifiers
    }

    /// When it ends by itself, if it does.
    pub fn expires(&self) -> Option<Instant> {
        (self.expires < Instant::MAX).then_some(self.expires)
    }
}

/// A unit's attributes. Most are only a speed and its rates, which take a quarter of the room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Own {
    Plain { speed: i32, acc: u32, dec: u32 },
    Full(Box<Attributes>),
}

impl From<Attributes> for Own {
    fn from(attributes: Attributes) -> Self {
        let plain = Self::Plain { speed: attributes.base.a, acc: attributes.acc, dec: attributes.dec };
        if plain.get() == attributes { plain } else { Self::Full(Box::new(attributes)) }
    }
}

impl Own {
    fn get(&self) -> Attributes {
        match *self {
            Self::Plain { speed, acc, dec } => Attributes::from_speed(speed).with_ramps(acc, dec),
            Self::Full(ref attributes) => **attributes,
        }
    }
}

/// A unit's attributes and its effects, oldest first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Speeds {
    pub(crate) own: Own,
    pub(crate) effects: ThinVec<Effect>,
}

impl Speeds {
    pub(crate) fn new(attributes: Attributes) -> Self {
        Self { own: attributes.into(), effects: ThinVec::new() }
    }

    pub(crate) fn attributes(&self) -> Attributes {
        self.own.get()
    }

    pub(crate) fn insert(&mut self, effect: Effect) -> Result<(), SpeedError> {
        let is_keyed = |effect: &Effect| matches!(effect.source, Source::Key(_));
        let others = self.effects.iter().filter(|other| is_keyed(other) && other.source != effect.source);
        if is_keyed(&effect) && others.count() >= EFFECTS_MAX {
            return Err(SpeedError::TooManyEffects);
        }
        self.remove(effect.source);
        // Gaits count as oldest, so that a buff's rates win over them whenever they were set.
        let place = if effect.source == Source::Gaits { 0 } else { self.effects.len() };
        self.effects.reserve_exact(1);
        self.effects.insert(place, effect);
        Ok(())
    }

    pub(crate) fn remove(&mut self, source: Source) {
        self.effects.retain(|effect| effect.source != source);
    }

    /// The first expiry after `after`, or never.
    pub(crate) fn next_expiry(&self, after: Instant) -> Instant {
        self.effects
            .iter()
            .map(|effect| effect.expires)
            .filter(|&expires| expires > after)
            .min()
            .unwrap_or(Instant::MAX)
    }

    /// The pace at an instant, and whether its speed is the formula's. If not, it is `previous`.
    pub(crate) fn pace(&self, gait: Gait, at: Instant, previous: u32) -> (Pace, bool) {
        let live = self.effects.iter().filter(|effect| effect.expires > at || effect.expires == Instant::MAX);
        let attributes = self.attributes();
        let sum = Sum::of(&attributes, gait, live.flat_map(Effect::modifiers));
        let speed = sum.speed(&attributes);
        (
            Pace { speed: speed.unwrap_or(previous), acc: sum.acc.min(RATE_MAX), dec: sum.dec.min(RATE_MAX) },
            speed.is_some(),
        )
    }

    /// The speed without the mount's rows.
    pub(crate) fn unmounted_speed(&self, gait: Gait) -> Option<u32> {
        let own = self.effects.iter().filter(|effect| effect.source != Source::Mount);
        let attributes = self.attributes();
        Sum::of(&attributes, gait, own.flat_map(Effect::modifiers)).speed(&attributes)
    }

    /// The speed without keyed effects or a zone's.
    pub(crate) fn plain_speed(&self, gait: Gait) -> Option<u32> {
        let plain = self.effects.iter().filter(|effect| !matches!(effect.source, Source::Key(_) | Source::Zone));
        let attributes = self.attributes();
        Sum::of(&attributes, gait, plain.flat_map(Effect::modifiers)).speed(&attributes)
    }

    pub(crate) fn breakdown(&self, gait: Gait) -> Breakdown {
        let all = self.effects.iter().flat_map(|effect| {
            effect.modifiers.iter().map(|&modifier| Contribution { source: effect.source, id: effect.id, modifier })
        });
        Breakdown::new(self.attributes(), gait, all)
    }

    /// Takes the rows of every id from another table, or changes nothing.
    pub(crate) fn reload(&mut self, table: &SpeedTable) -> Result<(), SpeedError> {
        self.effects.iter().filter_map(Effect::id).try_for_each(|id| table.rows(id).map(drop))?;
        for effect in &mut self.effects {
            if let Some(id) = effect.id {
                effect.modifiers = table.shared_rows(id)?.clone();
            }
        }
        Ok(())
    }
}
