//! Single cases: the generated code, bad bytes, later versions, sizes and allocation.

use move_core::{
    Attitude, Cause, Course, FlightKind, Gait, Hold, Instant, Notice, RefusalCode, Request, Role, Sighting, State,
    UnitId, Update, UpdateView, Walk,
};
use move_net::{
    ClientMessage, DecodeError, Fault, FrameError, Framer, Goodbye, Join, Reason, RequestDecoder, ServerMessage,
    UpdateEncoder, decode_update, encode_request, encode_update,
};
use prost::Message;

#[allow(dead_code, unreachable_pub, clippy::all)]
mod proto {
    include!("../src/generated/surefoot.rs");
}

#[test]
fn codes_have_the_names_of_the_proto_files() {
    fn check<E: TryFrom<i32>>(ours: impl Iterator<Item = (i32, &'static str)>, name: fn(&E) -> &'static str) {
        let theirs = (0..100).filter_map(|number| Some((number, name(&E::try_from(number).ok()?).to_lowercase())));
        assert_eq!(
            ours.map(|(number, name)| (number, name.to_owned())).collect::<Vec<_>>(),
            theirs.collect::<Vec<_>>()
        );
    }
    check(Reason::ALL.iter().map(|&it| (it as i32, it.name())), proto::goodbye::Reason::as_str_name);
    check(Fault::ALL.iter().map(|&it| (it as i32, it.name())), proto::complaint::Fault::as_str_name);
    check(Cause::ALL.iter().map(|it| (it.number(), it.name())), proto::correction::Cause::as_str_name);
    check(FlightKind::ALL.iter().map(|it| (it.number(), it.name())), proto::flight::Kind::as_str_name);
    check(move_core::Easing::ALL.iter().map(|it| (it.number(), it.name())), proto::flight::Easing::as_str_name);
}

fn stop_then(more: &[u8]) -> Vec<u8> {
    [&[0x08, 0, 0x10, 1, 0x18, 2, 0x20, 3, 0x40, 0], more].concat()
}

#[test]
fn a_long_path_is_cut_and_reported_or_refused() {
    let values = (0..100).collect();
    let bytes = proto::MoveRequest { values, move_state: Some(2), ..Default::default() }.encode_to_vec();
    let mut decoder = RequestDecoder::default();
    let cut = decoder.decode(&bytes).unwrap();
    assert_eq!((cut.truncated, cut.request.path.last()), (true, Some(&[93, 94, 95])));
    decoder.strict = true;
    assert_eq!(decoder.decode(&bytes), Err(DecodeError::TooLong { field: "values", length: 100, limit: 96 }));
}

#[test]
fn errors_name_the_place() {
    let message = |bytes: &[u8]| RequestDecoder::default().decode(bytes).unwrap_err().to_string();
    assert_eq!(message(&stop_then(&[0x2a, 2, 1, 0x80])), "not protobuf at byte 13: the bytes end inside a field");
    assert_eq!(message(&[0x08, 0, 0x10, 1, 0x20, 3]), "the required field `now_y` is absent");
    assert_eq!(message(&stop_then(&[0x38, 4])), "`move_attitude` has no value 4");
}

#[test]
fn groups_must_match_and_may_nest_a_hundred_deep() {
    let decode = |more: &[u8]| RequestDecoder::default().decode(&stop_then(more)).map_err(|error| error.fault()).err();
    let nested = |depth| [vec![0x73; depth], vec![0x74; depth]].concat();
    assert_eq!(decode(&nested(100)), None);
    for bad in [&nested(101)[..], &nested(100_000), &[0x73], &[0x74], &[0x73, 0x7c]] {
        assert_eq!(decode(bad), Some(Fault::Malformed));
    }
}

#[test]
fn a_known_field_of_the_wrong_type_is_unknown() {
    let decoded = RequestDecoder::default().decode(&stop_then(&[0x15, 9, 9, 9, 9, 0x32, 1, 1])).unwrap();
    assert_eq!((decoded.request.position, decoded.has_field(6)), ([1, 2, 3], false));
}

#[test]
fn extensions_can_be_left_to_the_game() {
    let bytes = stop_then(&[0xca, 0x6a, 1, 0xff, 0xa8, 0x6a, 7]);
    let mut decoder = RequestDecoder::default();
    assert_eq!(decoder.decode(&bytes).unwrap_err().fault(), Fault::Malformed);
    decoder.extensions = false;
    assert_eq!(decoder.decode(&bytes), decoder.decode(&stop_then(&[])));
}

#[test]
fn a_bad_length_ends_the_stream_before_its_body_comes() {
    let mut framer = Framer::new(127);
    let error = Err(FrameError::TooLong { length: 128, limit: 127 });
    assert_eq!(framer.next_frame(&mut &[0x80, 1][..]), error);
    assert_eq!(framer.next_frame(&mut &[1, 1][..]), error);
    assert_eq!(Framer::new(usize::MAX).next_frame(&mut &[0x80; 5][..]), Err(FrameError::BadLength));
}

fn unframe(stream: &[u8]) -> Vec<u8> {
    Framer::new(4096).next_frame(&mut &stream[..]).unwrap().unwrap().to_vec()
}

#[test]
fn texts_are_cut_and_tokens_refused_when_too_long() {
    let mut stream = Vec::new();
    ServerMessage::Goodbye(Goodbye::new(Reason::Flood, "路".repeat(100))).write_frame(&mut stream);
    let cut = ServerMessage::Goodbye(Goodbye::new(Reason::Flood, "路".repeat(85)));
    assert_eq!(ServerMessage::decode(&unframe(&stream)), Ok(Some(cut)));

    let (mut join, mut stream) = (Join::default(), Vec::new());
    join.token = "x".repeat(2049);
    ClientMessage::Join(join).write_frame(&mut stream);
    let error = ClientMessage::decode(&unframe(&stream), RequestDecoder::default()).unwrap_err();
    assert_eq!(error, DecodeError::TooLong { field: "token", length: 2049, limit: 2048 });
}

#[test]
fn messages_and_notices_of_a_later_server_do_no_harm() {
    use proto::notice::Kind;
    assert_eq!(ServerMessage::decode(&[0x7a, 1, 0xff]), Ok(None));
    assert_eq!(
        ServerMessage::decode(&[0x22, 2, 8, 99]),
        Ok(Some(ServerMessage::Goodbye(Goodbye::new(Reason::Other, ""))))
    );

    let pace = |attitude| proto::GaitPace {
        gait: Some(proto::Gait { attitude, state: 2, speed_type: 0 }),
        ..Default::default()
    };
    let status = proto::Status { gaits: vec![pace(9), pace(2)], hold: 17, ..Default::default() };
    let correction = proto::Correction { cause: 50, movement: Some(Default::default()), ..Default::default() };
    let notices = [
        (7, Some(Kind::Released(proto::Released {}))),
        (0, None),
        (0, Some(Kind::Status(status))),
        (0, Some(Kind::Correction(correction))),
        (1, Some(Kind::Refused(proto::Refusal { code: 500, hold: 0 }))),
    ];
    let notices = notices.map(|(index, kind)| proto::Notice { index, kind }).into();
    let bytes = [proto::Update { notices, ..Default::default() }.encode_to_vec(), vec![0x78, 1]].concat();

    let update = decode_update(&bytes).unwrap();
    let [(_, Notice::Status(status)), (_, Notice::Correction(correction)), refused] = &update.notices[..] else {
        panic!("{update:?}")
    };
    assert_eq!(status.gaits.iter().map(|pace| pace.gait.attitude).collect::<Vec<_>>(), [Attitude::Ride]);
    assert_eq!((status.hold, correction.cause), (Some(Hold::Root), Cause::Forced));
    assert_eq!(refused, &(Role::Pet, Notice::Refused(RefusalCode(500).into())));
}

fn decode_changed(numbers: &[u64]) -> Result<Vec<Sighting>, DecodeError> {
    let wire = proto::Update { now_ms: 1000, changed: numbers.to_vec(), ..Default::default() };
    decode_update(&wire.encode_to_vec()).map(|update| update.changed)
}

#[test]
fn sightings_of_a_later_server_do_no_harm() {
    let unknown_course_and_attitude = [5, 3 | 1 << 4 | 1 << 19 | 1 << 40, 20, 39, 1 + 32 * 9, 2, 111, 222];
    let sightings = decode_changed(&[&unknown_course_and_attitude[..], &[6, 0, 0, 0]].concat()).unwrap();
    assert_eq!(sightings.iter().map(|sighting| sighting.unit.slot).collect::<Vec<_>>(), [5, 6]);
    assert_eq!((sightings[0].movement.from, &sightings[0].movement.course), ([10, 0, -20], &Course::Rest));
    assert_eq!(sightings[0].look.gait, Gait::default().with(State::Walk));
}

#[test]
fn bad_sightings_are_refused() {
    let fault = |numbers: &[u64]| decode_changed(numbers).unwrap_err().fault();
    assert_eq!(fault(&[5, 0, 0]), Fault::Malformed);
    assert_eq!(fault(&[5, 1 << 19, 0, 0, u64::MAX]), Fault::Malformed);
    assert_eq!(fault(&[1 << 32, 0, 0, 0]), Fault::OutOfRange);
    assert_eq!(fault(&[5, 1, 2_000_000_000, 0, 2, 0]), Fault::OutOfRange);
    assert_eq!(fault(&[5, 1 | 1 << 12, 0, 0, 33]), Fault::TooLong);
}

fn one_leg(slot: u32) -> Sighting {
    let (mut sighting, mut walk) = (Sighting::default(), Walk::default());
    (walk.path, walk.target, walk.rate, walk.brake_rate) = (vec![[25_950, 0, 30_450]], 600, 1200, 1200);
    sighting.unit = UnitId::new(slot);
    sighting.movement.from = [25_050, 0, 31_050];
    sighting.movement.start = Instant::from_millis(970);
    sighting.movement.course = Course::Walk(walk);
    sighting
}

/// The numbers are worked out from the comment in `update.proto`. Peers in other languages depend on them.
#[test]
fn one_leg_has_the_documented_layout_and_takes_19_bytes() {
    let (mut update, mut bytes) = (Update::default(), Vec::new());
    (update.now, update.changed) = (Instant::from_millis(1000), vec![one_leg(12_000)]);
    encode_update(&update, &mut bytes);
    let flags = 1 | 1 << 5 | 1 << 7 | 1 << 8 | 1 << 10;
    let numbers = proto::Update::decode(&bytes[..]).unwrap().changed;
    assert_eq!(numbers, [12_000, flags, 50_100, 62_100, 60, 600, 1200, 1800, 1199]);
    assert_eq!(bytes.len(), 3 + 2 + 19);
}

#[test]
fn decoding_a_request_allocates_nothing() {
    let (request, mut bare, mut stream) = (Request::run([1, 2, 3], &[[-4, 5, 6]; 32]), Vec::new(), Vec::new());
    encode_request(&request, &mut bare);
    ClientMessage::from(request.clone()).write_frame(&mut stream);
    let counted = allocation_counter::measure(|| {
        assert_eq!(RequestDecoder::default().decode(&bare).unwrap().request, request);
        assert!(RequestDecoder::default().decode(&bare[..20]).is_err());
        let mut framer = Framer::new(4096);
        let frame = framer.next_frame(&mut &stream[..]).unwrap().unwrap();
        assert!(matches!(ClientMessage::decode(frame, RequestDecoder::default()), Ok(Some(ClientMessage::Request(_)))));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_steady_tick_of_updates_allocates_nothing() {
    let (sightings, slots): (Vec<_>, Vec<_>) = (0..500).map(|slot| (one_leg(slot), slot)).unzip();
    let (mut encoder, mut out) = (UpdateEncoder::default(), Vec::new());
    let mut tick = |millis| {
        let (mut tick, mut view) = (encoder.tick(), UpdateView::default());
        for near in slots.windows(40) {
            (view.now, view.sightings) = (Instant::from_millis(millis), &sightings);
            (view.left, view.entered, view.changed) = (&near[..5], &near[5..10], &near[10..]);
            out.clear();
            tick.write_frame(&view, &mut out);
        }
    };
    tick(1000);
    assert_eq!(allocation_counter::measure(|| tick(1010)).count_total, 0);
}
