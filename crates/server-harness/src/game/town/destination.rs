//! Where a game message asks to go.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    Scene(u32),
    NewDungeon,
}

impl Destination {
    pub(super) fn parse(message: &[u8], has_dungeons: bool) -> Option<Self> {
        if has_dungeons && message == b"dungeon" {
            return Some(Self::NewDungeon);
        }
        str::from_utf8(message.strip_prefix(b"scene ")?).ok()?.parse().ok().map(Self::Scene)
    }
}
