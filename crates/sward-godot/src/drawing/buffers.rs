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

/// The lowest bits of a matrix's first number, in which `sward_instance_of` finds the variation. That
/// changes the number by about a ten-thousandth at most. Custom data would add a third to each upload.
const VARIATION_BITS: u32 = 1023;

fn store_variations<'a>(part: &Part<'_>, first_numbers: impl Iterator<Item = &'a mut f32>) {
    for (number, variation) in first_numbers.zip((0..).map_while(|slot| part.variation(slot))) {
        let bits = (variation * (VARIATION_BITS + 1) as f32) as u32;
        // A GPU may take a number that is too small for zero.
        let kept = number.abs().max(1e-20).copysign(*number).to_bits() & !VARIATION_BITS;
        *number = f32::from_bits(kept | bits);
    }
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
            store_variations(part, buffer.as_mut_slice().iter_mut().step_by(12));
            return Ok(buffer);
        }
        scratch.resize(4 * count, [0.0; 4]);
        let (matrices, colors) = scratch.split_at_mut(3 * count);
        part.write(0..count, part.origin(), bytemuck::cast_slice_mut(matrices))?;
        store_variations(part, matrices.iter_mut().step_by(3).map(|row| &mut row[0]));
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
