//! The answers of the hot reads. They are in the machine's byte order, and never change.

use bytemuck::{NoUninit, bytes_of};

/// What a byte of a pose holds when it does not apply.
pub const SUREFOOT_NONE: u8 = 255;
/// A flag of a pose: it runs on the spot against a wall.
pub const SUREFOOT_POSE_NEAR_BLOCK: u8 = 1;
/// A flag of a pose: it has a mount or a vehicle.
pub const SUREFOOT_POSE_MOUNTED: u8 = 2;
/// A flag of a pose: something keeps it from moving.
pub const SUREFOOT_POSE_HELD: u8 = 4;
/// A flag of a pose: it is a passenger.
pub const SUREFOOT_POSE_CARRIED: u8 = 8;

/// `Scene.Positions` answers with one of these for each slot. An empty slot has the origin.
#[derive(Debug, Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub struct SurefootPosition {
    /// Along a map's rows.
    pub x: f64,
    /// Up.
    pub y: f64,
    /// Down a map's columns.
    pub z: f64,
}

/// `Scene.DrainEvents` answers with a run of these. Each is followed by its `EventKind` message, and then by
/// padding up to a multiple of 8 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, NoUninit)]
#[repr(C)]
pub struct SurefootEvent {
    /// When, in microseconds.
    pub at: i64,
    /// The unit's slot.
    pub slot: u32,
    /// The unit's generation.
    pub generation: u32,
    /// The field number of its case in `EventKind`.
    pub kind: u32,
    /// The bytes of the message, without the padding.
    pub length: u32,
}

/// `Scene.Publish` answers with a run of these. Each is followed by a client's bytes, and then by padding up to a
/// multiple of 8 bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, NoUninit)]
#[repr(C)]
pub struct SurefootUpdate {
    /// The client's slot.
    pub slot: u32,
    /// The client's generation.
    pub generation: u32,
    /// The client's bytes, without the padding.
    pub length: u64,
}

/// `Client.Poses` answers with one of these for each unit that is to be drawn. `Client.Pose` has the rest of its look.
#[derive(Debug, Clone, Copy, PartialEq, NoUninit)]
#[repr(C)]
pub struct SurefootPose {
    /// Where to draw it.
    pub position: SurefootPosition,
    /// Over the ground, in units per second.
    pub speed: f64,
    /// The unit's slot.
    pub slot: u32,
    /// The unit's generation.
    pub generation: u32,
    /// The host's number for it.
    pub tag: u32,
    /// The model of its mount, with the flag `SUREFOOT_POSE_MOUNTED`.
    pub mount: u32,
    /// In 65,536ths of a turn from +z towards +x.
    pub facing: u16,
    /// An `Attitude`.
    pub attitude: u8,
    /// The `State` of its gait, which it keeps at rest.
    pub state: u8,
    /// A `SpeedType`.
    pub speed_type: u8,
    /// A `FlightKind`, or `SUREFOOT_NONE`.
    pub flight: u8,
    /// Its `Role` if the client controls it, or `SUREFOOT_NONE`.
    pub role: u8,
    /// Any of the `SUREFOOT_POSE_` flags.
    pub flags: u8,
}

/// Appends a head, a body and the padding. The head is made last, from the body.
pub(crate) fn push_record<H: NoUninit>(
    out: &mut Vec<u8>,
    body: impl FnOnce(&mut Vec<u8>),
    head: impl FnOnce(&[u8]) -> H,
) {
    let head_start = out.len();
    let body_start = head_start + size_of::<H>();
    out.resize(body_start, 0);
    body(out);
    let head = head(&out[body_start..]);
    out[head_start..body_start].copy_from_slice(bytes_of(&head));
    out.resize(out.len().next_multiple_of(8), 0);
}
