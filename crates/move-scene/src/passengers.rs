//! Units that ride on other units.

use move_core::{Context, Hold, Mover, Point, Terrain, UnitId};

#[cfg(feature = "save")]
use crate::record::Input;
use crate::scene::record;
use crate::{Scene, SceneError};

pub(crate) fn set_down(mover: &mut Mover, cx: &mut Context<'_>, at: Point) {
    // Only a jump at the very top of the world is out of range, and then the passenger stays where it got on.
    mover.set_down(cx, at).unwrap_or_else(|_| mover.release(cx, Hold::Carried));
}

impl<T: Terrain> Scene<T> {
    /// Seats a unit on another's mount or vehicle. It is held, and is wherever the carrier is, until it gets off.
    ///
    /// # Errors
    /// If either is unknown, there is no free seat, or the seats would nest.
    pub fn board(&mut self, passenger: UnitId, carrier: UnitId) -> Result<(), SceneError> {
        record!(self, Input::Board { passenger, carrier });
        self.units.get(passenger)?;
        let seats = self.units.get(carrier)?.current_mount().map_or(0, |mount| usize::from(mount.seats));
        let (slot, carrier_slot) = (passenger.slot as usize, carrier.slot as usize);
        let nests = [slot, carrier_slot].iter().any(|&slot| self.units.links[slot].carrier.is_some())
            || self.units.passengers_of(slot).next().is_some();
        if nests || slot == carrier_slot || self.units.passengers_of(carrier_slot).count() >= seats {
            return Err(SceneError::NoSeat { carrier });
        }
        self.change(passenger, |mover, cx| mover.hold(cx, Hold::Carried, None))??;
        self.units.links[slot].carrier = Some(carrier.slot);
        self.units.seats.insert((carrier.slot, passenger.slot));
        self.units.mark_changed(slot);
        Ok(())
    }

    /// Sets a passenger down where its carrier is. A unit that is no passenger stays as it is.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn alight(&mut self, passenger: UnitId) -> Result<(), SceneError> {
        self.command(passenger, crate::Command::Release(Hold::Carried))
    }

    pub(crate) fn set_down(&mut self, slot: usize) {
        let Some(carrier) = self.units.links[slot].carrier else { return };
        let at = self.units.body(slot).map_or(Point::ZERO, |body| body.footing_at(self.now)).on_ground(&self.terrain);
        self.units.links[slot].carrier = None;
        self.units.seats.remove(&(carrier, slot as u32));
        let _ = self.change(self.units.id(slot), |mover, cx| set_down(mover, cx, at));
    }

    pub(crate) fn unseat_beyond(&mut self, carrier: usize, seats: usize) {
        let extra: Vec<usize> = self.units.passengers_of(carrier).skip(seats).collect();
        extra.into_iter().for_each(|slot| self.set_down(slot));
    }
}
