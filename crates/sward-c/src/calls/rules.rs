//! Rules, quality and meshes.

use std::sync::Arc;

use sward::{Foot, Mesh};

use crate::abi::{SwardResult, definition, initialize, optional_text, present, text};
use crate::handles::{SwardWorld, SwardWorldFile, change};
use crate::types::{SwardMeshDef, SwardRulesDef, profile_of};

/// `out` receives a `SwardRulesDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_rules_def_init(
    out: *mut SwardRulesDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// `out` receives a `SwardMeshDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_mesh_def_init(
    out: *mut SwardMeshDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Replaces the world's rules with those of a world file, for hot reloading. Only the chunks that
/// the differences affect are generated again. Everything that play has changed is kept, including
/// zones, keep-outs, waters, paths and rows. The file must still have the meshes of the placed groups.
///
/// The file's ground and placed groups are ignored. To change those, create a new world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_rules(
    world: Option<&mut SwardWorld>,
    file: Option<&SwardWorldFile>,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_rules(named!(present, file).file.rules.clone())?))
}

/// Sets the graphics quality, from 0 to 1, which multiplies the density of each layer that has
/// `thins`. The default is 1. It is not in saves or deltas, so each player can have their own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_quality(
    world: Option<&mut SwardWorld>,
    quality: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_quality(quality)?))
}

/// Adds a mesh, or replaces the mesh that has the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_mesh(
    world: Option<&mut SwardWorld>,
    def: *const SwardMeshDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition to be as large as its `size`.
        let def = unsafe { named!(definition, def) };
        let bounds = [def.bounds_min.into(), def.bounds_max.into()];
        let mut mesh = Mesh::from_bounds(named!(text, def.name), bounds);
        (mesh.ground_points, mesh.sink) = (def.ground_points, def.sink);
        let mut foot = Foot::new(def.foot_center.into(), def.foot_radius);
        foot.depth = def.foot_depth;
        mesh.set_foot((def.foot_radius != 0.0).then_some(foot));
        (mesh.follow, mesh.collider) = (def.follow.overrides()?, def.collider.solid()?);
        mesh.wind = named!(optional_text, def.wind).map(profile_of).transpose()?.map(Arc::new);
        Ok(own.world.set_mesh(mesh)?)
    })
}
