//! Questions that scripts and materials ask of a world.

use crate::shader::PushBlock;
use crate::{Digest, Error, Ground, Region, World};

/// The farthest that a ray looks for the ground, in meters.
const LONGEST_RAY: f64 = 20_000.0;

/// The meters along a unit direction at which a ray first passes from above the ground to under it.
pub fn ground_hit(ground: &Ground, from: [f64; 3], way: [f64; 3]) -> Option<f64> {
    let clearance = |meters: f64| {
        let [x, y, z] = [0, 1, 2].map(|axis| from[axis] + way[axis] * meters);
        ground.sample([x, z]).map(|own| y - f64::from(own.height))
    };
    let step = ground.def().spacing[0].min(ground.def().spacing[1]) / 2.0;
    let ends = std::iter::successors(Some([0.0, step]), |&[_, far]| {
        Some([far, far + step.max(far / 500.0)])
    });
    let crosses = |&[near, far]: &[f64; 2]| {
        clearance(near) > Some(0.0) && clearance(far).is_some_and(|own| own <= 0.0)
    };
    let ends = ends.take_while(|ends| ends[0] < LONGEST_RAY).find(crosses)?;
    let halved = |[near, far]: [f64; 2], _| {
        let middle = near.midpoint(far);
        if clearance(middle) > Some(0.0) { [middle, far] } else { [near, middle] }
    };
    Some((0..24).fold(ends, halved)[0])
}

/// The digest that `sward bake` prints. Unlike [`World::digest`], it is at the rules' own quality.
pub fn baked_digest(world: &World, region: Region) -> Result<Digest, Error> {
    let mut digest = world.preview(&world.rules(), region)?.digest();
    for (id, group) in world.placed_groups() {
        let all = world.preview_placed(id, region)?;
        let shown = all.iter().filter(|own| own.hidden.is_none()).map(|own| own.transform);
        digest.add_placed(group.name(), &group.mesh().name, &Vec::from_iter(shown));
    }
    Ok(digest)
}

/// The pushes that are nearest to a camera, for a shader with room for only some. They and the
/// `camera` are relative to the `origin`.
pub fn nearest_pushes(
    world: &World,
    origin: [f64; 3],
    camera: [f32; 3],
    most: usize,
) -> Vec<PushBlock> {
    let mut pushes = Vec::from_iter(world.wind().iter().flat_map(|own| own.frame().pushes(origin)));
    let distance = |push: &PushBlock| -> f32 {
        let [low, high] = push.bounds();
        let gap = |axis: usize| (low[axis] - camera[axis]).max(camera[axis] - high[axis]).max(0.0);
        (0..3).map(|axis| gap(axis) * gap(axis)).sum()
    };
    pushes.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    pushes.truncate(most);
    pushes
}
