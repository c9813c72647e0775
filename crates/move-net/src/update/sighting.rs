//! Sightings as runs of plain numbers. `update.proto` gives the layout.

use alloc::format;
use alloc::vec::Vec;

use move_core::{Course, Flight, Gait, Heading, Sighting, UnitId, Walk};

use super::age::start_from_age;
use super::notice::{easing_or_default, gait_or_default, hold_or_root, kind_or_dash};
use crate::DecodeError;
use crate::error::{check_coordinate, check_length};
use crate::wire::{from_millis, millis, put_varint, unzigzag, whole_millis, zigzag};

// A rest's flags fit in one byte, and a walk's in two.
const COURSE: u32 = 0b11;
const WALK: u32 = 1;
const FLIGHT: u32 = 2;
const FACING: u32 = 1 << 2;
const WANDERING: u32 = 1 << 3;
const GAIT: u32 = 1 << 4;
const AGE: u32 = 1 << 5;
const SPEED: u32 = 1 << 6;
const TARGET: u32 = 1 << 7;
const RATE: u32 = 1 << 8;
const BRAKE: u32 = 1 << 9;
const BRAKE_IS_RATE: u32 = 1 << 10;
const LEAD: u32 = 1 << 11;
const COUNT: u32 = 1 << 12;
const HEIGHT: u32 = 1 << 13;
const NEAR_BLOCK: u32 = 1 << 14;
const MOUNT: u32 = 1 << 15;
const HOLD: u32 = 1 << 16;
const CARRIER: u32 = 1 << 17;
const PASS_THROUGH: u32 = 1 << 18;
const LATER: u32 = 1 << 19;
/// The first two numbers behind [`LATER`].
const FACES: u32 = 1 << 20;

/// The points after the start.
fn points(course: &Course) -> &[[i32; 3]] {
    match course {
        Course::Walk(walk) => &walk.path[..walk.path.len().min(Walk::POINTS_MAX)],
        Course::Flight(flight) => core::slice::from_ref(&flight.to),
        _ => &[],
    }
}

fn flags(Sighting { look, movement, .. }: &Sighting, age_ms: i64) -> u32 {
    let bit = |flag: u32, is_set: bool| flag * u32::from(is_set);
    let course = match &movement.course {
        Course::Walk(walk) => {
            WALK | bit(AGE, age_ms != 0)
                | bit(SPEED, walk.speed != 0)
                | bit(TARGET, walk.target != walk.speed)
                | bit(RATE, walk.rate != 0)
                | bit(if walk.brake_rate == walk.rate { BRAKE_IS_RATE } else { BRAKE }, walk.brake_rate != 0)
                | bit(LEAD, walk.lead_distance != 0 || !walk.lead_duration.is_zero())
                | bit(COUNT, walk.path.len() != 1)
        }
        Course::Flight(_) => FLIGHT | bit(AGE, age_ms != 0),
        _ => 0,
    };
    course
        | bit(FACING, movement.facing.is_some())
        | bit(HEIGHT, movement.from[1] != 0 || points(&movement.course).iter().any(|point| point[1] != 0))
        | bit(WANDERING, look.wandering)
        | bit(GAIT, look.gait != Gait::default())
        | bit(NEAR_BLOCK, look.near_block)
        | bit(MOUNT, look.mount.is_some())
        | bit(HOLD, look.hold.is_some())
        | bit(CARRIER, look.carrier.is_some())
        | bit(PASS_THROUGH, look.pass_through.is_some())
        | bit(LATER | FACES, look.faces.is_some())
}

struct Writer<'a> {
    out: &'a mut Vec<u8>,
    flags: u32,
    last_point: [i32; 3],
}

