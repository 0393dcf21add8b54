//! Applies the rule to the records of one leaf that lie in an area.
//!
//! It is many short loops, as the scatter kernel is. Most of the time would otherwise go in
//! waiting for the host's transforms, so the loops that write also fetch those of the next leaf.

mod decision;
mod selection;

use super::area::{Area, point_at};
use super::group::{Group, OutOfStep};
use super::leaf::{Kept, LEAF, Leaf, slot_in};
use super::transform::Pose;
use super::verdict::Limits;
use super::{FollowEvent, FollowMode, Reason, Transform};
use crate::grid::Block;
use crate::simd::{Lanes, MAX_WIDTH, prefetch, vectorized, with_lanes};
use crate::{Ground, Simd};
use decision::{Decision, WAITS};
use selection::Selection;

/// With room to store a whole vector at the end.
const ROOM: usize = LEAF + MAX_WIDTH;

/// A leaf, and its part of an area.
pub(super) type Part = (usize, Area);

/// Working memory.
pub(super) struct Visitor {
    selection: Selection,
    upcoming: Selection,
    decision: Decision,
    /// The slots of the shown instances that have moved.
    moved: [u32; LEAF],
    /// Records to hide or to restore: the index, where it last stood, and any reason to hide.
    flips: Vec<(usize, Pose, Option<Reason>)>,
    /// Records that need their side entries no more, rising.
    released: Vec<usize>,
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
            upcoming: Selection::new(),
            decision: Decision::new(),
            moved: [0; _],
            flips: Vec::with_capacity(LEAF),
            released: Vec::with_capacity(LEAF),
        })
    }

    /// With no ground, everything goes back to where it was authored. Says whether it wrote.
    pub(super) fn visit(
        &mut self,
        (simd, ground): (Simd, Option<&Ground>),
        group: &mut Group,
        ((at, area), next): (Part, Option<Part>),
        transforms: &mut [Transform],
        events: &mut Vec<FollowEvent>,
    ) -> Result<bool, OutOfStep> {
        let (leaves, limits) = (&group.tree.leaves, &group.limits);
        let (leaf, is_edited) = (&leaves[at], is_edited(ground, limits, area));
        let ground = ground.filter(|_| limits.mode != FollowMode::Stay);
        next.inspect(|&(next, _)| leaves[next].prefetch());
        with_lanes!(simd, lanes => {
            vectorized!(lanes, self.selection.take(lanes, leaf, area, is_edited));
            if self.selection.len == 0 {
                return Ok(false);
            }
            self.decision.make(lanes, (ground, limits), (leaf, area), &self.selection, transforms);
            self.upcoming.len = 0;
            if let Some((next, area)) = next {
                vectorized!(lanes, self.upcoming.take(lanes, &leaves[next], area, is_edited));
            }
        });

        self.flips.clear();
        self.released.clear();
        let (kept_before, told) = (leaf.kept.len(), events.len());
        let (moved, written) = self.write(group, at, transforms);
        self.report(moved, group, transforms, events);
        let flipped = self.flips.iter().try_for_each(|&(index, pose, hide)| {
            group.flip((at, index), (pose, hide), transforms, events)
        });
        let leaf = &mut group.tree.leaves[at];
        if flipped.is_ok() {
            self.released.iter().rev().for_each(|&index| leaf.release(index));
        }
        if leaf.has_room() {
            leaf.trim();
        }
        group.kept = group.kept + leaf.kept.len() - kept_before;
        written.and_then(|wrote| flipped.map(|()| wrote || events.len() > told))
    }

    /// Returns how many shown instances moved, and whether any other did.
    fn write(
        &mut self,
        Group { tree, changed, survey, .. }: &mut Group,
        leaf: usize,
        transforms: &mut [Transform],
    ) -> (usize, Result<bool, OutOfStep>) {
        let Self { selection, upcoming, decision, moved, flips, released } = self;
        let leaf = &mut tree.leaves[leaf];
        let first_plain = selection.before(leaf.kept.len());
        let (mut count, mut wrote_others) = (0, false);
        for at in 0..selection.len.min(LEAF) {
            prefetch(transforms, slot_in(upcoming.words[at]));
            let (word, code, rise) = (selection.words[at], decision.codes[at], decision.rises[at]);
            let (mut index, slot) = (selection.indices[at] as usize, slot_in(word));
            let transform = &mut transforms[slot];
            let (old, rotation) = (transform.pose(), decision.rotations[at]);
            let authored = if at < first_plain { leaf.kept[index].authored.y } else { old.y };
            let new = Pose { y: authored + f64::from(rise), rotation };
            // A hidden record's word is negative.
            let stays_shown = code == 0 && word >= 0;
            if (stays_shown && new == old) || code == WAITS {
                continue;
            }

            if point_at(transform.on_plane()) != leaf.records[index].point {
                return (count, Err(OutOfStep));
            }
            let mark = new.mark(transform.id);
            if at < first_plain {
                let kept = &mut leaf.kept[index];
                if kept.mark != old.mark(transform.id) {
                    return (count, Err(OutOfStep));
                }
                kept.mark = mark;
                if rise == 0.0 && code == 0 && new == kept.authored && index >= leaf.anchors.len() {
                    released.push(index);
                }
            } else {
                index = keep(leaf, index, Kept { authored: old, mark }, selection.len - at);
            }
            transform.set_pose(new);

            if stays_shown {
                moved[count % LEAF] = slot as u32;
                count += 1;
                continue;
            }
            if new != old {
                changed.add(slot);
                survey.include(1, new.y);
                wrote_others = true;
            }
            if (code != 0) != (word < 0) {
                flips.push((index, old, Reason::from_code(code)));
            }
        }
        let rest = upcoming.words.get(selection.len..upcoming.len).unwrap_or_default();
        rest.iter().for_each(|&word| prefetch(transforms, slot_in(word)));
        (count, Ok(wrote_others))
    }

    fn report(
        &self,
        count: usize,
        Group { owner, changed, survey, .. }: &mut Group,
        transforms: &[Transform],
        events: &mut Vec<FollowEvent>,
    ) {
        let (moved, owner, mut grown) = (&self.moved[..count], *owner, *survey);
        changed.add_all(moved);
        events.extend(moved.iter().map(|&slot| {
            let transform = transforms[slot as usize];
            grown.include(1, transform.position[1]);
            FollowEvent::Moved { owner, slot, transform }
        }));
        *survey = grown;
    }
}

/// Gives a record a side entry, with room for as many as may follow in this visit.
#[inline(always)]
fn keep(leaf: &mut Leaf, index: usize, kept: Kept, at_most: usize) -> usize {
    if leaf.kept.len() == leaf.kept.capacity() {
        leaf.kept.reserve_exact(at_most);
    }
    leaf.keep(index, kept)
}
