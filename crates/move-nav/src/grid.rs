//! The grid terrain.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use move_core::{COORDINATE_MAX, Fixed, GroundChange, Passage, Point, RouteError, Step, Terrain, Trip};

use crate::bits::Bits;
use crate::hash::Fingerprint;
use crate::line::{self, Notch};
use crate::nearest;
use crate::regions::Regions;
use crate::search::{self, GridPath, LENGTH_BITS};
use crate::slope::{self, Slopes};
use crate::wide::Wide;
use crate::{Cell, GridError, Heights, Surface, limits, route};

/// The map as one passage sees it.
#[derive(Clone)]
struct Layer {
    bits: Bits,
    regions: Regions,
}

/// Square cells of wall, ground and water, from an [origin](Self::with_origin) towards +x and +z. Everything outside is wall.
///
/// A leg is blocked if it touches a closed cell, edges and corners included. The test is exact for any two points, and
/// ignores y. Clones share their cells, and a clone that changes one first takes its own copy.
///
/// ```
/// use move_core::{Passage, Point, Terrain};
/// use move_nav::{Cell, Grid, Surface};
///
/// let mut grid = Grid::new(3, 3)?;
/// grid.set_surface(Cell::new(1, 0), Surface::Wall)?;
/// let grazed = grid.obstacle(Point::new(50, 0, 50), Point::new(150, 0, 150), Passage::Land);
/// assert_eq!(grazed, Some(Point::new(100, 0, 100)));
/// assert!(grid.is_clear(Point::new(50, 0, 51), Point::new(150, 0, 150), Passage::Land));
/// # Ok::<(), move_nav::GridError>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    columns: u32,
    rows: u32,
    cell_size: u32,
    search_limit: u32,
    /// In whole units, with y at 0.
    origin: Point,
    heights: Heights,
    slopes: Option<Arc<Slopes>>,
    land: Arc<Layer>,
    water: Arc<Layer>,
    land_and_water: Arc<Layer>,
}

impl Grid {
    /// The most columns, and the most rows.
    pub const SIDE_MAX: u32 = limits::SIDE_MAX;
    /// The most cells: 4096 x 4096.
    pub const CELLS_MAX: u32 = limits::CELLS_MAX;
    /// The side of a cell in world units, unless [set](Self::with_cell_size).
    pub const CELL_SIZE_DEFAULT: u32 = 100;
    /// The bound on a search, unless [set](Self::with_search_limit).
    pub const SEARCH_LIMIT_DEFAULT: u32 = 1_000_000;

    /// A grid of level ground.
    ///
    /// # Errors
    /// As [`check_size`](Self::check_size).
    pub fn new(columns: u32, rows: u32) -> Result<Self, GridError> {
        Self::from_fn(columns, rows, |_| Surface::Ground)
    }

    /// A level grid whose surfaces come from `surface`, which is called once for each cell, row by row.
    ///
    /// # Errors
    /// As [`check_size`](Self::check_size), before any call or allocation.
    pub fn from_fn(columns: u32, rows: u32, mut surface: impl FnMut(Cell) -> Surface) -> Result<Self, GridError> {
        Self::check_size(columns, rows)?;
        let (mut land, mut water) = (Bits::closed(columns, rows), Bits::closed(columns, rows));
        for cell in cells(columns, rows) {
            match surface(cell) {
                Surface::Wall => {}
                Surface::Ground => land.set_open(cell, true),
                Surface::Water => water.set_open(cell, true),
            }
        }
        Ok(Self::from_bits(columns, rows, land, water))
    }

    fn from_bits(columns: u32, rows: u32, land: Bits, water: Bits) -> Self {
        let layer = |bits| Arc::new(Layer { regions: Regions::new(&bits, rows), bits });
        let both = land.union(&water);
        let (land, water) = (layer(land), layer(water));
        Self {
            columns,
            rows,
            cell_size: Self::CELL_SIZE_DEFAULT,
            search_limit: Self::SEARCH_LIMIT_DEFAULT,
            origin: Point::ZERO,
            heights: Heights::Level,
            slopes: None,
            land_and_water: if both == land.bits { Arc::clone(&land) } else { layer(both) },
            land,
            water,
        }
    }

    /// Whether a grid may have this size, so that a reader can refuse a file by its header.
    ///
    /// # Errors
    /// If a side is 0 or past [`SIDE_MAX`](Self::SIDE_MAX), or the area is past [`CELLS_MAX`](Self::CELLS_MAX).
    pub fn check_size(columns: u32, rows: u32) -> Result<(), GridError> {
        let fits = columns.min(rows) > 0 && columns.max(rows) <= Self::SIDE_MAX && columns * rows <= Self::CELLS_MAX;
        if fits { Ok(()) } else { Err(GridError::Size { columns, rows }) }
    }

