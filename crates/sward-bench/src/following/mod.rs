//! What following an edited ground costs.

pub(crate) mod felling;
pub(crate) mod logging;
mod peers;
pub(crate) mod regrounding;
pub(crate) mod scale;
pub(crate) mod storm;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use sward::{Follow, FollowDef, Ground, GroupDef, Transform};

use crate::job::{Job, MAX_TILT, SEED};

/// A brush stroke paints this many instances, in a square of this many meters.
const STROKE: (usize, f64) = (250, 16.0);

fn random() -> StdRng {
    StdRng::seed_from_u64(SEED)
}

/// So many in full, and a sixty-fourth of that on the small ground of a quick run.
fn sized(job: &Job, instances: usize) -> usize {
    instances * (job.side - 1).pow(2) / 4096usize.pow(2)
}

/// Meters along the side of the square that holds some instances, at one to a square meter.
fn side_for(instances: usize) -> f64 {
    (instances as f64).sqrt()
}

/// Foliage as an artist leaves it: stroke after stroke, each anywhere.
fn painted(ground: &Ground, instances: usize) -> Vec<Transform> {
    let (mut random, mut corner) = (random(), [0.0; 2]);
    let paint = |id: usize| {
        if id.is_multiple_of(STROKE.0) {
            corner = [(); 2].map(|()| random.random_range(0.0..side_for(instances) - STROKE.1));
        }
        let [x, z] = corner.map(|at| at + random.random_range(0.0..STROKE.1));
        let y = f64::from(ground.sample([x, z]).unwrap().height) - random.random_range(0.0..0.2);
        Transform::new(id as u64, [x, y, z]).with_yaw(random.random_range(0.0..360.0))
    };
    (0..instances).map(paint).collect()
}

fn aligning() -> GroupDef {
    let mut def = GroupDef::default();
    (def.rule.align, def.rule.max_tilt) = (true, MAX_TILT.into());
    def
}

/// One group, settled.
fn tracked(ground: &Ground, groups: &mut Vec<Vec<Transform>>, def: FollowDef) -> Follow {
    let mut follow = Follow::new(ground.cursor(), def);
    for (key, transforms) in (0..).zip(&*groups) {
        follow.track(key, transforms, &aligning()).unwrap();
    }
    follow.settle(groups);
    follow
}

/// Places for craters, which lie whole within the square of some instances.
fn craters(instances: usize, radius: f64, count: usize) -> Vec<[f64; 2]> {
    let (mut random, span) = (StdRng::seed_from_u64(!SEED), radius..side_for(instances) - radius);
    (0..count).map(|_| [(); 2].map(|()| random.random_range(span.clone()))).collect()
}
