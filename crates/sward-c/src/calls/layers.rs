//! Layers.

use crate::abi::{SwardResult, Text, definition, initialize, text};
use crate::handles::{SwardWorld, change};
use crate::types::{SwardLayerDef, layer_of};

/// `out` receives a `SwardLayerDef` with its size and its defaults filled in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_layer_def_init(
    out: *mut SwardLayerDef,
    out_size: usize,
) -> SwardResult {
    // SAFETY: `sward.h` requires `out` to have room for `out_size` bytes.
    unsafe { initialize(out, out_size) }
}

/// Adds a layer, or replaces the layer that has the same key. The meshes, the masks and the other
/// layers that it refers to must already exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sward_world_set_layer(
    world: Option<&mut SwardWorld>,
    def: *const SwardLayerDef,
) -> SwardResult {
    change(world, |own| {
        // SAFETY: `sward.h` requires a definition's size and an array's count to be true.
        let layer = unsafe { layer_of(&named!(definition, def))? };
        Ok(own.world.set_layer(layer)?)
    })
}

/// Removes the layer that has this key, with all of its batches.
#[unsafe(no_mangle)]
pub extern "C" fn sward_world_remove_layer(
    world: Option<&mut SwardWorld>,
    key: Text,
) -> SwardResult {
    change(world, |own| Ok(own.world.remove_layer(named!(text, key))?))
}
