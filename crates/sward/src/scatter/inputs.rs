//! Digests of everything that decides what grows.

use super::{Plan, RowPlan};
use crate::base::Hash;
use crate::rules::MeshesByName;
use crate::{Error, Ground, KeepOut, MeshSurface, Rules, Zone};

impl Rules {
    /// A digest of all the inputs that decide the instances. Peers can compare it when they
    /// connect, to check that they have the same level.
    ///
    /// It reads the whole authored ground, and ignores edits. It also ignores names, radii, the
    /// order of lists, and settings that are only passed on to the host.
    pub fn inputs_digest(&self, ground: &Ground) -> Result<u64, Error> {
        self.validate()?;
        let hash = |keep_out: &KeepOut| {
            keep_out.shape_hash().tags(&self.keys_of(&keep_out.layers)).finish()
        };
        let keep_outs = self.keep_outs.iter().map(hash);
        let waters = self.waters.iter().map(|water| water.shape_hash().finish());
        let paths =
            self.paths.iter().map(|(name, path)| path.hash(Hash::new().text(name)).finish());
        let outlines = Plan::all(self, 1.0).into_iter().map(|plan| plan.outlines_hash);
        let features =
            self.zones.iter().map(Zone::hash).chain(keep_outs).chain(waters).chain(paths);
        let features = features.chain(self.row_hashes()).chain(outlines);
        let features = features.chain(self.surfaces.iter().map(MeshSurface::hash));
        Ok(ground.hash(Hash::new().word(self.layers_hash()).unordered(features)).finish())
    }

    fn row_hashes(&self) -> impl Iterator<Item = u64> {
        let meshes = MeshesByName::new(&self.meshes);
        self.rows.iter().map(move |row| {
            let plan = RowPlan::new(self, &meshes, row);
            let rules = plan.meshes.iter().map(|(mesh, _)| self.follow.for_mesh(&row.follow, mesh));
            rules.fold(plan.hash(), |hash, rule| rule.hash(hash)).finish()
        })
    }

    /// A hash of everything that the rules say about their layers, at full quality. The rules must
    /// be valid.
    pub(super) fn layers_hash(&self) -> u64 {
        let plans = Plan::all(self, 1.0).into_iter();
        plans.map(|plan| plan.placement_hash ^ plan.follow_hash).fold(0, u64::wrapping_add)
    }

    /// Like [`layers_hash`](Self::layers_hash), but without the meshes' feet, which only affect
    /// heights and not which instances exist.
    pub(crate) fn existence_hash(&self) -> u64 {
        let mut rules = self.clone();
        rules.meshes.iter_mut().for_each(|mesh| mesh.set_foot(None));
        rules.layers_hash()
    }
}