impl Writer<'_> {
    #[inline(always)]
    fn put(&mut self, value: impl Into<u64>) {
        put_varint(self.out, value.into());
    }

    #[inline(always)]
    fn put_if(&mut self, flag: u32, value: impl Into<u64>) {
        if self.flags & flag != 0 {
            self.put(value);
        }
    }

    #[inline(always)]
    fn step_to(&mut self, point: [i32; 3]) {
        let [dx, dy, dz] = [0, 1, 2].map(|axis| zigzag(i64::from(point[axis]) - i64::from(self.last_point[axis])));
        self.put(dx);
        self.put(dz);
        self.put_if(HEIGHT, dy);
        self.last_point = point;
    }
}

/// Appends all that a changed sighting has: under 600 bytes.
pub(super) fn put(out: &mut Vec<u8>, sighting: &Sighting, now_ms: i64) {
    let Sighting { unit, look, movement, .. } = sighting;
    let age_ms = now_ms - whole_millis(movement.start);
    let flags = flags(sighting, age_ms);
    let (gait, points) = (look.gait, points(&movement.course));

    let mut writer = Writer { out, flags, last_point: [0; 3] };
    writer.put(unit.slot);
    writer.put(flags);
    writer.step_to(movement.from);
    writer.put_if(FACING, movement.facing.unwrap_or_default().0);
    writer.put_if(GAIT, (gait.state.number() + 8 * gait.speed_type.number() + 32 * gait.attitude.number()) as u32);
    writer.put_if(MOUNT, look.mount.unwrap_or(0));
    writer.put_if(HOLD, look.hold.map_or(0, |hold| hold.number()));
    writer.put_if(CARRIER, look.carrier.unwrap_or(0));
    writer.put_if(PASS_THROUGH, zigzag(look.pass_through.unwrap_or(0)));
    writer.put_if(AGE, zigzag(age_ms));
    match &movement.course {
        Course::Walk(walk) => {
            writer.put_if(SPEED, walk.speed);
            writer.put_if(TARGET, walk.target);
            writer.put_if(RATE, walk.rate);
            writer.put_if(BRAKE, walk.brake_rate);
            writer.put_if(LEAD, walk.lead_distance);
            writer.put_if(LEAD, millis(walk.lead_duration));
            writer.put_if(COUNT, points.len() as u64);
        }
        Course::Flight(flight) => {
            writer.put(flight.kind.number() as u32);
            writer.put(flight.easing.number() as u32);
            writer.put(millis(flight.duration));
            writer.put(millis(flight.cut));
            writer.put(zigzag(flight.height));
        }
        _ => {}
    }
    points.iter().for_each(|&point| writer.step_to(point));
    if let Some(faced) = look.faces {
        [2, faced.slot, faced.generation].into_iter().for_each(|number| writer.put(number));
    }
}

/// Appends what an entering sighting has besides.
pub(super) fn put_identity(out: &mut Vec<u8>, sighting: &Sighting) {
    put_varint(out, sighting.unit.generation.into());
    put_varint(out, sighting.tag.into());
}

pub(super) fn read_all(numbers: &[u64], now_ms: i64, is_entering: bool) -> Result<Vec<Sighting>, DecodeError> {
    let (mut reader, mut sightings) = (Reader { numbers, flags: 0, last_point: [0; 3] }, Vec::new());
    while !reader.numbers.is_empty() {
        let mut sighting = reader.sighting(now_ms)?;
        if is_entering {
            (sighting.unit.generation, sighting.tag) = (reader.next("generation")?, reader.next("tag")?);
        }
        sightings.push(sighting);
    }
    Ok(sightings)
}

struct Reader<'a> {
    numbers: &'a [u64],
    flags: u32,
    last_point: [i32; 3],
}

