use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// Your name for a target: an index, a key, or the bits of an entity.
///
/// Stop a removed target's actions before you give its id to another.
pub type TargetId = u64;

/// Wherever you keep the things that actions change. The runner borrows it only while it advances.
///
/// Slices, arrays and `Vec<T>` use the index as the id and never remove anything. `Vec<Option<T>>` and
/// `BTreeMap<TargetId, T>` can remove.
pub trait Targets<T> {
    /// The target, or `None` if it is gone. Its actions are then cancelled.
    fn target_mut(&mut self, id: TargetId) -> Option<&mut T>;

    /// Removes a target, for [`remove_self`](crate::remove_self). By default this does nothing, and you remove the
    /// target when you see [`EventKind::Removed`](crate::EventKind::Removed).
    fn remove_target(&mut self, id: TargetId) {
        let _ = id;
    }

    /// All targets, if each one's id is its index. This saves a call per tween and frame.
    fn as_indexed(&mut self) -> Option<&mut [T]> {
        None
    }
}

#[inline]
pub(crate) fn indexed<T>(slice: &mut [T], id: TargetId) -> Option<&mut T> {
    slice.get_mut(usize::try_from(id).ok()?)
}

macro_rules! by_index {
    ($([$($generics:tt)*] $collection:ty),*) => {$(
        impl<$($generics)*> Targets<T> for $collection {
            fn target_mut(&mut self, id: TargetId) -> Option<&mut T> {
                indexed(self, id)
            }

            fn as_indexed(&mut self) -> Option<&mut [T]> {
                Some(self)
            }
        }
    )*};
}
by_index!([T][T], [T] Vec<T>, [T, const N: usize] [T; N]);

impl<T> Targets<T> for Vec<Option<T>> {
    fn target_mut(&mut self, id: TargetId) -> Option<&mut T> {
        indexed(self, id)?.as_mut()
    }

    fn remove_target(&mut self, id: TargetId) {
        if let Some(slot) = indexed(self, id) {
            *slot = None;
        }
    }
}

impl<T> Targets<T> for BTreeMap<TargetId, T> {
    fn target_mut(&mut self, id: TargetId) -> Option<&mut T> {
        self.get_mut(&id)
    }

    fn remove_target(&mut self, id: TargetId) {
        self.remove(&id);
    }
}

impl<T, C: Targets<T> + ?Sized> Targets<T> for &mut C {
    fn target_mut(&mut self, id: TargetId) -> Option<&mut T> {
        (**self).target_mut(id)
    }

    fn remove_target(&mut self, id: TargetId) {
        (**self).remove_target(id);
    }

    fn as_indexed(&mut self) -> Option<&mut [T]> {
        (**self).as_indexed()
    }
}
