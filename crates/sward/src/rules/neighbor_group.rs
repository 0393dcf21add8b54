//! The instances of a placed group, as the layers that avoid it or grow near it see them.

use std::sync::Arc;

use crate::base::Hash;
use crate::math::{Rect, RectLevels, TransformSummary, sort_by_place};
use crate::{Error, Transform};

/// A copy of a placed group's instances in the [rules](crate::Rules::neighbor_groups), so that a
/// layer's `avoid` and `near` can name the group. A clone shares the instances.
///
/// A world file makes these itself. In code, call
/// [`Rules::set_neighbor_groups`](crate::Rules::set_neighbor_groups).
#[derive(Clone)]
pub struct NeighborGroup {
    name: String,
    mesh: String,
    instances: Arc<NeighborInstances>,
}

struct NeighborInstances {
    /// Each transform with a hash of what decides its outline, sorted by place.
    all: Vec<(Transform, u64)>,
    pivots: RectLevels,
    largest_scale: f64,
    /// The sum of the hashes.
    digest: u64,
}

fn outline_hash(&Transform { position: [x, _, z], rotation, scale, .. }: &Transform) -> u64 {
    let hash = Hash::new().numbers(&[x, z]).numbers(&rotation.map(f64::from));
    hash.numbers(&scale.map(f64::from)).finish()
}

impl NeighborGroup {
    /// Copies and indexes the instances of a mesh. Their heights and ids make no difference to it.
    pub fn new(
        name: impl Into<String>,
        mesh: impl Into<String>,
        transforms: &[Transform],
    ) -> Result<Self, Error> {
        let largest_scale = TransformSummary::of(transforms)?.largest_scale.into();
        let mut all = Vec::from_iter(transforms.iter().map(|one| (*one, outline_hash(one))));
        sort_by_place(&mut all, &|(one, _)| one.on_plane());
        let pivots = RectLevels::new(all.iter().map(|(one, _)| Rect::point(one.on_plane())));
        let digest = all.iter().map(|&(_, hash)| hash).fold(0, u64::wrapping_add);
        let instances = Arc::new(NeighborInstances { all, pivots, largest_scale, digest });
        Ok(Self { name: name.into(), mesh: mesh.into(), instances })
    }

    /// The name by which layers refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the mesh whose solid gives each instance its outline.
    pub fn mesh(&self) -> &str {
        &self.mesh
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.instances.all.is_empty()
    }

    /// A hash of its instances, whatever their order.
    pub(crate) fn digest(&self) -> u64 {
        self.instances.digest
    }

    /// Visits each instance that may touch a rectangle, with its hash. `reach` is how far the mesh's
    /// solid extends from its pivot.
    pub(crate) fn visit(&self, rect: &Rect, reach: f64, mut visit: impl FnMut(&Transform, u64)) {
        let NeighborInstances { all, pivots, largest_scale, .. } = &*self.instances;
        pivots.visit(&rect.padded(reach * largest_scale), &mut |index| {
            let (one, hash) = &all[index];
            if rect.padded(reach * one.largest_scale()).touches(&Rect::point(one.on_plane())) {
                visit(one, *hash);
            }
        });
    }
}

impl PartialEq for NeighborGroup {
    /// Compares the instances by their hash.
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.mesh, self.digest()) == (&other.name, &other.mesh, other.digest())
    }
}

impl std::fmt::Debug for NeighborGroup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("NeighborGroup");
        fields.field("name", &self.name).field("mesh", &self.mesh);
        fields.field("instances", &self.instances.all.len()).finish()
    }
}
