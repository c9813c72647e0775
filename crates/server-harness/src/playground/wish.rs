//! What the page's buttons ask the server to do to their own hero.

use move_core::Rules;

use crate::play::Effect;

/// A game message: an effect such as `slow`, or `preset NAME`.
pub(super) enum Wish {
    Effect(Effect),
    Preset(Rules),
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
            other => return Rules::preset(other.strip_prefix("preset ")?).map(Self::Preset),
        }))
    }
}
