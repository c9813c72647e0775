//! Version 2 can grow, and is safe to read whatever it holds.

use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::*;
use crate::{Attributes, Context, Instant, Move, OpenGround, Point, Rules, UnitId};

fn walker() -> Mover {
    let mut mover = Mover::new(UnitId::new(3), Instant::ZERO, Point::ZERO, Attributes::from_speed(600)).unwrap();
    let mut events = Vec::new();
    let cx = &mut Context::new(&OpenGround, &mut events);
    mover.give_control(cx, Rules::default()).unwrap();
    mover.walk(cx, &Move::to([900, 0, 0])).unwrap();
    mover.advance_to(cx, Instant::from_millis(500));
    mover
}

/// A saved unit as a later release might have it, with one more field.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct LaterUnit {
    id: v2::Id,
    now: Instant,
    #[serde(default)]
    stamina: Vec<(u32, Duration)>,
    timer: Instant,
    edition: u32,
    body: v2::Body,
    pace: v2::Pace,
    judge: Option<v2::Judge>,
}

#[test]
fn a_field_can_be_added_and_each_release_reads_the_other() {
    let old_bytes = walker().save();
    let mut later = FORMAT.open::<v1::Unit, LaterUnit>(&old_bytes).unwrap();
    assert_eq!(later.stamina, []);
    assert_eq!(later.now, Instant::from_millis(500));

    later.stamina.push((70, Duration::from_secs(2)));
    let new_bytes = FORMAT.seal(&later);
    assert_eq!(FORMAT.open::<v1::Unit, LaterUnit>(&new_bytes), Ok(later));
    let restored = Mover::restore(&new_bytes).unwrap();
    assert_eq!(restored.position(), Point::new(300, 0, 0));
    assert_eq!(restored.save(), old_bytes);
}

#[test]
fn a_variant_or_a_version_from_a_later_release_says_so() {
    #[derive(Serialize)]
    struct Climber {
        mode: &'static str,
    }
    let error = Mover::restore(&FORMAT.seal(&Climber { mode: "climb" })).unwrap_err();
    assert_eq!(error, RestoreError::UnknownContents { what: "the layout" });
    assert!(error.to_string().starts_with("a later release wrote this"));

    let mut bytes = walker().save();
    bytes[4] = 3;
    let error = Mover::restore(&bytes).unwrap_err();
    assert_eq!(error, RestoreError::UnknownVersion { found: 3, newest: 2 });
    assert!(error.to_string().starts_with("a later release wrote this"));
}

#[test]
fn endless_depth_and_false_lengths_are_refused() {
    let huge = |major: u8| [&[major | 27][..], &[0x7f; 8]].concat();
    let large = |major: u8| vec![major | 26, 0x7f, 0xff, 0xff, 0xff];
    let mut values = Vec::new();
    // Arrays, open arrays, open maps, tags and open byte strings, each inside the last.
    values.extend([0x81, 0x9f, 0xbf, 0xc1, 0x5f].map(|opener| vec![opener; 1_000_000]));
    // Byte strings, texts, arrays and maps that claim more than there is.
    values.extend([0x40, 0x60, 0x80, 0xa0].into_iter().flat_map(|major| [huge(major), large(major)]));
    for value in values {
        // As the whole, as a field that is not known, and as a list that is.
        for before in [&b""[..], b"\xa1\x65later", b"\xa1\x64body\xa1\x64past"] {
            let read = cbor::read::<v2::Unit>(&[before, &value].concat(), "it");
            assert_eq!(read, Err(RestoreError::Invalid { what: "it" }), "{:x}", value[0]);
        }
    }
}

#[test]
fn numbers_that_no_real_unit_has_are_refused_by_name() {
    let fault = |change: fn(&mut v2::Unit)| {
        let mut stored = walker().store();
        change(&mut stored);
        Mover::load(stored).err()
    };
    assert_eq!(fault(|_| {}), None);
    assert_eq!(fault(|unit| unit.body.motion.path.clear()), Some("the motion"));
    assert_eq!(fault(|unit| unit.body.motion.path[1].0 = i64::MIN), Some("the motion"));
    assert_eq!(fault(|unit| unit.body.motion.path[1].0 += 1), Some("the motion"));
    assert_eq!(fault(|unit| unit.body.next_node = 9), Some("the motion"));
    assert_eq!(fault(|unit| unit.pace.in_force.speed = u32::MAX), Some("the pace"));
    assert_eq!(fault(|unit| unit.judge.as_mut().unwrap().legal.from = i64::MAX), Some("the control"));
    assert_eq!(fault(|unit| unit.judge.as_mut().unwrap().legal.rate = 5), Some("the control"));
}
