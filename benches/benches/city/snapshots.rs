//! The rival: ten times a second, each observer gets 8 bytes for every moving unit in view.
//!
//! It has a grid of its own and keeps no state per observer. It is spared what ours also sends: resting units that come
//! into view, looks, and notices.

use std::hint::black_box;

use move_core::Point;
use move_nav::Grid;
use move_scene::Scene;

use crate::town::{Sender, Town};

const CELL_BITS: u32 = 10;

#[derive(Clone, Copy, Default)]
struct Entry {
    x: i32,
    z: i32,
    /// An id, x, z and y in 16 bits each.
    bytes: [u8; 8],
}

pub struct Snapshots {
    heroes: Vec<u32>,
    radius: i32,
    side: i32,
    is_due: bool,
    positions: Vec<Point>,
    previous: Vec<Point>,
    moving: Vec<(usize, Entry)>,
    /// The moving units sorted by cell, and where each cell starts.
    entries: Vec<Entry>,
    starts: Vec<usize>,
    packet: Vec<[u8; 8]>,
}

impl Snapshots {
    pub fn new(town: &Town) -> Self {
        let (grid, heroes) = (town.scene.terrain(), town.heroes.iter().map(|hero| hero.slot).collect());
        let (side, radius) =
            (((grid.columns() * grid.cell_size()) >> CELL_BITS) as i32 + 1, town.scene.sight().radius as i32);
        let (positions, previous, moving, entries, starts) = Default::default();
        let packet = vec![[0; 8]; town.scene.unit_count() + 1];
        Self { heroes, radius, side, is_due: false, positions, previous, moving, entries, starts, packet }
    }

    fn sort_moving_units(&mut self) {
        self.moving.clear();
        self.starts.clear();
        self.starts.resize((self.side * self.side) as usize + 2, 0);
        for (slot, (now, _)) in
            self.positions.iter().zip(&self.previous).enumerate().filter(|(_, (now, before))| now != before)
        {
            let [x, y, z] = now.round();
            let bytes =
                (slot as u64 | u64::from(x as u16) << 16 | u64::from(z as u16) << 32 | u64::from(y as u16) << 48)
                    .to_le_bytes();
            let cell = ((z >> CELL_BITS) * self.side + (x >> CELL_BITS)) as usize;
            self.moving.push((cell, Entry { x, z, bytes }));
            self.starts[cell + 2] += 1;
        }
        (2..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        self.entries.resize(self.moving.len(), Entry::default());
        for &(cell, entry) in &self.moving {
            self.entries[self.starts[cell + 1]] = entry;
            self.starts[cell + 1] += 1;
        }
    }
}

impl Sender for Snapshots {
    fn send(&mut self, scene: &mut Scene<Grid>) -> usize {
        self.is_due = !self.is_due;
        if !self.is_due {
            return 0;
        }
        std::mem::swap(&mut self.positions, &mut self.previous);
        scene.positions(&mut self.positions);
        self.sort_moving_units();
        let mut total = 0;
        for &hero in &self.heroes {
            let ([x, _, z], mut count) = (self.positions[hero as usize].round(), 0);
            let [[west, east], [north, south]] = [x, z].map(|middle| {
                [-self.radius, self.radius].map(|reach| ((middle + reach) >> CELL_BITS).clamp(0, self.side - 1))
            });
            for row in north..=south {
                let [first, last] = [west, east + 1].map(|column| self.starts[(row * self.side + column) as usize]);
                for entry in &self.entries[first..last] {
                    self.packet[count] = entry.bytes;
                    count += usize::from((entry.x - x).pow(2) + (entry.z - z).pow(2) <= self.radius.pow(2));
                }
            }
            total += black_box(&self.packet[..count]).len() * 8;
        }
        total
    }
}
