//! The objects that callers hold by number.
//!
//! A number is never given out twice, so a stale one cannot name another object.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};

use crate::failure::{Outcome, SurefootStatus};

/// The most objects that may be open at once.
pub const SUREFOOT_HANDLES_MAX: usize = 1 << 22;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Handle(pub(crate) u64);

/// What a handle can name.
pub(crate) trait Object: Send + 'static {
    /// The name of its service.
    const KIND: &'static str;
}

struct Entry {
    kind: &'static str,
    object: Arc<dyn Any + Send + Sync>,
}

struct Table {
    entries: BTreeMap<u64, Entry>,
    last: u64,
}

static TABLE: RwLock<Table> = RwLock::new(Table { entries: BTreeMap::new(), last: 0 });

/// For an object that threads may use at once.
pub(crate) fn open_shared<T: Object + Sync>(object: T) -> Outcome<Handle> {
    insert(Entry { kind: T::KIND, object: Arc::new(object) })
}

/// For an object that one thread may use at a time.
pub(crate) fn open<T: Object>(object: T) -> Outcome<Handle> {
    insert(Entry { kind: T::KIND, object: Arc::new(Mutex::new(object)) })
}

fn insert(entry: Entry) -> Outcome<Handle> {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    if table.entries.len() >= SUREFOOT_HANDLES_MAX {
        return Err(SurefootStatus::Full.because(format!("{SUREFOOT_HANDLES_MAX} objects are open; close some")));
    }
    table.last += 1;
    let number = table.last;
    table.entries.insert(number, entry);
    Ok(Handle(number))
}

/// A call that is under way on another thread finishes first, and then drops the object.
pub(crate) fn close(handle: Handle) -> Outcome<()> {
    let entry = TABLE.write().unwrap_or_else(PoisonError::into_inner).entries.remove(&handle.0);
    // The table is unlocked by now, so a large scene holds nobody up while it is freed.
    entry.map(drop).ok_or_else(|| SurefootStatus::BadHandle.because(not_open(handle)))
}

pub(crate) fn open_count() -> usize {
    TABLE.read().unwrap_or_else(PoisonError::into_inner).entries.len()
}

pub(crate) fn is<T: Object>(handle: Handle) -> bool {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    table.entries.get(&handle.0).is_some_and(|entry| entry.kind == T::KIND)
}

pub(crate) fn shared<T: Object + Sync>(handle: Handle) -> Outcome<Arc<T>> {
    find(handle, T::KIND)
}

/// Uses an object, unless another thread is doing so.
pub(crate) fn with<T: Object, R>(handle: Handle, act: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
    let kind = T::KIND;
    let object = find::<Mutex<T>>(handle, kind)?;
    match object.try_lock() {
        Ok(mut object) => act(&mut object),
        Err(TryLockError::WouldBlock) => {
            Err(SurefootStatus::Busy.because(format!("another thread is using this {kind}")))
        }
        Err(TryLockError::Poisoned(_)) => {
            Err(SurefootStatus::Panicked.because(format!("an earlier call on this {kind} panicked; close it")))
        }
    }
}

fn find<S: Any + Send + Sync>(handle: Handle, wanted: &str) -> Outcome<Arc<S>> {
    let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
    let Some(Entry { kind, object }) = table.entries.get(&handle.0) else {
        return Err(SurefootStatus::BadHandle.because(format!("a {wanted} is wanted, and {}", not_open(handle))));
    };
    let wrong_kind = |_| SurefootStatus::BadHandle.because(format!("a {wanted} is wanted, and this is a {kind}"));
    object.clone().downcast().map_err(wrong_kind)
}

fn not_open(handle: Handle) -> String {
    format!("handle {} is closed, or never was open", handle.0)
}
