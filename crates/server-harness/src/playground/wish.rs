//! What the page's buttons ask the server to do to their own hero.

use move_core::Rules;

use crate::play::Effect;

/// A game message: an effect such as `slow`, `den`, `door`, or `preset NAME`.
pub(super) enum Wish {
    Effect(Effect),
    /// To be put among the wolves.
    Den,
    /// To open the door, or shut it.
    Door,
    Preset(Box<Rules>),
}

impl Wish {
    pub(super) fn parse(bytes: &[u8]) -> Option<Self> {
        Some(Self::Effect(match str::from_utf8(bytes).ok()? {
            "slow" => Effect::Slow,
            "haste" => Effect::Haste,
            "root" => Effect::Root,
            "knockback" => Effect::Knockback,
            "teleport" => Effect::Teleport,
            "mount" => Effect::Mount,
            "dismount" => Effect::Dismount,
            "den" => return Some(Self::Den),
            "door" => return Some(Self::Door),
            other => return Rules::preset(other.strip_prefix("preset ")?).map(Box::new).map(Self::Preset),
        }))
    }
}
