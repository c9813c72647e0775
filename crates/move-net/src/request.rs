//! `MoveRequest`, by hand: prost would allocate for the path, and takes a missing `required` field for 0.

use alloc::vec::Vec;

use move_core::{Attitude, COORDINATE_MAX, Heading, JumpRequest, Request, Role, SpeedType, State};

use crate::DecodeError;
use crate::error::{check_coordinate, check_length};
use crate::wire::{
    BYTES, Malformed, Reader, VARINT, from_millis, from_whole_millis, millis, put_nested, put_number, put_varint, tag,
    unzigzag, whole_millis, zigzag,
};

const INDEX: u32 = 1;
const NOW_X: u32 = 2;
const NOW_Y: u32 = 3;
const NOW_Z: u32 = 4;
const VALUES: u32 = 5;
const NEAR_BLOCK: u32 = 6;
const ATTITUDE: u32 = 7;
const STATE: u32 = 8;
const SPEED_TYPE: u32 = 9;
const NEED_ACC: u32 = 10;
const SPEED_CHANGE: u32 = 11;
const PASS_THROUGH: u32 = 12;
const RESUME_SPEED: u32 = 13;
const REVISION: u32 = 1701;
const PROGRESS: u32 = 1702;
const BRAKE: u32 = 1703;
const FACING: u32 = 1704;
const JUMP: u32 = 1705;
const SEEN: u32 = 1706;
const ECHO: u32 = 1707;

const REQUIRED: [(u32, &str); 4] = [(INDEX, "index"), (NOW_X, "now_x"), (NOW_Y, "now_y"), (NOW_Z, "now_z")];
const VALUES_MAX: usize = 3 * Request::POINTS_MAX;

/// How to read a `MoveRequest`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequestDecoder {
    /// Refuse a path of over 96 values, instead of cutting it. Default false.
    pub strict: bool,
    /// Read fields 1701 to 1705. Turn it off if your clients use those numbers for something else. Default true.
    pub extensions: bool,
}

impl Default for RequestDecoder {
    fn default() -> Self {
        Self { strict: false, extensions: true }
    }
}

/// A request, with what only its bytes can tell.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WireRequest {
    /// What the client asks for.
    pub request: Request,
    /// The path had over 96 values, and was cut to those.
    pub truncated: bool,
    /// A bit for each field number.
    present: u16,
}

impl WireRequest {
    /// Whether the decoded bytes had this one of the fields 1 to 13, even as false or 0. An empty path is absent.
    pub fn has_field(&self, number: u32) -> bool {
        self.present.checked_shr(number).is_some_and(|bits| bits & 1 != 0)
    }
}

impl From<Request> for WireRequest {
    fn from(request: Request) -> Self {
        Self { request, ..Self::default() }
    }
}

/// Fields 1 to 13 as they came, before any is judged.
struct Fields {
    scalars: [u64; RESUME_SPEED as usize + 1],
    present: u16,
    values: [[i32; 3]; Request::POINTS_MAX],
    /// Those past the cut included.
    value_count: usize,
}

impl Fields {
    #[inline(always)]
    fn push_value(&mut self, value: u64) {
        if let Some(place) = self.values.as_flattened_mut().get_mut(self.value_count) {
            *place = value as i32;
        }
        self.value_count += 1;
    }

    #[inline(always)]
    fn int(&self, field: u32) -> Option<i32> {
        (self.present >> field & 1 != 0).then_some(self.scalars[field as usize] as i32)
    }

    #[inline(always)]
    fn flag(&self, field: u32) -> bool {
        self.scalars[field as usize] != 0
    }

    #[inline(always)]
    fn listed<T>(
        &self,
        number: u32,
        field: &'static str,
        find: fn(i32) -> Option<T>,
    ) -> Result<Option<T>, DecodeError> {
        self.int(number).map(|value| find(value).ok_or(DecodeError::UnknownValue { field, value })).transpose()
    }
}

