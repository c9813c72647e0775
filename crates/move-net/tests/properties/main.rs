//! Decoding undoes encoding, the hand-written code agrees with prost, and no bytes make a decoder panic.

mod strategies;

use move_core::{Request, UpdateView};
use move_net::{
    ClientMessage, Fault, Framer, RequestDecoder, ServerMessage, UpdateEncoder, decode_update, encode_request,
    encode_update, write_frame,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use prost::Message;

#[allow(dead_code, unreachable_pub, clippy::all)]
mod proto {
    include!("../../src/generated/surefoot.rs");
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes);
    bytes
}

fn only_frame(mut stream: &[u8]) -> Vec<u8> {
    let frame = Framer::new(usize::MAX).next_frame(&mut stream).unwrap().unwrap().to_vec();
    assert!(stream.is_empty());
    frame
}

fn damage() -> impl Strategy<Value = Vec<(Index, Option<u8>)>> {
    vec(any::<(Index, Option<u8>)>(), 0..3)
}

/// Replaces or removes some bytes.
fn damaged(mut bytes: Vec<u8>, damage: &[(Index, Option<u8>)]) -> Vec<u8> {
    for (place, byte) in damage {
        if !bytes.is_empty() {
            let place = place.index(bytes.len());
            bytes.splice(place..=place, *byte);
        }
    }
    bytes
}

/// What prost should find in the bytes of `request`, with false flags left out.
fn as_proto(request: &Request) -> proto::MoveRequest {
    let ([now_x, now_y, now_z], flag) = (request.position, |is_set: bool| is_set.then_some(true));
    proto::MoveRequest {
        seen_ms: request.seen.map(|seen| seen.as_micros() / 1000),
        echo: request.is_echo.then_some(true),
        index: request.role.number(),
        now_x,
        now_y,
        now_z,
        values: request.path.as_flattened().to_vec(),
        near_block: flag(request.near_block),
        move_attitude: request.gait.attitude.map(|it| it.number()),
        move_state: request.gait.state.map(|it| it.number()),
        move_speed_type: request.gait.speed_type.map(|it| it.number()),
        need_acc: flag(request.accelerate),
        speed_change: flag(request.acknowledge),
        pass_through_param: request.pass_through,
        jump_resume_speed: request.resume_speed.map(|speed| speed as i32),
        revision: request.revision,
        progress: flag(request.progress),
        brake: flag(request.brake),
        facing: request.facing.map(|heading| heading.0.into()),
        jump: request.jump.map(|jump| proto::JumpRequest {
            to_x: Some(jump.to[0]),
            to_y: Some(jump.to[1]),
            to_z: Some(jump.to[2]),
            duration_ms: Some(jump.duration.as_millis() as u32),
            height: Some(jump.height),
        }),
    }
}

