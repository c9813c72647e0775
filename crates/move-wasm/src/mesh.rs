//! The ground of a 3D level.

use move_core::Terrain;
use move_nav::{NavMesh, PolygonRef};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::convert::{place, to_js};
use crate::data::Position;

/// A navigation mesh. It must be the same as the server's.
#[wasm_bindgen]
pub struct Mesh(pub(crate) NavMesh);

#[derive(Serialize)]
struct Polygon {
    corners: Vec<Position>,
    /// For each corner, whether the edge that starts there is a border.
    borders: Vec<bool>,
    area: u16,
    water: bool,
}

#[derive(Serialize)]
struct Link {
    id: u32,
    from: Position,
    to: Position,
    kind: move_core::LinkKind,
}

#[wasm_bindgen]
impl Mesh {
    /// Reads the compact form, which `server-harness map` writes for any mesh. Throws if the bytes are not that.
    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Mesh, JsError> {
        Ok(Self(NavMesh::from_bytes(bytes)?))
    }

    /// Whether bytes begin as the compact form does.
    #[wasm_bindgen(js_name = isMesh)]
    pub fn is_mesh(bytes: &[u8]) -> bool {
        bytes.starts_with(&NavMesh::MAGIC)
    }

    /// The lowest and the highest corner of the box round it.
    #[wasm_bindgen(unchecked_return_type = "[Point, Point]")]
    pub fn bounds(&self) -> JsValue {
        to_js(&self.0.bounds().map(Position::from))
    }

    /// Its polygons, for drawing.
    #[wasm_bindgen(unchecked_return_type = "MeshPolygon[]")]
    pub fn polygons(&self) -> JsValue {
        let describe = |polygon: PolygonRef<'_>| Polygon {
            corners: polygon.corners().map(Position::from).collect(),
            borders: polygon.neighbours().map(|neighbour| neighbour.is_none()).collect(),
            area: polygon.area(),
            water: self.0.area(polygon.area()).is_some_and(|area| area.is_water),
        };
        to_js(&self.0.polygons().map(describe).collect::<Vec<_>>())
    }

    /// Its links, for drawing.
    #[wasm_bindgen(unchecked_return_type = "MeshLink[]")]
    pub fn links(&self) -> JsValue {
        let describe =
            |link: move_core::Link| Link { id: link.id, from: link.from.into(), to: link.to.into(), kind: link.kind };
        to_js(&self.0.links().map(|(link, _)| describe(link)).collect::<Vec<_>>())
    }

    /// The height of the floor that is nearest to a point's y, if there is one at its x and z.
    #[wasm_bindgen(js_name = groundHeight)]
    pub fn ground_height(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] at: JsValue,
    ) -> Result<Option<f64>, JsError> {
        Ok(self.0.ground_height(place("at", &at)?).map(|height| height.to_num()))
    }
}
