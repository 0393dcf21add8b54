//! Expands instances to matrices, one instance in each SIMD lane.

use crate::math::axes::Axes;
use crate::math::quaternion::rotation_rows;
use crate::math::simd::{Floats, Ints, Lanes, MAX_WIDTH};
use crate::scatter::instance::{Packed, Scales};
use crate::{Batch, Instance, Transform};

/// How to write matrices of `ROWS` times four floats: 3×4 by rows, or 4×4 by columns.
#[derive(Clone, Copy)]
pub(super) struct MatrixWriter<const ROWS: usize> {
    pub(super) axes: Axes,
    /// In Sward's axes.
    pub(super) origin: [f64; 3],
}

/// The transform of each lane, in Sward's axes.
struct Poses<L: Lanes> {
    position: [Floats<L>; 3],
    rotation: [Floats<L>; 4],
    scale: [Floats<L>; 3],
}

impl<L: Lanes> Poses<L> {
    /// The same as [`Axes::apply`].
    #[inline(always)]
    fn in_axes(self, axes: Axes) -> Self {
        let Self { position: [x, y, z], rotation: [qx, qy, qz, qw], scale: [sx, sy, sz] } = self;
        match axes {
            Axes::Sward => self,
            Axes::Unreal => Self {
                position: [x * 100.0, z * 100.0, y * 100.0],
                rotation: [qx, qz, qy, -qw],
                scale: [sx, sz, sy],
            },
            Axes::Unity => Self { position: [x, y, -z], rotation: [qx, qy, -qz, -qw], ..self },
        }
    }
}

/// What the numbers in one chunk's packed instances stand for.
struct Packing {
    /// From the caller's origin to the chunk's.
    offset: [f32; 3],
    step: [f32; 2],
    scales: Scales,
}

impl Packing {
    #[inline(always)]
    fn unpack<L: Lanes>(&self, lanes: L, instances: &[Instance]) -> Poses<L> {
        let Self { offset, step, scales } = *self;
        let [x, z, y, cell] = lanes.records(bytemuck::cast_slice(instances), 0);
        let packed = Packed { x_yaw: x.bits(), z_scale: z.bits(), cell_tilt: cell.bits() };
        let [x, z] = packed.steps();
        let (x, z) = (x.to_float() * step[0], z.to_float() * step[1]);
        let position = [x + offset[0], y + offset[1], z + offset[2]];
        Poses { position, rotation: packed.rotation(), scale: [packed.scale(scales); 3] }
    }
}

/// Stores one row or column of each lane's matrix.
#[inline(always)]
fn store_line<L: Lanes>([a, b, c, d]: [Floats<L>; 4], lines: &mut [[i32; 4]; MAX_WIDTH]) {
    Ints::store_records([a.bits(), b.bits(), c.bits(), d.bits()], lines.as_flattened_mut(), 0);
}

impl<const ROWS: usize> MatrixWriter<ROWS> {
    const BYTES: usize = 16 * ROWS;

    /// Writes as many of the lanes' matrices as `out` has room for.
    #[inline(always)]
    fn store<L: Lanes>(self, poses: Poses<L>, out: &mut [u8]) {
        let Poses { position: [x, y, z], rotation, scale: [sx, sy, sz] } = poses.in_axes(self.axes);
        let [a, b, c] = rotation_rows(rotation);
        let mut lines = [[[0; 4]; MAX_WIDTH]; 4];
        if ROWS == 3 {
            store_line([a[0] * sx, a[1] * sy, a[2] * sz, x], &mut lines[0]);
            store_line([b[0] * sx, b[1] * sy, b[2] * sz, y], &mut lines[1]);
            store_line([c[0] * sx, c[1] * sy, c[2] * sz, z], &mut lines[2]);
        } else {
            let (zero, one) = (x.lanes().float(0.0), x.lanes().float(1.0));
            store_line([a[0] * sx, b[0] * sx, c[0] * sx, zero], &mut lines[0]);
            store_line([a[1] * sy, b[1] * sy, c[1] * sy, zero], &mut lines[1]);
            store_line([a[2] * sz, b[2] * sz, c[2] * sz, zero], &mut lines[2]);
            store_line([x, y, z, one], &mut lines[3]);
        }
        for (lane, matrix) in out.chunks_exact_mut(Self::BYTES).take(L::WIDTH).enumerate() {
            for (to, lines) in matrix.chunks_exact_mut(16).zip(&lines) {
                to.copy_from_slice(bytemuck::bytes_of(&lines[lane]));
            }
        }
    }

    /// Expands packed instances from the chunk of `batch`. `out` has exactly the room for them.
    #[inline(always)]
    pub(super) fn scattered<L: Lanes>(
        self,
        lanes: L,
        batch: &Batch<'_>,
        instances: &[Instance],
        out: &mut [u8],
    ) {
        let corner = batch.origin();
        let offset = [0, 1, 2].map(|axis| (corner[axis] - self.origin[axis]) as f32);
        let packing = Packing { offset, step: batch.step(), scales: batch.plan.scales };
        let whole = instances.chunks_exact(L::WIDTH);
        let mut rest = [bytemuck::Zeroable::zeroed(); MAX_WIDTH];
        rest[..whole.remainder().len()].copy_from_slice(whole.remainder());
        let mut rooms = out.chunks_exact_mut(L::WIDTH * Self::BYTES);
        for (instances, out) in whole.zip(&mut rooms) {
            self.store(packing.unpack(lanes, instances), out);
        }
        if let out @ [_, ..] = rooms.into_remainder() {
            self.store(packing.unpack(lanes, &rest), out);
        }
    }

    /// Expands placed instances. `out` has exactly the room for them.
    #[inline(always)]
    pub(super) fn placed<L: Lanes>(self, lanes: L, transforms: &[Transform], out: &mut [u8]) {
        let [mut positions, mut rotations, mut scales] = [[[0.0f32; 4]; MAX_WIDTH]; 3];
        for (some, out) in transforms.chunks(L::WIDTH).zip(out.chunks_mut(L::WIDTH * Self::BYTES)) {
            for (lane, &Transform { position, rotation, scale: [sx, sy, sz], .. }) in
                some.iter().enumerate()
            {
                let from_origin = |axis: usize| (position[axis] - self.origin[axis]) as f32;
                positions[lane] = [from_origin(0), from_origin(1), from_origin(2), 0.0];
                (rotations[lane], scales[lane]) = (rotation, [sx, sy, sz, 0.0]);
            }
            let [x, y, z, _] = lanes.records(bytemuck::cast_slice(&positions), 0);
            let [sx, sy, sz, _] = lanes.records(bytemuck::cast_slice(&scales), 0);
            let rotation = lanes.records(bytemuck::cast_slice(&rotations), 0);
            self.store(Poses { position: [x, y, z], rotation, scale: [sx, sy, sz] }, out);
        }
    }
}
