//! A placed group whose instances can be edited.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

use sward::{Placed, Transform};

use super::pointer::Pointer;
use crate::formats::csv;

/// Tells whether a file has changed.
pub(crate) fn fingerprint(file: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(file);
    hasher.finish()
}

/// Inserts, replaces or removes the instance at one index of a group.
#[derive(Clone, Copy)]
pub(crate) struct Splice {
    pub(crate) index: usize,
    pub(crate) removes: bool,
    pub(crate) inserts: Option<Transform>,
}

#[derive(Clone)]
pub(crate) struct Group {
    /// Its definition, without the instances.
    pub(crate) def: Placed,
    pub(crate) transforms: Arc<Vec<Transform>>,
    pub(crate) saved: Arc<Vec<Transform>>,
    /// The level's revision when its instances last changed.
    pub(crate) stamp: u64,
    /// The fingerprint of its file, if that is a plain CSV, which a save may replace.
    pub(crate) plain_file: Option<u64>,
    /// Whether it has no file yet.
    pub(crate) is_new: bool,
    pub(crate) pointer: Option<Pointer>,
}

impl Group {
    pub(crate) fn new(mut def: Placed) -> Self {
        let transforms = Arc::new(std::mem::take(&mut def.transforms));
        let (stamp, plain_file, is_new, pointer) = Default::default();
        Self { def, saved: transforms.clone(), transforms, stamp, plain_file, is_new, pointer }
    }

    pub(crate) fn has_transforms(&self, others: &[Transform]) -> bool {
        let mut pairs = self.transforms.iter().zip(others);
        self.transforms.len() == others.len() && pairs.all(|(a, b)| csv::is_identical(a, b))
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.is_new
            || !(Arc::ptr_eq(&self.transforms, &self.saved) || self.has_transforms(&self.saved))
    }

    /// The group as it will load once it is saved.
    pub(crate) fn placed(&self) -> Placed {
        let mut placed = self.def.clone();
        placed.transforms = self.transforms.to_vec();
        if self.is_unsaved() {
            placed.stable_ids = Some(true);
        }
        placed
    }

    /// Returns the splice that takes this one back.
    pub(crate) fn splice(
        &mut self,
        Splice { index, removes, inserts }: Splice,
        stamp: u64,
    ) -> Splice {
        let range = index..index + usize::from(removes);
        let removed = Arc::make_mut(&mut self.transforms).splice(range, inserts).next();
        self.stamp = stamp;
        Splice { index, removes: inserts.is_some(), inserts: removed }
    }
}
