//! The routes and legs of the two rows, and how each side answers them. Both start from points, not from polygons.

use std::path::Path;

use move_assets::MeshSettings;
use move_core::{Passage, Point, Step, Terrain, Trip};
use move_nav::NavMesh;
use rand_core::RngCore;
use rand_pcg::Pcg32;
use recastnavigation_rs::demo::load_nav_mesh;
use recastnavigation_rs::detour::{DtNavMesh, DtNavMeshQuery, DtPolyRef, DtQueryFilter, DtStraightPathOptions};

const ROUTES: usize = 256;
const LEGS: usize = 4096;
/// How far a leg goes along x and z at most, in world units.
const LEG_REACH: i32 = 1000;
/// How far round a point Detour looks for its polygon, in metres. Its demo looks four times as far, which is slower.
const SEARCH_BOX: [f32; 3] = [0.5, 1.0, 0.5];
const TRIES_MAX: usize = 1_000_000;
const DETOUR_NODES: usize = 65_535;
const DETOUR_PATH: usize = 4096;

pub(crate) struct Detour {
    query: DtNavMeshQuery,
    filter: DtQueryFilter,
    corridor: Vec<DtPolyRef>,
    points: Vec<[f32; 3]>,
    /// The query points into it.
    _mesh: DtNavMesh,
}

/// Two points, as each side takes them.
pub(crate) struct Ends {
    ours: [Point; 2],
    rival: [[f32; 3]; 2],
}

impl Ends {
    fn new(ours: [Point; 2]) -> Self {
        Self { ours, rival: ours.map(|end| end.to_f64().map(|at| at as f32 / 100.0)) }
    }

    pub(crate) fn our_route(&self, mesh: &NavMesh) -> Vec<Step> {
        mesh.plan(&Trip::new(self.ours[0], self.ours[1], Passage::Land)).expect("the goal is in reach")
    }

    pub(crate) fn our_leg(&self, mesh: &NavMesh) -> bool {
        mesh.is_clear(self.ours[0], self.ours[1], Passage::Land)
    }
}

impl Detour {
    fn polygon(&self, at: &[f32; 3]) -> DtPolyRef {
        self.query.find_nearest_poly_1(at, &SEARCH_BOX, &self.filter).expect("the point is sound").0
    }

    pub(crate) fn route(&mut self, Ends { rival: [from, to], .. }: &Ends) -> &[[f32; 3]] {
        let (start, goal) = (self.polygon(from), self.polygon(to));
        let length =
            self.query.find_path(start, goal, from, to, &self.filter, &mut self.corridor).expect("it has both");
        let (corridor, options) = (&self.corridor[..length], DtStraightPathOptions::default());
        let count = self.query.find_straight_path(from, to, corridor, &mut self.points, None, None, options);
        &self.points[..count.expect("it has a corridor")]
    }

    /// A ray ignores y, so one that meets no wall must still be shown to end on the right floor.
    pub(crate) fn leg(&mut self, Ends { rival: [from, to], .. }: &Ends) -> bool {
        let hit = self.query.raycast_1(self.polygon(from), from, to, &self.filter, Some(&mut self.corridor));
        let (share, _, length) = hit.expect("it has a start");
        share > 1.0 && self.corridor[length - 1] == self.polygon(to)
    }
}

pub(crate) struct Work {
    pub(crate) mesh: NavMesh,
    pub(crate) detour: Detour,
    pub(crate) routes: Vec<Ends>,
    pub(crate) legs: Vec<Ends>,
}

impl Work {
    /// The file must be one that Detour's demo reads: little-endian, with 32-bit references.
    pub(crate) fn load(file: &Path, random: &mut Pcg32) -> Self {
        let mesh = move_assets::read_mesh(file, &MeshSettings::default()).unwrap_or_else(|error| panic!("{error}"));
        let theirs = load_nav_mesh(&file.to_string_lossy()).expect("Detour reads only MSET with 32-bit references");
        let detour = Detour {
            query: DtNavMeshQuery::with_mesh(&theirs, DETOUR_NODES).expect("there is memory"),
            filter: DtQueryFilter::default(),
            corridor: vec![DtPolyRef::default(); DETOUR_PATH],
            points: vec![[0.0; 3]; DETOUR_PATH],
            _mesh: theirs,
        };

        let [low, high] = mesh.bounds().map(Point::round);
        let mut between = |low: [i32; 3], high: [i32; 3]| {
            for _ in 0..TRIES_MAX {
                let at =
                    [0, 1, 2].map(|axis| low[axis] + (random.next_u32() % (high[axis].abs_diff(low[axis]) + 1)) as i32);
                let at = Point::from(Point::from(at).on_ground(&mesh).round());
                if mesh.is_clear(at, at, Passage::Land) {
                    return at;
                }
            }
            panic!("the mesh covers too little of its bounds to pick points on");
        };
        let pairs = std::iter::repeat_with(|| [between(low, high), between(low, high)]);
        let joined = pairs.filter(|&[from, to]| mesh.is_reachable(&Trip::new(from, to, Passage::Land)));
        let routes = joined.take(ROUTES).map(Ends::new).collect();
        let leg = || {
            let from = between(low, high);
            let reach = Point::new(LEG_REACH, 0, LEG_REACH);
            Ends::new([from, between((from - reach).round(), (from + reach).round())])
        };
        let legs = std::iter::repeat_with(leg).take(LEGS).collect();
        Self { mesh, detour, routes, legs }
    }

    /// Checks that both sides do the same, and describes the work.
    pub(crate) fn check(&mut self) -> String {
        let (mut ours, mut rival) = (0.0, 0.0);
        for ends in &self.routes {
            let cost = self.mesh.cost(ends.ours[0], &ends.our_route(&self.mesh), Passage::Land);
            ours += cost.expect("every leg is clear").to_num::<f32>() / 100.0;
            let points = self.detour.route(ends);
            rival += points.windows(2).map(|leg| (leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2])).sum::<f32>();
        }
        assert!((0.9..1.02).contains(&(ours / rival)), "our routes come to {ours} m, and Detour's to {rival} m");
        // A leg that grazes a corner may go either way, as we round the mesh to whole units.
        let differing = self.legs.iter().filter(|ends| ends.our_leg(&self.mesh) != self.detour.leg(ends)).count();
        assert!(differing <= LEGS / 100, "the two sides differ on {differing} legs");
        let clear = self.legs.iter().filter(|ends| ends.our_leg(&self.mesh)).count();
        let (polygons, share) = (self.mesh.polygons().len(), ours / rival);
        format!(
            "{polygons} polygons; routes are {share:.4} of Detour's length; {clear} of {LEGS} legs are clear, {differing} differ"
        )
    }
}
