//! Raw bytes into the framer and the decoders of both directions, and the hand-written decoder against prost's.

use move_core::Request;
use move_net::{
    ClientMessage, DecodeError, Fault, FrameError, Framer, RequestDecoder, ServerMessage, decode_update,
    encode_request, encode_update,
};
use prost::Message;

use crate::tally;

#[allow(dead_code, unreachable_pub, clippy::all)]
mod proto {
    include!("../../move-net/src/generated/surefoot.rs");
}

const FRAME_BYTES_MAX: usize = 600;

/// Reads the bytes as a stream, as a bare request, as a bare update, and as a message in each direction.
pub fn wire(bytes: &[u8]) {
    let faults = Fault::ALL.iter().filter(|&&fault| fault != Fault::Other).map(|fault| fault.name());
    tally::expect(faults.chain(["bad_frame"]));
    let whole = frames(bytes, usize::MAX);
    let piece = 1 + bytes.last().map_or(0, |&last| usize::from(last % 16));
    assert_eq!(whole, frames(bytes, piece), "a stream gives the same frames however it is split");
    whole.1.iter().for_each(|_| tally::count("bad_frame"));
    request(bytes);
    update(bytes);
    messages(bytes);
}

fn frames(stream: &[u8], piece: usize) -> (Vec<Vec<u8>>, Option<FrameError>) {
    let (mut framer, mut frames) = (Framer::new(FRAME_BYTES_MAX), Vec::new());
    for mut piece in stream.chunks(piece) {
        while let Some(frame) = framer.next_frame(&mut piece).transpose() {
            match frame {
                Ok(frame) => frames.push(frame.to_vec()),
                Err(error) => return (frames, Some(error)),
            }
        }
    }
    assert!(frames.iter().all(|frame| frame.len() <= FRAME_BYTES_MAX));
    (frames, None)
}

fn counted<T>(result: Result<T, DecodeError>) -> Option<T> {
    result.inspect_err(|error| tally::count(error.fault().name())).ok()
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(&mut bytes);
    bytes
}

fn request(bytes: &[u8]) {
    let (ours, theirs) = (RequestDecoder::default().decode(bytes), proto::MoveRequest::decode(bytes));
    trace!("ours: {ours:?}\nprost's: {theirs:?}");
    if let (Err(DecodeError::Malformed { what, .. }), Ok(_)) = (&ours, &theirs) {
        // Google's parsers refuse a tag or a length that is padded past 5 bytes, and prost does not.
        assert!(what.contains("5 bytes"), "prost reads what we call malformed: {what}");
    }
    let Some(ours) = counted(ours) else { return };
    if ours.truncated {
        tally::count(Fault::PathCut.name());
    }
    assert_eq!(ours.request.validate(), Ok(()));
    let encoded = written(|out| encode_request(&ours.request, out));
    let again = RequestDecoder::default().decode(&encoded).map(|wire| wire.request);
    assert_eq!(again.as_ref(), Ok(&ours.request), "decoding undoes encoding");
    // prost refuses a little more than Google's parsers do, such as a known field of the wrong type.
    if let Ok(theirs) = theirs {
        assert_eq!(ours.truncated, theirs.values.len() > 3 * Request::POINTS_MAX);
        let ours = proto::MoveRequest::decode(&encoded[..]).expect("prost reads what we write");
        assert_eq!(normalised(ours), normalised(theirs), "prost reads the same");
    }
}

/// Removes the differences that a `Request` does not keep.
fn normalised(mut wire: proto::MoveRequest) -> proto::MoveRequest {
    wire.values.truncate(3 * Request::POINTS_MAX);
    for flag in [&mut wire.near_block, &mut wire.need_acc, &mut wire.speed_change, &mut wire.progress, &mut wire.brake]
    {
        flag.get_or_insert(false);
    }
    wire.facing = wire.facing.map(|facing| facing & 0xffff);
    if let Some(jump) = &mut wire.jump {
        [&mut jump.to_x, &mut jump.to_y, &mut jump.to_z].into_iter().for_each(|field| _ = field.get_or_insert(0));
        [&mut jump.duration_ms, &mut jump.height].into_iter().for_each(|field| _ = field.get_or_insert(0));
    }
    wire
}

/// The first encoding may drop what has no meaning, such as the start of a rest. After that, nothing changes.
fn update(bytes: &[u8]) {
    let Some(update) = counted(decode_update(bytes)) else { return };
    trace!("{update:?}");
    let once = written(|out| encode_update(&update, out));
    let again = decode_update(&once).expect("what was decoded can be sent on");
    assert_eq!(written(|out| encode_update(&again, out)), once, "decoding undoes encoding");
}

fn messages(bytes: &[u8]) {
    let only_frame = |stream: Vec<u8>| Framer::new(usize::MAX).next_frame(&mut &stream[..]).unwrap().unwrap().to_vec();
    match counted(ClientMessage::decode(bytes, RequestDecoder::default())).flatten() {
        None | Some(ClientMessage::Request(_)) => {}
        Some(message) => {
            let frame = only_frame(written(|out| message.write_frame(out)));
            assert_eq!(ClientMessage::decode(&frame, RequestDecoder::default()), Ok(Some(message)));
        }
    }
    match counted(ServerMessage::decode(bytes)).flatten() {
        None | Some(ServerMessage::Update(_)) => {}
        Some(message) => {
            let frame = only_frame(written(|out| message.write_frame(out)));
            assert_eq!(ServerMessage::decode(&frame), Ok(Some(message)));
        }
    }
}
