use move_assets::{MapSettings, MeshSettings};
use move_core::{Fixed, GroundChange, Passage, Point, Step, Terrain, Trip};
use move_nav::{AnyMap, Cell, Grid, Heights, NavMesh, Surface};

use crate::api;
use crate::convert::{FromApi, field};
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle, Object};

impl Object for AnyMap {
    const KIND: &'static str = "TerrainMap";
}

impl FromApi<i64> for AnyMap {
    fn from_api(handle: i64) -> Outcome<Self> {
        with(Handle::from_api(handle)?, |map| Ok(map.clone()))
    }
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&AnyMap) -> Outcome<R>) -> Outcome<R> {
    act(&*handles::shared(handle)?)
}

fn place(grid: Grid, settings: Option<api::GridSettings>) -> Outcome<Handle> {
    let settings = settings.unwrap_or_default();
    // A map with negative tiles has an origin of its own.
    let [x, _, z] = grid.origin().round();
    let grid = grid.with_cell_size(settings.cell_size())?;
    let grid = grid.with_origin(x.saturating_add(settings.origin_x()), z.saturating_add(settings.origin_z()))?;
    let grid = grid.with_search_limit(settings.search_limit());
    let heights: Option<Heights> = field("heights", settings.heights)?;
    let grid = grid.with_heights(heights.unwrap_or_default()).with_slope_limit(settings.slope_limit);
    handles::open_shared(AnyMap::from(grid))
}

pub(crate) fn open_grid(columns: u32, rows: u32, settings: Option<api::GridSettings>) -> Outcome<Handle> {
    place(Grid::new(columns, rows)?, settings)
}

pub(crate) fn from_cells(columns: u32, surfaces: Vec<u8>, settings: Option<api::GridSettings>) -> Outcome<Handle> {
    let width = columns as usize;
    if width == 0 || !surfaces.len().is_multiple_of(width) {
        let message = format!("{} cells do not make whole rows of {columns}", surfaces.len());
        return Err(SurefootStatus::BadArgument.because(message));
    }
    let rows = u32::try_from(surfaces.len() / width).unwrap_or(u32::MAX);
    Grid::check_size(columns, rows)?;
    let surfaces: Vec<Surface> =
        surfaces.into_iter().map(|byte| field("surfaces", i32::from(byte))).collect::<Outcome<_>>()?;
    place(Grid::from_fn(columns, rows, |cell| surfaces[cell.row as usize * width + cell.column as usize])?, settings)
}

pub(crate) fn from_grid_file(
    file: Vec<u8>,
    settings: Option<api::GridSettings>,
    map: Option<MapSettings>,
    named_files: Vec<api::NamedFile>,
) -> Outcome<Handle> {
    place(move_assets::parse_map_with(&file, &sized(map, settings.as_ref()), opener(&named_files))?, settings)
}

pub(super) fn sized(map: Option<MapSettings>, grid: Option<&api::GridSettings>) -> MapSettings {
    let mut map = map.unwrap_or_default();
    map.cell_size = grid.map_or(map.cell_size, api::GridSettings::cell_size);
    map
}

pub(super) fn opener(files: &[api::NamedFile]) -> impl Fn(&str) -> std::io::Result<Vec<u8>> {
    let by_path: std::collections::BTreeMap<_, _> = files.iter().map(|it| (it.path.as_str(), &it.file)).collect();
    move |path| by_path.get(path).map(|&file| file.clone()).ok_or(std::io::ErrorKind::NotFound.into())
}

pub(crate) fn from_mesh_file(file: Vec<u8>, settings: Option<api::MeshSettings>) -> Outcome<Handle> {
    let settings = settings.unwrap_or_default();
    let search_limit = settings.search_limit;
    let mut mesh = move_assets::parse_mesh(&file, &field::<MeshSettings, _>("mesh", settings)?)?;
    if let Some(polygons) = search_limit {
        mesh = mesh.with_search_limit(polygons);
    }
    handles::open_shared(AnyMap::from(mesh))
}

pub(crate) fn from_bytes(file: Vec<u8>) -> Outcome<Handle> {
    if move_assets::is_mesh("", &file) {
        from_mesh_file(file, None)
    } else {
        from_grid_file(file, None, None, Vec::new())
    }
}

pub(crate) fn bounds(map: &AnyMap) -> Outcome<[Point; 2]> {
    let AnyMap::Grid(grid) = map else { return Ok(mesh(map)?.bounds()) };
    let side = |cells: u32| Fixed::from_num(u64::from(cells) * u64::from(grid.cell_size()));
    Ok([grid.origin(), grid.origin() + Point { x: side(grid.columns()), y: Fixed::ZERO, z: side(grid.rows()) }])
}

pub(crate) fn obstacle(map: &AnyMap, from: Point, to: Point, passage: Passage) -> Outcome<Option<Point>> {
    Ok(map.obstacle(from, to, passage))
}

pub(crate) fn ground_height(map: &AnyMap, at: Point) -> Outcome<Option<Fixed>> {
    Ok(map.ground_height(at))
}

pub(crate) fn is_water(map: &AnyMap, at: Point) -> Outcome<bool> {
    Ok(map.is_water(at))
}

pub(crate) fn plan(map: &AnyMap, trip: Trip) -> Outcome<Vec<Step>> {
    Ok(map.plan(&trip)?)
}

pub(crate) fn nearest(map: &AnyMap, at: Point) -> Outcome<Option<Point>> {
    Ok(mesh(map)?.nearest(at, Passage::Land))
}

pub(crate) fn paint(map: &AnyMap, column: u32, row: u32, surface: Surface) -> Outcome<GroundChange> {
    Ok(grid(map)?.paint(Cell::new(column, row), surface)?)
}

pub(crate) fn checksum(map: &AnyMap) -> Outcome<u64> {
    Ok(map.checksum().unwrap_or_default())
}

pub(crate) fn to_bytes(map: &AnyMap) -> Outcome<Vec<u8>> {
    match map {
        AnyMap::Grid(grid) => Ok(move_assets::format_map(grid).into_bytes()),
        _ => Ok(mesh(map)?.to_bytes()),
    }
}

fn grid(map: &AnyMap) -> Outcome<&Grid> {
    match map {
        AnyMap::Grid(grid) => Ok(grid),
        _ => Err(SurefootStatus::WrongState.because("this is for a grid, and the terrain is a mesh")),
    }
}

fn mesh(map: &AnyMap) -> Outcome<&NavMesh> {
    match map {
        AnyMap::Mesh(mesh) => Ok(mesh),
        _ => Err(SurefootStatus::WrongState.because("this is for a mesh, and the terrain is a grid")),
    }
}
