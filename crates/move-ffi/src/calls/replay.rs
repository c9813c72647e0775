use move_nav::AnyMap;
use move_scene::{Replay, ReplayStep};

use crate::failure::Outcome;
use crate::handles::{self, Handle, Object};

type Reading<'a> = Replay<'a, AnyMap>;

self_cell::self_cell!(
    /// A replay, with the bytes that it borrows.
    pub(crate) struct Playback {
        owner: Vec<u8>,
        #[not_covariant]
        dependent: Reading,
    }
);

impl Object for Playback {
    const KIND: &'static str = "Replay";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Playback) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(crate) fn new(recording: Vec<u8>) -> Outcome<Handle> {
    handles::open(Playback::try_new(recording, |bytes| Replay::open(bytes))?)
}

pub(crate) fn next(playback: &mut Playback) -> Outcome<Option<ReplayStep>> {
    Ok(playback.with_dependent_mut(|_, replay| replay.next()).transpose()?)
}

pub(crate) fn scene(playback: &mut Playback) -> Outcome<Handle> {
    super::scene::open(playback.with_dependent(|_, replay| replay.scene().clone()))
}

pub(crate) fn entries(playback: &mut Playback) -> Outcome<u64> {
    Ok(playback.with_dependent(|_, replay| replay.entries()))
}

pub(crate) fn bytes_left(playback: &mut Playback) -> Outcome<usize> {
    Ok(playback.with_dependent(|_, replay| replay.bytes_left()))
}

pub(crate) fn keep_going(playback: &mut Playback) -> Outcome<bool> {
    Ok(playback.with_dependent_mut(|_, replay| replay.keep_going()))
}
