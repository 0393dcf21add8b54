//! Maps from one space to another, at full precision: any pose of a mesh, and a rigid motion.

use super::box3::Box3;
use super::solid::{along, axes_of, cross, dot};

/// A linear map and then a shift.
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    rows: [[f64; 3]; 3],
    shift: [f64; 3],
}

impl Affine {
    /// Scales, then rotates, and then moves to a position.
    pub(crate) fn of_pose(position: [f64; 3], rotation: [f32; 4], scale: [f32; 3]) -> Self {
        let axes = axes_of(rotation);
        let row = |row: usize| [0, 1, 2].map(|axis| axes[axis][row] * f64::from(scale[axis]));
        Self { rows: [0, 1, 2].map(row), shift: position }
    }

    /// The same map, with its results counted in units of `unit` meters from the point `origin`,
    /// which is itself in those units.
    pub(crate) fn in_units(&self, unit: f64, origin: [f64; 3]) -> Self {
        Self {
            rows: self.rows.map(|row| row.map(|factor| factor / unit)),
            shift: [0, 1, 2].map(|axis| self.shift[axis] / unit - origin[axis]),
        }
    }

    /// Whether it turns a counterclockwise triangle into a clockwise one.
    pub(crate) fn mirrors(&self) -> bool {
        dot(self.rows[0], cross(self.rows[1], self.rows[2])) < 0.0
    }

    #[inline(always)]
    pub(crate) fn apply(&self, point: [f64; 3]) -> [f64; 3] {
        let ([x, y, z], shift) = (self.rows, self.shift);
        [dot(x, point) + shift[0], dot(y, point) + shift[1], dot(z, point) + shift[2]]
    }

    /// A box around the image of a box that is finite and not empty.
    #[inline(always)]
    pub(crate) fn apply_to_box(&self, bounds: &Box3) -> Box3 {
        let (center, half) = (self.apply(bounds.center()), bounds.half_size());
        let half = self.rows.map(|row| dot(row.map(f64::abs), half));
        Box3 { min: along(center, half, -1.0), max: along(center, half, 1.0) }
    }
}

/// A rotation and a shift, which take something from one pose to another.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub(crate) forward: Affine,
    pub(crate) backward: Affine,
    pub(crate) rotation: [f64; 4],
}

/// A position and a rotation.
pub(crate) type RigidPose = ([f64; 3], [f32; 4]);

impl Motion {
    /// Returns `None` if the two poses are the same.
    pub(crate) fn between(from: RigidPose, to: RigidPose) -> Option<Self> {
        let map = |(from, before): RigidPose, (to, after): RigidPose| {
            let [before, after] = [before, after].map(axes_of);
            let of = |axes: [[f64; 3]; 3], at: usize| axes.map(|axis| axis[at]);
            let rows = [0, 1, 2].map(|row| [0, 1, 2].map(|at| dot(of(after, row), of(before, at))));
            Affine { rows, shift: along(to, rows.map(|row| dot(row, from)), -1.0) }
        };
        let [[x, y, z, w], after] = [from.1, to.1].map(|it| normalized(it.map(f64::from)));
        let rotation = product(after, [-x, -y, -z, w]);
        (from != to).then(|| Self { forward: map(from, to), backward: map(to, from), rotation })
    }

    /// Numbers that are equal for two motions if those are the same.
    pub(crate) fn numbers(&self) -> [f64; 7] {
        let ([a, b, c, d], [x, y, z]) = (self.rotation, self.forward.shift);
        [a, b, c, d, x, y, z]
    }
}

#[inline]
pub(crate) fn normalized<const N: usize>(parts: [f64; N]) -> [f64; N] {
    let per_length = 1.0 / parts.iter().map(|part| part * part).sum::<f64>().sqrt();
    parts.map(|part| part * per_length)
}

/// The quaternion that rotates by the second one, and then by the first.
#[inline]
pub(crate) fn product([a, b, c, d]: [f64; 4], [x, y, z, w]: [f64; 4]) -> [f64; 4] {
    [
        (d * x + a * w) + (b * z - c * y),
        (d * y + b * w) + (c * x - a * z),
        (d * z + c * w) + (a * y - b * x),
        (d * w - a * x) - (b * y + c * z),
    ]
}
