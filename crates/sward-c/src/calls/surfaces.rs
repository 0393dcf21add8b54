//! Surfaces: meshes that layers grow on.

use std::mem::MaybeUninit;

use sward::{Error, SurfaceId, Triangles};

use crate::abi::{
    SwardResult, answer, array, array_mut, call, definition, dispose, fill_some, initialize,
    intern, present, write_sized,
};
use crate::handles::{SwardTriangles, SwardWorld, change, read};
use crate::types::{
    SwardQuat, SwardSurfaceDef, SwardSurfaceId, SwardSurfaceMesh, SwardVec3, SwardVec3f,
    SwardVertexColor, surface_of,
};

/// Copies a mesh, in Sward's axes. It needs no world, so call it on the thread that makes your mesh.
///
/// Each three `indices` are one triangle. Plants grow on the side from which its corners run
/// counterclockwise. `colors` has one entry for each vertex, or none.
///
/// `out` receives the triangles. Free them with `sward_triangles_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_triangles_create(
    vertices: *const SwardVec3f,
    vertices_count: usize,
    indices: *const u32,
    indices_count: usize,
    colors: *const SwardVertexColor,
    colors_count: usize,
    out: Option<&mut MaybeUninit<Box<SwardTriangles>>>,
) -> SwardResult {
    call(|| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let (vertices, indices, colors) = unsafe {
            (
                bytemuck::cast_slice(named!(array, vertices, vertices_count)),
                named!(array, indices, indices_count),
                bytemuck::cast_slice(named!(array, colors, colors_count)),
            )
        };
        answer(out, || {
            let triangles = Triangles::with_colors(vertices, indices, colors)?;
            Ok(Box::new(SwardTriangles { triangles }))
        })
    })
}

/// Frees your reference to some triangles. The surfaces that have them keep them. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn sward_triangles_destroy(triangles: Option<Box<SwardTriangles>>) {
    dispose(triangles);
}

/// `out` receives a `SwardSurfaceDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_surface_def_init(
    out: *mut SwardSurfaceDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a surface. Later ticks grow the layers that have its name in their `on`. Surfaces are not in
/// saves and deltas, so each machine adds its own. The removals of the plants on them are.
/// `out` receives the surface's id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_add_surface(
    world: Option<&mut SwardWorld>,
    def: *const SwardSurfaceDef,
    triangles: Option<&SwardTriangles>,
    out: Option<&mut MaybeUninit<SwardSurfaceId>>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        let surface = surface_of(&def, &named!(present, triangles).triangles)?;
        answer(out, || Ok(own.world.add_surface(surface)?.to_bits()))
    })
}

/// Replaces a surface, as after a dig. Only the plants where the shape differs change. Each one that
/// goes or comes gets a follow event with `SWARD_REASON_SURFACE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_surface(
    world: Option<&mut SwardWorld>,
    surface: SwardSurfaceId,
    def: *const SwardSurfaceDef,
    triangles: Option<&SwardTriangles>,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        let new = surface_of(&def, &named!(present, triangles).triangles)?;
        Ok(own.world.set_surface(SurfaceId::from_bits(surface), new)?)
    })
}

/// Moves a whole surface to another position and rotation, as a ship moves. The next tick carries its
/// plants along, and grows nothing again.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_move_surface(
    world: Option<&mut SwardWorld>,
    surface: SwardSurfaceId,
    position: SwardVec3,
    rotation: SwardQuat,
) -> SwardResult {
    change(world, |own| {
        Ok(own.world.move_surface(
            SurfaceId::from_bits(surface),
            position.into(),
            rotation.into(),
        )?)
    })
}

/// Unloads a surface. The next tick removes its batches, with no event for each plant.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_surface(
    world: Option<&mut SwardWorld>,
    surface: SwardSurfaceId,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_surface(SurfaceId::from_bits(surface))?))
}

/// Lists the surfaces, both the world file's and yours. It writes as many as fit into `ids`.
/// `out` receives the total number, which may be more than were written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_surface_ids(
    world: Option<&SwardWorld>,
    ids: *mut MaybeUninit<SwardSurfaceId>,
    ids_count: usize,
    out: Option<&mut MaybeUninit<usize>>,
) -> SwardResult {
    read(world, |own| {
        // SAFETY: `sward.h` requires an array to have as many elements as its count.
        let room = unsafe { named!(array_mut, ids, ids_count) };
        answer(out, || Ok(fill_some(room, own.world.surfaces().map(|(id, _)| id.to_bits()))))
    })
}

/// Gets a surface's triangles, and where it is now.
/// `out` receives the mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_surface_mesh(
    world: Option<&SwardWorld>,
    surface: SwardSurfaceId,
    out: *mut SwardSurfaceMesh,
    out_size: usize,
) -> SwardResult {
    read(world, |SwardWorld { world, .. }| {
        let id = SurfaceId::from_bits(surface);
        let (surface, now) =
            world.surface(id).zip(world.surface_transform(id)).ok_or(Error::StaleId)?;
        let (vertices, indices) = (surface.triangles.vertices(), surface.triangles.indices());
        let mesh = SwardSurfaceMesh {
            name: intern(&surface.name),
            vertices: bytemuck::cast_slice(vertices).as_ptr(),
            vertices_count: vertices.len(),
            indices: indices.as_ptr(),
            indices_count: indices.len(),
            transform: now.into(),
            is_placed: surface.placed.is_some(),
        };
        // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
        unsafe { write_sized(out, out_size, &mesh) }
    })
}
