//! How a save stores a row that play has added or changed.

use crate::base::stored::{stored_fields, stored_variants};
use crate::{Face, Fade, MeshChoice, Row, Shadow, Tint, TintBy};

stored_fields! {
    Row {
        name, description, route, meshes, spacing, offset, face, stretch, density, jitter, scale, tint,
        fade, shadow, collision, follow
    }
    MeshChoice { mesh, range, weight }
    Tint { colors, by }
    Fade { start, end }
    Shadow { cast, contact, distance }
}

stored_variants!(Face { 0 => Along, 1 => Random });
stored_variants!(TintBy { 0 => Random, 1 => Noise(size), 2 => Altitude(range), 3 => Mask(name) });
