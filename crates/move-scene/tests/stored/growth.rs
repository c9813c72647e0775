//! Files of version 2 from a later release: new fields are passed over, and a new variant is named as the cause.

use cbor4ii::core::Value;
use move_core::RestoreError;
use move_nav::Grid;
use move_scene::{Replay, ReplayError, Scene};

use crate::{contents, entries, read};

fn encode(head: &[u8], value: &Value) -> Vec<u8> {
    cbor4ii::serde::to_vec(head.to_vec(), value).unwrap()
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn recording_of(entries: &[Value]) -> Vec<u8> {
    let mut bytes = b"SFRC\x02\0".to_vec();
    for entry in entries {
        let sealed = with_checksum(encode(&[], entry));
        let length = (sealed.len() as u32).to_le_bytes();
        bytes.extend(length);
        bytes.extend((!crc32fast::hash(&length)).to_le_bytes());
        bytes.extend(sealed);
    }
    bytes
}

fn text(words: &str) -> Value {
    Value::Text(words.to_owned())
}

/// Adds a field to every struct that has several. A map of one may be a variant, and a `Duration` cannot grow.
fn add_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(add_fields),
        Value::Bytes(save) if save.starts_with(b"SF") => *save = grown_save(save),
        Value::Map(fields) => {
            fields.iter_mut().for_each(|(_, value)| add_fields(value));
            if matches!(&fields[..], [(Value::Text(first), _), _, ..] if first != "secs") {
                let later = Value::Array(vec![Value::Integer(-7), Value::Map(vec![(text("deep"), Value::Null)])]);
                fields.insert(1, (text("from_a_later_release"), later));
            }
        }
        _ => {}
    }
}

fn grown_save(save: &[u8]) -> Vec<u8> {
    let mut value = contents(save);
    add_fields(&mut value);
    with_checksum(encode(&save[..6], &value))
}

#[test]
fn a_save_with_a_new_field_in_every_struct_opens_the_same() {
    let save = read("tour-mobile-v2.save");
    let grown = grown_save(&save);
    assert!(grown.len() > save.len() + 10_000);
    let [old, new] = [save, grown].map(|bytes| Scene::<Grid>::restore(&bytes).unwrap().save().unwrap());
    assert!(old == new);
}

#[test]
fn a_recording_with_a_new_field_in_every_struct_replays() {
    let mut entries = entries(&read("tour-mobile-v2.rec"));
    entries.iter_mut().for_each(add_fields);
    let grown = recording_of(&entries);
    let mut replay = Replay::<Grid>::open(&grown).unwrap();
    assert_eq!(replay.find_map(Result::err), None);
    assert_eq!(replay.entries(), entries.len() as u64);
}

fn rename(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::Text(name) if name == old => *name = new.to_owned(),
        Value::Map(fields) => {
            fields.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|it| rename(it, old, new));
        }
        _ => {}
    }
}

#[test]
fn a_replay_stops_at_an_input_or_command_from_a_later_release_and_says_so() {
    for (old, entry) in [("spawn", 1), ("special", 2)] {
        let mut entries = entries(&read("wall-v2.rec"));
        rename(&mut entries[entry], old, "climb");
        let error = Replay::<Grid>::open(&recording_of(&entries)).unwrap().find_map(Result::err).unwrap();
        let cause = RestoreError::UnknownContents { what: "an entry" };
        assert_eq!(error, ReplayError::Unreadable { entry: entry as u64, cause });
        assert!(error.to_string().contains("a later release wrote this"));
    }
}

#[test]
fn a_recording_of_a_later_version_says_so() {
    let mut bytes = read("wall-v2.rec");
    bytes[4] = 3;
    let cause = RestoreError::UnknownVersion { found: 3, newest: 2 };
    assert_eq!(Replay::<Grid>::open(&bytes).unwrap_err(), ReplayError::Unreadable { entry: 0, cause });
}
