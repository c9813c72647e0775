//! How often each refusal was reached on this thread. It shows whether a trial gets as far as it is meant to.

use std::cell::RefCell;

#[derive(Default)]
struct Tally(Vec<(&'static str, u64)>);

thread_local!(static TALLY: RefCell<Tally> = RefCell::default());

impl Drop for Tally {
    /// libFuzzer has no hook for its end, but it leaves through `exit`, which drops this. `cargo xtask fuzz` reads it.
    fn drop(&mut self) {
        if std::env::var_os("SUREFOOT_TALLY").is_some() {
            self.0.iter().for_each(|(name, count)| eprintln!("tally: {name} {count}"));
        }
    }
}

fn add(name: &'static str, times: u64) {
    TALLY.with_borrow_mut(|Tally(counts)| match counts.iter_mut().find(|(known, _)| *known == name) {
        Some((_, count)) => *count += times,
        None => counts.push((name, times)),
    });
}

pub(crate) fn count(name: &'static str) {
    add(name, 1);
}

/// Lists these first, and even if they are never reached.
pub(crate) fn expect(names: impl IntoIterator<Item = &'static str>) {
    if TALLY.with_borrow(|Tally(counts)| counts.is_empty()) {
        names.into_iter().for_each(|name| add(name, 0));
    }
}

/// The counts so far.
pub fn counts() -> Vec<(&'static str, u64)> {
    TALLY.with_borrow(|Tally(counts)| counts.clone())
}
