//! Finds placed instances that float above the ground or are buried in it, as they do when the
//! level's ground has changed, or their file has other axes or units.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};
use sward::{FollowMode, Ground, Mesh, Placed, Rules, Transform};

/// The meters that any instance may be off the ground.
const ANY_GAP: f64 = 1.1;
/// A large one may be sunk by this share of its height as well, but by no more than these meters.
const SUNK_SHARE: f64 = 0.05;
const MOST_SUNK: f64 = 1.0;
/// On a slope, the ground is taken to fall away under a foot of at most this radius.
const MOST_FOOT: f64 = 1.5;

/// How far an instance is above the ground, or with a minus under it, if that is too far.
fn gap(transform: &Transform, mesh: &Mesh, ground: &Ground) -> Option<f64> {
    let [x, pivot, z] = transform.position;
    let under = ground.sample([x, z])?;
    let rotation: DQuat = Quat::from_array(transform.rotation).as_dquat();
    let matrix =
        DMat3::from_quat(rotation) * DMat3::from_diagonal(Vec3::from(transform.scale).as_dvec3());
    let [low, high] = mesh.bounds.map(DVec3::from);
    let half = matrix.abs() * (high - low) / 2.0;
    let bottom = pivot + (matrix * (low + high) / 2.0).y - half.y;
    let normal = Vec3::from(under.normal).as_dvec3();
    let fall =
        half.x.max(half.z).min(MOST_FOOT) * (normal.with_y(0.0).length() / normal.y).min(2.0);
    let sunk = (SUNK_SHARE * 2.0 * half.y).min(MOST_SUNK);
    // The pivot may be in a rock's middle, or below a crown that has no trunk.
    let [above, below] =
        [pivot.min(bottom), pivot.max(bottom)].map(|y| y - f64::from(under.height));
    let floats = (above > ANY_GAP + fall).then_some(above);
    floats.or((-below > ANY_GAP + fall + sunk).then_some(below))
}

/// A warning about a group, if it needs one. A group that is told to stay, such as on a roof, is
/// not meant to be on the ground.
pub(super) fn warning(group: &Placed, rules: &Rules, ground: &Ground) -> Option<String> {
    let mesh = rules.meshes.iter().find(|mesh| mesh.name == group.mesh)?;
    if group.on_ground || group.follow.mode == Some(FollowMode::Stay) {
        return None;
    }
    let mut count = 0;
    let far = group.transforms.iter().filter_map(|one| Some((gap(one, mesh, ground)?, one)));
    let (gap, worst) =
        far.inspect(|_| count += 1).max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
    let ([x, _, z], side) = (worst.position, if gap > 0.0 { "above" } else { "under" });
    Some(format!(
        "placed group {:?}: {count} of its {} instances {} far from the ground; the worst, with id \
         {} at x {x:.1}, z {z:.1}, is {:.1} m {side} it. Correct their `y`, or if that is meant, \
         give the group `follow = {{ mode = \"stay\" }}`",
        group.name,
        group.transforms.len(),
        if count == 1 { "is" } else { "are" },
        worst.id,
        gap.abs(),
    ))
}
