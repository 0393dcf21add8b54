//! The test's own record of the groups and actors, from which it works out what must stand.

use std::collections::BTreeMap;

use sward::*;

/// A group or an actor, as it was authored.
pub(super) struct Planted {
    pub(super) own: FollowOverrides,
    /// `None` for a placed group, whose rule comes from the world's current rules.
    pub(super) rule: Option<FollowRule>,
    /// Its instances by id, each with the ground that it was put on.
    pub(super) instances: BTreeMap<u64, (Transform, PutOn)>,
}

#[derive(Clone, Copy)]
pub(super) struct PutOn {
    ground: Option<GroundSample>,
    /// The same ground with every hole filled.
    mended: Option<GroundSample>,
}

impl PutOn {
    pub(super) fn at(ground: &Ground, point: [f64; 2]) -> Self {
        if let solid @ Some(_) = ground.sample(point) {
            return Self { ground: solid, mended: solid };
        }
        let (GroundDef { origin, spacing, .. }, mut mended) = (ground.def(), ground.clone());
        let first = [0, 1].map(|axis| ((point[axis] - origin[axis]) / spacing[axis]) as i32 - 2);
        for sample in (0..25).map(|at| [first[0] + at % 5, first[1] + at / 5]) {
            // This fails beyond the ground's edge, where there is nothing to fill.
            _ = mended.edit().write_holes(sample, 1, &[false]);
        }
        Self { ground: None, mended: mended.sample(point) }
    }

    /// Returns the ground that the rule starts from. An instance that was put over a hole follows
    /// once there is ground.
    pub(super) fn before(self, now: Option<GroundSample>) -> Option<GroundSample> {
        self.ground.or(now.and(self.mended))
    }
}
