//! `decode`: typical requests through our decoder and through prost's.
//!
//! Ours also checks required fields, ranges and the state. prost only parses.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use move_core::Request;
use move_net::RequestDecoder;
use prost::Message;

#[allow(dead_code, clippy::all)]
mod proto {
    include!("../../crates/move-net/src/generated/surefoot.rs");
}

/// Enough that the branch predictor cannot learn them.
const COUNT: usize = 4096;

/// Paths of 1 to 32 points on a map 51,200 wide, unpacked, as existing clients send them.
fn payloads() -> Vec<Vec<u8>> {
    let mut state = 1u64;
    let mut below = |limit: u64| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state >> 33) % limit) as i32
    };
    let mut payload = || {
        let points = 1 + below(Request::POINTS_MAX as u64);
        let request = proto::MoveRequest {
            now_x: below(51_200),
            now_y: below(300),
            now_z: below(51_200),
            values: (0..points).flat_map(|_| [below(51_200), below(300), below(51_200)]).collect(),
            move_state: Some(1 + below(2)),
            need_acc: Some(below(2) == 1),
            ..Default::default()
        };
        request.encode_to_vec()
    };
    (0..COUNT).map(|_| payload()).collect()
}

fn checksum(position: [i32; 3], values: &[i32], state: Option<i32>) -> i64 {
    position.iter().chain(values).chain(&state).map(|&value| i64::from(value)).sum()
}

fn ours(bytes: &[u8]) -> i64 {
    let decoded = RequestDecoder::default().decode(bytes);
    let request = &black_box(&decoded).as_ref().expect("a valid request").request;
    checksum(request.position, request.path.as_flattened(), request.gait.state.map(|state| state.number()))
}

fn rival(bytes: &[u8]) -> i64 {
    let decoded = proto::MoveRequest::decode(bytes);
    let request = black_box(&decoded).as_ref().expect("a valid request");
    checksum([request.now_x, request.now_y, request.now_z], &request.values, request.move_state)
}

fn decode(criterion: &mut Criterion) {
    let payloads = payloads();
    assert!(payloads.iter().all(|bytes| ours(bytes) == rival(bytes)), "both sides read the same");

    let mut group = criterion.benchmark_group("decode");
    group.throughput(Throughput::Elements(COUNT as u64));
    group.bench_function("ours", |bencher| bencher.iter(|| payloads.iter().map(|bytes| ours(bytes)).sum::<i64>()));
    group.bench_function("rival", |bencher| bencher.iter(|| payloads.iter().map(|bytes| rival(bytes)).sum::<i64>()));
    group.finish();
}

criterion_group!(benches, decode);
criterion_main!(benches);
