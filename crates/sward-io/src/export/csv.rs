//! Instances as CSV.

use sward::draw::Axes;
use sward::{Batch, Tinter, Transform};

/// Writes instances as CSV. Each number has the fewest digits that read back exactly: positions as
/// 64-bit floats, and everything else as 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InstancesCsv {
    /// The axes and the unit of the transforms. The default is Sward's own.
    pub axes: Axes,
    /// Whether the columns `sx,sy,sz` follow, as factors on `scale`. Without them, an instance that
    /// has a scale for each axis is refused.
    pub has_axis_scales: bool,
    /// Whether the last column is `tint`, with each instance's sRGB color as `#rrggbb`. It is white
    /// for the instances that you append with no tinter.
    pub has_tints: bool,
}

impl Default for InstancesCsv {
    fn default() -> Self {
        Self { axes: Axes::Sward, has_axis_scales: false, has_tints: false }
    }
}

fn field(name: &str) -> String {
    let plain = !name.contains([',', ';', '"', '\n', '\r', '\t']) && name.trim() == name;
    if plain { name.to_owned() } else { format!("\"{}\"", name.replace('"', "\"\"")) }
}

impl InstancesCsv {
    /// Whether an instance needs [`has_axis_scales`](Self::has_axis_scales).
    pub fn needs_axis_scales(transform: &Transform) -> bool {
        transform.scale != [transform.scale[0]; 3] || transform.scale[0] <= 0.0
    }

    /// Returns the header line.
    pub fn header(&self) -> String {
        let axis_scales = if self.has_axis_scales { ",sx,sy,sz" } else { "" };
        let tint = if self.has_tints { ",tint" } else { "" };
        format!("layer,id,mesh,x,y,z,qx,qy,qz,qw,scale{axis_scales}{tint}\n")
    }

    /// Appends a row for each instance in one chunk's batches. The rows are sorted by cell: by its
    /// first coordinate, and then by its second.
    pub fn append_chunk<'a>(&self, chunk: impl IntoIterator<Item = Batch<'a>>, text: &mut Vec<u8>) {
        self.append_tinted_chunk(chunk, None, text);
    }

    /// The same as [`append_chunk`](Self::append_chunk), with the layer's tinter for the column `tint`.
    pub fn append_tinted_chunk<'a>(
        &self,
        chunk: impl IntoIterator<Item = Batch<'a>>,
        tinter: Option<&Tinter>,
        text: &mut Vec<u8>,
    ) {
        let mut names = Vec::new();
        let mut rows = Vec::new();
        for batch in chunk {
            let color = |one| tinter.filter(|_| self.has_tints).map(|it| it.color_of(&batch, one));
            let all = batch.instances().iter();
            rows.extend(all.map(|&one| (batch.placement(one), names.len(), color(one))));
            names.push([&batch.layer().name, &batch.mesh().name].map(|name| field(name)));
        }
        rows.sort_by_key(|(placement, ..)| placement.cell());
        for (placement, batch, color) in rows {
            self.append_row(&names[batch], placement.into(), text);
            self.end_row(color, text);
        }
    }

    /// Appends a row for each instance of a placed group, in the order given.
    pub fn append_placed(
        &self,
        name: &str,
        mesh: &str,
        transforms: &[Transform],
        text: &mut Vec<u8>,
    ) -> Result<(), String> {
        self.append_tinted_placed(name, mesh, transforms, None, text)
    }

    /// The same as [`append_placed`](Self::append_placed), with a row's tinter for the column `tint`.
    pub fn append_tinted_placed(
        &self,
        name: &str,
        mesh: &str,
        transforms: &[Transform],
        tinter: Option<&Tinter>,
        text: &mut Vec<u8>,
    ) -> Result<(), String> {
        if let Some(Transform { id, .. }) =
            transforms.iter().find(|one| !self.has_axis_scales && Self::needs_axis_scales(one))
        {
            return Err(format!(
                "instance {id} of {name:?} has a scale for each axis, and this CSV has one"
            ));
        }
        let names = [name, mesh].map(field);
        for transform in transforms {
            self.append_row(&names, *transform, text);
            self.end_row(
                tinter.map(|it| it.color(transform.position, transform.variation())),
                text,
            );
        }
        Ok(())
    }

    fn append_row(&self, [layer, mesh]: &[String; 2], transform: Transform, text: &mut Vec<u8>) {
        let (mut integer, mut float, transform) =
            (itoa::Buffer::new(), ryu::Buffer::new(), self.axes.apply(transform));
        text.extend_from_slice(layer.as_bytes());
        let mut cell = |cell: &str| {
            text.push(b',');
            text.extend_from_slice(cell.as_bytes());
        };
        cell(integer.format(transform.id));
        cell(mesh);
        let mut number = |digits: &str| cell(digits.strip_suffix(".0").unwrap_or(digits));
        // Adding zero turns -0 into 0.
        for meters in transform.position {
            number(float.format(meters + 0.0));
        }
        let [x, y, z] = transform.scale;
        let scales =
            if Self::needs_axis_scales(&transform) { [1.0, x, y, z] } else { [x, 1.0, 1.0, 1.0] };
        let scales = &scales[..if self.has_axis_scales { 4 } else { 1 }];
        for &value in transform.rotation.iter().chain(scales) {
            number(float.format(value + 0.0));
        }
    }

    fn end_row(&self, color: Option<[u8; 3]>, text: &mut Vec<u8>) {
        if self.has_tints {
            let color = color.unwrap_or([255; 3]);
            let digits = color.into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
            text.extend_from_slice(b",#");
            text.extend(digits.map(|digit| b"0123456789abcdef"[usize::from(digit)]));
        }
        text.push(b'\n');
    }
}