    /// Sets the side of a cell in world units.
    ///
    /// # Errors
    /// If it is under 2, or the map would reach past [`COORDINATE_MAX`].
    pub fn with_cell_size(self, size: u32) -> Result<Self, GridError> {
        let [x, _, z] = self.origin.round();
        let room = |origin: i32, cells: u32| (COORDINATE_MAX - origin.max(0)) as u32 / cells;
        let size_max = room(x, self.columns).min(room(z, self.rows));
        if !(2..=size_max).contains(&size) {
            return Err(GridError::CellSize { size, size_max });
        }
        Ok(Self { cell_size: size, ..self }.with_slopes_renewed())
    }

    /// Puts the corner of cell (0, 0) at this x and z, which may be negative. Heights move with it.
    ///
    /// ```
    /// use move_core::Point;
    /// use move_nav::{Cell, Grid};
    ///
    /// let grid = Grid::new(10, 10)?.with_origin(-500, -500)?;
    /// assert_eq!(grid.cell_at(Point::new(-450, 0, 20)), Some(Cell::new(0, 5)));
    /// # Ok::<(), move_nav::GridError>(())
    /// ```
    ///
    /// # Errors
    /// If the map would reach past [`COORDINATE_MAX`].
    pub fn with_origin(self, x: i32, z: i32) -> Result<Self, GridError> {
        let fits =
            |at: i32, cells: u32| (-COORDINATE_MAX..=COORDINATE_MAX - (cells * self.cell_size) as i32).contains(&at);
        if !fits(x, self.columns) || !fits(z, self.rows) {
            return Err(GridError::Origin { x, z });
        }
        Ok(Self { origin: Point::new(x, 0, z), ..self })
    }

    /// Sets the height of the ground.
    #[must_use]
    pub fn with_heights(self, heights: Heights) -> Self {
        Self { heights, ..self }.with_slopes_renewed()
    }

    /// Closes ground that rises by more than `percent` units in 100, so 100 is 45 degrees. `None`, the default, closes
    /// none. Such a cell acts as a wall, and its [`surface`](Self::surface) is still ground. Water is never too steep.
    ///
    /// ```
    /// use move_core::{Passage, Point, Terrain};
    /// use move_nav::{Grid, HeightMap, Heights};
    ///
    /// let cliff = Heights::Map(HeightMap::new(4, 2, [0, 50, 400, 400, 0, 50, 400, 400])?);
    /// let grid = Grid::new(3, 1)?.with_heights(cliff).with_slope_limit(Some(100));
    /// let foot = grid.obstacle(Point::new(50, 0, 50), Point::new(250, 0, 50), Passage::Land);
    /// assert_eq!(foot, Some(Point::new(100, 0, 50)));
    /// # Ok::<(), move_nav::GridError>(())
    /// ```
    #[must_use]
    pub fn with_slope_limit(self, percent: Option<u32>) -> Self {
        if percent.is_none() && self.slopes.is_none() {
            return self;
        }
        let mut land = Bits::closed(self.columns, self.rows);
        let mut steep_ground = land.clone();
        for (cell, _) in self.cells().filter(|&(_, surface)| surface == Surface::Ground) {
            let bits = if self.is_steeper_than(percent, cell) { &mut steep_ground } else { &mut land };
            bits.set_open(cell, true);
        }
        let Self { land, water, land_and_water, .. } =
            Self::from_bits(self.columns, self.rows, land, self.water.bits.clone());
        let slopes = percent.map(|limit_percent| Arc::new(Slopes { limit_percent, steep_ground }));
        Self { slopes, land, water, land_and_water, ..self }
    }

    fn with_slopes_renewed(self) -> Self {
        let limit = self.slope_limit();
        self.with_slope_limit(limit)
    }

    fn is_steeper_than(&self, percent: Option<u32>, cell: Cell) -> bool {
        let (Some(percent), Heights::Map(map)) = (percent, &self.heights) else { return false };
        slope::is_steep(map, [self.columns, self.rows], self.cell_size, cell, percent)
    }

    /// Sets how many scans one search may make before it fails with [`RouteError::SearchLimit`].
    ///
    /// A scan looks along a row or column to the next wall or corner, and stores at most one node. So the limit bounds
    /// both time and memory. A goal in plain sight needs no scan.
    #[must_use]
    pub fn with_search_limit(self, scans: u32) -> Self {
        Self { search_limit: scans, ..self }
    }

