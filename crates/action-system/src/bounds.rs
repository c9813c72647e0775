//! How large an action may be.

/// How deep actions may be nested. Each curve counts as a level.
pub const NESTING_MAX: usize = 48;
/// How many parts an action may have. A repeat counts its child once.
pub const SIZE_MAX: usize = 65_536;