impl Reader<'_> {
    fn next<T: TryFrom<u64>>(&mut self, field: &'static str) -> Result<T, DecodeError> {
        let Some(&number) = self.numbers.split_off_first() else {
            return Err(DecodeError::Mismatch(format!("a sighting ends before its `{field}`")));
        };
        T::try_from(number).map_err(|_| DecodeError::OutOfRange { field, value: number.try_into().unwrap_or(i64::MAX) })
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn next_if<T: TryFrom<u64>>(&mut self, flag: u32, field: &'static str) -> Result<Option<T>, DecodeError> {
        self.has(flag).then(|| self.next(field)).transpose()
    }

    fn step(&mut self) -> Result<[i32; 3], DecodeError> {
        let (dx, dz, dy) = (self.next("x")?, self.next("z")?, self.next_if(HEIGHT, "y")?.unwrap_or(0));
        for ((coordinate, step), field) in self.last_point.iter_mut().zip([dx, dy, dz]).zip(["x", "y", "z"]) {
            *coordinate = check_coordinate(field, unzigzag(step).saturating_add((*coordinate).into()))?;
        }
        Ok(self.last_point)
    }

    fn sighting(&mut self, now_ms: i64) -> Result<Sighting, DecodeError> {
        let signed = |number: u32| unzigzag(number.into()) as i32;
        let mut sighting = Sighting::default();
        let Sighting { unit, look, movement, .. } = &mut sighting;
        unit.slot = self.next("slot")?;
        // Flags of later versions may be anywhere above ours.
        (self.flags, self.last_point) = (self.next::<u64>("flags")? as u32, [0; 3]);
        movement.from = self.step()?;
        movement.facing = self.next_if(FACING, "facing")?.map(Heading);
        if let Some(gait) = self.next_if::<u32>(GAIT, "gait")? {
            look.gait = gait_or_default(gait / 32, gait % 8, gait / 8 % 4);
        }
        (look.wandering, look.near_block) = (self.has(WANDERING), self.has(NEAR_BLOCK));
        look.mount = self.next_if(MOUNT, "mount")?;
        look.hold = self.next_if(HOLD, "hold")?.and_then(hold_or_root);
        look.carrier = self.next_if(CARRIER, "carrier")?;
        look.pass_through = self.next_if(PASS_THROUGH, "pass_through_param")?.map(signed);

        let start = start_from_age(now_ms, self.next_if(AGE, "age")?.map_or(0, unzigzag));
        match self.flags & COURSE {
            WALK => (movement.start, movement.course) = (start, Course::Walk(self.walk()?)),
            FLIGHT => {
                let mut flight = Flight::default();
                flight.kind = kind_or_dash(self.next("kind")?);
                flight.easing = easing_or_default(self.next("easing")?);
                flight.duration = from_millis(self.next("duration_ms")?);
                flight.cut = from_millis(self.next("cut_ms")?);
                flight.height = signed(self.next("height")?);
                flight.to = self.step()?;
                (movement.start, movement.course) = (start, Course::Flight(flight));
            }
            _ => {}
        }
        let mut later = self.next_if::<u64>(LATER, "n")?.unwrap_or(0);
        if self.has(FACES) && later >= 2 {
            look.faces = Some(UnitId { slot: self.next("faced slot")?, generation: self.next("faced generation")? });
            later -= 2;
        }
        for _ in 0..later {
            self.next::<u64>("numbers to skip")?;
        }
        Ok(sighting)
    }

    fn walk(&mut self) -> Result<Walk, DecodeError> {
        let mut walk = Walk::default();
        walk.speed = self.next_if(SPEED, "speed")?.unwrap_or(0);
        walk.target = self.next_if(TARGET, "target")?.unwrap_or(walk.speed);
        walk.rate = self.next_if(RATE, "rate")?.unwrap_or(0);
        walk.brake_rate = self.next_if(BRAKE, "brake")?.unwrap_or(if self.has(BRAKE_IS_RATE) { walk.rate } else { 0 });
        walk.lead_distance = self.next_if(LEAD, "lead_distance")?.unwrap_or(0);
        walk.lead_duration = from_millis(self.next_if(LEAD, "lead_ms")?.unwrap_or(0));
        let count = self.next_if::<u32>(COUNT, "count")?.unwrap_or(1) as usize;
        check_length("path", count, Walk::POINTS_MAX)?;
        walk.path.reserve_exact(count);
        for _ in 0..count {
            walk.path.push(self.step()?);
        }
        Ok(walk)
    }
}
