#![no_main]

#[allow(dead_code, unused_imports, reason = "move-ffi's tests use the rest")]
#[path = "../../crates/move-ffi/tests/abi/trial/mod.rs"]
mod trial;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    trial::play(bytes);
});
