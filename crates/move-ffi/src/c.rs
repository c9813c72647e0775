//! The entry points for C, and for C# through P/Invoke.
#![allow(unsafe_code, reason = "a foreign caller passes pointers")]

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use crate::boundary::{Answer, guard, last_failure};
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle};

/// The most bytes of arguments in one call: 1 GiB.
pub const SUREFOOT_ARGUMENT_BYTES_MAX: usize = 1 << 30;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");

/// Calls a method of the `.proto` files by name, such as `"Scene.Spawn"`. For a factory, `object` is 0.
///
/// `arguments` is the method's input message, encoded. Its output goes to `answer`, and the length of that to `length`.
/// If it does not fit, the status is `ShortBuffer`. The call has then been made: take its answer with
/// `surefoot_take_answer`, on the same thread. A buffer may be null if its size is 0.
///
/// # Safety
/// `method` is null or ends in a zero byte. Each other pointer is null or has the size that is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_call(
    object: u64,
    method: *const c_char,
    arguments: *const c_void,
    arguments_length: usize,
    answer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> SurefootStatus {
    guard(|waiting| {
        not_null("method", method.is_null())?;
        not_null("arguments", arguments.is_null() && arguments_length > 0)?;
        check_destination(answer, capacity, length)?;
        if arguments_length > SUREFOOT_ARGUMENT_BYTES_MAX {
            let message = format!("{arguments_length} bytes of arguments are over {SUREFOOT_ARGUMENT_BYTES_MAX}");
            return Err(SurefootStatus::BadArgument.because(message));
        }
        // SAFETY: it is not null, and the caller promises the zero byte.
        let method = unsafe { CStr::from_ptr(method) };
        let arguments = match arguments_length {
            0 => &[],
            // SAFETY: it is not null, the caller promises the length, and that is far below `isize::MAX`.
            _ => unsafe { slice::from_raw_parts(arguments.cast::<u8>(), arguments_length) },
        };
        waiting.call(object, method.to_bytes(), arguments)?;
        // SAFETY: the pointers were checked. The arguments are no longer read, so the answer may overwrite them.
        unsafe { deliver(waiting, answer, capacity, length) }
    })
}

/// Takes the answer that did not fit in this thread's last call. If it still does not fit, it goes on waiting.
///
/// # Safety
/// Each pointer is null or has the size that is given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_take_answer(
    answer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> SurefootStatus {
    guard(|waiting| {
        check_destination(answer, capacity, length)?;
        // SAFETY: the pointers were checked.
        unsafe { deliver(waiting, answer, capacity, length) }
    })
}

/// Drops the answer that waits on this thread, if there is one. A handle in it stays open.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_drop_answer() {
    guard(|waiting| {
        waiting.discard();
        Ok(())
    });
}

/// Closes an object of any kind. Its handle never names another.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_close(object: u64) -> SurefootStatus {
    guard(|_| handles::close(Handle(object)))
}

/// Writes the message of this thread's last failure, in UTF-8 and with a zero byte, cut to fit.
/// Returns its whole length without that byte.
///
/// # Safety
/// `message` is null or has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn surefoot_last_error(message: *mut c_char, capacity: usize) -> usize {
    let write = |text: &str| {
        if !message.is_null() && capacity > 0 {
            let kept = text.floor_char_boundary(capacity - 1);
            // SAFETY: `kept` is less than the capacity, and the text is the library's own, so the two do not overlap.
            unsafe {
                ptr::copy_nonoverlapping(text.as_ptr(), message.cast(), kept);
                message.add(kept).write(0);
            }
        }
        text.len()
    };
    last_failure(|failure| write(&failure.message)).unwrap_or_else(|| write(""))
}

/// The `RefusalCode` of this thread's last failure, or 0 if it had none.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_last_refusal() -> i32 {
    last_failure(|failure| failure.refusal).flatten().map_or(0, |code| code.0.into())
}

/// How many objects are open, for finding leaks.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_open_handles() -> usize {
    handles::open_count()
}

/// The library's version, such as `"0.1.0"`. The text is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn surefoot_version() -> *const c_char {
    VERSION.as_ptr().cast()
}

fn not_null(name: &str, is_null: bool) -> Outcome<()> {
    if is_null { Err(SurefootStatus::NullPointer.because(format!("`{name}` is null"))) } else { Ok(()) }
}

fn check_destination(answer: *mut c_void, capacity: usize, length: *mut usize) -> Outcome<()> {
    not_null("answer", answer.is_null() && capacity > 0)?;
    not_null("length", length.is_null())
}

/// # Safety
/// The pointers have passed `check_destination`, and have the sizes that are given.
unsafe fn deliver(waiting: &mut Answer, answer: *mut c_void, capacity: usize, length: *mut usize) -> Outcome<()> {
    // SAFETY: it is not null, and no alignment is assumed.
    unsafe { length.write_unaligned(waiting.length()?) };
    waiting.deliver(capacity, |bytes| {
        if !bytes.is_empty() {
            // SAFETY: the bytes fit, so the pointer is not null. They are the library's own, so nothing overlaps.
            unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), answer.cast(), bytes.len()) };
        }
    })
}
