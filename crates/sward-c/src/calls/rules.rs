//! Rules as a whole, follow rules, and meshes.

use std::sync::Arc;

use sward::{Foot, Mesh};

use crate::abi::{SwardResult, definition, initialize, optional_text, present, text};
use crate::handles::{SwardWorld, SwardWorldFile, change};
use crate::types::{SwardMeshDef, SwardRulesDef, profile_of};

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_rules_def_init(
    out: *mut SwardRulesDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_mesh_def_init(
    out: *mut SwardMeshDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Takes a file's rules in place of the world's, as at a reload. Only what differs is grown again.
/// All that play has changed stays, its zones and keep-outs too. For another ground or other
/// placed groups, start a new world.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_rules(
    world: Option<&mut SwardWorld>,
    file: Option<&SwardWorldFile>,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_rules(named!(present, file).file.rules.clone())?))
}

/// Thins the layers that allow it: from 0 to 1, the default. It is each player's own.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_set_quality(
    world: Option<&mut SwardWorld>,
    quality: f64,
) -> SwardResult {
    change(world, |own| Ok(own.world.set_quality(quality)?))
}

/// Adds a mesh, or replaces the one with the same name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_mesh(
    world: Option<&mut SwardWorld>,
    def: *const SwardMeshDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
        let def = unsafe { named!(definition, def) };
        let mut mesh = Mesh::from_bounds(
            named!(text, def.name),
            [def.bounds_min.into(), def.bounds_max.into()],
        );
        (mesh.ground_points, mesh.sink) = (def.ground_points, def.sink);
        let mut foot = Foot::new(def.foot_center.into(), def.foot_radius);
        foot.depth = def.foot_depth;
        mesh.set_foot((def.foot_radius != 0.0).then_some(foot));
        (mesh.follow, mesh.collider) = (def.follow.overrides()?, def.collider.solid()?);
        mesh.wind = named!(optional_text, def.wind).map(profile_of).transpose()?.map(Arc::new);
        Ok(own.world.set_mesh(mesh)?)
    })
}
