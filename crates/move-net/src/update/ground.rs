//! `Ground`: the changes to the terrain that an update carries.

use move_core::{GroundChange, GroundNews};

use crate::{DecodeError, proto};

pub(super) fn to_wire(news: &GroundNews) -> proto::Ground {
    let (parts, states) = news.changes.iter().map(|change| (change.part, change.state)).unzip();
    proto::Ground { whole: news.is_whole, checksum: news.checksum, parts, states }
}

pub(super) fn from_wire(wire: proto::Ground) -> Result<GroundNews, DecodeError> {
    if wire.parts.len() > GroundChange::COUNT_MAX || wire.parts.len() != wire.states.len() {
        return Err(DecodeError::OutOfRange { field: "the number of parts", value: wire.parts.len() as i64 });
    }
    let mut news = GroundNews::default();
    news.is_whole = wire.whole;
    news.checksum = wire.checksum;
    news.changes = wire.parts.into_iter().zip(wire.states).map(|(part, state)| GroundChange { part, state }).collect();
    Ok(news)
}
