//! Compares a settled world with a computation from scratch.

use std::collections::BTreeMap;

use sward::*;

use super::model::Planted;
use super::steps::Play;
use crate::mirror::transforms_of;

/// Builds the ground as a client that joins late gets it: the authored ground, with the current
/// heights written over it. An endless ground is written only within `reach` meters of `center`.
pub fn joined_late(authored: &Ground, current: &Ground, center: [f64; 2], reach: f64) -> Ground {
    let GroundDef { origin, spacing, .. } = authored.def();
    let (first, size) = authored.size().map(|size| ([0; 2], size)).unwrap_or_else(|| {
        let first =
            [0, 1].map(|axis| ((center[axis] - reach - origin[axis]) / spacing[axis]) as i32);
        (first, spacing.map(|meters| (2.0 * reach / meters) as u32))
    });
    let heights = current.heights(first, size).unwrap();
    let holes: Vec<_> = heights.iter().map(|height| height.is_nan()).collect();
    let solid: Vec<_> = heights.iter().map(|&h| if h.is_nan() { 0.0 } else { h }).collect();
    let mut ground = authored.clone();
    ground.edit().write_heights(first, size[0], &solid).unwrap();
    ground.edit().write_holes(first, size[0], &holes).unwrap();
    ground
}

fn sorted(instances: &[Instance]) -> Vec<[u32; 4]> {
    let mut words: Vec<_> = instances.iter().map(|instance| instance.words()).collect();
    words.sort_unstable();
    words
}

impl Play {
    pub(super) fn check(&self) -> u64 {
        let ground = joined_late(&self.authored, self.world.ground(), self.center, 120.0);
        let mut digest = self.check_layers(&ground);
        for (owner, shown) in self.check_planted(&ground) {
            assert!(self.mirror.shown(owner) == shown);
            digest.add_placed("", "", &shown);
        }
        digest.to_bits()
    }

    /// Checks what must be true of a settled world even while some ground is missing, or following
    /// is off.
    pub(super) fn check_claims(&self) {
        assert!(self.world.is_settled());
        let ground = self.world.ground();
        let ground = if self.world.follow().is_on() { ground.clone() } else { ground.unedited() };
        self.check_layers(&ground);
        if self.unloaded.is_empty() && self.world.follow().is_on() {
            self.check_planted(&ground);
        }
    }

    fn check_layers(&self, ground: &Ground) -> Digest {
        let content = |b: Batch<'_>| (sorted(b.instances()), sorted(b.hidden()), b.bounds());
        let name = |b: Batch<'_>| (b.layer().name.clone(), b.chunk(), b.mesh().name.clone());
        let mut fresh = BTreeMap::new();
        let mut wider = self.rules.clone();
        wider.layers.iter_mut().for_each(|layer| layer.radius += 100);
        let region = Region::Around(self.viewer.1);
        let all = Preview::new(&wider, ground, region).unwrap().with_simd(Simd::best());
        all.for_each_batch(|batch| _ = fresh.insert(name(batch), content(batch)));
        for (_, batch) in self.world.batches() {
            let nothing = (Vec::new(), Vec::new(), [[0.0; 3]; 2]);
            assert!(content(batch) == fresh.remove(&name(batch)).unwrap_or(nothing), "{batch:?}");
        }

        let (preview, mut grower) =
            (Preview::new(&self.rules, ground, region).unwrap(), Grower::new());
        let mut digest = Digest::default();
        for layer in preview.layers() {
            for index in 0..layer.chunk_count() {
                digest.merge(grower.read(&self.world, layer, index).unwrap().batches().collect());
            }
        }
        assert_eq!(digest, preview.digest());
        digest
    }

    /// Returns what each group and actor shows.
    fn check_planted(&self, ground: &Ground) -> Vec<(Owner, Vec<Transform>)> {
        let mut hidden = 0;
        let check = |(&owner, planted): (&Owner, &Planted)| {
            let derived = self.rules.follow.for_mesh(&planted.own, &self.rules.meshes[0]);
            let mut all = transforms_of(owner, &self.world, &self.groups);
            let follow = self.world.follow();
            let (shown, bounds) = match owner {
                Owner::Placed(id) => {
                    self.world.placed(id).map(|g| (g.shown().len(), Some(g.bounds())))
                }
                Owner::Group(key) => follow.group(key).map(|g| (g.shown(), Some(g.bounds()))),
                Owner::Actor(key) => follow.actor(key).map(|a| (a.hidden.is_none().into(), None)),
                _ => None,
            }
            .unwrap();
            assert_eq!(all.len(), planted.instances.len());
            for (slot, transform) in all.iter().enumerate() {
                let (authored, put_on) = planted.instances[&transform.id];
                let now = ground.sample([authored.position[0], authored.position[2]]);
                let expected =
                    planted.rule.unwrap_or(derived).apply(&authored, put_on.before(now), now);
                let bytes = [transform, &expected.transform].map(bytemuck::bytes_of);
                assert!(bytes[0] == bytes[1], "{owner:?}: {transform:?}, not {expected:?}");
                assert_eq!(slot >= shown, expected.hidden.is_some(), "{owner:?}: {transform:?}");
                let is_inside = |[low, high]: [[f64; 3]; 2]| {
                    (0..3).all(|axis| (low[axis]..=high[axis]).contains(&transform.position[axis]))
                };
                assert!(bounds.is_none_or(is_inside));
            }
            hidden += all.split_off(shown).len();
            (owner, all)
        };
        let shown = self.model.iter().map(check).collect();
        assert_eq!(self.world.follow().stats().hidden, hidden);
        shown
    }
}
