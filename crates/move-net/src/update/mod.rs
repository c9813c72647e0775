//! `Update`: the news of one tick for one client.

mod age;
mod encoder;
mod ground;
mod notice;
mod sighting;

use alloc::vec::Vec;

use move_core::{GroundNews, Instant, Notice, Role, Sighting, Update};

pub use encoder::{TickEncoder, UpdateEncoder};

use crate::error::parse;
use crate::wire::{put_header, put_message, put_nested, put_number, put_varint, varint_bytes, whole_millis, zigzag};
use crate::{DecodeError, proto};

const NOW_MS: u32 = 1;
const NOW_EXTRA_US: u32 = 2;
const NOTICES: u32 = 3;
const LEFT: u32 = 4;
const ENTERED: u32 = 5;
const CHANGED: u32 = 6;
const GROUND: u32 = 7;
const WITHHELD: u32 = 8;

/// Appends a bare `Update`. To write many observers' updates, an [`UpdateEncoder`] is faster and gives the same bytes.
///
/// Starts and durations are rounded down to milliseconds, and a path is cut to 32 points. The start of a rest is left
/// out, and so are the generation and the tag of a changed sighting.
pub fn encode_update(update: &Update, out: &mut Vec<u8>) {
    put_head(out, update.now, update.is_withheld, update.ground.as_ref(), &update.notices, &update.left);
    for (field, sightings) in [(ENTERED, &update.entered), (CHANGED, &update.changed)] {
        let put = |out: &mut Vec<u8>, sighting: &Sighting| {
            sighting::put(out, sighting, whole_millis(update.now));
            if field == ENTERED {
                sighting::put_identity(out, sighting);
            }
        };
        if !sightings.is_empty() {
            put_nested(out, field, |out| sightings.iter().for_each(|sighting| put(out, sighting)));
        }
    }
}

/// Reads a bare `Update`. Every position in the result is within ±10⁹, and every list within its stated limit.
///
/// What a later server may add does no harm. Unknown fields, notices, roles and granted gaits are skipped. An unknown
/// hold reads as a root, a cause as `Forced`, a special move as a dash, a course as a rest, and an easing or a part of
/// a gait as the default.
///
/// # Errors
/// [`DecodeError::Mismatch`], [`OutOfRange`](DecodeError::OutOfRange) or [`TooLong`](DecodeError::TooLong).
pub fn decode_update(bytes: &[u8]) -> Result<Update, DecodeError> {
    let wire: proto::Update = parse(bytes)?;
    if wire.now_extra_us >= 1000 {
        return Err(DecodeError::OutOfRange { field: "now_extra_us", value: wire.now_extra_us.into() });
    }
    let mut update = Update::default();
    update.now = Instant::from_micros(wire.now_ms.saturating_mul(1000).saturating_add(wire.now_extra_us.into()));
    for notice in wire.notices {
        update.notices.extend(notice::from_wire(notice, wire.now_ms)?);
    }
    update.ground = wire.ground.map(ground::from_wire).transpose()?;
    update.is_withheld = wire.withheld;
    update.left = wire.left;
    update.entered = sighting::read_all(&wire.entered, wire.now_ms, true)?;
    update.changed = sighting::read_all(&wire.changed, wire.now_ms, false)?;
    Ok(update)
}

/// All that comes before the sightings.
fn put_head(
    out: &mut Vec<u8>,
    now: Instant,
    is_withheld: bool,
    ground: Option<&GroundNews>,
    notices: &[(Role, Notice)],
    left: &[u32],
) {
    put_number(out, NOW_MS, zigzag(whole_millis(now)));
    match now.as_micros().rem_euclid(1000) {
        0 => {}
        extra => put_number(out, NOW_EXTRA_US, extra as u64),
    }
    if is_withheld {
        put_number(out, WITHHELD, 1);
    }
    if let Some(news) = ground {
        put_message(out, GROUND, &ground::to_wire(news));
    }
    for (role, notice) in notices {
        put_message(out, NOTICES, &notice::to_wire(*role, notice, whole_millis(now)));
    }
    if !left.is_empty() {
        put_header(out, LEFT, left.iter().map(|&slot| varint_bytes(slot.into())).sum());
        left.iter().for_each(|&slot| put_varint(out, slot.into()));
    }
}
