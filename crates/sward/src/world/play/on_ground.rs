//! What a world keeps for a placed group that stands on the ground.

use std::collections::BTreeMap;

use crate::Transform;
use crate::follow::Anchored;
use crate::math::Rect;
use crate::scatter::{RUN, Stance};

/// A few neighboring instances of a placed group.
pub(crate) struct PlacedRun {
    pub(crate) ids: Vec<u64>,
    pivots: Rect,
    largest_scale: f32,
}

impl PlacedRun {
    /// Divides a group into runs.
    pub(crate) fn all(transforms: &[Transform]) -> Vec<Self> {
        let (mut runs, mut all) = (Vec::new(), Vec::from_iter(transforms));
        let mut parts = vec![&mut all[..]];
        while let Some(part) = parts.pop().filter(|part| !part.is_empty()) {
            let pivots @ Rect { min, max } = Rect::around(part.iter().map(|one| one.on_plane()));
            if part.len() <= RUN as usize {
                let factors = part.iter().flat_map(|one| one.scale.map(f32::abs));
                let (ids, largest_scale) =
                    (part.iter().map(|one| one.id).collect(), factors.fold(0.0, f32::max));
                runs.push(Self { ids, pivots, largest_scale });
                continue;
            }
            let (axis, half) =
                (if max[0] - min[0] < max[1] - min[1] { 2 } else { 0 }, part.len() / 2);
            part.select_nth_unstable_by(half, |a, b| a.position[axis].total_cmp(&b.position[axis]));
            parts.extend(<[_; 2]>::from(part.split_at_mut(half)));
        }
        runs
    }

    /// A rectangle around all that its instances touch.
    pub(crate) fn area(&self, stance: &Stance) -> Rect {
        self.pivots.padded(stance.reach(self.largest_scale.into()))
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