/// Removes the differences that a `Request` does not keep.
fn normalised(mut wire: proto::MoveRequest) -> proto::MoveRequest {
    wire.values.truncate(96);
    for flag in [&mut wire.near_block, &mut wire.need_acc, &mut wire.speed_change, &mut wire.progress, &mut wire.brake]
    {
        flag.take_if(|is_set| !*is_set);
    }
    wire.facing = wire.facing.map(|facing| facing & 0xffff);
    if let Some(jump) = &mut wire.jump {
        [&mut jump.to_x, &mut jump.to_y, &mut jump.to_z].into_iter().for_each(|it| _ = it.get_or_insert(0));
        [&mut jump.duration_ms, &mut jump.height].into_iter().for_each(|it| _ = it.get_or_insert(0));
    }
    wire
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_request_decodes_exactly_when_it_is_valid(request in strategies::request()) {
        let expected = request.validate().map(|()| request.clone()).map_err(|_| Fault::ContradictoryState);
        let ours = written(|out| encode_request(&request, out));
        prop_assert_eq!(proto::MoveRequest::decode(&ours[..])?, as_proto(&request));
        for bytes in [ours, as_proto(&request).encode_to_vec()] {
            let decoded = RequestDecoder::default().decode(&bytes);
            prop_assert_eq!(&decoded.map(|wire| wire.request).map_err(|error| error.fault()), &expected);
        }
    }

    /// prost refuses a little more than Google's parsers do, such as a known field of the wrong type.
    #[test]
    fn what_prost_reads_we_read_alike(parts in vec(strategies::request(), 1..3), damage in damage()) {
        let bytes = damaged(parts.iter().flat_map(|part| as_proto(part).encode_to_vec()).collect(), &damage);
        match (RequestDecoder::default().decode(&bytes), proto::MoveRequest::decode(&bytes[..])) {
            (Ok(ours), Ok(theirs)) => {
                prop_assert_eq!(ours.request.validate(), Ok(()));
                prop_assert_eq!(ours.truncated, theirs.values.len() > 96);
                prop_assert_eq!(ours.has_field(10), theirs.need_acc.is_some());
                prop_assert_eq!(as_proto(&ours.request), normalised(theirs));
            }
            // The exception is a tag or a length padded past 5 bytes, which prost takes.
            (Err(error), Ok(_)) => prop_assert!(error.fault() != Fault::Malformed || error.to_string().contains("5 bytes")),
            (_, Err(_)) => {}
        }
    }

    #[test]
    fn client_messages_survive(message in strategies::client_message()) {
        let frame = only_frame(&written(|out| message.write_frame(out)));
        prop_assert!(proto::ClientMessage::decode(&frame[..])?.kind.is_some());
        let decoded = match ClientMessage::decode(&frame, RequestDecoder::default())? {
            Some(ClientMessage::Request(wire)) => Some(wire.request.into()),
            other => other,
        };
        prop_assert_eq!(decoded, Some(message));
    }

    #[test]
    fn server_messages_survive_also_through_prost(message in strategies::server_message()) {
        let frame = only_frame(&written(|out| message.write_frame(out)));
        let rewritten = proto::ServerMessage::decode(&frame[..])?.encode_to_vec();
        prop_assert_eq!(ServerMessage::decode(&rewritten)?, Some(message.clone()));
        prop_assert_eq!(ServerMessage::decode(&frame)?, Some(message));
    }

    #[test]
    fn a_damaged_update_is_refused_or_is_a_sound_one(update in strategies::update(), damage in damage()) {
        let bytes = damaged(written(|out| encode_update(&update, out)), &damage);
        if let Ok(decoded) = decode_update(&bytes) {
            let again = decode_update(&written(|out| encode_update(&decoded, out)))?;
            let places = |update: &move_core::Update| -> Vec<_> {
                update.entered.iter().chain(&update.changed).map(|it| (it.movement.from, it.movement.course.clone())).collect()
            };
            prop_assert_eq!(places(&again), places(&decoded));
        }
    }

    #[test]
    fn the_shared_encoder_gives_the_plain_encoder_s_bytes(
        tables in vec(vec(strategies::sighting(), 0..6), 1..4),
        views in vec((vec(0..7u32, 0..5), vec(0..7u32, 0..5), strategies::notices()), 1..4),
        now in strategies::instant(),
    ) {
        // One table changes in place at one instant, so only `tick` can tell the encoder of it.
        let (mut encoder, mut sightings) = (UpdateEncoder::default(), Vec::with_capacity(6));
        for table in &tables {
            sightings.clone_from(table);
            let mut tick = encoder.tick();
            for (entered, changed, notices) in &views {
                let mut view = UpdateView::default();
                (view.now, view.notices, view.sightings) = (now, notices, &sightings);
                (view.left, view.entered, view.changed) = (changed, entered, changed);
                let update = view.to_update();
                prop_assert_eq!(written(|out| tick.encode(&view, out)), written(|out| encode_update(&update, out)));
                let message = ServerMessage::Update(update);
                prop_assert_eq!(written(|out| tick.write_frame(&view, out)), written(|out| message.write_frame(out)));
            }
        }
    }

    #[test]
    fn frames_survive_any_split(frames in vec(vec(any::<u8>(), 0..=200), 0..6), sizes in vec(1..300usize, 1..8)) {
        let stream = written(|out| frames.iter().for_each(|frame| write_frame(frame, out)));
        let (mut framer, mut found, mut rest) = (Framer::new(200), Vec::new(), &stream[..]);
        for size in sizes.iter().cycle().take(stream.len()) {
            let mut piece = rest.split_off(..rest.len().min(*size)).unwrap();
            while let Some(frame) = framer.next_frame(&mut piece)? {
                found.push(frame.to_vec());
            }
        }
        prop_assert!(framer.is_between_frames());
        prop_assert_eq!(found, frames);
    }
}
