//! The action that undoes another.

use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::tree::{Kind, Leaf, Length, Tree};
use crate::easing::Stage;
use crate::{BuildError, BuildErrorKind};

pub(super) fn reverse<T>(tree: &Arc<Tree<T>>) -> Result<Arc<Tree<T>>, BuildError> {
    let inside = |child, place: &str| reverse(child).map_err(|error| error.inside(place));
    let (place, built) = match &tree.kind {
        // A yoyo ends where it began, and is the same in both directions.
        Kind::Warp(warp, _) if matches!(warp.stage, Stage::Yoyo) => return Ok(tree.clone()),
        Kind::Delay | Kind::Call(_) | Kind::Sampled(_) => return Ok(tree.clone()),
        Kind::Tween(leaf) => {
            (leaf.name, reverse_leaf(leaf).and_then(|leaf| Tree::build(Kind::Tween(leaf), tree.length)))
        }
        Kind::Sequence(_) if tree.length == Length::Endless => ("sequence", Err(BuildErrorKind::Irreversible)),
        Kind::Sequence(children) => {
            let reversed =
                children.iter().enumerate().rev().map(|(index, child)| {
                    reverse(&child.tree).map_err(|error| error.inside(format!("sequence[{index}]")))
                });
            ("sequence", Tree::sequence(reversed.collect::<Result<_, _>>()?))
        }
        Kind::Spawn(_) => return reverse_spawn(tree),
        Kind::Repeat(times, child) => ("repeat", inside(child, "repeat")?.repeat(*times)),
        Kind::Scope(rate, target, child) => {
            let place = if target.is_some() { "on" } else { "speed" };
            (place, inside(child, place)?.scope(*rate, *target))
        }
        Kind::Warp(warp, child) => ("ease", inside(child, "ease")?.warp(warp.stage.mirrored())),
    };
    built.map_err(|kind| BuildError::new(place, kind))
}

fn reverse_leaf<T>(leaf: &Leaf<T>) -> Result<Leaf<T>, BuildErrorKind> {
    let yoyo = leaf.stages.iter().position(|stage| matches!(stage, Stage::Yoyo));
    let (outside, inside) = leaf.stages.split_at(yoyo.unwrap_or(leaf.stages.len()));
    let tween = if yoyo.is_some() { Some(leaf.tween.clone()) } else { leaf.tween.reversed() };
    Ok(Leaf {
        name: leaf.name,
        takes_over: leaf.takes_over,
        tween: tween.ok_or(BuildErrorKind::Irreversible)?,
        stages: outside.iter().map(Stage::mirrored).chain(inside.iter().cloned()).collect(),
    })
}

/// The members end together instead of starting together.
fn reverse_spawn<T>(tree: &Arc<Tree<T>>) -> Result<Arc<Tree<T>>, BuildError> {
    let here = |kind| BuildError::new("spawn", kind);
    let length = tree.length.known().ok_or_else(|| here(BuildErrorKind::UnknownDuration))?;
    let mut members = Vec::new();
    tree.collect_members(&mut members);
    for (index, member) in members.iter_mut().enumerate() {
        *member = reverse(member).map_err(|error| error.inside(format!("spawn[{index}]")))?;
        let wait = length - member.length.known().unwrap_or(length);
        if wait > 0 {
            *member = Tree::delay(wait).and_then(|wait| Tree::sequence(vec![wait, member.clone()])).map_err(here)?;
        }
    }
    Tree::spawn(members).map_err(here)
}
