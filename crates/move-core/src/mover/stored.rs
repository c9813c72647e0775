//! A whole unit as it is saved.

use alloc::boxed::Box;

use super::Mover;
use crate::behaviour::Behaviour;
use crate::body::Body;
use crate::holds::Holds;
use crate::judge::Judge;
use crate::pacing::Pacing;
use crate::save::v2;
use crate::unit::Unit;

impl Mover {
    pub(crate) fn store(&self) -> v2::Unit {
        let Self { timer, behaviour, judge, unit: Unit { id, now, body, pacing, holds } } = self;
        v2::Unit {
            id: (*id).into(),
            now: *now,
            timer: *timer,
            edition: body.edition(),
            mode: body.mode(),
            body: body.store(),
            pace: pacing.store(),
            holds: holds.store(),
            behaviour: behaviour.store(),
            grants: pacing.store_grants(),
            judge: judge.as_ref().map(|judge| Box::new(judge.store())),
        }
    }

    /// The error is the part at fault.
    pub(crate) fn load(stored: v2::Unit) -> Result<Self, &'static str> {
        let v2::Unit { id, now, timer, edition, mode, body, pace, holds, behaviour, grants, judge } = stored;
        let unit = Unit {
            id: id.into(),
            now,
            body: Body::load(body, now, edition, mode)?,
            pacing: Pacing::load(pace, grants)?,
            holds: Holds::load(holds)?,
        };
        let judge = judge.map(|judge| Judge::load(*judge).ok_or("the control")).transpose()?;
        Ok(Self { timer, behaviour: Behaviour::load(behaviour)?, judge: judge.map(Box::new), unit })
    }
}
