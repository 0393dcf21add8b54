//! Records how a revision changes the shown instances of one batch, and makes follow events of that.

use crate::math::{Ints, Lanes, vectorized, with_lanes};
use crate::scatter::instance::Packed;
use crate::{Batch, BatchId, FollowEvent, Instance, Owner, Placement, Reason, Simd, Transform};

#[derive(Clone, Copy)]
pub(super) enum Difference {
    Moved,
    Hidden(Reason),
    Restored(Reason),
    /// The instance has moved here from this slot, to fill a gap.
    Shifted(u32),
}

/// How one batch has changed, in the order in which the events must be applied.
#[derive(Default)]
pub(super) struct Differences {
    /// Each difference, with the slot that it applies to.
    kinds: Vec<(Difference, u32)>,
    instances: Vec<Instance>,
    rotations: Vec<[f32; 4]>,
}

impl Differences {
    pub(super) fn clear(&mut self) {
        self.kinds.clear();
        self.instances.clear();
    }

    pub(super) fn add(&mut self, kind: Difference, slot: usize, instance: Instance) {
        self.kinds.push((kind, slot as u32));
        self.instances.push(instance);
    }

    pub(super) fn len(&self) -> usize {
        self.kinds.len()
    }

    /// Returns the range of the slots that have new content. Its end is exclusive, and is below its
    /// start if there are none.
    pub(super) fn dirty_range(&self) -> [u32; 2] {
        let written = self.kinds.iter().filter(|(kind, _)| !matches!(kind, Difference::Hidden(_)));
        written.fold([u32::MAX, 0], |[first, end], &(_, slot)| [first.min(slot), end.max(slot + 1)])
    }

    /// Unpacks the rotations with SIMD. One at a time, that would take as long as growing the
    /// instances.
    #[inline(always)]
    fn expand_rotations<L: Lanes>(&mut self, lanes: L) {
        let count = self.kinds.len().next_multiple_of(L::WIDTH);
        self.instances.resize(count, bytemuck::Zeroable::zeroed());
        self.rotations.resize(count, [0.0; 4]);
        for at in (0..count).step_by(L::WIDTH) {
            let [x, z, _, cell] = lanes.records(bytemuck::cast_slice(&self.instances), at);
            let packed = Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() };
            // Adding zero turns -0 into 0.
            let [x, y, z, w] = packed.rotation();
            let parts = [(x + 0.0).bits(), (y + 0.0).bits(), (z + 0.0).bits(), (w + 0.0).bits()];
            Ints::store_records(parts, bytemuck::cast_slice_mut(&mut self.rotations), at);
        }
    }

    /// Appends a follow event for each difference.
    pub(super) fn emit_events(
        &mut self,
        id: BatchId,
        batch: &Batch<'_>,
        simd: Simd,
        events: &mut Vec<FollowEvent>,
    ) {
        with_lanes!(simd, lanes => vectorized!(lanes, self.expand_rotations(lanes)));
        let owner = Owner::Batch(id);
        let all = self.kinds.iter().zip(&self.instances).zip(&self.rotations);
        events.extend(all.map(|((&(kind, slot), &instance), &rotation)| {
            let (id, position) = (batch.id(instance), batch.position(instance));
            let (scale, variation) = (batch.scale(instance), batch.variation(instance));
            let transform = Transform::from(Placement { id, position, rotation, scale, variation });
            match kind {
                Difference::Moved => FollowEvent::Moved { owner, slot, transform },
                Difference::Hidden(reason) => {
                    FollowEvent::Hidden { owner, slot, transform, reason }
                }
                Difference::Restored(reason) => {
                    FollowEvent::Restored { owner, slot, transform, reason }
                }
                Difference::Shifted(from) => FollowEvent::SlotChanged { owner, id, from, to: slot },
            }
        }));
    }
}
