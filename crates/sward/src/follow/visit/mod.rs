//! Applies the rule to the records of one leaf that lie in an area.
//!
//! It is many short loops, as the scatter kernel is, in three stages: select, decide, write.

mod decision;
mod selection;
mod writing;

use super::FollowEvent;
use super::area::Area;
use super::group::{Group, OutOfStep};
use super::leaf::LEAF;
use super::verdict::Limits;
use crate::FollowMode;
use crate::Transform;
use crate::math::grid::Block;
use crate::math::simd::{Lanes, MAX_WIDTH, vectorized, with_lanes};
use crate::{Ground, Simd};
use decision::Decision;
use selection::Selection;
use writing::Writing;

/// With room to store a whole vector at the end.
const ROOM: usize = LEAF + MAX_WIDTH;

/// Working memory.
pub(super) struct Visitor {
    selection: Selection,
    decision: Decision,
    writing: Writing,
}

/// Whether anything in an area can have to leave its authored place.
pub(super) fn is_edited(ground: Option<&Ground>, limits: &Limits, area: Area) -> bool {
    let under = |ground: &Ground| Block::under(&area.rect(), ground.axes(), 0);
    limits.mode != FollowMode::Stay && ground.is_some_and(|g| g.may_be_edited(under(g)))
}

impl Visitor {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            selection: Selection::new(),
            decision: Decision::new(),
            writing: Writing::new(),
        })
    }

    /// With no ground, everything goes back to where it was authored. Says whether it wrote.
    pub(super) fn visit(
        &mut self,
        (simd, ground): (Simd, Option<&Ground>),
        group: &mut Group,
        (at, area): (usize, Area),
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<bool, OutOfStep> {
        let (leaves, limits) = (&group.tree.leaves, &group.limits);
        let (leaf, is_edited) = (&leaves[at], is_edited(ground, limits, area));
        let ground = ground.filter(|_| limits.mode != FollowMode::Stay);

        let (Self { selection, decision, writing }, kept_before) = (self, leaf.kept.len());
        let (written, moved) = with_lanes!(simd, lanes => {
            vectorized!(lanes, selection.take(lanes, leaf, area, is_edited));
            if selection.len == 0 {
                return Ok(false);
            }
            decision.make(lanes, (ground, limits), (leaf, area), selection, transforms)?;

            let leaf = &mut group.tree.leaves[at];
            let written = vectorized!(lanes, writing.write(leaf, selection, decision, transforms));
            (written, vectorized!(lanes, writing.report(group, transforms, events)))
        });

        let flipped = writing.flips.iter().try_for_each(|&(index, pose, hide)| {
            group.flip((at, index), (pose, hide), transforms, events)
        });
        let leaf = &mut group.tree.leaves[at];
        if flipped.is_ok() {
            writing.released.iter().rev().for_each(|&index| leaf.release(index));
        }
        if leaf.has_room() {
            leaf.trim();
        }
        group.kept = group.kept + leaf.kept.len() - kept_before;
        written.and(flipped).map(|()| moved || !writing.flips.is_empty())
    }
}
