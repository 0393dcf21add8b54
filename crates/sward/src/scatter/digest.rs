//! A checksum that shows whether two sets of instances are the same.

use super::surfaces::frame::SurfaceFrame;
use super::{Batch, Instance, Lattice, Packed, SurfaceInstance};
use crate::base::Hash;
use crate::math::{Lanes, MAX_WIDTH, STRIP, strip_vectors, vectorized, with_lanes};
use crate::{Simd, Transform};

/// A 64-bit checksum of a set of instances. It covers each instance's layer key, mesh, id and
/// transform.
///
/// It does not depend on the order of the instances, or on how they are split into batches or
/// regions. It detects accidents, but is not secure against cheating. It prints as 16 hexadecimal
/// digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(u64);

impl Digest {
    /// Adds a batch's shown instances.
    pub fn add_batch(&mut self, batch: &Batch<'_>) {
        if let Some(frame) = batch.frame {
            return self.merge(Self(sum_on_surface(batch, frame)));
        }
        self.merge(Self(
            with_lanes!(Simd::best(), lanes => vectorized!(lanes, sum_of(lanes, batch))),
        ));
    }

    /// Adds instances of a placed group.
    pub fn add_placed(&mut self, name: &str, mesh: &str, transforms: &[Transform]) {
        let identity = Hash::new().text(name).text(mesh).finish();
        let pair = |a: f32, b: f32| u64::from(a.to_bits()) << 32 | u64::from(b.to_bits());
        for &Transform { id, position, rotation: [a, b, c, d], scale, .. } in transforms {
            let [x, y, z] = position.map(f64::to_bits);
            let scale = [pair(scale[0], scale[1]), pair(scale[2], 0.0)];
            let words = [id, x, y, z, pair(a, b), pair(c, d), scale[0], scale[1]];
            self.merge(Self(finish(words.into_iter().fold(identity, fold))));
        }
    }

    /// Adds all the instances that were added to another digest.
    pub fn merge(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }

    /// The digest as a number.
    pub fn to_bits(self) -> u64 {
        self.0
    }
}

/// Mixes one of an instance's words into its hash. A bake does this for every instance, so the step
/// is cheap, and only [`finish`] is a full mix.
#[inline(always)]
fn fold(state: u64, word: u64) -> u64 {
    (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

#[inline(always)]
fn finish(state: u64) -> u64 {
    Hash::new().word(state).finish()
}

/// The sum of the hashes of the instances that a batch shows on a surface. It does not depend on which
/// surface that is.
fn sum_on_surface(batch: &Batch<'_>, frame: &SurfaceFrame) -> u64 {
    let (on, [low, high]) = (batch.plan.surface_plan(), batch.scale_range().map(f64::from));
    let units = [on.lattice.step, on.stances[batch.span.mesh()].lift, low, high];
    let identity = batch.mesh_plan().identity.numbers(&units);
    let identity =
        frame.motion.as_ref().map_or(identity, |it| identity.numbers(&it.numbers())).finish();
    let hashes = batch.instances().iter().map(|&instance| {
        let [a, b, c, d] = SurfaceInstance::of(instance).without_tint().map(u64::from);
        finish([batch.id(instance), a << 32 | b, c << 32 | d].into_iter().fold(identity, fold))
    });
    hashes.fold(0, u64::wrapping_add)
}

/// The sum of the hashes of a batch's shown instances.
///
/// Each loop over a strip makes one or two of the hash's steps. The compiler vectorizes such loops
/// where that pays, and the CPU overlaps the multiplications of many instances.
#[inline(always)]
fn sum_of<L: Lanes>(lanes: L, batch: &Batch<'_>) -> u64 {
    let (identity, lattice) = (batch.mesh_plan().identity.finish(), batch.plan.lattice);
    let origin = [0, 1].map(|axis| Lattice::first_step(batch.key, axis));
    let meters = |axis: usize, steps: i32| (f64::from(steps) + origin[axis]) * lattice.step[axis];
    let joined = |high: i32, low: i32| u64::from(high as u32) << 32 | u64::from(low as u32);
    let (mut fields, mut states, mut sum) = (HashedFields([[0; STRIP]; 8]), [0; STRIP], 0u64);
    for strip in batch.instances().chunks(STRIP) {
        fields.unpack(lanes, batch, strip);
        let [q, r, x, z, y, scale, yaw, tilt] = &fields.0;
        // Whole vectors leave no remainder for a scalar loop.
        let padded = strip.len().next_multiple_of(4 * L::WIDTH).min(STRIP);
        for at in 0..padded {
            states[at] = fold(fold(identity, joined(q[at], r[at])), meters(0, x[at]).to_bits());
        }
        for at in 0..padded {
            states[at] =
                fold(fold(states[at], meters(1, z[at]).to_bits()), joined(y[at], scale[at]));
        }
        for at in 0..padded {
            states[at] = finish(fold(states[at], joined(yaw[at], tilt[at])));
        }
        sum = states[..strip.len()].iter().fold(sum, |sum, &hash| sum.wrapping_add(hash));
    }
    sum
}

/// The 32-bit values that a strip of instances is hashed from: the two halves of the id, X and Z in
/// steps, Y, the scale, the yaw and the tilt.
#[repr(align(64))]
struct HashedFields([[i32; STRIP]; 8]);

impl HashedFields {
    #[inline(always)]
    fn unpack<L: Lanes>(&mut self, lanes: L, batch: &Batch<'_>, strip: &[Instance]) {
        let (key, lattice, scales) = (batch.key, batch.plan.lattice, batch.plan.scales);
        let (whole, rest) = strip.split_at(strip.len() / L::WIDTH * L::WIDTH);
        let mut last: [Instance; MAX_WIDTH] = bytemuck::Zeroable::zeroed();
        last[..rest.len()].copy_from_slice(rest);
        for at in strip_vectors(lanes, strip.len()) {
            let vector = whole.get(at..at + L::WIDTH).unwrap_or(&last[..L::WIDTH]);
            let [x_yaw, z_scale, y, cell_tilt] = lanes.records(bytemuck::cast_slice(vector), 0);
            let packed = Packed {
                x_yaw: x_yaw.bits(),
                z_scale: z_scale.bits(),
                cell_tilt: cell_tilt.bits(),
            };
            let ([q, r], [x, z], tilt) =
                (lattice.axial(key, packed.cell()), packed.steps(), packed.tilt());
            let (scale, tilt) = (packed.scale(scales).bits(), (tilt[0] << 16) | (tilt[1] & 0xffff));
            for (field, value) in
                self.0.iter_mut().zip([q, r, x, z, y.bits(), scale, packed.yaw(), tilt])
            {
                value.store(field, at);
            }
        }
    }
}

impl<'a> FromIterator<Batch<'a>> for Digest {
    fn from_iter<I: IntoIterator<Item = Batch<'a>>>(batches: I) -> Self {
        let mut digest = Self::default();
        batches.into_iter().for_each(|batch| digest.add_batch(&batch));
        digest
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
