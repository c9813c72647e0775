//! What stands behind a server that runs no scenes itself.

use crate::visitor::Visitor;

#[doc(hidden)]
pub trait Remote: Send + Sync + 'static {
    /// It must not block.
    fn take_in(&self, _visitor: Visitor) {}

    /// Why the process should be restarted, if it should.
    fn check_health(&self) -> Result<(), String> {
        Ok(())
    }

    /// Why it should get no new players, if it should not.
    fn check_readiness(&self) -> Result<(), String>;
}
