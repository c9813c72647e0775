//! A terrain is of the game's own type, so it is held as bytes in its own serde form.

use move_core::RestoreError;
use move_core::save::cbor;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::v2::Terrain;
use crate::error::SceneError;

pub(crate) fn store(terrain: &impl Serialize) -> Result<Terrain, SceneError> {
    cbor::write(terrain).map(|bytes| Terrain::Cbor(bytes.into())).ok_or(SceneError::TerrainNotWritten)
}

pub(crate) fn load<T: DeserializeOwned>(stored: &Terrain) -> Result<T, RestoreError> {
    let what = "the terrain";
    match stored {
        Terrain::Cbor(bytes) => cbor::read(bytes, what),
        Terrain::Postcard(bytes) => postcard::from_bytes(bytes).map_err(|_| RestoreError::Invalid { what }),
        Terrain::Unwritten => Err(RestoreError::Invalid { what }),
    }
}
