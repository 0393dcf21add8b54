//! Sparse grids of values that are cheap to snapshot. Each grid is stored under the identity of its
//! layer or mask.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::key_tree::KeyTree;

/// The values of one layer or mask, by column and row.
#[derive(Clone)]
pub(crate) struct SparseGrid<T> {
    /// The name of the layer or mask, for messages.
    pub(crate) name: Arc<str>,
    tree: KeyTree<T>,
}

#[derive(Clone)]
pub(crate) struct SparseGrids<T>(Arc<BTreeMap<u64, SparseGrid<T>>>);

impl<T> Default for SparseGrids<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> SparseGrid<T> {
    /// Calls `visit` for each value in the rectangle between two corners, both included.
    pub(crate) fn within<'a>(
        &'a self,
        corners: [[i32; 2]; 2],
        mut visit: impl FnMut([i32; 2], &'a T),
    ) {
        self.tree.within(corners, &mut visit);
    }

    pub(crate) fn get(&self, key: [i32; 2]) -> Option<&T> {
        self.shared(key).map(|value| &**value)
    }

    /// Returns a value in the form that another grid or thread can keep without copying it.
    pub(crate) fn shared(&self, key: [i32; 2]) -> Option<&Arc<T>> {
        self.tree.get(key)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    pub(crate) fn keys(&self) -> Vec<[i32; 2]> {
        let mut keys = Vec::new();
        self.within([[i32::MIN; 2], [i32::MAX; 2]], |key, _| keys.push(key));
        keys
    }
}

impl<T> SparseGrids<T> {
    /// Whether one is a snapshot of the other, and neither has changed since.
    pub(crate) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn grid(&self, identity: u64) -> Option<&SparseGrid<T>> {
        self.0.get(&identity)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u64, &SparseGrid<T>)> {
        self.0.iter().map(|(&identity, grid)| (identity, grid))
    }

    /// The identity and the key of every value.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (u64, [i32; 2])> {
        self.iter()
            .flat_map(|(identity, grid)| grid.keys().into_iter().map(move |key| (identity, key)))
    }

    pub(crate) fn get(&self, identity: u64, key: [i32; 2]) -> Option<&T> {
        self.grid(identity)?.get(key)
    }

    pub(crate) fn set(&mut self, identity: u64, name: &str, key: [i32; 2], value: Option<T>)
    where
        T: Clone,
    {
        self.set_shared(identity, name, key, value.map(Arc::new));
    }

    pub(crate) fn set_shared(
        &mut self,
        identity: u64,
        name: &str,
        key: [i32; 2],
        value: Option<Arc<T>>,
    ) where
        T: Clone,
    {
        let new = || SparseGrid { name: name.into(), tree: KeyTree::default() };
        let grid = Arc::make_mut(&mut self.0).entry(identity).or_insert_with(new);
        // A delta may have given only the short form of a long name.
        if name.len() > grid.name.len() {
            grid.name = name.into();
        }
        grid.tree.set(key, value);
    }
}
