//! The modifiers that are on one unit.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;

use thin_vec::ThinVec;

use super::{Attributes, Breakdown, Contribution, Modifier, Pace, RATE_MAX, SPEED_MAX, SpeedError, SpeedTable, Terms};
use crate::{Attitude, Gait, Instant};

/// The most keyed effects that one unit may have.
pub const EFFECTS_MAX: usize = 64;

/// Why an effect is on a unit. A unit has one effect per source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Source {
    /// The unit's own gaits.
    Gaits,
    /// Its mount or vehicle.
    Mount,
    /// A key of the host's choosing, such as a spell and its caster.
    Key(u64),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gaits => write!(f, "gaits"),
            Self::Mount => write!(f, "mount"),
            Self::Key(key) => write!(f, "key {key}"),
        }
    }
}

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

/// The attributes plus the modifiers that match a gait.
pub(super) struct Sum {
    pub(super) terms: Terms,
    pub(super) lock: Option<u32>,
    acc: u32,
    dec: u32,
}

impl Sum {
    pub(super) fn of<'a>(attributes: &Attributes, gait: Gait, modifiers: impl Iterator<Item = &'a Modifier>) -> Self {
        let terms = attributes.swim.filter(|_| gait.attitude == Attitude::Swim).unwrap_or(attributes.base);
        let own = Self { terms, lock: None, acc: attributes.acc, dec: attributes.dec };
        modifiers.filter(|modifier| modifier.when.matches(gait)).fold(own, |sum, modifier| Self {
            terms: sum.terms + modifier.terms,
            lock: sum.lock.into_iter().chain((modifier.lock != 0).then_some(modifier.lock)).min(),
            acc: modifier.acc.unwrap_or(sum.acc),
            dec: modifier.dec.unwrap_or(sum.dec),
        })
    }

    pub(super) fn speed(&self, attributes: &Attributes) -> Option<u32> {
        if let Some(lock) = self.lock {
            return Some(lock.min(SPEED_MAX));
        }
        let floor = if attributes.floor == 0 { i64::MIN } else { attributes.floor.into() };
        let speed = self.terms.evaluate().max(floor).min(attributes.ceiling.min(SPEED_MAX).into());
        u32::try_from(speed).ok().filter(|&speed| speed > 0 || attributes.allow_zero_speed)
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
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize), serde(from = "Parts", into = "Parts"))]
pub(crate) struct Speeds {
    pub(crate) own: Own,
    pub(crate) effects: ThinVec<Effect>,
}

/// Speeds as they are saved. This keeps the layout of an [`Effect`] out of the public API.
#[cfg(feature = "save")]
type Parts = (Attributes, alloc::vec::Vec<(Source, Option<u32>, Arc<[Modifier]>, Instant)>);

#[cfg(feature = "save")]
impl From<Parts> for Speeds {
    fn from((attributes, effects): Parts) -> Self {
        let effects =
            effects.into_iter().map(|(source, id, modifiers, expires)| Effect { source, id, modifiers, expires });
        Self { own: attributes.into(), effects: effects.collect() }
    }
}

#[cfg(feature = "save")]
impl From<Speeds> for Parts {
    fn from(Speeds { own, effects }: Speeds) -> Self {
        (
            own.get(),
            effects.into_iter().map(|effect| (effect.source, effect.id, effect.modifiers, effect.expires)).collect(),
        )
    }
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

    pub(crate) fn remove(&mut self, source: Source) -> bool {
        let count = self.effects.len();
        self.effects.retain(|effect| effect.source != source);
        self.effects.len() < count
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

    /// The speed without keyed effects.
    pub(crate) fn plain_speed(&self, gait: Gait) -> Option<u32> {
        let plain = self.effects.iter().filter(|effect| !matches!(effect.source, Source::Key(_)));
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
