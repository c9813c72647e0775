//! Prints typical messages as bytes, with their sizes.

use std::time::Duration;

use move_core::{Course, Heading, Instant, Request, Sighting, UnitId, Update, Walk};
use move_net::{encode_request, encode_update};

const NOW: Instant = Instant::from_millis(3_600_000);

fn main() {
    let mut request = Request::run([25_050, 0, 31_050], &[[25_950, 0, 30_450]]);
    request.revision = Some(1);
    let mut bytes = Vec::new();
    encode_request(&request, &mut bytes);
    show("a request of one leg", &bytes);

    let mut update = Update::default();
    update.now = NOW;
    let mut empty = Vec::new();
    encode_update(&update, &mut empty);
    show("an empty update", &empty);

    let mut rest = Sighting::default();
    rest.unit = UnitId::new(12_000);
    rest.movement.from = request.position;
    rest.movement.facing = Some(Heading(22_500));

    let mut walk = Walk::default();
    (walk.path, walk.speed, walk.target) = (request.path.to_vec(), 600, 600);
    let cruising = walking(&rest, &walk);
    (walk.speed, walk.rate, walk.brake_rate) = (0, 1200, 1200);
    let ramping = walking(&rest, &walk);

    for (name, sighting) in [("a rest", rest), ("one leg", cruising), ("one leg with both ramps", ramping)] {
        update.changed = vec![sighting];
        bytes.clear();
        encode_update(&update, &mut bytes);
        // The list's tag and length are paid once for all its sightings.
        show(&format!("a sighting of {name}"), &bytes[empty.len() + 2..]);
    }
}

fn walking(rest: &Sighting, walk: &Walk) -> Sighting {
    let mut sighting = rest.clone();
    sighting.movement.facing = None;
    sighting.movement.start = NOW - Duration::from_millis(30);
    sighting.movement.course = Course::Walk(walk.clone());
    sighting
}

fn show(name: &str, bytes: &[u8]) {
    let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    println!("{name:<40}{:>3} bytes  {hex}", bytes.len());
}
