//! Fills the buffer that a MultiMesh takes. It takes only whole ones: setting one instance would read
//! the buffer back from the GPU.

use godot::prelude::*;
use sward::draw::{ColorFormat, Lods, Part};

/// Fresh memory costs more than all else in an upload, so this is used again and again.
#[derive(Default)]
pub(super) struct Buffers {
    buffer: PackedFloat32Array,
    scratch: Vec<[f32; 4]>,
}

impl Buffers {
    /// With the `shared` levels of an impostor, a color's alpha is its slot's variant.
    pub(super) fn fill(
        &mut self,
        part: &Part<'_>,
        has_colors: bool,
        shared: Option<&Lods>,
    ) -> Result<&PackedFloat32Array, sward::Error> {
        let (Self { buffer, scratch }, count) = (self, part.count());
        buffer.resize(part.capacity() * if has_colors { 16 } else { 12 });
        if !has_colors {
            part.write(0..count, part.origin(), bytemuck::cast_slice_mut(buffer.as_mut_slice()))?;
            return Ok(buffer);
        }
        scratch.resize(4 * count, [0.0; 4]);
        let (matrices, colors) = scratch.split_at_mut(3 * count);
        part.write(0..count, part.origin(), bytemuck::cast_slice_mut(matrices))?;
        part.write_colors(0..count, ColorFormat::LinearRgba, bytemuck::cast_slice_mut(colors))?;
        for (slot, color) in colors.iter_mut().enumerate().filter(|_| shared.is_some()) {
            let variant = shared.zip(part.variation(slot)).map(|(lods, own)| lods.variant(own));
            color[3] = variant.unwrap_or(0) as f32;
        }
        let slots: &mut [[[f32; 4]; 4]] = bytemuck::cast_slice_mut(buffer.as_mut_slice());
        for ((slot, &[a, b, c]), &color) in
            slots.iter_mut().zip(matrices.as_chunks().0).zip(&*colors)
        {
            *slot = [a, b, c, color];
        }
        Ok(buffer)
    }
}
