//! The arrays of one surface of an `ArrayMesh`.

use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, SurfaceTool};
use godot::obj::EngineBitfield;
use godot::prelude::*;

#[derive(Default)]
pub(super) struct Surface {
    pub(super) positions: Vec<Vector3>,
    pub(super) normals: Vec<Vector3>,
    pub(super) uvs: [Vec<Vector2>; 2],
    pub(super) colors: Vec<Color>,
    /// Four floats for each vertex, in each of `CUSTOM0` to `CUSTOM2`.
    pub(super) customs: [Vec<f32>; 3],
    /// Counterclockwise from the front.
    pub(super) indices: Vec<u32>,
}

fn packed<T: godot::meta::PackedElement + Clone>(all: &[T]) -> Variant {
    if all.is_empty() { Variant::nil() } else { PackedArray::<T>::from(all).to_variant() }
}

impl Surface {
    pub(super) fn add_to(
        &self,
        mesh: &mut Gd<ArrayMesh>,
        material: &Gd<Material>,
        (needs_colors, needs_tangents): (bool, bool),
    ) {
        let clockwise = Vec::from_iter(
            self.indices.chunks(3).flat_map(|own| [own[0], own[2], own[1]].map(|at| at as i32)),
        );
        let mut arrays: VarArray =
            std::iter::repeat_n(Variant::nil(), ArrayType::MAX.ord() as usize).collect();
        let mut set = |kind: ArrayType, value: Variant| arrays.set(kind.ord() as usize, &value);
        set(ArrayType::VERTEX, packed(&self.positions));
        set(ArrayType::NORMAL, packed(&self.normals));
        set(ArrayType::TEX_UV, packed(&self.uvs[0]));
        set(ArrayType::TEX_UV2, packed(&self.uvs[1]));
        set(ArrayType::COLOR, packed(if needs_colors { &self.colors } else { &[] }));
        set(ArrayType::INDEX, packed(&clockwise));
        let shifts =
            [ArrayFormat::CUSTOM0_SHIFT, ArrayFormat::CUSTOM1_SHIFT, ArrayFormat::CUSTOM2_SHIFT];
        let mut format = 0;
        for ((kind, shift), floats) in [ArrayType::CUSTOM0, ArrayType::CUSTOM1, ArrayType::CUSTOM2]
            .into_iter()
            .zip(shifts)
            .zip(&self.customs)
        {
            set(kind, packed(floats));
            if !floats.is_empty() {
                format |= (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << shift.ord();
            }
        }
        if needs_tangents {
            let mut tool = SurfaceTool::new_gd();
            tool.create_from_arrays(&arrays);
            tool.generate_tangents();
            let tangents = tool.commit_to_arrays().at(ArrayType::TANGENT.ord() as usize);
            arrays.set(ArrayType::TANGENT.ord() as usize, &tangents);
        }
        mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
            .flags(ArrayFormat::from_ord(format))
            .done();
        let last = mesh.get_surface_count() - 1;
        mesh.surface_set_material(last, material);
    }
}
