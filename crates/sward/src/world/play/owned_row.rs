//! A row that exists in a world.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::PlacedId;
use crate::base::{Handle, Slab};
use crate::scatter::RowPlan;

pub(crate) struct OwnedRow {
    pub(crate) plan: Arc<RowPlan>,
    /// The placed group that has the instances of each of the plan's meshes.
    pub(crate) groups: Vec<PlacedId>,
}

#[derive(Default)]
pub(crate) struct OwnedRows {
    pub(crate) all: Slab<OwnedRow>,
    pub(crate) by_name: BTreeMap<String, Handle>,
}

impl OwnedRows {
    pub(crate) fn named(&self, name: &str) -> Option<&OwnedRow> {
        self.all.get(*self.by_name.get(name)?)
    }
}
