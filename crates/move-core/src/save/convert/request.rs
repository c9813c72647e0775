//! Requests and ids, which recordings hold too.

use crate::save::v2;
use crate::{GaitParts, Request, UnitId};

impl From<UnitId> for v2::Id {
    fn from(id: UnitId) -> Self {
        Self(id.slot, id.generation)
    }
}

impl From<v2::Id> for UnitId {
    fn from(v2::Id(slot, generation): v2::Id) -> Self {
        Self { slot, generation }
    }
}

impl From<&Request> for v2::Request {
    fn from(request: &Request) -> Self {
        let Request {
            role,
            position,
            ref path,
            gait: GaitParts { attitude, state, speed_type },
            near_block,
            accelerate,
            acknowledge,
            pass_through,
            resume_speed,
            revision,
            progress,
            brake,
            jump,
            facing,
            seen,
            is_echo,
        } = *request;
        Self {
            role,
            position,
            path: path.clone(),
            attitude,
            state,
            speed_type,
            near_block,
            accelerate,
            acknowledge,
            pass_through,
            resume_speed,
            revision,
            progress,
            brake,
            jump,
            facing,
            seen,
            is_echo,
        }
    }
}

impl From<v2::Request> for Request {
    fn from(stored: v2::Request) -> Self {
        Self {
            role: stored.role,
            position: stored.position,
            path: stored.path,
            gait: GaitParts { attitude: stored.attitude, state: stored.state, speed_type: stored.speed_type },
            near_block: stored.near_block,
            accelerate: stored.accelerate,
            acknowledge: stored.acknowledge,
            pass_through: stored.pass_through,
            resume_speed: stored.resume_speed,
            revision: stored.revision,
            progress: stored.progress,
            brake: stored.brake,
            jump: stored.jump,
            facing: stored.facing,
            seen: stored.seen,
            is_echo: stored.is_echo,
        }
    }
}
