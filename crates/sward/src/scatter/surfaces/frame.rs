//! Unpacks the instances that one surface has in one chunk.

use std::sync::Arc;

use super::lattice::{CubeKey, SpaceLattice};
use super::packing::SurfaceInstance;
use super::posed::PosedSurface;
use crate::base::Handle;
use crate::math::solid::along;
use crate::math::{Motion, product};

/// What the instances of a batch on a surface are measured from.
#[derive(Clone)]
pub(crate) struct SurfaceFrame {
    pub(crate) key: CubeKey,
    pub(crate) surface: Handle,
    pub(crate) motion: Option<Arc<Motion>>,
}

impl SurfaceFrame {
    pub(crate) fn of(key: CubeKey, surface: &PosedSurface) -> Self {
        Self { key, surface: surface.handle, motion: surface.motion.clone() }
    }

    /// Where a position at rest is now.
    #[inline]
    pub(crate) fn carried(&self, point: [f64; 3]) -> [f64; 3] {
        self.motion.as_ref().map_or(point, |motion| motion.forward.apply(point))
    }

    /// The position and the rotation of an instance whose pivot is `lift` meters above its steps.
    #[inline]
    pub(crate) fn pose(
        &self,
        lattice: &SpaceLattice,
        instance: SurfaceInstance,
        lift: f64,
    ) -> ([f64; 3], [f32; 4]) {
        let axis = instance.axis();
        let position = self.carried(along(lattice.meters(self.key, instance.steps()), axis, lift));
        let own = instance.rotation(axis);
        let rotation = self.motion.as_ref().map_or(own, |motion| product(motion.rotation, own));
        // This also turns -0 into 0, and leaves no subnormal number.
        (position.map(|meters| meters + 0.0), rotation.map(crate::math::flush_to_f32))
    }
}
