//! The cells that a shape covers: all that it overlaps, so that no wall is too thin to count.

use std::ops::Range;

use super::projection::Pair;
use crate::{AssetError, MarkKind};

/// A corner this near to a cell's edge is on it. Shapes that are drawn by hand are a pixel or two off.
const SNAP: f64 = 1.0 / 16.0;
/// For a slanted edge that passes through a cell's corner.
const EPSILON: f64 = 1e-6;
/// Steps along edges, which also bounds the memory for one shape.
const STEPS_MAX: u64 = 1 << 26;

#[derive(Debug, Clone)]
pub(super) struct Shape {
    pub(super) kind: MarkKind,
    pub(super) points: Vec<Pair>,
}

/// Cells side by side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Run {
    pub(super) row: i32,
    pub(super) start: i32,
    pub(super) end: i32,
}

/// Works out runs, within a bound on all its work.
#[derive(Default)]
pub(super) struct Coverer {
    steps: u64,
}

/// The columns and the rows that matter.
pub(super) type Window = [Range<i32>; 2];

fn snapped(value: f64) -> f64 {
    if (value - value.round()).abs() <= SNAP { value.round() } else { value }
}

/// The cells that the open stretch between two values meets, on one axis.
fn cells_between(a: f64, b: f64, window: &Range<i32>) -> Range<i32> {
    window.start.max((a.min(b) + EPSILON).floor() as i32)..window.end.min((a.max(b) - EPSILON).ceil() as i32)
}

/// `runs` must be merged.
fn holds(runs: &[Run], [column, row]: [i32; 2]) -> bool {
    let after = runs.partition_point(|run| (run.row, run.start) <= (row, column));
    runs[..after].last().is_some_and(|run| run.row == row && column < run.end)
}

fn merge(runs: &mut Vec<Run>) {
    runs.retain(|run| run.start < run.end);
    runs.sort_unstable();
    runs.dedup_by(|next, run| {
        let is_joined = next.row == run.row && next.start <= run.end;
        if is_joined {
            run.end = run.end.max(next.end);
        }
        is_joined
    });
}

impl Coverer {
    /// The shape's points are in cells.
    pub(super) fn cover(&mut self, shape: &Shape, window: &Window) -> Result<Vec<Run>, AssetError> {
        let points: Vec<Pair> = shape.points.iter().map(|point| point.map(snapped)).collect();
        let closing = points.first().filter(|_| shape.kind == MarkKind::Area);
        let edges = || points.iter().copied().zip(points.iter().skip(1).chain(closing).copied());
        self.spend(points.len())?;

        let mut runs = Vec::new();
        let mut crossings = Vec::new();
        for (a, b) in edges() {
            for row in cells_between(a[1], b[1], &window[1]) {
                self.spend(1)?;
                let x_at = |y: f64| a[0] + (b[0] - a[0]) * ((y - a[1]) / (b[1] - a[1])).clamp(0.0, 1.0);
                let top = f64::from(row);
                let (from, to) = if a[1] == b[1] { (a[0], b[0]) } else { (x_at(top), x_at(top + 1.0)) };
                let Range { start, end } = cells_between(from, to, &window[0]);
                runs.push(Run { row, start, end });
                if closing.is_some() && (a[1] <= top + 0.5) != (b[1] <= top + 0.5) {
                    crossings.push((row, x_at(top + 0.5)));
                }
            }
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &[(row, from), (_, to)] in crossings.as_chunks().0 {
            let Range { start, end } = cells_between(from, to, &window[0]);
            runs.push(Run { row, start, end });
        }
        merge(&mut runs);

        let mut seams = Vec::new();
        edges().try_for_each(|edge| self.add_seam(edge, &runs, window, &mut seams))?;
        runs.append(&mut seams);
        merge(&mut runs);
        Ok(runs)
    }

    /// An edge that runs between two cells, of which the shape covers neither, takes the one to the right or below.
    fn add_seam(
        &mut self,
        (a, b): (Pair, Pair),
        runs: &[Run],
        window: &Window,
        seams: &mut Vec<Run>,
    ) -> Result<(), AssetError> {
        for (across, along) in [(0, 1), (1, 0)] {
            let line = a[across] as i32;
            // On the window's own edge, the cell on the other side is unknown.
            let is_inside = line > window[across].start && line < window[across].end;
            if a[across] != b[across] || a[across] != f64::from(line) || !is_inside {
                continue;
            }
            for place in cells_between(a[along], b[along], &window[along]) {
                self.spend(1)?;
                let [before, after] = [line - 1, line].map(|it| if across == 0 { [it, place] } else { [place, it] });
                if !holds(runs, before) && !holds(runs, after) {
                    seams.push(Run { row: after[1], start: after[0], end: after[0] + 1 });
                }
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<(), AssetError> {
        self.steps += steps as u64;
        if self.steps > STEPS_MAX {
            return Err(AssetError::limit(format!("the shapes' edges pass more than {STEPS_MAX} cells")));
        }
        Ok(())
    }
}
