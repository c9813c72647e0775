//! Which open cells are joined, so that an unreachable goal needs no search.
//!
//! A diagonal step needs both cells beside it, so cells are joined exactly when they are joined edge to edge. Labels
//! are kept per run of open cells in a row, which makes them far smaller than the map.

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use crate::Cell;
use crate::bits::Bits;

/// The open cells `first..=last` of one row.
#[derive(Clone, Copy)]
struct Run {
    first: u16,
    last: u16,
    region: u32,
}

/// A row, and an index among its runs.
type RunId = (usize, usize);

const UNLABELLED: u32 = 0;

#[derive(Clone)]
pub(crate) struct Regions {
    rows: Vec<Vec<Run>>,
    last_region: u32,
}

/// The runs found from one seed, of which the first `explored` have had their neighbours added.
#[derive(Default)]
struct Flood {
    runs: Vec<RunId>,
    explored: usize,
}

impl Regions {
    pub(crate) fn new(bits: &Bits, rows: u32) -> Self {
        let run = |(first, last)| Run { first: first as u16 - 1, last: last as u16 - 1, region: UNLABELLED };
        let rows = (1..=rows as usize).map(|line| bits.rows.open_spans(line).map(run).collect()).collect();
        let mut regions = Self { rows, last_region: UNLABELLED };
        regions.label_all();
        regions
    }

    fn label_all(&mut self) {
        self.rows.iter_mut().flatten().for_each(|run| run.region = UNLABELLED);
        self.last_region = UNLABELLED;
        let mut pending = Vec::new();
        for row in 0..self.rows.len() {
            for index in 0..self.rows[row].len() {
                if self.rows[row][index].region != UNLABELLED {
                    continue;
                }
                self.last_region += 1;
                pending.push((row, index));
                while let Some((row, index)) = pending.pop() {
                    if mem::replace(&mut self.rows[row][index].region, self.last_region) == UNLABELLED {
                        pending.extend(self.neighbours((row, index)).filter(|&run| self.region_of(run) == UNLABELLED));
                    }
                }
            }
        }
    }

    /// Whether both cells are open and joined.
    pub(crate) fn joins(&self, a: Cell, b: Cell) -> bool {
        matches!((self.run_at(a), self.run_at(b)), (Some(a), Some(b)) if self.region_of(a) == self.region_of(b))
    }

    pub(crate) fn row_count(&self) -> u32 {
        self.rows.len() as u32
    }

    /// The first and last column of each stretch of `row` that is joined to `cell`.
    pub(crate) fn stretches_joined_to(&self, cell: Cell, row: u32) -> impl Iterator<Item = [u32; 2]> {
        let region = self.run_at(cell).map(|run| self.region_of(run));
        let runs = self.rows.get(row as usize).into_iter().flatten();
        runs.filter(move |run| Some(run.region) == region).map(|run| [run.first.into(), run.last.into()])
    }

    fn region_of(&self, (row, index): RunId) -> u32 {
        self.rows[row][index].region
    }

    fn run_at(&self, cell: Cell) -> Option<RunId> {
        let runs = self.rows.get(cell.row as usize)?;
        let index = runs.partition_point(|run| u32::from(run.last) < cell.column);
        (u32::from(runs.get(index)?.first) <= cell.column).then_some((cell.row as usize, index))
    }

    /// The runs that hold the cells to the west, east, north and south.
    fn runs_around(&self, Cell { column, row }: Cell) -> [Option<RunId>; 4] {
        [(column.wrapping_sub(1), row), (column + 1, row), (column, row.wrapping_sub(1)), (column, row + 1)]
            .map(|(column, row)| self.run_at(Cell::new(column, row)))
    }

    fn neighbours(&self, (row, index): RunId) -> impl Iterator<Item = RunId> {
        let Run { first, last, .. } = self.rows[row][index];
        [row.wrapping_sub(1), row + 1].into_iter().flat_map(move |row| {
            let runs = self.rows.get(row).map_or(&[][..], Vec::as_slice);
            let start = runs.partition_point(|run| run.last < first);
            (start..runs.len()).take_while(move |&index| runs[index].first <= last).map(move |index| (row, index))
        })
    }

