//! A unit's holds as they are saved.

use thin_vec::ThinVec;

use super::Holds;
use crate::HOLDS_MAX;
use crate::save::convert::require;
use crate::save::v2;

impl Holds {
    pub(crate) fn store(&self) -> v2::Holds {
        let Self { ref list, specials_during } = *self;
        v2::Holds { active: list.iter().map(|&(hold, until)| v2::TimedHold { hold, until }).collect(), specials_during }
    }

    pub(crate) fn load(stored: v2::Holds) -> Result<Self, &'static str> {
        let list: ThinVec<_> = stored.active.into_iter().map(|timed| (timed.hold, timed.until)).collect();
        require(list.len() <= HOLDS_MAX && list.is_sorted(), "the holds")?;
        Ok(Self { list, specials_during: stored.specials_during })
    }
}
