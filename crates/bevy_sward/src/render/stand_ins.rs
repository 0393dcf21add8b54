//! The entities that stand in for each mesh's instances, so that Bevy queues them in its passes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::prelude::*;
use sward_plants::drawing::Packed;

/// What needs a stand-in of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Style {
    pub(super) is_placed: bool,
    /// Its place among the model's.
    pub(super) material: usize,
}

pub(super) struct StandIn {
    pub(super) model: Arc<Packed>,
    /// The mesh's box, if it has no model and is drawn as that.
    pub(super) mesh_box: Option<[[f64; 3]; 2]>,
    pub(super) entities: BTreeMap<Style, Entity>,
}

/// The stand-ins of each mesh that has had instances.
#[derive(Resource, Default)]
pub(super) struct StandIns {
    /// The names of those meshes, each with whether it was in a placed group.
    pub(super) used_meshes: BTreeSet<(Arc<str>, bool)>,
    pub(super) by_mesh: BTreeMap<Arc<str>, StandIn>,
    pub(super) triangle: Option<Handle<Mesh>>,
}
