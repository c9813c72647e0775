//! Hints to the processor. Work on one of many units mostly waits for memory, unless that was asked for a little earlier.

const LINE_BYTES: usize = 64;

/// Starts to load the first `bytes_max` of a value into the cache, and does not wait. It changes no result.
#[doc(hidden)]
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T, bytes_max: usize) {
    let (start, bytes) = (core::ptr::from_ref(value).cast::<u8>(), size_of_val(value).min(bytes_max));
    let fetch = |offset| branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    (0..bytes.div_ceil(LINE_BYTES)).for_each(|line| fetch(line * LINE_BYTES));
    if align_of_val(value) < LINE_BYTES && bytes > align_of_val(value) {
        fetch(bytes - 1);
    }
}
