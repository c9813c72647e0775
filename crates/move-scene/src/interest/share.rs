//! A part of a publication that can run on another thread.

use std::mem;

use move_core::arrayvec::ArrayVec;

use super::band::Band;
use super::desk::Desk;
use super::scope::Scope;

/// The most shares that a publication is cut into.
pub const SHARES_MAX: usize = 16;

/// A part of [a publication](crate::Scene::publish_in_shares). It can be sent to another thread.
#[derive(Debug)]
pub struct Share<'a> {
    number: u8,
    bands: &'a mut [Band],
    first: u32,
    desk: &'a mut Desk,
    scope: Scope<'a>,
    is_done: bool,
}

impl Share<'_> {
    /// Does its work, unless that is done already.
    pub fn run(&mut self) {
        if !mem::replace(&mut self.is_done, true) {
            self.desk.work(self.number, self.bands, self.first, &self.scope);
        }
    }
}

/// One share for each desk, with about as much work in each.
pub(super) fn cut<'a>(
    mut bands: &'a mut [Band],
    desks: &'a mut [Desk],
    scope: Scope<'a>,
) -> ArrayVec<Share<'a>, SHARES_MAX> {
    /// A sweep costs this many times as much as only looking for changes.
    const SWEEP_WEIGHT: usize = 10;
    let weight = |band: &Band| (band.slots.len() + 1) * if band.turn < scope.horizon { SWEEP_WEIGHT } else { 1 };
    let (mut weight_left, mut first, count) = (bands.iter().map(weight).sum::<usize>(), 0, desks.len());
    let shares = desks.iter_mut().enumerate().map(|(number, desk)| {
        let weight_after = weight_left - weight_left / (count - number);
        let mut length = 0;
        while weight_left > weight_after {
            weight_left -= weight(&bands[length]);
            length += 1;
        }
        let own;
        (own, bands) = mem::take(&mut bands).split_at_mut(length);
        first += length as u32;
        Share { number: number as u8, bands: own, first: first - length as u32, desk, scope, is_done: false }
    });
    shares.collect()
}
