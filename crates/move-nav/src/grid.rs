//! The grid terrain.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use move_core::{COORDINATE_MAX, Fixed, Passage, Point, RouteError, Terrain};

use crate::bits::Bits;
use crate::line::{self, Notch};
use crate::regions::Regions;
use crate::search::{self, GridPath, LENGTH_BITS};
use crate::{Cell, GridError, Heights, Surface, route};

/// The map as one passage sees it.
#[derive(Clone)]
struct Layer {
    bits: Bits,
    regions: Regions,
}

/// Square cells of wall, ground and water, from the world's origin towards +x and +z. Everything outside is wall.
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
    heights: Heights,
    land: Arc<Layer>,
    water: Arc<Layer>,
    land_and_water: Arc<Layer>,
}

impl Grid {
    /// The most columns, and the most rows.
    pub const SIDE_MAX: u32 = 16_384;
    /// The most cells: 4096 x 4096.
    pub const CELLS_MAX: u32 = 1 << 24;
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
        let layer = |bits| Arc::new(Layer { regions: Regions::new(&bits, rows), bits });
        let both = land.union(&water);
        let (land, water) = (layer(land), layer(water));
        Ok(Self {
            columns,
            rows,
            cell_size: Self::CELL_SIZE_DEFAULT,
            search_limit: Self::SEARCH_LIMIT_DEFAULT,
            heights: Heights::Level,
            land_and_water: if both == land.bits { Arc::clone(&land) } else { layer(both) },
            land,
            water,
        })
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
        let size_max = COORDINATE_MAX as u32 / self.columns.max(self.rows);
        if !(2..=size_max).contains(&size) {
            return Err(GridError::CellSize { size, size_max });
        }
        Ok(Self { cell_size: size, ..self })
    }

    /// Sets the height of the ground.
    #[must_use]
    pub fn with_heights(self, heights: Heights) -> Self {
        Self { heights, ..self }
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
            Surface::Wall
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
        for (layer, passage) in [
            (&mut self.land, Passage::Land),
            (&mut self.water, Passage::Water),
            (&mut self.land_and_water, Passage::LandAndWater),
        ] {
            let open = surface.is_open_to(passage);
            if open != old.is_open_to(passage) {
                let layer = Arc::make_mut(layer);
                layer.bits.set_open(cell, open);
                if open { layer.regions.open(cell) } else { layer.regions.close(cell) }
            }
        }
        Ok(old)
    }

    /// Every cell with its surface, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, Surface)> {
        cells(self.columns, self.rows).map(|cell| (cell, self.surface(cell)))
    }

    /// The cell that holds a point, if the grid has it. A point on an edge belongs to the cell after the edge.
    pub fn cell_at(&self, point: Point) -> Option<Cell> {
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

    pub(crate) fn level_centre(&self, cell: Cell) -> Point {
        let size = u64::from(self.cell_size);
        let middle = |index: u32| Fixed::saturating_from_num(u64::from(index) * size + size / 2);
        Point { x: middle(cell.column), y: Fixed::ZERO, z: middle(cell.row) }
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

    /// Edges included.
    #[inline]
    fn spans(&self, point: Point) -> bool {
        let [width, depth] = self.extent_bits();
        (0..=width).contains(&point.x.to_bits()) && (0..=depth).contains(&point.z.to_bits())
    }
}

fn cells(columns: u32, rows: u32) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(column, row)))
}

impl Terrain for Grid {
    /// The contact is rounded to the nearest 2⁻¹⁶, halves away from `from`, and always touches the closed cell.
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        if !self.spans(from) {
            Some(from)
        } else if self.is_clear(from, to, passage) {
            None
        } else {
            line::first_contact(&self.layer(passage).bits, self.cell_bits(), from, to)
        }
    }

    #[inline]
    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        self.spans(from) && self.spans(to) && line::is_clear(&self.layer(passage).bits, self.cell_bits(), from, to)
    }

    /// The shore counts as water, since it is closed to walkers.
    fn is_water(&self, at: Point) -> bool {
        let touched = |at: Fixed| Notch::of(at.to_bits(), self.cell_bits()).touched();
        self.spans(at) && touched(at.z).any(|z| touched(at.x).any(|x| self.water.bits.rows.is_open(z, x)))
    }

    #[inline]
    fn ground_height(&self, at: Point) -> Option<Fixed> {
        match &self.heights {
            Heights::Level => Some(Fixed::ZERO),
            Heights::Unknown => None,
            Heights::Map(map) => Some(map.height(at.x, at.z, self.extent_bits())),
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
        Ok(route::pull_straight(self, passage, from, &self.grid_path(from, to, passage)?.turns, to))
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let settings = |grid: &Self| (grid.columns, grid.rows, grid.cell_size, grid.search_limit);
        settings(self) == settings(other)
            && self.heights == other.heights
            && self.land.bits == other.land.bits
            && self.water.bits == other.water.bits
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
            .field("heights", &self.heights)
            .finish_non_exhaustive()
    }
}
