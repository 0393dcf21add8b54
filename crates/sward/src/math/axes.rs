//! Other engines' axes and units.

use super::transform::Transform;

/// The axes and the unit of an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// Meters, right-handed, Y up, as in glTF, Bevy, Godot and three.js.
    Sward,
    /// Centimeters, left-handed, Z up: Y and Z change places.
    Unreal,
    /// Meters, left-handed, Y up: Z changes its sign.
    Unity,
}

impl Axes {
    /// Every value, with its word in a world file or on the command line.
    pub const ALL: &[(&str, Self)] =
        &[("sward", Self::Sward), ("unreal", Self::Unreal), ("unity", Self::Unity)];

    /// Its word in a world file or on the command line.
    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub(crate) fn units_per_meter(self) -> f64 {
        if self == Self::Unreal { 100.0 } else { 1.0 }
    }

    #[inline]
    pub(crate) fn apply_to_point(self, point: [f64; 3]) -> [f64; 3] {
        self.apply(Transform::new(0, point)).position
    }

    #[inline]
    pub(crate) fn undo_for_point(self, point: [f64; 3]) -> [f64; 3] {
        self.undo(Transform::new(0, point)).position
    }

    /// One of Sward's transforms in these axes.
    ///
    /// ```
    /// let ours = sward::Transform::new(0, [1.0, 2.0, 3.0]);
    /// assert_eq!(sward::draw::Axes::Unreal.apply(ours).position, [100.0, 300.0, 200.0]);
    /// ```
    #[must_use]
    pub fn apply(self, transform: Transform) -> Transform {
        let Transform { position: [x, y, z], rotation: [qx, qy, qz, qw], .. } = transform;
        let [sx, sy, sz] = transform.scale;
        // In a mirror, a turn goes the other way around its mirrored axis.
        let (position, rotation, scale) = match self {
            Self::Sward => return transform,
            Self::Unreal => {
                ([x, z, y].map(|meters| 100.0 * meters), [-qx, -qz, -qy, qw], [sx, sz, sy])
            }
            Self::Unity => ([x, y, -z], [-qx, -qy, qz, qw], [sx, sy, sz]),
        };
        Transform { position, rotation, scale, ..transform }
    }

    /// A transform in these axes as one of Sward's: the reverse of [`apply`](Self::apply).
    #[must_use]
    pub fn undo(self, transform: Transform) -> Transform {
        let ([x, y, z], mirrored) = (transform.position, self.apply(transform));
        match self {
            Self::Unreal => {
                Transform { position: [x, z, y].map(|centimeters| centimeters / 100.0), ..mirrored }
            }
            _ => mirrored,
        }
    }
}
