//! Damage to a recording is an error, and only a real cut passes as one.

use move_core::RestoreError;
use move_nav::Grid;
use move_scene::{Replay, ReplayError};

use crate::{VERSIONS, frames, read};

/// How many bytes were left over at the end.
fn replay(bytes: &[u8]) -> Result<usize, ReplayError> {
    let mut replay = Replay::<Grid>::open(bytes)?;
    replay.try_for_each(|step| step.map(drop))?;
    Ok(replay.bytes_left())
}

fn damaged(entry: usize) -> Result<usize, ReplayError> {
    Err(ReplayError::Unreadable { entry: entry as u64, cause: RestoreError::Damaged })
}

/// Where each entry starts, and where the last ends.
fn bounds(recording: &[u8]) -> Vec<usize> {
    let mut bounds = vec![6];
    frames(recording).iter().for_each(|frame| bounds.push(bounds[bounds.len() - 1] + frame.len()));
    bounds
}

/// The entries of a small recording, up to the first whose result has since been corrected.
fn short_recording(version: u16) -> Vec<u8> {
    let mut recording = read(&format!("pursuit-v{version}.rec"));
    recording.truncate(bounds(&recording)[10]);
    recording
}

#[test]
fn every_flipped_bit_is_an_error_at_its_entry() {
    for version in VERSIONS {
        let mut bytes = read(&format!("wall-v{version}.rec"));
        let bounds = bounds(&bytes);
        for bit in 0..8 * bytes.len() {
            bytes[bit / 8] ^= 1 << (bit % 8);
            match bounds.iter().rposition(|&start| start <= bit / 8) {
                Some(entry) => assert_eq!(replay(&bytes), damaged(entry), "version {version}, bit {bit}"),
                None => assert!(replay(&bytes).is_err(), "version {version}, bit {bit} of the header"),
            }
            bytes[bit / 8] ^= 1 << (bit % 8);
        }
    }
}

#[test]
fn a_stretch_that_was_written_over_is_damage() {
    for version in VERSIONS {
        let whole = short_recording(version);
        let bounds = bounds(&whole);
        // The last of these reads as the start of a long saved scene, so only the entries after it give it away.
        let garbage = [&[0; 12][..], &[0xff; 12], b"\xff\xff\xff\x0fsum.\0\0\0\xff\xff\x7f"];
        for (entry, &start) in bounds[..bounds.len() - 2].iter().enumerate() {
            for garbage in garbage {
                let mut bytes = whole.clone();
                bytes[start..][..garbage.len()].copy_from_slice(garbage);
                assert_eq!(replay(&bytes), damaged(entry), "version {version}, {garbage:?}");
            }
        }
    }
}

#[test]
fn every_cut_after_the_first_save_replays_up_to_it() {
    for version in VERSIONS {
        let bytes = short_recording(version);
        let bounds = bounds(&bytes);
        for length in bounds[1]..=bytes.len() {
            let last_whole = bounds.iter().rfind(|&&bound| bound <= length).unwrap();
            assert_eq!(replay(&bytes[..length]), Ok(length - last_whole), "version {version}");
        }
    }
}

/// Version 1 tells a cut by reading the entry, so each kind of entry is tried.
#[test]
fn a_cut_in_any_kind_of_entry_of_version_1_is_no_damage() {
    let small = read("wall-v1.rec");
    let start = &small[..bounds(&small)[1]];
    for frame in frames(&read("tour-mobile-v1.rec")) {
        for length in 0..frame.len() {
            assert_eq!(replay(&[start, &frame[..length]].concat()), Ok(length));
        }
    }
}
