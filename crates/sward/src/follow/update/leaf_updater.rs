//! Applies the follow rule to the records of one leaf, by running the three stages in order.

use bytemuck::Zeroable;

use super::decision::{Decision, LeafContext};
use super::selection::Selection;
use super::writing::Writer;
use crate::follow::{Group, LeafPart, OutOfStep, RuleLimits};
use crate::math::FixedRect;
use crate::math::{Block, Lanes, vectorized, with_lanes};
use crate::{FollowEvent, FollowMode, Ground, Simd, Transform};

/// The scratch memory of the three stages.
pub(crate) struct LeafUpdater {
    selection: Selection,
    decision: Decision,
    writer: Writer,
}

/// Says whether an edit may move or hide anything in an area.
pub(crate) fn is_edited(ground: Option<&Ground>, limits: &RuleLimits, area: FixedRect) -> bool {
    let under = |ground: &Ground| Block::under(&area.rect(), ground.axes(), 0);
    limits.mode != FollowMode::Stay && ground.is_some_and(|g| g.may_be_edited(under(g)))
}

impl LeafUpdater {
    pub(crate) fn new() -> Box<Self> {
        let (selection, decision, writer) =
            (Selection::zeroed(), Decision::zeroed(), Writer::new());
        Box::new(Self { selection, decision, writer })
    }

    /// Updates part of a leaf, and says whether it wrote to any transform. With no ground,
    /// everything goes back to where it was authored.
    pub(crate) fn update(
        &mut self,
        simd: Simd,
        ground: Option<&Ground>,
        group: &mut Group,
        LeafPart { leaf: at, area }: LeafPart,
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<bool, OutOfStep> {
        let displaced_before = group.tree.leaves[at].displaced_count();
        group.tree.leaves[at].wake(area, transforms).ok_or(OutOfStep)?;
        let (leaves, limits) = (&group.tree.leaves, &group.limits);
        let (leaf, is_edited) = (&leaves[at], is_edited(ground, limits, area));
        let ground = ground.filter(|_| limits.mode != FollowMode::Stay);

        let Self { selection, decision, writer } = self;
        let (written, moved) = with_lanes!(simd, lanes => {
            vectorized!(lanes, selection.take(lanes, leaf, area, is_edited));
            if selection.len == 0 {
                return Ok(false);
            }
            let context = LeafContext { ground, limits, leaf, area };
            decision.make(lanes, context, selection, transforms)?;

            let leaf = &mut group.tree.leaves[at];
            let written = vectorized!(lanes, writer.write(leaf, selection, decision, transforms));
            (written, vectorized!(lanes, writer.report(group, transforms, events)))
        });

        let flipped =
            writer.flips.iter().try_for_each(|&flip| group.flip(at, flip, transforms, events));
        let leaf = &mut group.tree.leaves[at];
        if flipped.is_ok() {
            writer.released.iter().rev().for_each(|&index| leaf.release(index));
            leaf.rest(transforms);
        }
        if leaf.has_room() {
            leaf.trim();
        }
        group.displaced = group.displaced + leaf.displaced_count() - displaced_before;
        written.and(flipped).map(|()| moved || !writer.flips.is_empty())
    }
}
