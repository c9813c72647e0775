//! `route`: long routes on a 512 x 512 map of rooms and corridors, against A* from the `pathfinding` crate.
//!
//! Both sides find shortest 8-way paths that cut no corner. Ours also pulls each one straight.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use move_core::{Passage, Point, Terrain};
use move_nav::{Cell, Grid, Surface};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const SIDE: u32 = 512;
/// Each square of this side holds one room.
const PLOT: u32 = 32;
const PLOTS: u32 = SIDE / PLOT;
const ROUTES: usize = 32;
/// The least distance between the ends of a route, in cells.
const SPAN_MIN: u32 = 350;
/// The rival's step costs. Their ratio is within 4·10⁻⁷ of √2.
const STRAIGHT: u32 = 985;
const DIAGONAL: u32 = 1393;

/// Open cells, row by row. The border is closed, so the rival needs no test of bounds.
struct Dungeon {
    is_open: Vec<bool>,
}

impl Dungeon {
    /// Rooms of uneven size with a few pillars, joined by a random tree of bent corridors and some loops.
    fn generate(random: &mut Pcg32) -> Self {
        let mut dungeon = Self { is_open: vec![false; (SIDE * SIDE) as usize] };
        let mut below = |bound: u32| random.next_u32() % bound;
        let mut middles: Vec<Cell> = Vec::new();
        for plot in 0..PLOTS * PLOTS {
            let (width, height) = (10 + below(19), 10 + below(19));
            let left = plot % PLOTS * PLOT + 1 + below(PLOT - 1 - width);
            let top = plot / PLOTS * PLOT + 1 + below(PLOT - 1 - height);
            dungeon.fill(Cell::new(left, top), Cell::new(left + width - 1, top + height - 1), true);
            for _ in 0..below(5) {
                let pillar = Cell::new(left + 1 + below(width - 3), top + 1 + below(height - 3));
                dungeon.fill(pillar, Cell::new(pillar.column + 1, pillar.row + 1), false);
            }
            middles.push(Cell::new(left + width / 2, top + height / 2));
        }

        let east = (0..PLOTS * PLOTS).filter(|plot| plot % PLOTS < PLOTS - 1).map(|plot| (plot, plot + 1));
        let south = (0..PLOTS * (PLOTS - 1)).map(|plot| (plot, plot + PLOTS));
        let mut links: Vec<(u32, u32)> = east.chain(south).collect();
        links.sort_by_cached_key(|_| below(u32::MAX));
        let mut groups: Vec<u32> = (0..PLOTS * PLOTS).collect();
        for (a, b) in links {
            let (kept, merged) = (groups[a as usize], groups[b as usize]);
            if kept != merged || below(3) == 0 {
                groups.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
                let (from, to, extra) = (middles[a as usize], middles[b as usize], 1 + below(2));
                dungeon.fill(from, Cell::new(to.column, from.row + extra), true);
                dungeon.fill(Cell::new(to.column + extra, from.row), to, true);
            }
        }
        dungeon
    }

    /// Sets the rectangle with these opposite corners.
    fn fill(&mut self, a: Cell, b: Cell, is_open: bool) {
        for row in a.row.min(b.row)..=a.row.max(b.row) {
            let [first, last] = [a.column.min(b.column), a.column.max(b.column)].map(|column| row * SIDE + column);
            self.is_open[first as usize..=last as usize].fill(is_open);
        }
    }

    /// The cells of a shortest path, and its cost.
    fn astar(&self, start: Cell, goal: Cell) -> (Vec<u32>, u32) {
        const ROW: i32 = SIDE as i32;
        const STEPS: [(i32, i32); 8] =
            [(1, 0), (-1, 0), (0, ROW), (0, -ROW), (1, ROW), (-1, ROW), (1, -ROW), (-1, -ROW)];
        let successors = |&at: &u32| {
            let is_open = move |offset: i32| self.is_open[at.wrapping_add_signed(offset) as usize];
            STEPS
                .into_iter()
                .filter(move |&(x, z)| is_open(x + z) && is_open(x) && is_open(z))
                .map(move |(x, z)| (at.wrapping_add_signed(x + z), if x == 0 || z == 0 { STRAIGHT } else { DIAGONAL }))
        };
        let octile = |&at: &u32| {
            let (x, z) = ((at % SIDE).abs_diff(goal.column), (at / SIDE).abs_diff(goal.row));
            x.max(z) * STRAIGHT + x.min(z) * (DIAGONAL - STRAIGHT)
        };
        let [start, goal] = [start, goal].map(|cell| cell.row * SIDE + cell.column);
        pathfinding::directed::astar::astar(&start, successors, octile, |&at| at == goal).expect("every room is joined")
    }
}

fn route(criterion: &mut Criterion) {
    let mut random = Pcg32::seed_from_u64(1);
    let dungeon = Dungeon::generate(&mut random);
    let is_open = |cell: Cell| dungeon.is_open[(cell.row * SIDE + cell.column) as usize];
    let grid = Grid::from_fn(SIDE, SIDE, |cell| if is_open(cell) { Surface::Ground } else { Surface::Wall }).unwrap();

    let mut any_cell = || Cell::new(random.next_u32() % SIDE, random.next_u32() % SIDE);
    let is_long =
        |[a, b]: [Cell; 2]| a.column.abs_diff(b.column).pow(2) + a.row.abs_diff(b.row).pow(2) >= SPAN_MIN.pow(2);
    let problems: Vec<[Cell; 2]> = std::iter::repeat_with(|| [any_cell(), any_cell()])
        .filter(|&ends| ends.into_iter().all(is_open) && is_long(ends))
        .take(ROUTES)
        .collect();
    let ours = |&[start, goal]: &[Cell; 2]| grid.route(grid.centre(start), grid.centre(goal), Passage::Land).unwrap();

    for problem @ &[start, goal] in &problems {
        let rival_length = f64::from(dungeon.astar(start, goal).1) / f64::from(STRAIGHT);
        let (from, to) = (grid.centre(start), grid.centre(goal));
        let grid_length: f64 = grid.grid_length(from, to, Passage::Land).unwrap().to_num();
        assert!((grid_length - rival_length).abs() < 0.001, "{start} to {goal}: {grid_length} and {rival_length}");
        let path: Vec<Point> = [from].into_iter().chain(ours(problem)).collect();
        let length: f64 = path.windows(2).map(|leg| leg[0].distance(leg[1]).to_num::<f64>()).sum();
        assert!(path.last() == Some(&to) && length <= rival_length * f64::from(grid.cell_size()));
        assert!(path.windows(2).all(|leg| grid.is_clear(leg[0], leg[1], Passage::Land)));
    }

    let mut group = criterion.benchmark_group("route");
    group.sample_size(20).throughput(Throughput::Elements(ROUTES as u64));
    group.bench_function("ours", |bencher| {
        bencher.iter(|| black_box(&problems).iter().for_each(|problem| drop(black_box(ours(problem)))));
    });
    group.bench_function("rival", |bencher| {
        bencher.iter(|| {
            black_box(&problems).iter().for_each(|&[start, goal]| drop(black_box(dungeon.astar(start, goal))))
        });
    });
    group.finish();
}

criterion_group!(benches, route);
criterion_main!(benches);