    /// The number of cells along x.
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of cells along z.
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The side of a cell in world units.
    pub fn cell_size(&self) -> u32 {
        self.cell_size
    }

    /// The corner of cell (0, 0), with y at 0.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// The steepest ground that is open, in units of rise to 100.
    pub fn slope_limit(&self) -> Option<u32> {
        self.slopes.as_ref().map(|slopes| slopes.limit_percent)
    }

    /// Whether a cell is ground that the [slope limit](Self::with_slope_limit) has closed.
    pub fn is_steep(&self, cell: Cell) -> bool {
        self.has(cell) && self.slopes.as_ref().is_some_and(|slopes| slopes.steep_ground.is_open(cell))
    }

    /// A hash of the cells as they are now, their size, the origin, the heights and the slope limit, by which two ends
    /// can tell that they have the same map. It is the same on every platform, and is no defence against forgery.
    /// It looks at every cell and sample.
    pub fn fingerprint(&self) -> u64 {
        let [x, _, z] = self.origin.round().map(|at| at as u32);
        let slope = self.slope_limit().map_or([0, 0], |percent| [1, percent]);
        let settings = [self.columns, self.rows, self.cell_size, x, z].into_iter().chain(slope);
        let hash = settings.fold(Fingerprint::of(b"grid"), Fingerprint::number);
        let hash = self.cells().fold(hash, |hash, (_, surface)| match surface {
            Surface::Wall => hash.bytes(b"@"),
            Surface::Ground => hash.bytes(b"."),
            Surface::Water => hash.bytes(b"W"),
        });
        let hash = match &self.heights {
            Heights::Level => hash.number(0),
            Heights::Unknown => hash.number(1),
            Heights::Map(map) => {
                let hash = hash.number(map.columns()).number(map.rows());
                map.samples().iter().fold(hash, |hash, &sample| hash.number(sample as u32))
            }
        };
        hash.finish()
    }

    /// The height of the ground.
    pub fn heights(&self) -> &Heights {
        &self.heights
    }

    /// The most scans that one search may make.
    pub fn search_limit(&self) -> u32 {
        self.search_limit
    }

    /// What covers a cell. Outside the grid, it is wall.
    pub fn surface(&self, cell: Cell) -> Surface {
        if !self.has(cell) || !self.land_and_water.bits.is_open(cell) {
            if self.is_steep(cell) { Surface::Ground } else { Surface::Wall }
        } else if self.land.bits.is_open(cell) {
            Surface::Ground
        } else {
            Surface::Water
        }
    }

    /// Changes a cell, as when a door opens or shuts, and returns what was there.
    ///
    /// If the change joins or splits regions, the cost grows with the smaller ones. Otherwise it grows with the way
    /// round the cell.
    ///
    /// # Errors
    /// If the cell is outside the grid.
    pub fn set_surface(&mut self, cell: Cell, surface: Surface) -> Result<Surface, GridError> {
        if !self.has(cell) {
            return Err(GridError::Outside { cell, columns: self.columns, rows: self.rows });
        }
        let old = self.surface(cell);
        let is_steep = surface == Surface::Ground && self.is_steeper_than(self.slope_limit(), cell);
        if let Some(slopes) = self.slopes.as_mut().filter(|slopes| slopes.steep_ground.is_open(cell) != is_steep) {
            Arc::make_mut(slopes).steep_ground.set_open(cell, is_steep);
        }
        for (layer, passage) in [
            (&mut self.land, Passage::Land),
            (&mut self.water, Passage::Water),
            (&mut self.land_and_water, Passage::LandAndWater),
        ] {
            let open = surface.is_open_to(passage) && !is_steep;
            if open != layer.bits.is_open(cell) {
                let layer = Arc::make_mut(layer);
                layer.bits.set_open(cell, open);
                if open { layer.regions.open(cell) } else { layer.regions.close(cell) }
            }
        }
        Ok(old)
    }

    /// The change that gives a cell this surface, for a scene to make and tell its clients of.
    ///
    /// # Errors
    /// If the grid has no such cell.
    pub fn paint(&self, cell: Cell, surface: Surface) -> Result<GroundChange, GridError> {
        let outside = GridError::Outside { cell, columns: self.columns, rows: self.rows };
        let part = self.has(cell).then(|| cell.row * self.columns + cell.column).ok_or(outside)?;
        Ok(GroundChange { part, state: state_of(surface) })
    }

