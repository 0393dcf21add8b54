//! Other engines' axes and units.

use sward::Transform;

crate::document::choices! {
    /// The axes and the unit of a transform.
    Axes {
        /// Meters, right-handed, Y up, as in glTF, Bevy and Godot.
        Sward = "sward",
        /// Centimeters, left-handed, Z up: Y and Z change places.
        Unreal = "unreal",
        /// Meters, left-handed, Y up: Z changes its sign.
        Unity = "unity",
    }
}

impl Axes {
    /// One of Sward's transforms in these axes.
    ///
    /// ```
    /// let ours = sward::Transform::new(0, [1.0, 2.0, 3.0]);
    /// assert_eq!(sward_io::Axes::Unreal.apply(ours).position, [100.0, 300.0, 200.0]);
    /// ```
    #[must_use]
    pub fn apply(self, transform: Transform) -> Transform {
        let Transform {
            position: [x, y, z], rotation: [qx, qy, qz, qw], scale: [sx, sy, sz], ..
        } = transform;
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
