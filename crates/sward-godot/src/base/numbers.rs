//! Converts between Godot's 32-bit vectors and Sward's arrays.

use godot::prelude::*;

/// The number that the inspector shows, which is the one that a world file would have: 0.1, and not
/// 0.10000000149.
pub(crate) fn decimal(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

pub(crate) fn wide(vector: Vector3) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub(crate) fn narrow(point: [f64; 3]) -> Vector3 {
    Vector3::from_array(point.map(|part| part as f32))
}

pub(crate) fn rect_of(rect: Rect2) -> [f64; 4] {
    let (start, end) = (rect.position, rect.end());
    [start.x, start.y, end.x, end.y].map(decimal)
}

pub(crate) fn basis_of([x, y, z, w]: [f32; 4]) -> Basis {
    Basis::from_quaternion(Quaternion::new(x, y, z, w).normalized())
}

/// It is no rotation for a basis that is scaled to nothing.
pub(crate) fn rotation_of(basis: Basis) -> [f32; 4] {
    let columns = basis.to_cols().map(|column| glam::Vec3::from(column.to_array()));
    let matrix =
        glam::Affine3A::from_mat3(glam::Mat3::from_cols(columns[0], columns[1], columns[2]));
    let rotation = glam::Vec4::from(matrix.to_scale_rotation_translation().1);
    rotation.try_normalize().unwrap_or(glam::Vec4::W).into()
}

/// Where Sward's origin is in Godot's global space. A shift of the origin changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Origin(pub(crate) [f64; 3]);

impl Origin {
    pub(crate) fn to_sward(self, global: Vector3) -> [f64; 3] {
        let global = wide(global);
        [0, 1, 2].map(|axis| global[axis] - self.0[axis])
    }

    pub(crate) fn to_plane(self, global: Vector3) -> [f64; 2] {
        let [x, _, z] = self.to_sward(global);
        [x, z]
    }

    pub(crate) fn to_godot(self, point: [f64; 3]) -> Vector3 {
        narrow([0, 1, 2].map(|axis| point[axis] + self.0[axis]))
    }

    pub(crate) fn place(self, point: [f64; 3]) -> Transform3D {
        Transform3D::new(Basis::IDENTITY, self.to_godot(point))
    }

    pub(crate) fn transform(self, own: &sward::Transform) -> Transform3D {
        let basis = basis_of(own.rotation) * Basis::from_scale(Vector3::from_array(own.scale));
        Transform3D::new(basis, self.to_godot(own.position))
    }
}
