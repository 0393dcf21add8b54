//! The vector arithmetic that the shader library uses, with a fixed order of operations.

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::wind) struct Vector(pub(in crate::wind) [f32; 3]);

macro_rules! by_parts {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Vector {
            type Output = Self;
            #[inline]
            fn $method(self, other: Self) -> Self {
                Self([0, 1, 2].map(|axis| self.0[axis].$method(other.0[axis])))
            }
        }
    )*};
}

by_parts!(Add add, Sub sub, Mul mul);

impl Mul<f32> for Vector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        self * Self([factor; 3])
    }
}

impl Vector {
    #[inline]
    pub(super) fn y(self) -> f32 {
        self.0[1]
    }

    #[inline]
    pub(in crate::wind) fn dot(self, other: Self) -> f32 {
        let [x, y, z] = (self * other).0;
        x + y + z
    }

    #[inline]
    pub(super) fn cross(self, other: Self) -> Self {
        let ([x, y, z], [a, b, c]) = (self.0, other.0);
        Self([y * c - z * b, z * a - x * c, x * b - y * a])
    }

    #[inline]
    pub(in crate::wind) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub(super) fn at_most(self, most: f32) -> Self {
        self * (most / self.length().max(most))
    }

    /// Normalizes the vector. A zero vector stays zero.
    #[inline]
    pub(super) fn unit(self) -> Self {
        self * (1.0 / self.dot(self).max(1e-30).sqrt())
    }

    /// Rotates the vector by a unit quaternion.
    #[inline]
    pub(in crate::wind) fn rotated(self, [x, y, z, w]: [f32; 4]) -> Self {
        let axis = Self([x, y, z]);
        self + axis.cross(axis.cross(self) + self * w) * 2.0
    }

    /// How far a rotation moves the vector. `turn` is the rotation's axis times the tangent of half
    /// its angle.
    #[inline]
    pub(super) fn turning(self, turn: Self) -> Self {
        let side = turn.cross(self);
        (side + turn.cross(side)) * (2.0 / (1.0 + turn.dot(turn)))
    }
}
