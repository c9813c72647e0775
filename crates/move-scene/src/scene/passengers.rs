//! Units that ride on other units.

use move_core::{Hold, Mover, Terrain, UnitId};

use super::{Scene, record};
use crate::error::SceneError;
#[cfg(feature = "save")]
use crate::stored::v2::Input;
use crate::units::set_down;

impl<T: Terrain> Scene<T> {
    /// Seats a unit on another's mount or vehicle. It is held, and is wherever the carrier is, until it gets off.
    /// It is set down when the carrier dismounts, dies or is removed.
    ///
    /// # Errors
    /// If either is unknown, the carrier is dead or has no free seat, or the seats would nest.
    pub fn board(&mut self, passenger: UnitId, carrier: UnitId) -> Result<(), SceneError> {
        record!(self, Input::Board { passenger: passenger.into(), carrier: carrier.into() });
        self.units.get(passenger)?;
        let living = Some(self.units.get(carrier)?).filter(|carrier| carrier.held_by() != Some(Hold::Death));
        let seats = living.and_then(Mover::current_mount).map_or(0, |mount| usize::from(mount.seats));
        let slot = passenger.slot as usize;
        let carrier_slot = carrier.slot as usize;
        let nests = [slot, carrier_slot].iter().any(|&slot| self.units.links[slot].carrier.is_some())
            || self.units.passengers_of(slot).next().is_some();
        if nests || slot == carrier_slot || self.units.passengers_of(carrier_slot).count() >= seats {
            return Err(SceneError::NoSeat { carrier });
        }
        self.change_in_part(passenger, |mover, cx| mover.hold(cx, Hold::Carried, None))??;
        self.units.links[slot].carrier = Some(carrier.slot);
        self.units.seats.insert((carrier.slot, passenger.slot), self.now);
        self.units.mark_changed(slot);
        self.settle();
        Ok(())
    }

    pub(super) fn set_down(&mut self, slot: usize) {
        let Some(carrier) = self.units.links[slot].carrier else { return };
        let Some(since) = self.units.seats.remove(&(carrier, slot as u32)) else { return };
        let Some(body) = self.units.body(slot).cloned() else { return };
        let at = body.ground_below(&self.terrain, self.now).on_ground(&self.terrain);
        self.units.links[slot].carrier = None;
        // Its carrier may have kept it out of every view.
        self.interest.reconsider(slot as u32);
        let _ = self.change_in_part(self.units.id(slot), |mover, cx| {
            mover.remember_ride(&body, since);
            set_down(mover, cx, at);
        });
    }

    pub(super) fn unseat_beyond(&mut self, carrier: usize, seats: usize) {
        let extra: Vec<usize> = self.units.passengers_of(carrier).skip(seats).collect();
        extra.into_iter().for_each(|slot| self.set_down(slot));
    }
}
