//! A row that exists in a world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::named::NamedSet;
use crate::base::{Handle, Slab};
use crate::scatter::RowPlan;
use crate::{PlacedId, Row};

pub(crate) struct OwnedRow {
    pub(crate) plan: Arc<RowPlan>,
    /// The placed group that has the instances of each of the plan's meshes.
    pub(crate) groups: Vec<PlacedId>,
}

#[derive(Default)]
pub(crate) struct OwnedRows {
    pub(crate) all: Slab<OwnedRow>,
    pub(crate) by_name: BTreeMap<String, Handle>,
    /// The level's rows, and what play has put in their places.
    pub(crate) played: NamedSet<Row>,
    /// The names under which the world may not have the row that `played` has. Between calls, these
    /// are the rows that do not fit the level.
    pub(crate) outdated: BTreeSet<String>,
}

impl OwnedRows {
    pub(crate) fn named(&self, name: &str) -> Option<&OwnedRow> {
        self.all.get(*self.by_name.get(name)?)
    }
}
