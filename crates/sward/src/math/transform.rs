//! The 64-byte transform of a placed instance or an actor.

use bytemuck::{Pod, Zeroable};

use super::trig::sin_degrees;
use crate::base::Check;
use crate::{Error, limits};

/// The transform of a placed instance or an actor, at full precision. It is 64 bytes, and can be
/// copied straight into a GPU buffer.
///
/// Following the ground changes only its height and its rotation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// The world position of the pivot, in meters.
    pub position: [f64; 3],
    /// The instance's id. It must be unique in its group, and never changes.
    pub id: u64,
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The scale along the mesh's local axes.
    pub scale: [f32; 3],
    /// User data, which stays with the instance when its slot changes. For a scattered instance,
    /// Sward puts the [variation](crate::Placement::variation) here, as a number from 0 to 65,535.
    pub custom: u32,
}

impl Transform {
    /// A transform with no rotation and a scale of 1.
    pub fn new(id: u64, position: [f64; 3]) -> Self {
        Self { position, id, rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3], custom: 0 }
    }

    /// Replaces the rotation with an upright one, turned by `degrees` from +Z toward +X. The result
    /// has the same bits on every CPU.
    #[must_use]
    pub fn with_yaw(self, degrees: f64) -> Self {
        let half = degrees.rem_euclid(360.0) / 2.0;
        let sin = sin_degrees(half.min(180.0 - half));
        let cos = sin_degrees((90.0 - half).abs()).copysign(90.0 - half);
        let part = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value as f32 };
        Self { rotation: [0.0, part(sin), 0.0, part(cos)], ..self }
    }

    /// The transform as a column-major 4×4 matrix. `origin` is subtracted from the position before
    /// that is converted to `f32`, so in a large world pass a point near the camera.
    pub fn matrix(&self, origin: [f64; 3]) -> [[f32; 4]; 4] {
        crate::math::quaternion::matrix(self.position, self.rotation, self.scale, origin)
    }

    /// A random number from 0 up to 1 that depends only on the id, for choosing a tint or a
    /// variant. The shader library computes the same number.
    ///
    /// Use this for placed instances. A scattered instance has its variation in
    /// [`custom`](Self::custom).
    pub fn variation(&self) -> f32 {
        let high = ((self.id >> 32) as u32).wrapping_mul(0x6e62_4eb7);
        super::mixing::variation((self.id as u32).wrapping_add(high).wrapping_add(1))
    }

    pub(crate) fn largest_scale(&self) -> f64 {
        self.scale.iter().fold(0f32, |most, factor| most.max(factor.abs())).into()
    }

    pub(crate) fn on_plane(&self) -> [f64; 2] {
        [self.position[0], self.position[2]]
    }

    #[inline(always)]
    pub(crate) fn pose(&self) -> Pose {
        Pose { y: self.position[1], rotation: self.rotation }
    }

    #[inline(always)]
    pub(crate) fn set_pose(&mut self, Pose { y, rotation }: Pose) {
        (self.position[1], self.rotation) = (y, rotation);
    }

    #[inline(always)]
    pub(crate) fn in_pose(mut self, pose: Pose) -> Self {
        self.set_pose(pose);
        self
    }

    #[inline(always)]
    pub(crate) fn fault(&self) -> Option<(&'static str, &'static str)> {
        let [x, y, z, w] = self.rotation;
        if !self.position.iter().all(|meters| meters.abs() <= limits::COORDINATE) {
            Some(("position", "must be finite, and within 10000000 m of zero"))
        } else if !(0.99..=1.01).contains(&(x * x + y * y + z * z + w * w)) {
            Some(("rotation", "must be a quaternion of length 1"))
        } else if !self.scale.iter().all(|factor| factor.abs() <= limits::SCALE[1] as f32) {
            Some(("scale", "must be finite, and at most 10000"))
        } else {
            None
        }
    }
}

/// The parts of a transform that following the ground changes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pose {
    pub(crate) y: f64,
    pub(crate) rotation: [f32; 4],
}

