//! Floors of square cells, each cut into two triangles, sheared so that no edge need follow an axis.
//!
//! The model knows only triangles and which of them share two corners. The mesh gets whole runs of cells as single
//! polygons, so it has to find the T-junctions between rows by itself.

use std::collections::BTreeSet;

use move_core::{Passage, Point};
use move_nav::{Area, EdgeRule, MeshBuilder, MeshLink, MeshPolygon, NavMesh};
use proptest::collection::vec;
use proptest::prelude::*;

pub(crate) const WATER: u16 = 1;
pub(crate) const DOORS: [u16; 2] = [2, 3];
pub(crate) const STOREY: i32 = 300;
const SIDE: i32 = 6;
const FLOORS: i32 = 2;

pub(crate) struct Triangle {
    pub(crate) corners: [[i32; 3]; 3],
    pub(crate) area: u16,
}

/// A place in x and z, times a positive denominator.
type Exact = ([i128; 2], i128);

fn side_of([ax, _, az]: [i32; 3], [bx, _, bz]: [i32; 3], ([x, z], over): Exact) -> i128 {
    i128::from(bx - ax) * (z - i128::from(az) * over) - i128::from(bz - az) * (x - i128::from(ax) * over)
}

fn exact(point: Point) -> Exact {
    ([point.x, point.z].map(|at| at.to_bits().into()), 1 << 16)
}

