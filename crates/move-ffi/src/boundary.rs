//! What every entry point does: it catches panics, and keeps the last error and an answer that did not fit.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::dispatch::dispatch;
use crate::failure::{Failure, Outcome, SurefootStatus};
use crate::handles::Handle;

/// More than a tick of a large city needs. What a save made the buffer grow by is given back.
const ANSWER_CAPACITY_KEPT: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Answer {
    bytes: Vec<u8>,
    is_waiting: bool,
}

thread_local! {
    static ANSWER: RefCell<Answer> = RefCell::default();
    static LAST_FAILURE: RefCell<Option<Failure>> = const { RefCell::new(None) };
}

impl Answer {
    /// Makes a call. Its answer then waits.
    pub(crate) fn call(&mut self, object: u64, method: &[u8], arguments: &[u8]) -> Outcome<()> {
        if self.is_waiting {
            let message = "the last call's answer did not fit: call surefoot_take_answer or surefoot_drop_answer";
            return Err(SurefootStatus::AnswerWaiting.because(message));
        }
        let name = str::from_utf8(method).ok().and_then(|name| name.split_once('.'));
        let (service, name) = name.ok_or_else(|| unknown(method))?;
        self.bytes.clear();
        dispatch(service, name, Handle(object), arguments, &mut self.bytes).ok_or_else(|| unknown(method))??;
        self.is_waiting = true;
        Ok(())
    }

    /// The length of the answer that waits.
    pub(crate) fn length(&self) -> Outcome<usize> {
        let nothing = || SurefootStatus::WrongState.because("no answer is waiting on this thread");
        self.is_waiting.then_some(self.bytes.len()).ok_or_else(nothing)
    }

    /// Gives the answer to `copy` if it fits, and otherwise leaves it waiting.
    pub(crate) fn deliver(&mut self, capacity: usize, copy: impl FnOnce(&[u8])) -> Outcome<()> {
        let length = self.length()?;
        if length > capacity {
            let message = format!("the answer has {length} bytes, and the buffer has room for {capacity}");
            return Err(SurefootStatus::ShortBuffer.because(message));
        }
        copy(&self.bytes);
        self.discard();
        Ok(())
    }

    pub(crate) fn discard(&mut self) {
        self.is_waiting = false;
        self.bytes.clear();
        self.bytes.shrink_to(ANSWER_CAPACITY_KEPT);
    }
}

fn unknown(method: &[u8]) -> Failure {
    SurefootStatus::UnknownMethod.because(format!("there is no method \"{}\"", method.escape_ascii()))
}

/// Runs the body of an entry point.
pub(crate) fn guard(body: impl FnOnce(&mut Answer) -> Outcome<()>) -> SurefootStatus {
    // After a panic, the lock on the object is poisoned, so nobody sees its broken state.
    let failure = match catch_unwind(AssertUnwindSafe(|| ANSWER.with_borrow_mut(body))) {
        Ok(Ok(())) => return SurefootStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            SurefootStatus::Panicked.because(format!("a bug in Surefoot: {text}"))
        }
    };
    let status = failure.status;
    // This fails only while the thread ends.
    _ = LAST_FAILURE.try_with(|last| last.replace(Some(failure)));
    status
}

pub(crate) fn last_failure<R>(read: impl FnOnce(&Failure) -> R) -> Option<R> {
    LAST_FAILURE.try_with(|last| last.borrow().as_ref().map(read)).ok().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handles::{self, Object};

    struct Fragile;

    impl Object for Fragile {
        const KIND: &'static str = "Fragile";
    }

    #[test]
    fn a_panic_becomes_a_status_and_spoils_only_its_object() {
        let (broken, sound) = (handles::open(Fragile).unwrap(), handles::open(Fragile).unwrap());
        let touch = |handle| guard(|_| handles::with(handle, |_: &mut Fragile| Ok(())));
        let status = guard(|_| handles::with(broken, |_: &mut Fragile| panic!("planted")));
        assert_eq!(status, SurefootStatus::Panicked);
        assert_eq!(last_failure(|failure| failure.message.clone()).unwrap(), "a bug in Surefoot: planted");
        assert_eq!(touch(broken), SurefootStatus::Panicked);
        assert_eq!(touch(sound), SurefootStatus::Ok);
        assert_eq!(guard(|_| handles::close(broken)), SurefootStatus::Ok);
    }

    #[test]
    fn a_second_thread_is_told_that_the_object_is_busy_and_may_still_close_it() {
        let handle = handles::open(Fragile).unwrap();
        let from_another_thread = || {
            let touch = guard(|_| handles::with(handle, |_: &mut Fragile| Ok(())));
            (touch, guard(|_| handles::close(handle)))
        };
        let statuses = handles::with(handle, |_: &mut Fragile| {
            Ok(std::thread::scope(|scope| scope.spawn(from_another_thread).join().unwrap()))
        });
        assert_eq!(statuses.unwrap(), (SurefootStatus::Busy, SurefootStatus::Ok));
    }
}