impl RequestDecoder {
    /// Reads a bare `MoveRequest`, and allocates nothing. The result passes [`Request::validate`].
    ///
    /// The path is cut to its first 96 values before it is judged. Unknown fields are skipped.
    ///
    /// # Errors
    /// The first of these that applies: [`DecodeError::Malformed`], [`MissingField`](DecodeError::MissingField),
    /// [`UnknownValue`](DecodeError::UnknownValue), [`TooLong`](DecodeError::TooLong) if strict,
    /// [`RaggedPath`](DecodeError::RaggedPath), [`OutOfRange`](DecodeError::OutOfRange) and
    /// [`ContradictoryState`](DecodeError::ContradictoryState).
    pub fn decode(self, bytes: &[u8]) -> Result<WireRequest, DecodeError> {
        let mut fields = Fields { scalars: [0; _], present: 0, values: [[0; 3]; _], value_count: 0 };
        let mut request = Request::default();
        self.read(Reader::new(bytes), &mut fields, &mut request)?;
        self.judge(&fields, &mut request)?;
        let present = fields.present | u16::from(fields.value_count > 0) << VALUES;
        Ok(WireRequest { request, truncated: fields.value_count > VALUES_MAX, present })
    }

    /// Extensions go straight into `request`.
    #[inline(always)]
    fn read(self, mut reader: Reader<'_>, fields: &mut Fields, request: &mut Request) -> Result<(), Malformed> {
        while !reader.is_empty() {
            let found = reader.tag()?;
            match (found >> 3, found & 7) {
                (VALUES, VARINT) => {
                    fields.push_value(reader.varint()?);
                    while reader.eat(tag(VALUES, VARINT) as u8) {
                        fields.push_value(reader.varint()?);
                    }
                }
                (VALUES, BYTES) => {
                    let mut packed = reader.nested()?;
                    while !packed.is_empty() {
                        fields.push_value(packed.varint()?);
                    }
                }
                (field @ INDEX..=RESUME_SPEED, VARINT) => {
                    fields.scalars[field as usize] = reader.varint()?;
                    fields.present |= 1 << field;
                }
                _ if !self.extensions => reader.skip(found)?,
                (REVISION, VARINT) => request.revision = Some(reader.varint()? as u32),
                (PROGRESS, VARINT) => request.progress = reader.varint()? != 0,
                (BRAKE, VARINT) => request.brake = reader.varint()? != 0,
                (FACING, VARINT) => request.facing = Some(Heading(reader.varint()? as u16)),
                (SEEN, VARINT) => request.seen = Some(from_whole_millis(unzigzag(reader.varint()?))),
                (ECHO, VARINT) => request.is_echo = reader.varint()? != 0,
                (JUMP, BYTES) => merge_jump(reader.nested()?, request.jump.get_or_insert_default())?,
                _ => reader.skip(found)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn judge(self, fields: &Fields, request: &mut Request) -> Result<(), DecodeError> {
        if let Some(&(_, field)) = REQUIRED.iter().find(|(number, _)| fields.int(*number).is_none()) {
            return Err(DecodeError::MissingField { field });
        }
        request.role = fields.listed(INDEX, "index", Role::from_number)?.unwrap_or_default();
        request.gait.attitude = fields.listed(ATTITUDE, "move_attitude", Attitude::from_number)?;
        request.gait.state = fields.listed(STATE, "move_state", State::from_number)?;
        request.gait.speed_type = fields.listed(SPEED_TYPE, "move_speed_type", SpeedType::from_number)?;

        if self.strict {
            check_length("values", fields.value_count, VALUES_MAX)?;
        }
        let count = fields.value_count.min(VALUES_MAX);
        if !count.is_multiple_of(3) {
            return Err(DecodeError::RaggedPath { count });
        }
        for (coordinate, &(number, field)) in request.position.iter_mut().zip(&REQUIRED[1..]) {
            *coordinate = check_coordinate(field, (fields.scalars[number as usize] as i32).into())?;
        }
        let path = &fields.values[..count / 3];
        check_coordinates("values", path.as_flattened())?;
        request.path.try_extend_from_slice(path).expect("the path was cut to fit");
        if let Some(jump) = &request.jump {
            check_coordinates("jump", &jump.to)?;
        }
        if let Some(speed) = fields.int(RESUME_SPEED) {
            let negative = |_| DecodeError::OutOfRange { field: "jump_resume_speed", value: speed.into() };
            request.resume_speed = Some(speed.try_into().map_err(negative)?);
        }

        request.near_block = fields.flag(NEAR_BLOCK);
        request.accelerate = fields.flag(NEED_ACC);
        request.acknowledge = fields.flag(SPEED_CHANGE);
        request.pass_through = fields.int(PASS_THROUGH);
        contradiction(request).map_or(Ok(()), |what| Err(DecodeError::ContradictoryState { what }))
    }
}

#[inline(always)]
fn check_coordinates(field: &'static str, values: &[i32]) -> Result<(), DecodeError> {
    // A pass with no early exit vectorises. The culprit is sought only if there is one.
    if values.iter().fold(true, |is_good, value| is_good & (-COORDINATE_MAX..=COORDINATE_MAX).contains(value)) {
        return Ok(());
    }
    values.iter().try_for_each(|&value| check_coordinate(field, value.into()).map(drop))
}

/// Puts into words what [`Request::validate`] calls a contradictory state.
#[inline(always)]
fn contradiction(request: &Request) -> Option<&'static str> {
    let (has_path, has_jump) = (!request.path.is_empty(), request.jump.is_some());
    match request.gait.state {
        _ if has_path && has_jump => Some("a jump with a path"),
        Some(State::Stop) if has_path || has_jump => Some("a stop with a path or a jump"),
        Some(State::Stop) | None => request.resume_speed.map(|_| "`jump_resume_speed` without a moving state"),
        Some(_) if has_path || has_jump || request.near_block => None,
        Some(_) => Some("a moving state with no path and no `near_block`"),
    }
}

#[inline(never)]
fn merge_jump(mut reader: Reader<'_>, jump: &mut JumpRequest) -> Result<(), Malformed> {
    while !reader.is_empty() {
        let found = reader.tag()?;
        match (found >> 3, found & 7) {
            (axis @ 1..=3, VARINT) => jump.to[axis as usize - 1] = unzigzag(reader.varint()? & 0xffff_ffff) as i32,
            (4, VARINT) => jump.duration = from_millis(reader.varint()? as u32),
            (5, VARINT) => jump.height = reader.varint()? as u32,
            _ => reader.skip(found)?,
        }
    }
    Ok(())
}

/// Appends a bare `MoveRequest`. Flags that are false are left out, and the path is packed.
///
/// A jump's duration is rounded down to milliseconds, and a resume speed saturates at `i32::MAX`.
pub fn encode_request(request: &Request, out: &mut Vec<u8>) {
    let int = |value: i32| i64::from(value) as u64;
    put_number(out, INDEX, int(request.role.number()));
    for (field, coordinate) in (NOW_X..=NOW_Z).zip(request.position) {
        put_number(out, field, int(coordinate));
    }
    if !request.path.is_empty() {
        put_nested(out, VALUES, |out| {
            request.path.as_flattened().iter().for_each(|&value| put_varint(out, int(value)))
        });
    }
    let flag = |is_set: bool| is_set.then_some(1);
    let optional = [
        (NEAR_BLOCK, flag(request.near_block)),
        (ATTITUDE, request.gait.attitude.map(|attitude| int(attitude.number()))),
        (STATE, request.gait.state.map(|state| int(state.number()))),
        (SPEED_TYPE, request.gait.speed_type.map(|speed_type| int(speed_type.number()))),
        (NEED_ACC, flag(request.accelerate)),
        (SPEED_CHANGE, flag(request.acknowledge)),
        (PASS_THROUGH, request.pass_through.map(int)),
        (RESUME_SPEED, request.resume_speed.map(|speed| int(speed.try_into().unwrap_or(i32::MAX)))),
        (REVISION, request.revision.map(u64::from)),
        (PROGRESS, flag(request.progress)),
        (BRAKE, flag(request.brake)),
        (FACING, request.facing.map(|heading| heading.0.into())),
        (SEEN, request.seen.map(|seen| zigzag(whole_millis(seen)))),
        (ECHO, flag(request.is_echo)),
    ];
    for (field, value) in optional {
        if let Some(value) = value {
            put_number(out, field, value);
        }
    }
    if let Some(jump) = &request.jump {
        let [x, y, z] = jump.to.map(zigzag);
        let values = [x, y, z, millis(jump.duration).into(), jump.height.into()];
        put_nested(out, JUMP, |out| (1..).zip(values).for_each(|(field, value)| put_number(out, field, value)));
    }
}
