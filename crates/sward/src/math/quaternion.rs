//! Arithmetic on unit quaternions, with one in each SIMD lane. Their order is x, y, z, w.

use super::simd::{Floats, Lanes, Scalar};

pub(crate) type Quaternion<L> = [Floats<L>; 4];

/// The rotation that applies `first` and then `second`.
#[inline(always)]
pub(crate) fn then<L: Lanes>(first: Quaternion<L>, second: Quaternion<L>) -> Quaternion<L> {
    let ([x, y, z, w], [a, b, c, d]) = (first, second);
    [
        (d * x + a * w) + (b * z - c * y),
        (d * y + b * w) + (c * x - a * z),
        (d * z + c * w) + (a * y - b * x),
        (d * w - a * x) - (b * y + c * z),
    ]
}

/// The rows of a quaternion's rotation matrix.
#[inline(always)]
pub(crate) fn rotation_rows<L: Lanes>([x, y, z, w]: Quaternion<L>) -> [[Floats<L>; 3]; 3] {
    let one = x.lanes().float(1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz) = (x * x2, y * y2, z * z2);
    let (xy, xz, yz) = (x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        [one - (yy + zz), xy - wz, xz + wy],
        [xy + wz, one - (xx + zz), yz - wx],
        [xz - wy, yz + wx, one - (xx + yy)],
    ]
}

/// The columns of a transform's matrix, with its position measured from `origin`.
#[inline]
pub(crate) fn matrix(
    position: [f64; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    origin: [f64; 3],
) -> [[f32; 4]; 4] {
    let rows = rotation_rows(rotation.map(|part| Scalar.float(part)));
    let turned = |column: usize| {
        let [x, y, z] = rows.map(|row| row[column].get() * scale[column]);
        [x, y, z, 0.0]
    };
    let [x, y, z] = [0, 1, 2].map(|axis| (position[axis] - origin[axis]) as f32);
    [turned(0), turned(1), turned(2), [x, y, z, 1.0]]
}
