//! Layers.

use crate::abi::{SwardResult, Text, array, definition, initialize, text};
use crate::handles::{SwardWorld, change};
use crate::types::{SwardLayerDef, choices, layer_of, neighbors};

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_layer_def_init(
    out: *mut SwardLayerDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: the header's rule for sizes.
    unsafe { initialize(out, out_size) }
}

/// Adds a layer, or replaces the one with the same key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_layer(
    world: Option<&mut SwardWorld>,
    def: *const SwardLayerDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: the header's rule for definitions.
        let def = unsafe { named!(definition, def) };
        let mut layer = layer_of(&def)?;
        // SAFETY: the header's rule for arrays.
        unsafe {
            layer.meshes = choices(named!(array, def.meshes, def.meshes_count))?;
            layer.avoid = neighbors(named!(array, def.avoid, def.avoid_count))?;
            layer.near = neighbors(named!(array, def.near_to, def.near_to_count))?;
        }
        Ok(own.world.set_layer(layer)?)
    })
}

/// Removes the layer with a key.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_layer(
    world: Option<&mut SwardWorld>,
    key: Text,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_layer(named!(text, key))?))
}
