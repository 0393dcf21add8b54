//! A checksum that shows whether two sets of instances are the same.

use super::Batch;
use crate::Transform;
use crate::base::Hash;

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
        let identity = batch.mesh_plan().identity.finish();
        for &instance in batch.instances() {
            let (packed, y) = instance.unpack();
            let [x, _, z] = batch.position(instance);
            let [tilt_x, tilt_z] = packed.tilt().map(|part| u64::from(part.get() as u16));
            let words = [
                batch.id(instance),
                x.to_bits(),
                z.to_bits(),
                u64::from(y.to_bits()) << 32 | u64::from(batch.scale(instance).to_bits()),
                (packed.yaw().get() as u64) << 32 | tilt_x << 16 | tilt_z,
            ];
            self.add(identity, words);
        }
    }

    /// Adds instances of a placed group.
    pub fn add_placed(&mut self, name: &str, mesh: &str, transforms: &[Transform]) {
        let identity = Hash::new().text(name).text(mesh).finish();
        let pair = |a: f32, b: f32| u64::from(a.to_bits()) << 32 | u64::from(b.to_bits());
        for &Transform { id, position, rotation: [a, b, c, d], scale, .. } in transforms {
            let [x, y, z] = position.map(f64::to_bits);
            let scale = [pair(scale[0], scale[1]), pair(scale[2], 0.0)];
            self.add(identity, [id, x, y, z, pair(a, b), pair(c, d), scale[0], scale[1]]);
        }
    }

    /// Adds one instance. A bake calls this for every instance, so it uses a cheap step for each
    /// word and only one full mix.
    #[inline]
    fn add<const N: usize>(&mut self, identity: u64, words: [u64; N]) {
        let folded = words.into_iter().fold(identity, |state, word| {
            (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        });
        self.0 = self.0.wrapping_add(Hash::new().word(folded).finish());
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
