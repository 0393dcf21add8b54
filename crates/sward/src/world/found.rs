//! What a query returns.

use crate::{Batch, Instance, Mesh, Solid, Transform};

/// An instance that a query has found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Found<'a> {
    /// Its layer's key, or its placed group's name. Together with the transform's id, this
    /// identifies the instance permanently.
    pub layer: &'a str,
    /// Its mesh.
    pub mesh: &'a Mesh,
    /// Where it stands.
    pub transform: Transform,
    /// Its mesh's [`collider`](Mesh::collider), or else its bounding box, in world coordinates.
    pub solid: Solid,
    /// The distance in meters to its solid: from the sphere's center, from the point, or along the
    /// ray. It is 0 for other queries.
    pub distance: f64,
}

impl<'a> Found<'a> {
    #[inline]
    pub(super) fn new(layer: &'a str, mesh: &'a Mesh, transform: Transform) -> Self {
        Self { layer, mesh, transform, solid: mesh.solid().placed(&transform), distance: 0.0 }
    }

    #[inline]
    pub(super) fn scattered(batch: Batch<'a>, instance: Instance) -> Self {
        Self::new(batch.layer().key(), batch.mesh(), batch.placement(instance).into())
    }

    /// Sorts the nearest first. Ties go by layer and id, so the order in which chunks were loaded
    /// makes no difference.
    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        let name = |found: &Self| (found.layer, found.transform.id);
        self.distance.total_cmp(&other.distance).then_with(|| name(self).cmp(&name(other)))
    }
}
