//! Navigation meshes in any format.

mod bytes;
mod detour;
mod draft;
mod marks;
mod obj;
mod settings;
mod tile;

use std::path::Path;

use move_nav::NavMesh;
pub use settings::MeshSettings;

use crate::{AssetError, FILE_BYTES_MAX, file};

/// How much of a file `is_mesh` looks at.
const SNIFFED_BYTES: usize = 64 << 10;
const EXTENSIONS: [&str; 4] = ["bin", "navmesh", "obj", "sfnm"];

enum Format {
    Compact,
    Detour,
    Obj,
    /// Something that people take for a mesh, and what to do about it.
    Refused(&'static str),
}

fn format_of(bytes: &[u8]) -> Option<Format> {
    Some(match bytes.first_chunk()? {
        &NavMesh::MAGIC => Format::Compact,
        b"MSET" | b"TESM" => Format::Detour,
        b"TSET" | b"TEST" => {
            Format::Refused("this is a tile cache (TSET), not a navigation mesh; build its tiles and save those")
        }
        b"DNAV" | b"VAND" => Format::Refused("this is one bare Detour tile; save the mesh as a set of tiles (MSET)"),
        b"RSRC" | b"RSCC" | b"[gd_" => Format::Refused("this is a Godot resource; export its navigation mesh as OBJ"),
        _ if obj::is_obj(&file::text(bytes).ok()?) => Format::Obj,
        _ => return None,
    })
}

/// Whether a file is for [`parse_mesh`] and not for [`parse_map`](crate::parse_map): by its first bytes, or failing that
/// by a name that ends in `.obj`, `.bin`, `.navmesh` or `.sfnm`. Either may be empty.
///
/// It is also true of what is often taken for a mesh, such as a tile cache, so that the error can say what that is.
pub fn is_mesh(name: impl AsRef<Path>, bytes: &[u8]) -> bool {
    let extension = name.as_ref().extension().unwrap_or_default();
    format_of(&bytes[..bytes.len().min(SNIFFED_BYTES)]).is_some()
        || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Reads a mesh file, as [`parse_mesh`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_mesh`].
pub fn read_mesh(path: impl AsRef<Path>, settings: &MeshSettings) -> Result<NavMesh, AssetError> {
    file::read(path.as_ref(), FILE_BYTES_MAX, |bytes| parse_mesh(bytes, settings))
}

/// Parses a Detour or recast4j set of tiles, a Wavefront OBJ or a [compact mesh](NavMesh::to_bytes), telling them apart
/// by their contents.
///
/// ```
/// use move_assets::move_core::{Point, Terrain};
/// use move_assets::{MeshSettings, parse_mesh};
///
/// let slipway = b"v 0 1 0\nv 4 -1 0\nv 4 -1 3\nv 0 1 3\ng area_1 water\nf 1 2 3 4\n";
/// let mesh = parse_mesh(slipway, &MeshSettings::default())?;
/// assert_eq!(mesh.ground_height(Point::new(100, 0, 150)).unwrap(), 50);
/// assert!(mesh.is_water(Point::new(100, 50, 150)));
/// # Ok::<(), move_assets::AssetError>(())
/// ```
///
/// # Errors
/// If the file is something else, malformed, cut short or past a limit, or a setting is out of range.
pub fn parse_mesh(bytes: &[u8], settings: &MeshSettings) -> Result<NavMesh, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    if !(settings.scale.is_finite() && settings.scale > 0.0) {
        return Err(AssetError::invalid(format!("the scale is {}, and must be above 0", settings.scale)));
    }
    let mut mesh = match format_of(bytes) {
        Some(Format::Compact) => NavMesh::from_bytes(bytes).map_err(AssetError::from_mesh),
        Some(Format::Detour) => detour::parse(bytes, settings.excluded_flags)?.build(settings),
        Some(Format::Obj) => obj::parse(&file::text(bytes)?)?.build(settings),
        Some(Format::Refused(advice)) => Err(AssetError::invalid(advice)),
        None if bytes.is_empty() => Err(AssetError::invalid("the file is empty")),
        None => Err(AssetError::invalid("this is not a navigation mesh in Detour's MSET, OBJ or the compact form")),
    }?;
    draft::set_areas(&mut mesh, &settings.areas)?;
    Ok(mesh)
}
