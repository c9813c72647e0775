//! Giving the tweens of a new run their tracks.

use super::cursor::State;
use super::placement::{Owner, Placement};
use super::stores::Stores;
use crate::TargetId;
use crate::build::tree::{Kind, Tree};

/// How many start values a tween may remember, and a whole run (but each tween at least two).
const HISTORY_PER_TWEEN_MAX: usize = 1024;
const HISTORY_PER_RUN_MAX: usize = 65_536;

impl<T: 'static> Stores<T> {
    /// Gives each tween of a new run its track, so that playing it allocates nothing.
    pub(super) fn attach(
        &mut self,
        tree: &Tree<T>,
        states: &mut [State],
        slot: u32,
        target: TargetId,
        takes_over: bool,
    ) {
        let history_max = (HISTORY_PER_RUN_MAX / tree.size).clamp(2, HISTORY_PER_TWEEN_MAX) as u64;
        let owner = Owner { slot, part: 0 };
        let root = Placement { owner, target, stages: &[], passes: 1, passes_per_round: 1, history_max, takes_over };
        self.attach_part(tree, states, 0, root);
    }

    fn attach_part(&mut self, tree: &Tree<T>, states: &mut [State], part: usize, mut placement: Placement<'_>) {
        match &tree.kind {
            Kind::Tween(leaf) => {
                placement.owner.part = part as u32;
                placement.takes_over |= leaf.takes_over;
                states[part].track = Some(leaf.tween.attach(self, &Placement { stages: &leaf.stages, ..placement }));
            }
            Kind::Sequence(children) | Kind::Spawn(children) => {
                children.iter().for_each(|child| self.attach_part(&child.tree, states, part + child.offset, placement));
            }
            Kind::Repeat(times, child) => {
                if placement.passes > 1 {
                    placement.passes_per_round = placement.passes_per_round.saturating_mul(*times);
                }
                placement.passes = placement.passes.saturating_mul(*times);
                self.attach_part(child, states, part + 1, placement);
            }
            Kind::Scope(_, target, child) => {
                placement.target = target.unwrap_or(placement.target);
                self.attach_part(child, states, part + 1, placement);
            }
            Kind::Warp(_, child) => self.attach_part(child, states, part + 1, placement),
            Kind::Delay | Kind::Call(_) | Kind::Sampled(_) => {}
        }
    }
}
