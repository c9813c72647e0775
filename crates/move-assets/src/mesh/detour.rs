//! A set of Detour tiles: `MSET`, as Recast's demo, recast4j and DotRecast save it.

use move_nav::MeshPolygon;

use super::bytes::Bytes;
use super::draft::Draft;
use super::tile::{self, Layout};
use crate::AssetError;

const DETOUR: u32 = 1;
const RECAST4J_FIRST: u32 = 0x8801;
const RECAST4J_WITH_CORNERS: u32 = 0x8802;

/// `file` starts with the magic, in either byte order.
pub(super) fn parse(file: &[u8], excluded_flags: u16) -> Result<Draft, AssetError> {
    let mut bytes = Bytes { rest: file, is_big_endian: file.starts_with(b"MSET") };
    let in_file = |error: AssetError| AssetError::invalid(format!("the file is no whole Detour mesh: {error}"));
    let mut header = bytes.section(1, 40, "its header").map_err(in_file)?;
    header.skip(4);
    let version = header.u32();
    let tile_count = header.count();
    let own_form = |corners_max| Layout { corners_max, link_bytes: 0, detail_bytes: 10 };
    let c_form = |link_bytes| Layout { corners_max: 6, link_bytes, detail_bytes: 12 };
    // Before each tile come its reference, its size, and perhaps padding.
    let (layout, reference_bytes, padding) = match version {
        DETOUR if has_wide_references(bytes) => (c_form(16), 8, 4),
        DETOUR => (c_form(12), 4, 0),
        RECAST4J_FIRST => (own_form(6), 8, 0),
        RECAST4J_WITH_CORNERS => (own_form(bytes.section(1, 4, "its header").map_err(in_file)?.count()), 8, 0),
        _ => return Err(AssetError::invalid(format!("this Detour mesh has version {version}, which is not known"))),
    };
    if !(3..=MeshPolygon::CORNERS_MAX).contains(&layout.corners_max) {
        return Err(AssetError::invalid(format!("the header says that polygons have {} corners", layout.corners_max)));
    }

    let mut draft = Draft::default();
    for number in 1..=tile_count {
        let in_tile = |error: AssetError| error.within(format_args!("tile {number} of {tile_count}"));
        let mut lead = bytes.section(1, reference_bytes + 4 + padding, "its header").map_err(in_tile)?;
        let has_reference = lead.rest[..reference_bytes].iter().any(|&byte| byte != 0);
        lead.skip(reference_bytes);
        let size = lead.count();
        if !has_reference || size == 0 {
            break;
        }
        let tile = bytes.section(1, size, "its contents").map_err(in_tile)?;
        tile::read(tile, layout, excluded_flags, &mut draft).map_err(in_tile)?;
    }
    Ok(draft)
}

/// No field gives the width, but it moves the first tile's magic. A file that ends before either is cut short anyway.
fn has_wide_references(mut tiles: Bytes) -> bool {
    tiles.skip(8);
    let narrow = tiles.u32();
    tiles.skip(4);
    narrow != tile::MAGIC && (tiles.rest.len() < 4 || tiles.u32() == tile::MAGIC)
}
