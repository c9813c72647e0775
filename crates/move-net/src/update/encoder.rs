//! Writes the updates of all a scene's observers, and encodes each sighting only once.

use alloc::vec::Vec;

use move_core::{Instant, Sighting, UpdateView};

use super::{CHANGED, ENTERED, put_head, sighting};
use crate::session::UPDATE;
use crate::wire::{put_header, put_varint, varint_bytes, whole_millis};

/// Most sightings are shorter than this. Copying a fixed size and cutting the excess beats a call to `memcpy`.
const BLOCK_BYTES: usize = 32;

/// Writes the updates of many observers. Keep one for each scene.
///
/// Its buffers grow to the busiest tick and are then reused, so only notices allocate.
///
/// ```
/// use move_core::{Sighting, UpdateView};
/// use move_net::{UpdateEncoder, decode_update};
///
/// let sightings = [Sighting::default()];
/// let mut view = UpdateView::default();
/// (view.sightings, view.entered) = (&sightings, &[0]);
///
/// let (mut encoder, mut bytes) = (UpdateEncoder::default(), Vec::new());
/// encoder.tick().encode(&view, &mut bytes);
/// assert_eq!(decode_update(&bytes)?, view.to_update());
/// # Ok::<(), move_net::DecodeError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct UpdateEncoder {
    /// By slot.
    spans: Vec<Span>,
    /// The slots whose spans are set.
    encoded: Vec<u32>,
    /// The encoded sightings, then `BLOCK_BYTES` of padding.
    arena: Vec<u8>,
    head: Vec<u8>,
    /// The clock and the address of the table for which the spans hold.
    source: (Instant, usize),
}

/// Where a sighting is in the arena. It is empty until the sighting is encoded.
#[derive(Debug, Clone, Copy, Default)]
struct Span {
    start: u32,
    changed_bytes: u16,
    entered_bytes: u16,
}

impl Span {
    #[inline(always)]
    fn bytes<const FIELD: u32>(self) -> usize {
        usize::from(if FIELD == ENTERED { self.entered_bytes } else { self.changed_bytes })
    }
}

/// An [`UpdateEncoder`] during one tick, in which the table of sightings must not change.
#[derive(Debug)]
pub struct TickEncoder<'a>(&'a mut UpdateEncoder);

/// The sizes of an update's two lists of sightings.
#[derive(Clone, Copy)]
struct Sizes {
    entered: usize,
    changed: usize,
}

impl UpdateEncoder {
    /// Starts on the views of a new tick.
    pub fn tick(&mut self) -> TickEncoder<'_> {
        self.forget();
        TickEncoder(self)
    }

    fn forget(&mut self) {
        for slot in self.encoded.drain(..) {
            self.spans[slot as usize] = Span::default();
        }
        self.arena.clear();
        self.arena.resize(BLOCK_BYTES, 0);
    }

    /// Encodes the head, and the sightings that no earlier view had.
    fn prepare(&mut self, view: &UpdateView<'_>) -> Sizes {
        let source = (view.now, view.sightings.as_ptr().addr());
        if source != self.source {
            self.forget();
            self.source = source;
        }
        self.spans.resize(self.spans.len().max(view.sightings.len()), Span::default());
        self.head.clear();
        put_head(&mut self.head, view.now, view.is_withheld, view.ground, view.notices, view.left);
        Sizes {
            entered: self.measure::<ENTERED>(view, view.entered),
            changed: self.measure::<CHANGED>(view, view.changed),
        }
    }

    #[inline]
    fn measure<const FIELD: u32>(&mut self, view: &UpdateView<'_>, slots: &[u32]) -> usize {
        let mut total = 0;
        for &slot in slots {
            let Some(sighting) = view.sightings.get(slot as usize) else { continue };
            total += match self.spans[slot as usize].bytes::<FIELD>() {
                0 => self.add(slot, sighting, view.now).bytes::<FIELD>(),
                bytes => bytes,
            };
        }
        total
    }

    #[inline(never)]
    fn add(&mut self, slot: u32, sighting: &Sighting, now: Instant) -> Span {
        let start = self.arena.len() - BLOCK_BYTES;
        self.arena.truncate(start);
        sighting::put(&mut self.arena, sighting, whole_millis(now));
        let changed_bytes = (self.arena.len() - start) as u16;
        sighting::put_identity(&mut self.arena, sighting);
        let entered_bytes = (self.arena.len() - start) as u16;
        self.arena.extend_from_slice(&[0; BLOCK_BYTES]);

        let start = start.try_into().expect("a tick's sightings take under 4 GiB");
        let span = Span { start, changed_bytes, entered_bytes };
        self.spans[slot as usize] = span;
        self.encoded.push(slot);
        span
    }

    fn write(&self, view: &UpdateView<'_>, sizes: Sizes, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.head);
        self.copy::<ENTERED>(view, view.entered, sizes.entered, out);
        self.copy::<CHANGED>(view, view.changed, sizes.changed, out);
    }

    #[inline]
    fn copy<const FIELD: u32>(&self, view: &UpdateView<'_>, slots: &[u32], total: usize, out: &mut Vec<u8>) {
        if total == 0 {
            return;
        }
        put_header(out, FIELD, total);
        let (spans, mut end) = (&self.spans[..view.sightings.len()], out.len());
        out.resize(end + total + BLOCK_BYTES, 0);
        let (source, target) = (self.arena.as_slice(), out.as_mut_slice());
        for span in slots.iter().filter_map(|&slot| spans.get(slot as usize)) {
            let (start, bytes) = (span.start as usize, span.bytes::<FIELD>());
            target[end..end + BLOCK_BYTES].copy_from_slice(&source[start..start + BLOCK_BYTES]);
            if bytes > BLOCK_BYTES {
                target[end..end + bytes].copy_from_slice(&source[start..start + bytes]);
            }
            end += bytes;
        }
        out.truncate(end);
    }
}

impl TickEncoder<'_> {
    /// Appends a bare `Update`: the bytes that [`encode_update`](crate::encode_update) gives for `view.to_update()`.
    pub fn encode(&mut self, view: &UpdateView<'_>, out: &mut Vec<u8>) {
        let sizes = self.0.prepare(view);
        self.0.write(view, sizes, out);
    }

    /// Appends the update as a [`ServerMessage`](crate::ServerMessage) in a frame.
    pub fn write_frame(&mut self, view: &UpdateView<'_>, out: &mut Vec<u8>) {
        let sizes = self.0.prepare(view);
        let with_header = |bytes: usize| if bytes == 0 { 0 } else { 1 + varint_bytes(bytes as u64) + bytes };
        let update_bytes = self.0.head.len() + with_header(sizes.entered) + with_header(sizes.changed);
        put_varint(out, with_header(update_bytes) as u64);
        put_header(out, UPDATE, update_bytes);
        self.0.write(view, sizes, out);
    }
}
