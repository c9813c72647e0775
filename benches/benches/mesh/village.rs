//! A mesh of some 4,000 polygons, baked by Recast itself from rolling ground with houses at any angle.

use rand_core::RngCore;
use rand_pcg::Pcg32;
use recastnavigation_rs::XError;
use recastnavigation_rs::detour::{DtNavMesh, DtNavMeshCreateParams, dt_create_nav_mesh_data};
use recastnavigation_rs::recast::*;

/// Voxels to a side. These and the numbers below are the settings of Recast's demo.
const SIDE: i32 = 1300;
const VOXEL: f32 = 0.3;
const VOXEL_HEIGHT: f32 = 0.2;
const HOUSES: usize = 1150;

fn house(random: &mut Pcg32) -> [[f32; 3]; 4] {
    let mut share = || random.next_u32() as f32 / u32::MAX as f32;
    let [x, z] = [share(), share()].map(|share| share * SIDE as f32 * VOXEL);
    let [half_width, half_depth] = [share(), share()].map(|share| 1.0 + 3.5 * share);
    let (sin, cos) = (share() * std::f32::consts::PI).sin_cos();
    [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[across, along]: [f32; 2]| {
        let [across, along] = [across * half_width, along * half_depth];
        [x + across * cos - along * sin, 0.0, z + across * sin + along * cos]
    })
}

pub(crate) fn bake(random: &mut Pcg32) -> Result<DtNavMesh, XError> {
    let context = &mut RcContext::new(false);
    let far_corner = [SIDE as f32 * VOXEL, 20.0, SIDE as f32 * VOXEL];
    let mut solid = RcHeightfield::new();
    rc_create_heightfield(context, &mut solid, SIDE, SIDE, &[0.0; 3], &far_corner, VOXEL, VOXEL_HEIGHT)?;
    for (x, z) in (0..SIDE).flat_map(|z| (0..SIDE).map(move |x| (x, z))) {
        let top = 30.0 + 12.0 * ((x as f32 / 70.0).sin() + (z as f32 / 90.0).sin());
        rc_add_span(context, &mut solid, x, z, 0, top as u16, RC_WALKABLE_AREA, 1)?;
    }
    let mut open = RcCompactHeightfield::new();
    rc_build_compact_heightfield(context, 10, 4, &mut solid, &mut open)?;
    for _ in 0..HOUSES {
        rc_mark_convex_poly_area(context, &house(random), 0.0, far_corner[1], RC_NULL_AREA, &mut open);
    }
    rc_erode_walkable_area(context, 2, &mut open)?;
    rc_build_distance_field(context, &mut open)?;
    rc_build_regions(context, &mut open, 0, 64, 400)?;
    let mut contours = RcContourSet::new();
    rc_build_contours(context, &mut open, 1.3, 40, &mut contours, RcBuildContoursFlags::RC_CONTOUR_TESS_WALL_EDGES)?;
    let mut polygons = RcPolyMesh::new();
    rc_build_poly_mesh(context, &contours, 6, &mut polygons)?;
    let mut detail = RcPolyMeshDetail::new();
    rc_build_poly_mesh_detail(context, &polygons, &open, 6.0 * VOXEL, VOXEL_HEIGHT, &mut detail)?;
    polygons.flags_mut().fill(1);

    DtNavMesh::with_data(dt_create_nav_mesh_data(&mut DtNavMeshCreateParams {
        verts: Some(polygons.verts()),
        polys: Some(polygons.polys()),
        poly_areas: Some(polygons.areas()),
        poly_flags: Some(polygons.flags()),
        nvp: polygons.nvp(),
        detail_meshes: Some(detail.meshes()),
        detail_verts: Some(detail.verts()),
        detail_tris: Some(detail.tris()),
        walkable_height: 2.0,
        walkable_radius: 0.6,
        walkable_climb: 0.9,
        bmin: polygons.bmin,
        bmax: polygons.bmax,
        cs: VOXEL,
        ch: VOXEL_HEIGHT,
        build_bv_tree: true,
        ..DtNavMeshCreateParams::default()
    })?)
}