    /// Opens a closed cell. If it joins regions, the smaller ones take the label of the largest.
    pub(crate) fn open(&mut self, cell: Cell) {
        self.reserve_labels();
        let around @ [west, east, ..] = self.runs_around(cell);
        let mut seeds: Vec<RunId> = around.into_iter().flatten().collect();
        seeds.sort_by_key(|&run| self.region_of(run));
        seeds.dedup_by_key(|run| self.region_of(*run));
        let (largest, smaller) = self.separate(&seeds);
        let region = match largest {
            Some(run) => self.region_of(run),
            None => self.new_label(),
        };
        smaller.iter().for_each(|runs| self.label(runs, region));

        let (runs, column) = (&mut self.rows[cell.row as usize], cell.column as u16);
        let first = west.map_or(column, |(_, index)| runs[index].first);
        let last = east.map_or(column, |(_, index)| runs[index].last);
        let replaced = runs.partition_point(|run| run.last < first)..runs.partition_point(|run| run.first <= last);
        runs.splice(replaced, [Run { first, last, region }]);
    }

    /// Closes an open cell. If that splits a region, the smaller parts get new labels.
    pub(crate) fn close(&mut self, cell: Cell) {
        self.reserve_labels();
        let Some((row, index)) = self.run_at(cell) else { return };
        let (run, column) = (self.rows[row][index], cell.column as u16);
        let west = (run.first < column).then(|| Run { last: column - 1, ..run });
        let east = (column < run.last).then(|| Run { first: column + 1, ..run });
        self.rows[row].splice(index..=index, west.into_iter().chain(east));

        let seeds: Vec<RunId> = self.runs_around(cell).into_iter().flatten().collect();
        for runs in self.separate(&seeds).1 {
            let region = self.new_label();
            self.label(&runs, region);
        }
    }

    /// Floods from distinct seeds in turn, joining floods that meet, until only one is left. Returns a run of that one,
    /// and the whole of each region that was exhausted. So the largest region is never explored to its end.
    fn separate(&self, seeds: &[RunId]) -> (Option<RunId>, Vec<Vec<RunId>>) {
        let mut floods: Vec<Flood> = seeds.iter().map(|&seed| Flood { runs: vec![seed], explored: 0 }).collect();
        let mut owners: BTreeMap<RunId, usize> = seeds.iter().copied().zip(0..).collect();
        let mut joined_to: Vec<usize> = (0..seeds.len()).collect();
        let (mut exhausted, mut left) = (Vec::new(), seeds.len());
        for turn in (0..seeds.len()).cycle() {
            if left <= 1 {
                break;
            }
            let flood = &mut floods[turn];
            let Some(&run) = flood.runs.get(flood.explored) else {
                if !flood.runs.is_empty() {
                    exhausted.push(mem::take(flood).runs);
                    left -= 1;
                }
                continue;
            };
            flood.explored += 1;
            for neighbour in self.neighbours(run) {
                let owner = *owners.entry(neighbour).or_insert_with(|| {
                    floods[turn].runs.push(neighbour);
                    turn
                });
                let owner = joined_to[owner];
                if owner != turn {
                    let met = mem::take(&mut floods[owner]);
                    floods[turn].runs.extend(met.runs);
                    joined_to.iter_mut().filter(|flood| **flood == owner).for_each(|flood| *flood = turn);
                    left -= 1;
                }
            }
        }
        (floods.iter().find_map(|flood| flood.runs.first().copied()), exhausted)
    }

    fn label(&mut self, runs: &[RunId], region: u32) {
        runs.iter().for_each(|&(row, index)| self.rows[row][index].region = region);
    }

    /// One change takes at most three labels. Labels are not reused, so they start afresh before they run out.
    fn reserve_labels(&mut self) {
        if self.last_region > u32::MAX - 3 {
            self.label_all();
        }
    }

    fn new_label(&mut self) -> u32 {
        self.last_region += 1;
        self.last_region
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_start_afresh_before_they_run_out() {
        let [west, door, east] = [0, 1, 2].map(|column| Cell::new(column, 0));
        let mut regions = Regions::new(&Bits::closed(3, 1), 1);
        regions.last_region = u32::MAX - 8;
        [west, east].into_iter().for_each(|cell| regions.open(cell));
        for _ in 0..20 {
            assert!(!regions.joins(west, east));
            regions.open(door);
            assert!(regions.joins(west, east));
            regions.close(door);
        }
    }
}
