//! Stands one instance on the authored ground, as the kernel stands a chunk of them.

use crate::base::Hash;
use crate::ground::Side;
use crate::math::flush_to_f32;
use crate::math::solid::offset_in;
use crate::{Foot, Ground, Mesh, Transform, limits};

/// Why an instance cannot stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoFooting {
    /// A point that it rests on is over a hole, or beyond the ground's edge.
    NoGround,
    /// Ground that it depends on is not loaded.
    NotLoaded,
}

/// Returns the height of the authored ground.
pub(super) fn height_at(ground: &Ground, point: [f64; 2]) -> Result<f64, NoFooting> {
    let [height, ..] = ground.footing(Side::Authored, point).ok_or(NoFooting::NotLoaded)?.get();
    if height.is_nan() { Err(NoFooting::NoGround) } else { Ok(height.into()) }
}

/// The corners of an octagon that encloses a foot. If they are all in a planar ground, so is the
/// whole foot. Corner `n ^ 3` is opposite corner `n`.
pub(super) fn octagon_around(Foot { center: [x, y, z], radius, .. }: Foot) -> [[f32; 3]; 8] {
    let (far, near) = (radius, radius * (std::f64::consts::SQRT_2 - 1.0));
    std::array::from_fn(|corner| {
        let [along_x, along_z] = if corner & 4 == 0 { [far, near] } else { [near, far] };
        let signed = |meters: f64, bit: usize| if corner & bit == 0 { meters } else { -meters };
        [x + signed(along_x, 1), y, z + signed(along_z, 2)].map(flush_to_f32)
    })
}

/// The X and Z of a mesh's ground points. There are none if it stands on its pivot.
pub(super) fn ground_points_of(mesh: &Mesh) -> impl Iterator<Item = [f64; 2]> {
    let [[x0, _, z0], [x1, _, z1]] = mesh.bounds;
    let (x, z) = (0.5 * (x0 + x1), 0.5 * (z0 + z1));
    let all = [[x0, z0], [x1, z0], [x0, z1], [x1, z1], [x, z0], [x, z1], [x0, z], [x1, z]];
    all.into_iter().take(if mesh.ground_points == 1 { 0 } else { mesh.ground_points as usize })
}

/// The height in a mesh that its `sink` puts level with the ground.
pub(super) fn sunk_height(mesh: &Mesh) -> f64 {
    let [[_, low, _], [_, high, _]] = mesh.bounds;
    low + mesh.sink * (high - low)
}

/// How a mesh rests on the ground.
#[derive(Clone, PartialEq)]
pub(crate) struct Stance {
    /// How far the pivot is above the height that the points or the foot give, at scale 1.
    lift: f64,
    points: Vec<[f64; 2]>,
    /// The corners of an octagon around the mesh's foot, if it has one.
    rim: Option<[[f64; 3]; 8]>,
    /// How far from the pivot its box, its solid and its foot extend, at scale 1.
    reach: f64,
}

impl Stance {
    pub(crate) fn of(mesh: &Mesh) -> Self {
        let rim = mesh.foot().map(|foot| octagon_around(foot).map(|corner| corner.map(f64::from)));
        let [low, high] = mesh.bounds;
        let corner = [0, 1, 2].map(|axis| low[axis].abs().max(high[axis].abs()));
        let [across, up] = mesh.solid().reach();
        let far_points = [corner, [across, up, 0.0]].into_iter().chain(rim.into_iter().flatten());
        let reach = far_points.map(|[x, y, z]| (x * x + y * y + z * z).sqrt()).fold(0.0, f64::max);
        let lift = -mesh.foot().map_or(sunk_height(mesh), |foot| foot.depth);
        Self { lift, points: ground_points_of(mesh).collect(), rim, reach: 1.001 * reach }
    }

    /// How far from its pivot an instance of this scale can read the ground, or touch a query.
    pub(crate) fn reach(&self, scale: f64) -> f64 {
        self.reach * scale + 0.01
    }

    pub(crate) fn hash(&self, hash: Hash) -> Hash {
        let rim = self.rim.as_ref().map_or(&[][..], |rim| rim.as_flattened());
        hash.numbers(&[self.lift, self.reach]).numbers(self.points.as_flattened()).numbers(rim)
    }

    /// Gives an instance its height. The height that it has is ignored.
    pub(crate) fn stand(&self, given: &Transform, ground: &Ground) -> Result<Transform, NoFooting> {
        let [x, z] = given.on_plane();
        // The height of the pivot at which a point of the mesh touches the ground.
        let touching = |point: [f64; 3]| {
            let [across, up, along] = offset_in(given, point);
            height_at(ground, [x + across, z + along]).map(|height| height - up)
        };
        let under_pivot = height_at(ground, [x, z])?;
        let mut lowest = if self.points.is_empty() { under_pivot } else { f64::INFINITY };
        for &[across, along] in &self.points {
            let [across, _, along] = offset_in(given, [across, 0.0, along]);
            lowest = lowest.min(height_at(ground, [x + across, z + along])?);
        }
        let scale = f64::from(given.scale[1].abs());
        if let Some(rim) = &self.rim {
            lowest = lowest_rim(rim, touching)?.unwrap_or(lowest - scale * rim[0][1]);
        }
        Ok(at_height(*given, lowest + scale * self.lift))
    }
}

pub(super) fn at_height(mut transform: Transform, height: f64) -> Transform {
    let is_tiny = height.abs() < 1e-12;
    transform.position[1] =
        if is_tiny { 0.0 } else { height.clamp(-limits::COORDINATE, limits::COORDINATE) };
    transform
}

/// Returns the highest place for the pivot at which no point of a foot's rim is above the ground.
/// Where a point has no ground, the slope from the opposite point to the middle is extrapolated.
fn lowest_rim(
    rim: &[[f64; 3]; 8],
    touching: impl Fn([f64; 3]) -> Result<f64, NoFooting>,
) -> Result<Option<f64>, NoFooting> {
    let middle = [0, 1, 2].map(|axis| 0.5 * (rim[0][axis] + rim[3][axis]));
    let (corners, in_middle) = (rim.map(&touching), touching(middle));
    if corners.iter().chain([&in_middle]).any(|height| *height == Err(NoFooting::NotLoaded)) {
        return Err(NoFooting::NotLoaded);
    }
    let continued = |corner: usize| Some(2.0 * in_middle.ok()? - corners[corner ^ 3].ok()?);
    let heights = (0..8).filter_map(|corner| corners[corner].ok().or_else(|| continued(corner)));
    Ok(heights.reduce(f64::min))
}
