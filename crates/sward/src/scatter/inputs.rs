//! Digests of everything that decides what grows.

use super::plan::Plan;
use crate::base::hash::Hash;
use crate::{Error, Ground, Rules, Zone};

impl Rules {
    /// A digest of all that decides the instances, for peers to compare when they join. Names,
    /// radii, order and what is only handed to the host are not part of it. It reads the whole
    /// authored ground, and leaves out the edits.
    pub fn inputs_digest(&self, ground: &Ground) -> Result<u64, Error> {
        self.validate()?;
        let keep_outs = self
            .keep_outs
            .iter()
            .map(|keep_out| keep_out.shape_hash().tags(&self.keys_of(&keep_out.layers)).finish());
        let features = self.zones.iter().map(Zone::hash).chain(keep_outs);
        Ok(ground.hash(Hash::new().word(self.layers_hash()).unordered(features)).finish())
    }

    /// Of all that valid rules say of their layers, at full quality.
    pub(crate) fn layers_hash(&self) -> u64 {
        let plans = Plan::all(self, 1.0).into_iter();
        plans.map(|plan| plan.placement_hash ^ plan.follow_hash).fold(0, u64::wrapping_add)
    }

    /// The same without the meshes' feet, which decide no plant's existence.
    pub(crate) fn existence_hash(&self) -> u64 {
        let mut rules = self.clone();
        rules.meshes.iter_mut().for_each(|mesh| mesh.set_foot(None));
        rules.layers_hash()
    }
}
