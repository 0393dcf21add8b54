//! Making wind data for your own meshes.

use std::mem::MaybeUninit;

use sward_plants::{Level, Material, Model, Part, Vertex};

use crate::abi::{SwardResult, Text, array, array_mut, call, fill, invalid, text};
use crate::types::{SwardVec3f, SwardWindWeights, profile_of};

/// Computes wind data for each vertex of a mesh from its shape, so that its branches and leaves
/// move. Call it when you import the mesh, which must stand upright in Sward's axes.
///
/// `wood` and `leaves` each have three indices into `positions` per triangle. The triangles in
/// `leaves` flutter. `weights` must have room for one entry per position. `profile` is a built-in
/// profile's name or a JSON object, as in `SwardMeshDef.wind`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_derive_wind(
    profile: Text,
    positions: *const SwardVec3f,
    positions_count: usize,
    wood: *const u32,
    wood_count: usize,
    leaves: *const u32,
    leaves_count: usize,
    weights: *mut MaybeUninit<SwardWindWeights>,
    weights_count: usize,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let indices =
            unsafe { [named!(array, wood, wood_count), named!(array, leaves, leaves_count)] };
        // SAFETY: as above.
        let positions = unsafe { named!(array, positions, positions_count) };
        // SAFETY: as above.
        let room = unsafe { named!(array_mut, weights, weights_count) };
        let vertices =
            positions.iter().map(|&at| Vertex::new(at.into(), [0.0, 1.0, 0.0])).collect();
        let parts =
            (0..).zip(indices).map(|(material, indices)| Part::new(material, indices.to_vec()));
        let mut materials = vec![Material::default(); 2];
        materials[1].translucency = 1.0;
        let mut model = Model::new(materials, Level::new(vertices, parts.collect()));
        model.validate().map_err(invalid)?;
        model.derive_wind(&profile_of(named!(text, profile))?);
        fill(room, model.variants[0][0].vertices.iter().map(|vertex| bytemuck::cast(vertex.wind)))
            .map(drop)
    })
}
