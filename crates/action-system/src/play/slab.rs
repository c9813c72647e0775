use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Values at stable indexes. Removal never allocates.
pub(super) struct Slab<V> {
    slots: Vec<Option<V>>,
    free: Vec<u32>,
}

impl<V> Slab<V> {
    pub(super) const fn new() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }

    pub(super) fn insert(&mut self, value: V) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            make_room(&mut self.free, self.slots.len());
            u32::try_from(self.slots.len() - 1).expect("memory runs out before indexes do")
        });
        self.slots[index as usize] = Some(value);
        index
    }

    pub(super) fn remove(&mut self, index: u32) -> V {
        self.free.push(index);
        self.slots[index as usize].take().expect("the slot is in use")
    }

    pub(super) fn get(&self, index: u32) -> Option<&V> {
        self.slots.get(index as usize)?.as_ref()
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &V> {
        self.slots.iter().flatten()
    }
}

impl<V> Index<u32> for Slab<V> {
    type Output = V;

    fn index(&self, index: u32) -> &V {
        self.slots[index as usize].as_ref().expect("the slot is in use")
    }
}

impl<V> IndexMut<u32> for Slab<V> {
    fn index_mut(&mut self, index: u32) -> &mut V {
        self.slots[index as usize].as_mut().expect("the slot is in use")
    }
}

/// Grows a list when an action starts, so that no frame has to.
pub(super) fn make_room<V>(list: &mut Vec<V>, capacity: usize) {
    list.reserve(capacity.saturating_sub(list.len()));
}
