//! What earlier releases stored still opens, and plays on to the same positions.
//!
//! A file in `fixtures` is never written again. To add some, add a script or a form, and run the ignored tests.

mod coverage;
mod damage;
mod forms;
mod growth;
mod parties;
mod playing;
mod scripts;

use std::fs;
use std::path::PathBuf;

use cbor4ii::core::Value;

const VERSIONS: [u16; 2] = [1, 2];

fn path_of(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/stored/fixtures", name].iter().collect()
}

fn read(name: &str) -> Vec<u8> {
    fs::read(path_of(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn read_text(name: &str) -> String {
    String::from_utf8(read(name)).unwrap().replace("\r\n", "\n")
}

/// The names of the fixtures that end in `suffix`, without it.
fn stems(suffix: &str) -> Vec<String> {
    let names = fs::read_dir(path_of("")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let mut stems: Vec<_> = names.filter_map(|name| Some(name.strip_suffix(suffix)?.to_owned())).collect();
    assert!(!stems.is_empty(), "no fixture ends in {suffix}");
    stems.sort();
    stems
}

fn write_if_missing(name: &str, contents: impl AsRef<[u8]>) {
    if !path_of(name).exists() {
        fs::write(path_of(name), contents).unwrap();
    }
}

/// The entries of a whole recording, each with the eight bytes before it.
fn frames(recording: &[u8]) -> Vec<&[u8]> {
    let mut rest = &recording[6..];
    let mut frames = Vec::new();
    while let Some(&length) = rest.first_chunk() {
        frames.push(rest.split_off(..8 + u32::from_le_bytes(length) as usize).unwrap());
    }
    frames
}

fn decode(cbor: &[u8]) -> Value {
    cbor4ii::serde::from_slice(cbor).unwrap()
}

/// What a save of version 2 holds.
fn contents(save: &[u8]) -> Value {
    decode(&save[6..save.len() - 4])
}

/// What the entries of a recording of version 2 hold.
fn entries(recording: &[u8]) -> Vec<Value> {
    frames(recording).into_iter().map(|frame| decode(&frame[8..frame.len() - 4])).collect()
}
