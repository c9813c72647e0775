//! Filtering a list in place.

/// `Vec::retain` with no branch on the answer, which here is anyone's guess.
#[inline]
pub(super) fn keep(list: &mut Vec<u32>, stays: impl FnMut(u32) -> bool) {
    let count = keep_in_front(list, stays);
    list.truncate(count);
}

#[inline]
pub(super) fn keep_in_front(list: &mut [u32], mut stays: impl FnMut(u32) -> bool) -> usize {
    let mut count = 0;
    for place in 0..list.len() {
        let item = list[place];
        list[count] = item;
        count += usize::from(stays(item));
    }
    count
}
