//! What the game answers to a login.

/// Who a token belongs to, and where that player starts.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Login {
    /// The game's own name for the player. If that is in the game already, the new connection takes its session up,
    /// wherever it is, and the other two fields are not used.
    pub account: String,
    /// The scene that it starts in.
    pub scene: u32,
    /// What that scene's [`World::enter`](crate::World::enter) gets, such as a place or a saved unit.
    pub luggage: Option<Vec<u8>>,
}

impl Login {
    /// A login with no luggage.
    pub fn new(account: impl Into<String>, scene: u32) -> Self {
        Self { account: account.into(), scene, luggage: None }
    }

    /// Sets the luggage.
    #[must_use]
    pub fn with_luggage(self, luggage: Vec<u8>) -> Self {
        Self { luggage: Some(luggage), ..self }
    }
}
