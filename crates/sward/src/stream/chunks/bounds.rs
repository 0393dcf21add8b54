//! Computes a batch's bounding box from its packed instances, with the same bits that the kernel
//! gives when it grows them.

use crate::scatter::Plan;
use crate::scatter::mesh_box::{BoxCorners, MeshBox, margin, with_margin};
use crate::{Instance, Simd};

/// Measures the instances of one mesh of a layer.
#[derive(Clone, Copy)]
pub(super) struct MeshRuler<'a> {
    pub(super) plan: &'a Plan,
    pub(super) mesh: usize,
    pub(super) simd: Simd,
}

impl MeshRuler<'_> {
    /// Returns the bounds of a batch that shows these instances, relative to its chunk's origin.
    pub(super) fn bounds(self, shown: &[Instance]) -> BoxCorners {
        if shown.is_empty() { BoxCorners::default() } else { with_margin(self.extent(shown)) }
    }

    /// Says whether some instances stay clear of every side of a batch's bounds. If so, adding or
    /// removing them leaves those bounds as they are.
    pub(super) fn are_inside(self, instances: &[Instance], [min, max]: BoxCorners) -> bool {
        let [low, high] = self.extent(instances);
        (0..3).all(|axis| {
            let clearance = 2.0 * margin(min[axis], max[axis]);
            min[axis] + clearance < low[axis] && high[axis] < max[axis] - clearance
        })
    }

    fn extent(self, instances: &[Instance]) -> BoxCorners {
        MeshBox::new(self.plan, &self.plan.meshes[self.mesh]).extent(self.simd, instances)
    }
}
