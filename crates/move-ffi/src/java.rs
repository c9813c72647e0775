//! The entry points of the Java class `dev.surefoot.Native`. Each is its C counterpart on direct byte buffers.
//!
//! Java alone calls these, with the thread's own `JNIEnv` and with buffers that no other thread uses.
#![allow(unsafe_code, reason = "a foreign caller passes pointers")]

use std::ffi::c_void;
use std::ptr;

use jni_sys::{JNIEnv, jclass, jint, jlong, jobject};

use crate::boundary::guard;
use crate::c;
use crate::failure::SurefootStatus;

/// The bits of a result that hold the status. The length is above them.
const STATUS_BITS: u32 = 8;

/// The memory of a direct buffer. Any other has none.
///
/// # Safety
/// `env` is the calling thread's, and `buffer` is null or a reference that is valid in it.
unsafe fn memory(env: *mut JNIEnv, buffer: jobject) -> (*mut c_void, usize) {
    if buffer.is_null() {
        return (ptr::null_mut(), 0);
    }
    // SAFETY: every JVM since 1.4 has these two functions, which take any object.
    let (address, capacity) = unsafe {
        let functions = &(**env).v1_4;
        ((functions.GetDirectBufferAddress)(env, buffer), (functions.GetDirectBufferCapacity)(env, buffer))
    };
    (address, if address.is_null() { 0 } else { usize::try_from(capacity).unwrap_or(0) })
}

fn result(status: SurefootStatus, length: usize) -> jlong {
    ((length as jlong) << STATUS_BITS) | status as jlong
}

/// `request` holds the method's name, a zero byte, and from `start` to `end` the arguments.
#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_surefoot_Native_call(
    env: *mut JNIEnv,
    _: jclass,
    object: jlong,
    request: jobject,
    start: jint,
    end: jint,
    answer: jobject,
) -> jlong {
    // SAFETY: the JVM passes both to this call.
    let ((request, size), (answer, capacity)) = unsafe { (memory(env, request), memory(env, answer)) };
    let request = request.cast::<u8>();
    let is_inside = 0 < start && start <= end && end as usize <= size;
    // SAFETY: the byte before `start` is inside the buffer.
    if !is_inside || unsafe { request.add(start as usize - 1).read() } != 0 {
        return result(guard(|_| Err(SurefootStatus::BadArgument.because("the request is no direct buffer"))), 0);
    }
    let mut length = 0;
    // SAFETY: the name ends in a zero byte, the arguments are inside the buffer, and the answer has its capacity.
    let status = unsafe {
        let arguments = request.add(start as usize).cast();
        c::surefoot_call(
            object as u64,
            request.cast(),
            arguments,
            (end - start) as usize,
            answer,
            capacity,
            &mut length,
        )
    };
    result(status, length)
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_surefoot_Native_takeAnswer(env: *mut JNIEnv, _: jclass, answer: jobject) -> jlong {
    let mut length = 0;
    // SAFETY: the JVM passes the buffer to this call, and it has the capacity that the JVM gives.
    let status = unsafe {
        let (answer, capacity) = memory(env, answer);
        c::surefoot_take_answer(answer, capacity, &mut length)
    };
    result(status, length)
}

#[unsafe(no_mangle)]
unsafe extern "system" fn Java_dev_surefoot_Native_lastError(env: *mut JNIEnv, _: jclass, message: jobject) -> jint {
    // SAFETY: as for an answer.
    let length = unsafe {
        let (message, capacity) = memory(env, message);
        c::surefoot_last_error(message.cast(), capacity)
    };
    jint::try_from(length).unwrap_or(jint::MAX)
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_surefoot_Native_dropAnswer(_: *mut JNIEnv, _: jclass) {
    c::surefoot_drop_answer();
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_surefoot_Native_lastRefusal(_: *mut JNIEnv, _: jclass) -> jint {
    c::surefoot_last_refusal()
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_surefoot_Native_close(_: *mut JNIEnv, _: jclass, object: jlong) -> jint {
    c::surefoot_close(object as u64) as jint
}

#[unsafe(no_mangle)]
extern "system" fn Java_dev_surefoot_Native_openHandles(_: *mut JNIEnv, _: jclass) -> jlong {
    c::surefoot_open_handles() as jlong
}
