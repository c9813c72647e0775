#![no_main]

use std::path::Path;
use std::sync::LazyLock;

/// A valid file of each format.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs/assets").read_dir().expect("the folder is there");
    files.flatten().filter_map(|file| std::fs::read(file.path()).ok()).collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| move_trials::assets(bytes));

// The corpus fills up with files that do not open, so half of the inputs start again from one that does.
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, size_max: usize, seed: u32| {
    let edited = match seed % 4 {
        0 => return libfuzzer_sys::fuzzer_mutate(bytes, size, size_max),
        1 => move_trials::edit_asset(&bytes[..size], seed),
        _ => move_trials::edit_asset(&SEEDS[seed as usize / 4 % SEEDS.len()], seed),
    };
    let size = edited.len().min(size_max);
    bytes[..size].copy_from_slice(&edited[..size]);
    size
});
