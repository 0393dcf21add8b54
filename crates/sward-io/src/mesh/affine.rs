//! Transforms in 64 bits, with the same result on every CPU.

use gltf::json::Node;
use serde_json::Value;

/// The three rows of an affine transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Affine(pub(super) [[f64; 4]; 3]);

impl Affine {
    pub(super) const IDENTITY: Self =
        Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    /// From the 16 numbers of a glTF matrix.
    pub(super) fn of_columns(columns: [f64; 16]) -> Self {
        Self([0, 1, 2].map(|row| [0, 4, 8, 12].map(|column| columns[column + row])))
    }

    /// Scales, and brings a pivot to the origin.
    pub(super) fn scaled_about(pivot: [f64; 3], factor: f64) -> Self {
        Self::of_parts(pivot.map(|meters| -meters * factor), [0.0, 0.0, 0.0, 1.0], [factor; 3])
    }

    pub(super) fn of_parts(shift: [f64; 3], [x, y, z, w]: [f64; 4], scale: [f64; 3]) -> Self {
        let two = 2.0 / (x * x + y * y + z * z + w * w);
        let turn = [
            [1.0 - two * (y * y + z * z), two * (x * y - w * z), two * (x * z + w * y)],
            [two * (x * y + w * z), 1.0 - two * (x * x + z * z), two * (y * z - w * x)],
            [two * (x * z - w * y), two * (y * z + w * x), 1.0 - two * (x * x + y * y)],
        ];
        Self([0, 1, 2].map(|row| {
            let [a, b, c] = turn[row];
            [a * scale[0], b * scale[1], c * scale[2], shift[row]]
        }))
    }

    /// A node's transform within its parent, given its JSON too.
    pub(super) fn of_node(node: &Node, json: &Value) -> Self {
        if let Some(columns) = node.matrix {
            return Self::of_columns(columns.map(f64::from));
        }
        // The parsed one has only 32 bits, which are centimeters at 100 km.
        let written = &json["translation"];
        let shift = [0, 1, 2].map(|axis| written[axis].as_f64().unwrap_or(0.0));
        let (turn, scale) = (node.rotation.unwrap_or_default().0, node.scale.unwrap_or([1.0; 3]));
        Self::of_parts(shift, turn.map(f64::from), scale.map(f64::from))
    }

    fn apply(&self, [x, y, z, w]: [f64; 4]) -> [f64; 3] {
        self.0.map(|[a, b, c, d]| a * x + b * y + c * z + d * w)
    }

    pub(super) fn point(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        self.apply([x, y, z, 1.0])
    }

    pub(super) fn after(&self, Self(inner): &Self) -> Self {
        let column =
            |c: usize| self.apply([inner[0][c], inner[1][c], inner[2][c], f64::from(c == 3)]);
        let columns = [0, 1, 2, 3].map(column);
        Self([0, 1, 2].map(|row| columns.map(|column| column[row])))
    }

    pub(super) fn shift(&self) -> [f64; 3] {
        self.0.map(|row| row[3])
    }

    pub(super) fn with_shift(&self, shift: [f64; 3]) -> Self {
        Self([0, 1, 2].map(|row| [self.0[row][0], self.0[row][1], self.0[row][2], shift[row]]))
    }

    pub(super) fn linear(&self) -> glam::DMat3 {
        glam::DMat3::from_cols_array_2d(&self.0.map(|[x, y, z, _]| [x, y, z])).transpose()
    }

    pub(super) fn inverse(&self) -> Self {
        let linear = self.linear().inverse();
        let shift = -(linear * glam::DVec3::from(self.shift()));
        Self([0, 1, 2].map(|row| linear.row(row).extend(shift[row]).into()))
    }
}
