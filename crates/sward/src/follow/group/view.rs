//! What the host can read of a tracked group.

use std::ops::Range;

use crate::follow::Anchored;
use crate::follow::{Group, GroupStage};
use crate::math::FixedRect;
use crate::math::point_at;
use crate::math::{Rect, TransformSummary};
use crate::{Anchor, Transform};

/// A view of a tracked group, with what you need to draw it.
#[derive(Clone, Copy)]
pub struct GroupState<'a>(pub(crate) &'a Group);

impl<'a> GroupState<'a> {
    /// Returns how many instances are shown. They fill the first slots. If you have moved hidden
    /// instances into those slots, that is true again once the group is
    /// [registered](crate::FollowEvent::Registered).
    pub fn shown(&self) -> usize {
        self.0.shown
    }

    /// Lists the dirty ranges: the slots that the current list of events has written, in ascending
    /// order. Two ranges with at most `gap` slots between them are merged, since each upload has a
    /// fixed cost.
    pub fn changed(&self, gap: usize) -> impl Iterator<Item = Range<usize>> + use<'a> {
        self.0.changed.ranges(gap)
    }

    /// Returns the lowest and the highest corner of a box in the world that contains every
    /// instance's mesh, however it is rotated. The box grows with edits, and shrinks only when the
    /// group is registered or refreshed.
    pub fn bounds(&self) -> [[f64; 3]; 2] {
        let TransformSummary { pivots: [low, high], largest_scale, .. } = self.0.summary;
        // Allow for quaternions that are a little too long, since those also scale the mesh.
        let reach = 1.02 * self.0.mesh_reach * f64::from(largest_scale);
        [low.map(|meters| meters - reach), high.map(|meters| meters + reach)]
    }

    /// Returns the group's transforms as they were authored, in the same slots, with one anchor for
    /// all of them. Save these, or send them to a client that joins late. Returns `None` if
    /// `transforms` are not as `Follow` left them.
    pub fn authored(&self, transforms: &[Transform]) -> Option<(Vec<Transform>, Anchor)> {
        let mut authored = (transforms.len() == self.0.summary.len).then(|| transforms.to_vec())?;
        let mut anchored = Vec::new();
        for entry in self.0.displaced_records() {
            let transform = authored.get_mut(entry.record.slot())?;
            (entry.mark == Some(transform.pose().mark(transform.id))).then_some(())?;
            *transform = entry.authored(transform);
            anchored.extend(entry.anchor.map(|base| (*transform, base)));
        }
        Some((authored, Anchor::listing(anchored)))
    }

    /// Returns the slot of an instance in one of a world's groups.
    pub(crate) fn slot_of(&self, id: u64) -> Option<usize> {
        self.0.slot_index.as_ref()?.get(id)
    }

    /// Returns one instance as it was put.
    pub(crate) fn authored_in(&self, transforms: &[Transform], slot: usize) -> Option<Anchored> {
        let (leaf, index) = self.0.tree.find(&transforms[slot], slot)?;
        let entry = self.0.tree.leaves[leaf].entry(index);
        Some(Anchored { transform: entry.authored(&transforms[slot]), base: entry.anchor })
    }

    pub(crate) fn largest_scale(&self) -> f64 {
        self.0.summary.largest_scale.into()
    }

    /// A rectangle that contains every pivot.
    pub(crate) fn pivots(&self) -> Rect {
        self.0.summary.area().rect()
    }

    /// Visits each instance that has its pivot in a rectangle, and perhaps a few more. `first_slots`
    /// is all of the group's transforms, or only the shown ones.
    #[inline]
    pub(crate) fn visit_in(
        &self,
        first_slots: &'a [Transform],
        rect: &Rect,
        mut visit: impl FnMut(&'a Transform),
    ) {
        let (Group { tree, stage, summary, .. }, area) = (self.0, FixedRect::around(rect));
        let is_inside = |on: &&Transform| area.contains(point_at(on.on_plane()));
        match stage {
            _ if area.intersection(&summary.area()).is_none() => {}
            GroupStage::Following => tree.within(0, area, &mut |slot| {
                first_slots.get(slot).into_iter().for_each(&mut visit)
            }),
            _ => first_slots.iter().filter(is_inside).for_each(visit),
        }
    }
}

impl std::fmt::Debug for GroupState<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GroupState").field("shown", &self.shown()).finish_non_exhaustive()
    }
}