    /// Every cell with its surface, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Surface)> {
        cells(self.columns, self.rows).map(|cell| (cell, self.surface(cell)))
    }

    /// The cell that holds a point, if the grid has it. A point on an edge belongs to the cell after the edge.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
        let point = self.local(point);
        let index = |at: Fixed| u32::try_from(at.to_bits().div_euclid(self.cell_bits())).ok();
        Some(Cell::new(index(point.x)?, index(point.z)?)).filter(|&cell| self.has(cell))
    }

    /// The middle of a cell in whole units, on the ground. x and z are rounded down, and y is 0 if it is unknown.
    pub fn centre(&self, cell: Cell) -> Point {
        let level = self.level_centre(cell);
        Point { y: self.ground_height(level).unwrap_or_default().round(), ..level }
    }

    /// Whether a route joins the two points. It takes no search.
    pub fn is_reachable(&self, from: Point, to: Point, passage: Passage) -> bool {
        self.joined_cells(from, to, passage).is_ok()
    }

    /// The length in cells of the shortest 8-way path between the cells of two points. A diagonal step counts √2, and
    /// needs both cells beside it to be open. A [route](Terrain::route) between cell centres is never longer.
    ///
    /// # Errors
    /// If there is no route, or the search reaches its bound.
    pub fn grid_length(&self, from: Point, to: Point, passage: Passage) -> Result<Fixed, RouteError> {
        let (length, shift) = (self.grid_path(from, to, passage)?.length, LENGTH_BITS - Fixed::FRAC_NBITS);
        Ok(Fixed::from_bits(((length + (1 << (shift - 1))) >> shift) as i64))
    }

    fn grid_path(&self, from: Point, to: Point, passage: Passage) -> Result<GridPath, RouteError> {
        let (start, goal) = self.joined_cells(from, to, passage)?;
        search::shortest_path(&self.layer(passage).bits, start, goal, self.search_limit)
    }

    fn joined_cells(&self, from: Point, to: Point, passage: Passage) -> Result<(Cell, Cell), RouteError> {
        let free_cell = |point| self.cell_at(point).filter(|_| self.is_clear(point, point, passage));
        let start = free_cell(from).ok_or(RouteError::StartBlocked)?;
        let goal = free_cell(to).ok_or(RouteError::GoalBlocked)?;
        if self.layer(passage).regions.joins(start, goal) { Ok((start, goal)) } else { Err(RouteError::Unreachable) }
    }

    #[inline]
    fn layer(&self, passage: Passage) -> &Layer {
        match passage {
            Passage::Land => &self.land,
            Passage::Water => &self.water,
            Passage::LandAndWater => &self.land_and_water,
        }
    }

    fn level_centre(&self, cell: Cell) -> Point {
        self.origin + cell.level_centre(self.cell_size)
    }

    /// Measured from the origin. A point that wraps round is far outside the map either way.
    #[inline]
    fn local(&self, point: Point) -> Point {
        Point { x: point.x.wrapping_sub(self.origin.x), y: point.y, z: point.z.wrapping_sub(self.origin.z) }
    }

    fn has(&self, cell: Cell) -> bool {
        cell.column < self.columns && cell.row < self.rows
    }

    #[inline]
    fn cell_bits(&self) -> i64 {
        i64::from(self.cell_size) << Fixed::FRAC_NBITS
    }

    #[inline]
    fn extent_bits(&self) -> [i64; 2] {
        [self.columns, self.rows].map(|cells| i64::from(cells) * self.cell_bits())
    }

    /// For a local point. Edges included.
    #[inline]
    fn spans(&self, point: Point) -> bool {
        let [width, depth] = self.extent_bits();
        (0..=width).contains(&point.x.to_bits()) && (0..=depth).contains(&point.z.to_bits())
    }
}

/// By their number in a [`GroundChange`].
const STATES: [Surface; 3] = [Surface::Ground, Surface::Wall, Surface::Water];

fn state_of(surface: Surface) -> u32 {
    STATES.iter().take_while(|&&other| other != surface).count() as u32
}

fn cells(columns: u32, rows: u32) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(column, row)))
}

