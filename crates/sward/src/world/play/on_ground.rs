//! What a world keeps for a placed group that stands on the ground.

use std::collections::BTreeMap;

use crate::Transform;
use crate::follow::Anchored;
use crate::math::{Rect, sort_by_place};
use crate::scatter::{RUN, Stance};

/// A few neighboring instances of a placed group.
pub(crate) struct PlacedRun {
    pub(crate) ids: Vec<u64>,
    pivots: Rect,
    largest_scale: f64,
}

impl PlacedRun {
    /// Divides a group into runs.
    pub(crate) fn all(transforms: &[Transform]) -> Vec<Self> {
        let mut all = Vec::from_iter(transforms);
        sort_by_place(&mut all, &|one| one.on_plane());
        let run = |some: &[&Transform]| Self {
            ids: some.iter().map(|one| one.id).collect(),
            pivots: Rect::around(some.iter().map(|one| one.on_plane())),
            largest_scale: some.iter().map(|one| one.largest_scale()).fold(0.0, f64::max),
        };
        all.chunks(RUN as usize).map(run).collect()
    }

    /// A rectangle around all that its instances touch.
    pub(crate) fn area(&self, stance: &Stance) -> Rect {
        self.pivots.padded(stance.reach(self.largest_scale))
    }
}

/// The instances that cannot stand are withheld from the group, as removed ones are, but have no mark.
pub(crate) struct OnGround {
    pub(crate) stance: Stance,
    pub(crate) runs: Vec<PlacedRun>,
}

impl OnGround {
    /// Stands the instances that can stand. It takes the others out of the list, and returns them.
    pub(crate) fn stand_all(
        transforms: &mut Vec<Transform>,
        stand: impl Fn(&Transform) -> Option<Transform>,
    ) -> BTreeMap<u64, Anchored> {
        let waiting =
            transforms.extract_if(.., |one| stand(one).map(|stood| *one = stood).is_none());
        waiting.map(|transform| (transform.id, Anchored { transform, base: None })).collect()
    }
}
