//! How a tick gets at transforms that `Follow` does not own.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use crate::{Owner, Transform};

/// Gives `Follow` access to the transforms of your groups during a tick.
///
/// It is implemented for maps from keys to vectors, and for a vector of vectors, where the key is
/// the index. Pass `()` if you have no groups.
pub trait Groups {
    /// Returns all of a group's transforms, including the hidden ones.
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]>;
}

impl Groups for () {
    fn transforms(&mut self, _: u64) -> Option<&mut [Transform]> {
        None
    }
}

impl Groups for Vec<Vec<Transform>> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(usize::try_from(key).ok()?)?)
    }
}

impl<S: BuildHasher> Groups for HashMap<u64, Vec<Transform>, S> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(&key)?)
    }
}

impl Groups for BTreeMap<u64, Vec<Transform>> {
    fn transforms(&mut self, key: u64) -> Option<&mut [Transform]> {
        Some(self.get_mut(&key)?)
    }
}

/// Gives a tick the transforms of every kind of group. A world supplies those of its placed groups
/// this way, beside the host's own.
pub(crate) trait TransformSource {
    fn transforms_of(&mut self, owner: Owner) -> Option<&mut [Transform]>;
}

impl<G: Groups> TransformSource for G {
    fn transforms_of(&mut self, owner: Owner) -> Option<&mut [Transform]> {
        if let Owner::Group(key) = owner { self.transforms(key) } else { None }
    }
}