impl Terrain for Grid {
    /// The contact is rounded to the nearest 2⁻¹⁶, halves away from `from`, and always touches the closed cell.
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        if !self.spans(self.local(from)) {
            Some(from)
        } else if self.is_clear(from, to, passage) {
            None
        } else {
            let (from, to) = (from - self.origin, to - self.origin);
            line::first_contact(&self.layer(passage).bits, self.cell_bits(), from, to)
                .map(|contact| contact + self.origin)
        }
    }

    #[inline]
    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        let (from, to) = (self.local(from), self.local(to));
        self.spans(from) && self.spans(to) && line::is_clear(&self.layer(passage).bits, self.cell_bits(), from, to)
    }

    fn follow_floor(&self, from: Point, to: Point, passage: Passage) -> Result<Point, Point> {
        self.obstacle(from, to, passage).map_or_else(|| Ok(to.on_ground(self)), Err)
    }

    /// The cells along its longer axis.
    fn leg_work(&self, from: Point, to: Point) -> u32 {
        let span = from.x.to_bits().abs_diff(to.x.to_bits()).max(from.z.to_bits().abs_diff(to.z.to_bits()));
        let cells = (span >> Fixed::FRAC_NBITS) / u64::from(self.cell_size);
        1 + cells.min(self.columns.max(self.rows).into()) as u32
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.fingerprint())
    }

    /// See [`Grid::paint`].
    fn change(&mut self, change: GroundChange) -> Option<u32> {
        let cell = Cell::new(change.part % self.columns, change.part / self.columns);
        self.set_surface(cell, *STATES.get(change.state as usize)?).ok().map(state_of)
    }

    /// The shore counts as water, since it is closed to walkers.
    fn is_water(&self, at: Point) -> bool {
        let at = self.local(at);
        let touched = |at: Fixed| Notch::of(at.to_bits(), self.cell_bits()).touched();
        self.spans(at) && touched(at.z).any(|z| touched(at.x).any(|x| self.water.bits.rows.is_open(z, x)))
    }

    #[inline]
    fn ground_height(&self, at: Point) -> Option<Fixed> {
        match &self.heights {
            Heights::Level => Some(Fixed::ZERO),
            Heights::Unknown => None,
            Heights::Map(map) => {
                let at = at - self.origin;
                Some(map.height(at.x, at.z, self.extent_bits()))
            }
        }
    }

    #[inline]
    fn ground_detail(&self) -> Option<Fixed> {
        match &self.heights {
            Heights::Level | Heights::Unknown => None,
            Heights::Map(map) => Some(map.detail(self.extent_bits())),
        }
    }

    /// The shortest path on the 8-way grid, pulled straight until no point can be dropped. Every point but `to` is the
    /// [centre](Grid::centre) of a cell; where the height is unknown, it has the y of `from`, in whole units.
    fn route(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        if self.is_clear(from, to, passage) {
            return Ok(alloc::vec![to]);
        }
        let turns = self.grid_path(from, to, passage)?.turns;
        Ok(route::pull_straight(self, |cell| self.level_centre(cell), passage, [from, to], &turns))
    }

    /// Out of reach, it ends in the nearest cell that is joined to the start, in whole units and a unit inside its edges.
    /// Finding that cell takes no search: it looks at each row that is no further off than the cell is.
    fn route_near(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        match self.route(from, to, passage) {
            Err(RouteError::GoalBlocked | RouteError::Unreachable) => {}
            outcome => return outcome,
        }
        let start = self.cell_at(from).ok_or(RouteError::StartBlocked)?;
        let nearest = nearest::nearest_joined(&self.layer(passage).regions, self.cell_size, start, to - self.origin);
        match nearest.map(|end| Point { y: from.y, ..end + self.origin }.on_ground(self)) {
            Some(end) if end.distance(to) < from.distance(to) && self.is_clear(end, end, passage) => {
                self.route(from, end.round().into(), passage)
            }
            _ => Ok(alloc::vec![from]),
        }
    }

    /// With a radius, the body counts as a square of twice that side. Only the legs from a start or to a goal that is
    /// nearer to a wall may overlap one. A body that is wider than a cell costs a pass over the map for each search.
    fn plan(&self, trip: &Trip) -> Result<Vec<Step>, RouteError> {
        let Trip { from, to, passage, radius, goes_near, .. } = *trip;
        let points = match radius {
            0 if goes_near => self.route_near(from, to, passage),
            0 => self.route(from, to, passage),
            _ => {
                let Self { cell_size, origin, search_limit, .. } = *self;
                let (bits, cells) = (&self.layer(passage).bits, [self.columns, self.rows]);
                Wide { grid: self, bits, cells, cell_size, origin, search_limit, radius }.points(trip)
            }
        };
        Ok(points?.into_iter().map(Step::Walk).collect())
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let settings = |grid: &Self| (grid.columns, grid.rows, grid.cell_size, grid.search_limit, grid.origin);
        settings(self) == settings(other)
            && self.heights == other.heights
            && self.land.bits == other.land.bits
            && self.water.bits == other.water.bits
            && self.slopes == other.slopes
    }
}

impl Eq for Grid {}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("columns", &self.columns)
            .field("rows", &self.rows)
            .field("cell_size", &self.cell_size)
            .field("search_limit", &self.search_limit)
            .field("origin", &self.origin)
            .field("slope_limit", &self.slope_limit())
            .field("heights", &self.heights)
            .finish_non_exhaustive()
    }
}
