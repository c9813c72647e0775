#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| move_trials::views(bytes));