impl Pose {
    /// A checksum of the pose and the id. Together with the X and Z, it shows whether an instance
    /// is still as Sward left it. It is computed on every write and only ever compared, so it is a
    /// cheap mix and not a good hash.
    #[inline(always)]
    pub(crate) fn mark(self, id: u64) -> u64 {
        let [y, xy, zw]: [u64; 3] = bytemuck::cast(self);
        id.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ y ^ xy.rotate_left(11) ^ zw.rotate_left(27)
    }
}

impl PartialEq for Pose {
    /// Compares the bits, and not the numbers.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let [a, b]: [[u64; 3]; 2] = bytemuck::cast([*self, *other]);
        (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) == 0
    }
}

/// The count, bounds and largest scale of a list of transforms that has been validated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TransformSummary {
    pub(crate) len: usize,
    /// The bounding box of the pivots, or all zeros if the list is empty.
    pub(crate) pivots: [[f64; 3]; 2],
    pub(crate) largest_scale: f32,
}

impl TransformSummary {
    /// Validates and summarizes a list in one pass. Fails on the first invalid transform, or on a
    /// duplicate id.
    pub(crate) fn of(transforms: &[Transform]) -> Result<Self, Error> {
        let mut check = Check::default();
        check.count("transforms", transforms.len(), limits::GROUP_INSTANCES);
        check.finish()?;
        let first = transforms.first().map_or([0.0; 3], |first| first.position);
        let mut summary = Self { len: transforms.len(), pivots: [first; 2], largest_scale: 0.0 };
        let (mut highest_id, mut ids_rise) = (None, true);
        for (slot, transform) in transforms.iter().enumerate() {
            if let Some((key, cause)) = transform.fault() {
                let cause = format!("instance {}: its `{key}` {cause}", transform.id);
                check.error(format!("transforms[{slot}].{key}"), cause);
                return check.finish().map(|()| summary);
            }
            for (axis, &meters) in transform.position.iter().enumerate() {
                summary.include(axis, meters);
                let factor = transform.scale[axis].abs();
                if factor > summary.largest_scale {
                    summary.largest_scale = factor;
                }
            }
            ids_rise &= highest_id < Some(transform.id);
            highest_id = highest_id.max(Some(transform.id));
        }
        if !ids_rise && let Some(id) = highest_id.and_then(|id| duplicate_id(transforms, id)) {
            check.error("transforms", format!("two instances have the id {id}"));
        }
        check.finish().map(|()| summary)
    }

    /// Counts one more valid transform.
    pub(crate) fn push(&mut self, Transform { position, scale, .. }: &Transform) {
        if self.len == 0 {
            self.pivots = [*position; 2];
        }
        self.len += 1;
        (0..3).for_each(|axis| self.include(axis, position[axis]));
        self.largest_scale = scale.iter().fold(self.largest_scale, |most, it| most.max(it.abs()));
    }

    #[inline(always)]
    pub(crate) fn include(&mut self, axis: usize, meters: f64) {
        let [low, high] = &mut self.pivots;
        low[axis] = if meters < low[axis] { meters } else { low[axis] };
        high[axis] = if meters > high[axis] { meters } else { high[axis] };
    }
}

fn duplicate_id(transforms: &[Transform], highest: u64) -> Option<u64> {
    let mut ids = transforms.iter().map(|transform| transform.id);
    // Ids are usually counted up from zero, and then a bit set is much faster than sorting.
    if highest / 64 < transforms.len() as u64 {
        let mut seen = vec![0u64; highest as usize / 64 + 1];
        return ids.find(|id| {
            let word = &mut seen[*id as usize / 64];
            std::mem::replace(word, *word | 1 << (id % 64)) == *word
        });
    }
    let mut ids: Vec<_> = ids.collect();
    ids.sort_unstable();
    ids.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

#[test]
fn one_more_than_a_group_holds_is_refused_unread() {
    // This only reserves address space. It is a unit test because the counting allocator of the
    // other tests would write to all of it.
    let Ok(all) = bytemuck::allocation::try_zeroed_vec(crate::limits::GROUP_INSTANCES + 1) else {
        return sward_scenes::skip("6.4 GB of address space");
    };
    assert!(TransformSummary::of(&all).is_err_and(|error| error.to_string().contains("100000000")));
}