impl Triangle {
    fn edges(&self) -> [[[i32; 3]; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    fn holds(&self, at: Exact) -> bool {
        self.edges().iter().all(|&[a, b]| side_of(a, b, at) >= 0)
    }

    fn adjoins(&self, other: &Self) -> bool {
        self.corners.iter().filter(|corner| other.corners.contains(corner)).count() == 2
    }

    /// A whole point well inside.
    pub(crate) fn middle(&self) -> [i32; 3] {
        [0, 1, 2].map(|axis| self.corners.iter().map(|corner| corner[axis] / 3).sum())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Model {
    /// The steps in x and z of one column, and of one row.
    axes: [[i32; 2]; 2],
    origin: i32,
    /// The areas of each cell's two triangles, or none for a hole.
    cells: Vec<[Option<u16>; 2]>,
    /// Triangles by number, whether it goes both ways, and its area.
    links: Vec<(usize, usize, bool, u16)>,
    pub(crate) doors_open: [bool; 2],
}

pub(crate) fn model(sizes: &'static [i32], links_max: usize) -> impl Strategy<Value = Model> {
    let area = || prop::sample::select(vec![None, None, None, Some(0), Some(WATER), Some(DOORS[0]), Some(DOORS[1])]);
    let cell = prop_oneof![5 => Just([Some(0); 2]), 2 => area().prop_map(|area| [area; 2]), 1 => [area(), area()]];
    let shear = prop::sample::select(vec![[[1, 0], [0, 1]], [[2, 1], [-1, 3]], [[7, 2], [3, 1]]]);
    let origin = prop::sample::select(vec![0, -7, 700_000_000]);
    let link = (0..1000_usize, 0..1000_usize, prop::bool::weighted(0.2), prop::sample::select(vec![0, 0, DOORS[0]]));
    let cells = vec(cell, (SIDE * SIDE * FLOORS) as usize);
    (shear, prop::sample::select(sizes), origin, cells, vec(link, 0..=links_max), any::<[bool; 2]>()).prop_map(
        |(shear, size, origin, cells, links, doors_open)| Model {
            axes: shear.map(|axis| axis.map(|step| step * size)),
            origin,
            cells,
            links,
            doors_open,
        },
    )
}

/// A point by floor and by quarters of cells, so that it is often on an edge or a corner, and then a nudge in units.
pub(crate) type Spot = (i32, [i32; 2], [i32; 2]);

pub(crate) fn spot() -> impl Strategy<Value = Spot> {
    let quarters = || prop_oneof![0..=4 * SIDE, (0..=SIDE).prop_map(|cells| 4 * cells)];
    (0..FLOORS, [quarters(), quarters()], prop_oneof![2 => Just([0, 0]), 1 => [-3..=3, -3..=3]])
}

impl Model {
    fn vertex(&self, floor: i32, quarters: [i32; 2]) -> [i32; 3] {
        let along =
            |axis: usize| self.origin + (quarters[0] * self.axes[0][axis] + quarters[1] * self.axes[1][axis]) / 4;
        [along(0), floor * STOREY, along(1)]
    }

    pub(crate) fn point(&self, (floor, quarters, [x, z]): Spot) -> Point {
        Point::from(self.vertex(floor, quarters)) + Point::new(x, 0, z)
    }

    /// How far from a corner there is sure to be a whole point with room round it. The sharpest shear has corners of
    /// under one degree.
    pub(crate) fn tip_length(&self) -> f64 {
        if self.axes[1][0] > 0 { 100.0 } else { 10.0 }
    }

    /// The corners of a run of cells that starts at this one.
    fn corners(&self, cell: usize, length: usize) -> [[i32; 3]; 4] {
        let (cell, length) = (cell as i32, length as i32);
        let corner =
            |[x, z]: [i32; 2]| self.vertex(cell / SIDE / SIDE, [4 * (cell % SIDE + x), 4 * (cell / SIDE % SIDE + z)]);
        [[0, 0], [length, 0], [length, 1], [0, 1]].map(corner)
    }

    fn triangles_of(&self, cell: usize) -> impl Iterator<Item = Triangle> {
        let [a, b, c, d] = self.corners(cell, 1);
        let halves = if cell.is_multiple_of(5) { [[a, b, c], [a, c, d]] } else { [[a, b, d], [b, c, d]] };
        halves.into_iter().zip(self.cells[cell]).filter_map(|(corners, area)| Some(Triangle { corners, area: area? }))
    }

    pub(crate) fn triangles(&self) -> Vec<Triangle> {
        (0..self.cells.len()).flat_map(|cell| self.triangles_of(cell)).collect()
    }

    /// Ground so fine that the builder would take its thinnest holes for cracks, so every wall is marked.
    fn add_triangles(&self, builder: &mut MeshBuilder) {
        let triangles = self.triangles();
        let edges: BTreeSet<_> = triangles.iter().flat_map(Triangle::edges).collect();
        for triangle in triangles {
            let rules =
                triangle.edges().map(|[a, b]| if edges.contains(&[b, a]) { EdgeRule::Level } else { EdgeRule::Wall });
            builder.polygon(MeshPolygon::new(triangle.corners).with_edges(rules).with_area(triangle.area));
        }
    }

    fn add_runs(&self, builder: &mut MeshBuilder) {
        let mut cell = 0;
        for run in self.cells.chunks(SIDE as usize).flat_map(|row| row.chunk_by(|a, b| a == b && a[0] == a[1])) {
            match run[0] {
                [Some(area), other] if other == Some(area) => {
                    builder.polygon(MeshPolygon::new(self.corners(cell, run.len())).with_area(area));
                }
                _ => {
                    for Triangle { corners, area } in self.triangles_of(cell) {
                        builder.polygon(MeshPolygon::new(corners.into_iter().rev()).with_area(area));
                    }
                }
            }
            cell += run.len();
        }
    }

    pub(crate) fn mesh(&self) -> NavMesh {
        let mut builder = MeshBuilder::new();
        if self.axes[0][0] < 40 {
            self.add_triangles(&mut builder)
        } else {
            self.add_runs(&mut builder)
        }
        let triangles = self.triangles();
        for (&(from, to, is_two_way, area), id) in self.links.iter().zip(0..) {
            let [from, to] = [from, to].map(|number| triangles[number % triangles.len()].middle());
            let mut link = MeshLink::new(id, from, to);
            link.is_two_way = is_two_way;
            link.area = area;
            builder.link(link);
        }
        let mut mesh = builder.build().unwrap();
        self.set_areas(&mut mesh);
        mesh
    }

    pub(crate) fn set_areas(&self, mesh: &mut NavMesh) {
        for (number, _) in mesh.clone().areas() {
            mesh.set_area(number, self.area(number)).unwrap();
        }
    }

    fn area(&self, number: u16) -> Area {
        match DOORS.iter().position(|&door| door == number) {
            Some(door) => Area::GROUND.with_open(self.doors_open[door]),
            None if number == WATER => Area::WATER.with_cost_percent(300),
            None => Area::GROUND,
        }
    }

    pub(crate) fn view(&self, passage: Passage) -> View {
        let triangles = self.triangles();
        let is_open = triangles.iter().map(|triangle| self.area(triangle.area).is_open_to(passage)).collect();
        let open_links = self.links.iter().filter(|link| self.area(link.3).is_open);
        let ways =
            open_links.flat_map(|&(from, to, is_two_way, _)| [Some([from, to]), is_two_way.then_some([to, from])]);
        let links = ways.flatten().map(|ends| ends.map(|number| number % triangles.len())).collect();
        View { triangles, is_open, links }
    }
}

pub(crate) type Set = BTreeSet<usize>;

/// The model as one passage sees it.
pub(crate) struct View {
    pub(crate) triangles: Vec<Triangle>,
    is_open: Vec<bool>,
    links: Vec<[usize; 2]>,
}

impl View {
    /// The triangles that hold a point on the floor of its own height, open or not.
    pub(crate) fn under(&self, point: Point) -> impl Iterator<Item = usize> {
        (0..self.triangles.len())
            .filter(move |&at| self.triangles[at].corners[0][1] == point.y && self.triangles[at].holds(exact(point)))
    }

    fn spread(&self, mut set: Set, steps: impl Fn(usize, usize) -> bool) -> Set {
        let mut waiting: Vec<usize> = set.iter().copied().collect();
        while let Some(from) = waiting.pop() {
            waiting
                .extend((0..self.triangles.len()).filter(|&to| self.is_open[to] && steps(from, to) && set.insert(to)));
        }
        set
    }

    /// Those of a set that hold a place, and the open triangles that are joined to them there.
    fn around(&self, set: &Set, at: Exact) -> Set {
        let holding = set.iter().copied().filter(|&triangle| self.triangles[triangle].holds(at)).collect();
        self.spread(holding, |from, to| {
            self.triangles[to].holds(at) && self.triangles[from].adjoins(&self.triangles[to])
        })
    }

    /// The separate pieces of open ground that meet at a point. There is one, unless walls pinch it.
    pub(crate) fn pieces_at(&self, point: Point) -> BTreeSet<Set> {
        self.under(point).filter(|&at| self.is_open[at]).map(|at| self.around(&Set::from([at]), exact(point))).collect()
    }

    pub(crate) fn reach(&self, start: &Set, takes_links: bool) -> Set {
        self.spread(start.clone(), |from, to| {
            self.triangles[from].adjoins(&self.triangles[to]) || (takes_links && self.links.contains(&[from, to]))
        })
    }

    /// Steps from each place where a leg between whole points meets the line of any edge to the next such place.
    /// Gives the triangles at its end, or the share of it that can be walked.
    pub(crate) fn walk(&self, start: &Set, from: Point, to: Point) -> Result<Set, f64> {
        let [from, to] = [from, to].map(|end| end.round()).map(|[x, _, z]| [i128::from(x), i128::from(z)]);
        let mut shares = vec![(1, 1)];
        for [a, b] in self.triangles.iter().flat_map(Triangle::edges) {
            let [before, after] = [from, to].map(|end| side_of(a, b, (end, 1)));
            if before.signum() * after.signum() < 0 {
                shares.push((before.abs(), before.abs() + after.abs()));
            }
        }
        shares.sort_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        shares.dedup_by(|a, b| a.0 * b.1 == b.0 * a.1);
        let mut here = start.clone();
        let mut walked = 0.0;
        for (part, all) in shares {
            here = self.around(&here, ([0, 1].map(|axis| from[axis] * (all - part) + to[axis] * part), all));
            if here.is_empty() {
                return Err(walked);
            }
            walked = part as f64 / all as f64;
        }
        Ok(here)
    }
}
