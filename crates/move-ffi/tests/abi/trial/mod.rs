//! Random calls on the ABI, for the tests and for the fuzzer. It panics only if the library breaks a promise.

mod arguments;
mod schema;

use std::ffi::CString;

use arbitrary::Unstructured;
use move_ffi::{SurefootStatus, surefoot_call, surefoot_close, surefoot_last_error, surefoot_take_answer};

use arguments::Maker;
pub(crate) use schema::SCHEMA;

const CALLS_MAX: usize = 400;

/// One call, whose answer is taken in a second step if it does not fit in `capacity`.
pub(crate) fn call(object: u64, method: &str, arguments: &[u8], capacity: usize) -> Result<Vec<u8>, SurefootStatus> {
    let method = CString::new(method).unwrap();
    let mut answer = vec![0_u8; capacity];
    let mut length = 0;
    // SAFETY: every pointer has the size that is given.
    let status = unsafe {
        let buffer = answer.as_mut_ptr().cast();
        match surefoot_call(
            object,
            method.as_ptr(),
            arguments.as_ptr().cast(),
            arguments.len(),
            buffer,
            capacity,
            &mut length,
        ) {
            SurefootStatus::ShortBuffer => {
                assert!(length > capacity);
                answer.resize(length, 0);
                surefoot_take_answer(answer.as_mut_ptr().cast(), length, &mut length)
            }
            status => status,
        }
    };
    answer.truncate(length);
    if status == SurefootStatus::Ok { Ok(answer) } else { Err(status) }
}

pub(crate) fn last_error() -> String {
    let mut message = vec![0_u8; 1024];
    // SAFETY: the buffer has that size.
    let length = unsafe { surefoot_last_error(message.as_mut_ptr().cast(), message.len()) };
    message.truncate(length);
    String::from_utf8_lossy(&message).into_owned()
}

/// Returns the methods that succeeded.
pub(crate) fn play(bytes: &[u8]) -> Vec<&'static str> {
    let is_tracing = std::env::var_os("SUREFOOT_TRACE").is_some();
    let mut maker = Maker::new(Unstructured::new(bytes));
    let mut reached = Vec::new();
    for _ in 0..CALLS_MAX {
        let Some(method) = maker.method() else { break };
        let object = maker.object(method.service);
        let arguments = maker.arguments(method);
        let answer = call(object, method.name, &arguments, maker.pick(&[4096, 0, 7]));
        if is_tracing {
            eprintln!(
                "{} on {object} with {arguments:02x?}: {:?}",
                method.name,
                answer.as_ref().map_err(|_| last_error())
            );
        }
        match answer {
            Ok(answer) => {
                reached.push(method.name);
                maker.keep(method, answer);
            }
            Err(status) => {
                let is_a_bug = matches!(status, SurefootStatus::Panicked | SurefootStatus::AnswerWaiting);
                assert!(!is_a_bug && !last_error().is_empty(), "{}: {status:?}: {}", method.name, last_error());
            }
        }
        if maker.one_in(100) {
            surefoot_close(maker.object(""));
        }
    }
    for &(_, handle) in &maker.handles {
        surefoot_close(handle);
        assert_eq!(surefoot_close(handle), SurefootStatus::BadHandle);
    }
    reached
}
